"""Webhooks and policies that podfit does not run, and what live pods show of their work."""

import copy

from support import CommandTest, deployment, limit_range, live_deployment, make, namespace, node, taint

GROUP = "admissionregistration.k8s.io"


def rule(resource="pods", group="", operations=("CREATE",)):
    return {"operations": list(operations), "apiGroups": [group], "apiVersions": ["*"], "resources": [resource]}


def webhook(name, *rules, kind="Mutating", **fields):
    hook = {"name": name, "rules": list(rules or [rule()]), **fields}
    return make(f"{GROUP}/v1", f"{kind}WebhookConfiguration", name, webhooks=[hook])


def cel(kind, name, binding=None, **spec):
    version = f"{GROUP}/{'v1' if kind == 'Validating' else 'v1beta1'}"
    return [
        make(version, f"{kind}AdmissionPolicy", name, spec={"matchConstraints": {"resourceRules": [rule()]}, **spec}),
        make(version, f"{kind}AdmissionPolicyBinding", name, spec={"policyName": name, **(binding or {})}),
    ]


def mutator(name, location, kind="Assign", **match):
    spec = {"applyTo": [{"groups": [""], "kinds": ["Pod"], "versions": ["v1"]}], "location": location, "match": match}
    return make("mutations.gatekeeper.sh/v1", kind, name, spec=spec)


def constraint(name, **spec):
    match = {"kinds": [{"apiGroups": [""], "kinds": ["Pod"]}], "excludedNamespaces": ["kube-*"]}
    return make("constraints.gatekeeper.sh/v1beta1", "K8sRequiredLabels", name, spec={"match": match, **spec})


def listed(report):
    notes = [each for each in report.findings if each["rule"] == "not-evaluated" and not each["object"]]
    return sorted(row["subject"] for each in notes for detail in each["details"] for row in detail["rows"])


EKS = [
    webhook("iam-for-pods.amazonaws.com"),
    webhook("mpod.vpc.k8s.aws"),
    webhook("mpod.elbv2.k8s.aws", namespaceSelector={"matchLabels": {"elbv2.k8s.aws/inject": "enabled"}}),
    webhook("mservice.elbv2.k8s.aws", rule("services")),
    webhook("vpod.vpc.k8s.aws", kind="Validating"),
    webhook("webhook.cert-manager.io", rule("*/*", "cert-manager.io"), kind="Validating"),
]


class Unevaluated(CommandTest):
    def test_a_normal_eks_cluster_gets_clear_answers_and_one_note(self):
        report = self.check([deployment("web"), deployment("api")], [node(), *EKS], "--fail-on-unknown")
        self.assertEqual((report.status, report.verdicts), (0, {"web": "runs", "api": "runs"}))
        self.assertEqual(
            listed(report),
            ["webhook iam-for-pods.amazonaws.com", "webhook mpod.vpc.k8s.aws", "webhook vpod.vpc.k8s.aws"],
        )
        self.assert_says(
            report.finding("not-evaluated")["message"], "default/web and Deployment default/api", "--server-dry-run"
        )
        self.assertEqual(self.check(deployment(cpu="5"), [node(), *EKS]).verdicts, {"web": "pending"})

    def test_only_those_that_match_and_are_not_modelled(self):
        cluster = [
            node(),
            webhook("updates.example.com", rule("deployments", "apps", ["UPDATE"])),
            webhook("creates.example.com", rule("deployments", "apps")),
            webhook("others.example.com", objectSelector={"matchLabels": {"app": "other"}}),
            webhook("inferenceservice.kserve-webhook-server.pod-mutator"),
            webhook("mutate.kyverno.svc-fail"),
            webhook("validation.gatekeeper.sh", kind="Validating"),
            constraint("owners"),
            constraint("audited", enforcementAction="dryrun"),
            constraint("elsewhere", match={"namespaces": ["prod-*"]}),
            *cel("Validating", "denies", {"validationActions": ["Deny"]}),
            *cel("Validating", "warns", {"validationActions": ["Warn"]}),
        ]
        report = self.check(deployment(), cluster)
        self.assertEqual(report.verdicts, {"web": "runs"})
        self.assertEqual(
            listed(report),
            [
                "K8sRequiredLabels owners",
                "ValidatingAdmissionPolicy denies",
                "webhook creates.example.com",
                "webhook mutate.kyverno.svc-fail",
            ],
        )

    def test_only_a_mutator_of_what_scheduling_reads_decides(self):
        def patch(expression):
            return cel("Mutating", "p", mutations=[{"applyConfiguration": {"expression": expression}}])

        for policy, verdict in [
            ([mutator("m", "spec.nodeSelector.pool")], "unknown"),
            ([mutator("m", "spec.containers[name: *].resources.limits.cpu")], "unknown"),
            ([mutator("m", "spec.containers[name: proxy]")], "unknown"),
            ([mutator("m", "spec.tolerations", "ModifySet", namespaces=["other"])], "runs"),
            ([mutator("m", "spec.containers[name: resources].imagePullPolicy")], "runs"),
            (patch("Object{spec: Object.spec{tolerations: []}}"), "unknown"),
            (patch("Object{metadata: Object.metadata{labels: {'a': 'b'}}}"), "runs"),
        ]:
            with self.subTest(policy=policy):
                report = self.check([deployment(), *policy], [node()])
                self.assertEqual(report.verdicts, {"web": verdict}, report.text)


class Observed(CommandTest):
    def setUp(self):
        super().setUp()
        self.live = copy.deepcopy(live_deployment(deployment(), ["n1"]))
        self.pod = self.live[2] = copy.deepcopy(self.live[2])
        self.hook = webhook("agent.example.com", namespaceSelector={"matchLabels": {"agent": "on"}})
        self.cluster = [node(), namespace(labels={"agent": "on"}), self.hook]

    def add_agent(self, cpu="100m"):
        mounts = [{"name": "secrets", "mountPath": "/secrets"}]
        agent = {"name": "agent", "image": "agent:1", "resources": {"requests": {"cpu": cpu}}, "volumeMounts": mounts}
        self.pod["spec"]["containers"].append(agent)
        self.pod["spec"]["volumes"] = [{"name": "secrets", "emptyDir": {}}]

    def rolled(self, *more, change=None):
        return self.check(change or deployment(image="app:2"), [*self.cluster, *self.live, *more], "--explain")

    def containers(self, report):
        return [each["name"] for each in report.workload["pod"]["spec"]["containers"]]

    def test_a_sidecar_is_carried_over_and_counts(self):
        self.add_agent("2")
        report = self.rolled()
        self.assertEqual((report.verdicts, self.containers(report)), ({"web": "pending"}, ["app", "agent"]))
        (layer,) = (each for each in report.workload["layers"] if each["observed"])
        self.assertEqual(layer["actor"], "webhook agent.example.com, as observed in pod web-old-0")
        self.assertEqual([each["field"] for each in layer["changes"]], ["containers[agent]", "volumes[secrets]"])

    def test_placement_is_carried_over(self):
        self.cluster[0] = node(labels={"pool": "a"}, taints=[taint("team")])
        self.pod["spec"] |= {"tolerations": [{"key": "team", "operator": "Exists"}], "nodeSelector": {"pool": "a"}}
        report = self.rolled()
        self.assertEqual(
            (report.verdicts, report.workload["pod"]["spec"]["nodeSelector"]), ({"web": "runs"}, {"pool": "a"})
        )

    def test_not_without_a_webhook_that_could_have_done_it(self):
        self.add_agent()
        self.cluster[1] = namespace()
        self.assertEqual(self.containers(self.rolled(EKS[0])), ["app"])

    def test_what_the_change_removes_stays_removed(self):
        self.add_agent()
        self.live[1]["spec"]["template"]["spec"] = self.pod["spec"]
        self.assertEqual(self.containers(self.rolled()), ["app"])

    def test_an_old_limit_range_is_no_webhook(self):
        self.add_agent()
        for each in self.pod["spec"]["containers"]:
            each["resources"]["limits"] = {"memory": "1Gi"}
        note = "LimitRanger plugin set: memory limit for container agent; memory request for container agent"
        self.pod["metadata"]["annotations"] = {"kubernetes.io/limit-ranger": note}
        for ranges, limits in [([], None), ([limit_range(default={"memory": "64Mi"})], {"memory": "64Mi"})]:
            containers = self.rolled(*ranges).workload["pod"]["spec"]["containers"]
            self.assertEqual([each["resources"].get("limits") for each in containers], [limits, limits])

    def test_annotations_that_steer_the_injector(self):
        self.add_agent()
        switch = {"example.com/agent-inject": "true"}
        self.live[1]["spec"]["template"]["metadata"]["annotations"] = switch
        self.assertEqual(self.containers(self.rolled()), ["app"])
        resized = deployment()
        resized["spec"]["template"]["metadata"]["annotations"] = switch | {"example.com/agent-cpu": "2"}
        report = self.rolled(change=resized)
        self.assertEqual(report.verdicts, {"web": "unknown"})
        self.assertIn("only for the old example.com/agent-cpu", report.prose)

    def test_a_namesake_is_no_kin(self):
        self.add_agent()
        self.assertEqual(self.containers(self.rolled(change=deployment("we"))), ["app"])
