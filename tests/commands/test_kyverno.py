"""Kyverno's policies, on the way from a manifest to its pods."""

import json
import pathlib
import time

from support import GPU, CommandTest, basics, cron_job, deployment, limit_range, live_deployment, make, node, pod, taint

PODS = {"any": [{"resources": {"kinds": ["Pod"]}}]}
DIGEST = "withheld:" + "0123456789abcdef" * 2
NO_AUTOGEN = {"pod-policies.kyverno.io/autogen-controllers": "none"}
NOWHERE = {"patchStrategicMerge": {"spec": {"nodeSelector": {"pool": "none"}}}}
TEAM = {"message": "a team is required", "pattern": {"metadata": {"labels": {"team": "?*"}}}}
CONTAINERS = "request.object.spec.containers"


def rule(name="rule", match=None, **body):
    return {"name": name, "match": match or PODS, **body}


def policy(*rules, name="house", annotations=None, **spec):
    return make("kyverno.io/v1", "ClusterPolicy", name, annotations=annotations, spec={"rules": list(rules), **spec})


def enforced(*rules, **more):
    return policy(*rules, validationFailureAction="Enforce", **more)


def named(*names, **resources):
    return {"any": [{"resources": {"kinds": ["Pod"], "names": list(names), **resources}}]}


def each_container(**fields):
    return {"patchStrategicMerge": {"spec": {"containers": [{"(name)": "*", **fields}]}}}


def condition(key, operator, value):
    return {"all": [{"key": key, "operator": operator, "value": value}]}


class KyvernoTest(CommandTest):
    def verdicts(self, change, *cluster):
        return self.check(change, [node(), *cluster]).verdicts

    def assert_applies(self, cases):
        """Each case is the rest of a rule that strands its own pod, and whether that is expected."""
        rules = [{**rule(f"r{i}", named(f"p{i}"), mutate=NOWHERE), **body} for i, (body, _) in enumerate(cases)]
        pods = [pod(f"p{i}", {"tier": "gold"}, cpu="10m", image="reg.example/app:1.2") for i in range(len(cases))]
        verdicts = self.verdicts(pods, policy(*rules))
        words = {True: "pending", False: "runs", None: "unknown"}
        for index, (body, expected) in enumerate(cases):
            with self.subTest(body):
                self.assertEqual(verdicts[f"p{index}"], words[expected])


class MutationTest(KyvernoTest):
    def test_a_finding_points_at_the_line_of_a_policy_that_comes_later_in_the_change(self):
        gpu = policy(rule(mutate=each_container(resources={"limits": {f"+({GPU})": "1"}})))
        gpu["metadata"]["namespace"] = "given-by-kustomize"
        report = self.check([deployment(), gpu], [node()])
        self.assert_points_at(report.finding("pod-pending"), f'"+({GPU})"')
        self.assert_says(report.prose, f"ClusterPolicy house limits 1 → requests.{GPU} 1")

    def test_a_json_patch_is_blamed_by_its_own_line(self):
        text = """
            apiVersion: kyverno.io/v1
            kind: Policy
            metadata: {name: gpu}
            spec:
              rules:
              - name: gpu
                match: {resources: {kinds: [v1/Pod]}}
                mutate:
                  patchesJson6902: |-
                    - {op: remove, path: /spec/affinity/nodeAffinity}
                    - op: add
                      path: /spec/containers/-1/resources/limits/nvidia.com~1gpu
                      value: "1"
            ---
            apiVersion: v1
            kind: Pod
            metadata: {name: web}
            spec: {containers: [{name: app, image: "app:1"}]}
            """
        self.assert_points_at(self.check(text, [node()]).finding("pod-pending"), 'value: "1"')

    def test_autogen_comes_before_a_limit_range_and_a_pod_rule_after_it(self):
        large = rule(mutate=each_container(resources={"requests": {"+(cpu)": "8"}}))
        change = [deployment(cpu=None), cron_job(cpu=None), pod("bare", cpu=None)]
        small = limit_range(defaultRequest={"cpu": "1"})
        self.assertEqual(
            self.verdicts(change, small, policy(large)), {"web": "pending", "nightly": "pending", "bare": "runs"}
        )
        self.assertEqual(set(self.verdicts(change, small, policy(large, annotations=NO_AUTOGEN)).values()), {"runs"})

    def test_an_added_list_is_left_alone_and_a_json_patch_appends(self):
        change = [deployment(tolerations=[{"key": "other", "operator": "Exists"}])]
        nodes = [node(taints=[taint("ml")])]
        merge = {"patchStrategicMerge": {"spec": {"+(tolerations)": [{"key": "ml", "operator": "Exists"}]}}}
        append = {"patchesJson6902": "- {op: add, path: /spec/tolerations/-, value: {key: ml, operator: Exists}}"}
        absent = condition("ml", "AnyNotIn", "{{ request.object.spec.tolerations[].key || `[]` }}")
        self.assertEqual(self.check(change, [*nodes, policy(rule(mutate=merge))]).verdicts, {"web": "pending"})
        appender = policy(rule(mutate=append, preconditions=absent))
        self.assertEqual(self.check(change, [*nodes, appender]).verdicts, {"web": "runs"})

    def test_a_policy_is_called_again_only_after_another_change(self):
        sidecar = rule(
            mutate={"patchesJson6902": "- {op: add, path: /spec/containers/-, value: {name: log, image: log}}"}
        )
        self.assertEqual(self.verdicts([pod(automountServiceAccountToken=False)], policy(sidecar)), {"web": "runs"})
        # The new container is given the account's token, so the patch runs again and repeats the name.
        report = self.check([pod()], [node(), policy(sidecar)])
        self.assert_says(report.prose, 'Duplicate value: "log"')

    def test_foreach_with_variables_in_a_template(self):
        item = {"name": "{{ element.name }}", "resources": {"requests": {"cpu": "{{ add(own, '3500m') }}"}}}
        loop = {
            "list": CONTAINERS,
            "context": [{"name": "own", "variable": {"jmesPath": "element.resources.requests.cpu", "default": "0"}}],
            "patchStrategicMerge": {"spec": {"containers": [item]}},
        }
        only_templates = condition("{{ request.kind.kind }}", "Equals", "Deployment")
        more = policy(rule(mutate={"foreach": [loop]}, preconditions=only_templates))
        self.assertEqual(
            self.verdicts([deployment(), deployment("idle", cpu=None)], more), {"web": "pending", "idle": "runs"}
        )

    def test_conditional_anchors(self):
        def overlay(**spec):
            return {"mutate": {"patchStrategicMerge": {"spec": {"nodeSelector": {"pool": "none"}, **spec}}}}

        self.assert_applies([
            (overlay(containers=[{"<(image)": "reg.example/*"}]), True),
            (overlay(containers=[{"<(image)": "other/*"}]), False),
            (overlay(**{"(restartPolicy)": "Never | Always"}), True),
            (overlay(**{"(hostNetwork)": True}), False),
        ])  # fmt: skip

    def test_preconditions_and_expressions(self):
        cases = [
            ("{{ request.object.metadata.labels.tier }}", "Equals", "g*", True),
            ("{{ request.object.metadata.labels.absent || 'x' }}", "NotEquals", "x", False),
            ("{{ " + CONTAINERS + "[0].resources.requests.cpu }}", "LessThan", "1", True),
            ("{{ " + CONTAINERS + "[?name == 'app' && !ports] | length(@) }}", "GreaterThanOrEquals", 1, True),
            ("{{ " + CONTAINERS + "[*].{n: name}[-1:].n }}", "AllIn", ["app", "log"], True),
            ("{{ split(" + CONTAINERS + "[-1].image, ':')[1] }}", "In", ["1.2"], True),
            ("{{ images.containers.*.registry }}", "AllNotIn", ["*.example"], False),
            ("{{ request.object.metadata.labels.{{ to_lower('TIER') }} }}-1", "Equals", "gold-1", True),
            ("{{ regex_match('^p[0-9]+$', request.name) }}", "Equals", True, True),
            ("{{ request.object.absent || request.object.absent }}", "Equals", "x", False),
            ("1Gi", "Equals", "1024Mi", True),
            ("90m", "DurationGreaterThan", "1h", True),
            (7, "AnyIn", "1-5", False),
            ("{{ request.userInfo.username }}", "Equals", "ann", None),
            ("{{ time_now() }}", "Equals", "x", None),
            ("{{ request.object.absent }}", "Equals", "x", None),
        ]
        self.assert_applies([({"preconditions": condition(*each[:3])}, each[3]) for each in cases])

    def test_match_and_exclude(self):
        gold = {"resources": {"selector": {"matchLabels": {"ti*": "g?ld"}}}}
        self.assert_applies([
            ({"exclude": {"any": [gold]}}, False),
            ({"exclude": {"all": [gold, {"resources": {"namespaces": ["prod-*"]}}]}}, True),
            ({"match": named("p2", operations=["UPDATE"])}, False),
            ({"match": named("p3", kinds=["apps/v1/Pod"])}, False),
            ({"match": named("p4", namespaceSelector={"matchLabels": {"*/metadata.name": "default"}})}, True),
            ({"exclude": {"clusterRoles": ["cluster-admin"]}}, None),
        ])  # fmt: skip

    def test_a_controller_is_the_requester_of_its_pods(self):
        account = {"kind": "ServiceAccount", "namespace": "kube-system", "name": "replicaset-controller"}
        others = policy(rule(mutate=NOWHERE, exclude={"any": [{"subjects": [account]}]}), annotations=NO_AUTOGEN)
        self.assertEqual(self.verdicts([deployment(), cron_job()], others), {"web": "runs", "nightly": "pending"})

    def test_policies_and_rules_that_take_no_part(self):
        label = rule("first", mutate={"patchStrategicMerge": {"metadata": {"labels": {"seen": "yes"}}}})
        elsewhere = make("kyverno.io/v1", "Policy", "theirs", "other", spec={"rules": [rule(mutate=NOWHERE)]})
        idle = [
            policy(rule(mutate=NOWHERE), admission=False),
            policy(label, rule(mutate=NOWHERE), name="one", applyRules="One"),
        ]
        self.assertEqual(self.verdicts([pod()], elsewhere, *idle), {"web": "runs"})
        system = pod()
        system["metadata"]["namespace"] = "kube-system"
        home = [make("v1", "Namespace", "kube-system"), make("v1", "ServiceAccount", "default", "kube-system")]
        self.assertEqual(self.verdicts([system], policy(rule(mutate=NOWHERE)), *home), {"web": "runs"})


class ValidationTest(KyvernoTest):
    def test_a_deployment_is_refused_in_kyvernos_words(self):
        pinned = {"message": "pin the tag", "pattern": {"spec": {"containers": [{"image": "!*:latest"}]}}}
        report = self.check([deployment(image="app:latest"), enforced(rule("tag", validate=pinned))], [node()])
        self.assertEqual(report.verdicts, {"web": "rejected"})
        finding = report.finding("pod-rejected")
        self.assertEqual(
            finding["kubernetesMessage"],
            'admission webhook "validate.kyverno.svc-fail" denied the request: \n\n'
            "resource Deployment/default/web was blocked due to the following policies \n\nhouse:\n"
            "  autogen-tag: 'validation error: pin the tag. rule autogen-tag failed at path "
            "/spec/template/spec/containers/0/image/'\n",
        )
        self.assert_points_at(finding, '"image": "app:latest"')
        self.assert_says(report.text, '"!*:latest"')

    def test_only_rules_that_enforce_refuse(self):
        audit_here = [{"action": "Audit", "namespaces": ["def*"]}]
        quiet = [
            policy(rule(validate=TEAM)),
            enforced(rule(validate=TEAM), name="b", validationFailureActionOverrides=audit_here),
        ]
        report = self.check([deployment()], [node(), *quiet])
        self.assertEqual((report.verdicts, report.rules), ({"web": "runs"}, []))
        own = policy(rule(validate={**TEAM, "failureAction": "Enforce"}), annotations=NO_AUTOGEN)
        self.assertEqual(
            self.verdicts([deployment(), pod("ok", {"team": "a"})], own), {"web": "rejected", "ok": "runs"}
        )

    def test_patterns_and_conditions(self):
        def container(**fields):
            return {"spec": {"containers": [fields]}}

        large = {"conditions": condition("{{ element.resources.requests.cpu }}", "GreaterThan", "50m")}
        cases = [
            ({"pattern": container(resources={"requests": {"cpu": "50m-200m"}})}, "runs"),
            ({"pattern": container(resources={"requests": {"cpu": "<100m"}})}, "rejected"),
            ({"pattern": container(**{"(name)": "log", "image": "log"})}, "runs"),
            ({"pattern": container(**{"=(securityContext)": {"privileged": False}})}, "runs"),
            ({"pattern": container(**{"X(image)": None})}, "rejected"),
            ({"pattern": {"spec": {"^(containers)": [{"name": "log"}]}}}, "rejected"),
            ({"anyPattern": [container(name="log"), container(name="app")]}, "runs"),
            ({"anyPattern": [container(name="log"), container(name="db")]}, "rejected"),
            ({"foreach": [{"list": CONTAINERS, "deny": large}]}, "rejected"),
        ]
        rules = [rule(f"r{i}", named(f"p{i}"), validate=each) for i, (each, _) in enumerate(cases)]
        verdicts = self.verdicts([pod(f"p{i}", cpu="100m") for i in range(len(cases))], enforced(*rules))
        self.assertEqual(verdicts, {f"p{i}": verdict for i, (_, verdict) in enumerate(cases)})

    def test_an_update_may_keep_a_violation(self):
        live = live_deployment(deployment(), ["n1"])
        match = {"resources": {"kinds": ["Deployment"]}}
        change = [deployment(image="app:2")]
        self.assertEqual(self.verdicts(change, *live, enforced(rule(match=match, validate=TEAM))), {"web": "runs"})
        strict = enforced(rule(match=match, validate={**TEAM, "allowExistingViolations": False}))
        self.assertEqual(self.verdicts(change, *live, strict), {"web": "rejected"})

    def test_an_exception_lifts_the_rules_that_it_names(self):
        spec = {"exceptions": [{"policyName": "house", "ruleNames": ["rule"]}], "match": named("old")}
        exception = make("kyverno.io/v2", "PolicyException", "old", "default", spec=spec)
        verdicts = self.verdicts([pod("old"), pod("new")], enforced(rule(validate=TEAM)), exception)
        self.assertEqual(verdicts, {"old": "runs", "new": "rejected"})


class NotEvaluatedTest(KyvernoTest):
    def test_only_a_mutation_of_what_scheduling_reads_makes_the_verdict_unknown(self):
        lookup = {"context": [{"name": "site", "configMap": {"name": "site", "namespace": "default"}}]}

        def overlay(**body):
            return {**lookup, "mutate": {"patchStrategicMerge": body}}

        def patch(path):
            return {**lookup, "mutate": {"patchesJson6902": f"- op: add\n  path: {path}\n  value: {{{{ site }}}}"}}

        self.assert_applies([
            (overlay(metadata={"labels": {"priority": "{{ site.data.a }}"}}), False),
            (overlay(spec={"containers": [{"(name)": "*", "image": "{{ site.data.a }}"}]}), False),
            (overlay(spec={"containers": [{"name": "log", "image": "{{ site.data.a }}"}]}), None),
            (overlay(spec={"priorityClassName": "{{ site.data.a }}"}), None),
            (patch("/spec/containers/0/env/-"), False),
            (patch("/spec/containers/-"), None),
            (patch("/spec/tolerations/-"), None),
            (lookup, True),
        ])  # fmt: skip

    def test_a_mutation_that_is_not_evaluated_may_cure_a_violation(self):
        label = {"patchStrategicMerge": {"metadata": {"labels": {"team": "{{ request.userInfo.username }}"}}}}
        self.assertEqual(
            self.verdicts([pod()], enforced(rule("add", mutate=label), rule(validate=TEAM))), {"web": "runs"}
        )

    def test_a_withheld_value_is_not_compared(self):
        web = pod()
        web["spec"]["containers"][0]["env"] = [{"name": "MODE", "value": "safe"}]
        safe = {"pattern": {"spec": {"containers": [{"env": [{"name": "MODE", "value": DIGEST}]}]}}}
        sample = json.loads((pathlib.Path(__file__).parents[1] / "formats/snapshot-v1.json").read_bytes())
        record = {**sample["items"][0], "takenAt": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())}
        cluster = self.write("cluster.json", [record, *basics(), node(), enforced(rule(validate=safe))])
        self.assertEqual(self.report(self.write("web.json", web), "--cluster", cluster).verdicts, {"web": "runs"})

    def test_a_cel_policy_is_judged_by_its_constraints_and_its_text(self):
        def cel(resource, expression):
            rules = [{"apiGroups": [""], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": [resource]}]
            mutation = {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": expression}}
            spec = {"matchConstraints": {"resourceRules": rules}, "mutations": [mutation]}
            return make("policies.kyverno.io/v1", "MutatingPolicy", resource, spec=spec)

        selector = 'Object{spec: Object.spec{nodeSelector: {"pool": "a"}}}'
        label = 'Object{metadata: Object.metadata{labels: {"a": "b"}}}'
        self.assertEqual(self.verdicts([pod()], cel("pods", label), cel("services", selector)), {"web": "runs"})
        self.assertEqual(self.verdicts([pod()], cel("pods", selector)), {"web": "unknown"})

    def test_a_policy_that_would_never_end_is_given_up(self):
        def key(expression):
            return {"preconditions": condition("{{ " + expression + " }}", "Equals", "x")}

        loop = NOWHERE
        for _ in range(12):
            loop = {"list": "`[1, 2, 3, 4, 5, 6, 7, 8, 9]`", "foreach": [loop]}
        itself = [{"name": "again", "variable": {"value": "a\\{{ again }}"}}]
        self.assert_applies([
            (key("(" * 5000), None),
            (key("`1`" + " | [@, @]" * 60), None),
            (key("regex_match('^(a+)+$', '" + "a" * 60 + "b')"), False),
            ({**key("again }}{{ again"), "context": itself}, None),
            ({"mutate": {"foreach": [loop]}}, None),
            ({"mutate": {"patchStrategicMerge": {"spec": {"tolerations": [{"key": "a"}] * 2000}}}}, None),
            ({"mutate": {"patchesJson6902": "- {op: copy, from: /spec, path: /spec/resources/a}\n" * 50}}, None),
            ({"mutate": {"patchStrategicMerge": {"spec": {"tolerations": 7}}}}, None),
        ])  # fmt: skip
