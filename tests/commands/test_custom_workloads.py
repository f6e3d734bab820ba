"""Rules, fixes, why, outage, capacity and autoscalers' maxima, on the pods of custom resources."""

import json

import yaml

from support import GPU, CommandTest, basics, bound, deployment, limit_range, make, node, owned, pod_spec, quota, taint
from test_argo_rollouts import ROUTED, borrower, live, revision, rollout, weights

STANDARD = {"serving.kserve.io/deploymentMode": "Standard"}
KSERVE = "serving.kserve.io/v1beta1"
SIZE = {"requests": {"cpu": "1", "memory": "1Gi"}, "limits": {"cpu": "4", "memory": "2Gi"}}
RUNTIME = make(
    "serving.kserve.io/v1alpha1",
    "ServingRuntime",
    "sklearn",
    "default",
    spec={
        "supportedModelFormats": [{"name": "sklearn", "autoSelect": True}],
        "containers": [{"name": "kserve-container", "image": "sklearn:1", "resources": SIZE}],
    },
)


def service(model=None, transformer=None, **predictor):
    model = {"modelFormat": {"name": "sklearn"}, "storageUri": "s3://models/iris", **(model or {})}
    spec = {"predictor": {"model": model, **predictor}}
    if transformer:
        spec["transformer"] = transformer
    return make(KSERVE, "InferenceService", "iris", "default", annotations=STANDARD, spec=spec)


def live_service(node_names, manifest=None, status=None, wanted=None, **pod_fields):
    """The InferenceService, and what KServe has made of it."""
    labels = {"app": "isvc.iris-predictor"}
    hashed = {**labels, "pod-template-hash": "old"}
    spec = {"containers": [{"name": "kserve-container", "image": "sklearn:1", "resources": SIZE}], **pod_fields}

    def workload(kind, name, selected, **more):
        template = {"metadata": {"labels": selected}, "spec": spec}
        body = {"replicas": wanted or len(node_names), "selector": {"matchLabels": selected}, "template": template}
        return make("apps/v1", kind, name, "default", spec=body, **more)

    child = owned(workload("Deployment", "iris-predictor", labels), "InferenceService", "iris")
    child["metadata"]["ownerReferences"][0]["apiVersion"] = KSERVE
    replica_set = workload("ReplicaSet", "iris-predictor-old", hashed, status=status or {})
    pods = [make("v1", "Pod", f"iris-{i}", "default", hashed, spec=spec) for i in range(len(node_names))]
    return [
        RUNTIME,
        manifest or service(),
        child,
        owned(replica_set, "Deployment", "iris-predictor"),
        *(
            owned(bound(each, at), "ReplicaSet", "iris-predictor-old")
            for each, at in zip(pods, node_names, strict=True)
        ),
    ]


def scaled_object(target, **spec):
    return make("keda.sh/v1alpha1", "ScaledObject", "queue", "default", spec={"scaleTargetRef": target, **spec})


class CustomTest(CommandTest):
    def ask(self, cluster, *arguments):
        done = self.podfit(*arguments, "--cluster", self.write("cluster.json", basics() + cluster), "-o", "json")
        self.assertIn(done.returncode, (0, 1), done.stderr)
        return json.loads(done.stdout)

    def fixed(self, change, cluster, *flags):
        """The change's objects by kind, after the fixes that make them all run."""
        self.write("change.yaml", yaml.safe_dump_all(json.loads(json.dumps(change))))
        self.ask(cluster, "fix", "change.yaml", "--write", "--unsafe", *flags)
        self.assertEqual(set(self.report("change.yaml", "--cluster", "cluster.json").verdicts.values()), {"runs"})
        return {each["kind"]: each for each in yaml.safe_load_all((self.folder / "change.yaml").read_text())}


class Fixes(CustomTest):
    def test_a_request_of_the_runtime_is_lowered_in_the_model(self):
        after = self.fixed([RUNTIME, service()], [node(cpu="600m")])
        self.assertEqual(after["ServingRuntime"], RUNTIME)
        model = after["InferenceService"]["spec"]["predictor"]["model"]
        self.assertEqual(model["resources"], {"requests": {"cpu": "600m"}})

    def test_a_request_above_the_runtimes_limit_is_cured_in_the_model(self):
        after = self.fixed([RUNTIME, service({"resources": {"requests": {"cpu": "6"}}})], [node(cpu="8")])
        self.assertEqual(after["InferenceService"]["spec"]["predictor"]["model"]["resources"]["limits"], {"cpu": "6"})

    def test_each_component_gets_its_own_toleration(self):
        change = [RUNTIME, service(transformer={"containers": [{"name": "kserve-container", "image": "t:1"}]})]
        spec = self.fixed(change, [node(taints=[taint("ml")])])["InferenceService"]["spec"]
        for component in ("predictor", "transformer"):
            self.assertEqual([each["key"] for each in spec[component]["tolerations"]], ["ml"])

    def test_a_borrowed_template_is_edited_where_it_is_written(self):
        after = self.fixed([deployment("base", 0), borrower()], [node(taints=[taint("ml")])])
        self.assertEqual(after["Rollout"], borrower())
        self.assertEqual(after["Deployment"]["spec"]["template"]["spec"]["tolerations"][0]["key"], "ml")

    def test_a_template_that_only_the_cluster_has_is_not_edited(self):
        cluster = [node(taints=[taint("ml")]), deployment("base", 0)]
        answer = self.ask(cluster, "check", self.write("change.yaml", borrower()))
        (finding,) = answer["findings"]
        self.assertEqual([fix["title"] for fix in finding["fixes"] if fix.get("diff")], [])

    def test_a_canary_with_no_room_to_surge_replaces_in_place(self):
        strategy = {"canary": {"maxUnavailable": 0}}
        after = self.fixed([rollout(strategy, image="app:2")], [node(), *live(rollout(strategy))])
        self.assertEqual(after["Rollout"]["spec"]["strategy"], {"canary": {"maxSurge": 0, "maxUnavailable": 1}})

    def test_a_routed_canary_shrinks_its_stable_pods(self):
        strategy = {"canary": {**ROUTED, "steps": weights(25, 50, 75)}}
        after = self.fixed([rollout(strategy, image="app:2")], [node(cpu="6"), *live(rollout(strategy))])
        self.assertIs(after["Rollout"]["spec"]["strategy"]["canary"]["dynamicStableScale"], True)


class Rules(CustomTest):
    def setUp(self):
        super().setUp()
        self.write(".podfit.yaml", "version: 1\n")

    def test_each_role_is_judged_and_named(self):
        sidecar = {"containers": [{"name": "kserve-container", "image": "t:1"}], "hostPID": True}
        report = self.check([RUNTIME, service(transformer=sidecar)], [node()])
        finding = report.finding("host-namespace")
        self.assertTrue(finding["message"].endswith("(transformer)"), finding["message"])
        self.assert_points_at(finding, '"hostPID"')
        self.assertNotIn("missing-requests", report.rules)

    def test_a_rollout_has_replicas_for_a_budget(self):
        self.assertIn("missing-pdb", self.check(rollout(), [node()]).rules)
        spec = {"minAvailable": 4, "selector": {"matchLabels": {"app": "web"}}}
        budget = make("policy/v1", "PodDisruptionBudget", "web", "default", spec=spec)
        rules = self.check([rollout(), budget], [node(), *live(rollout())]).rules
        self.assertEqual(("pdb-blocks-drain" in rules, "missing-pdb" in rules), (True, False))

    def test_a_gpu_of_the_runtime_is_meant_and_one_of_a_limit_range_is_not(self):
        cluster = [node(offers={GPU: "4"})]
        runtime = json.loads(json.dumps(RUNTIME))
        runtime["spec"]["containers"][0]["resources"]["limits"][GPU] = "1"
        self.assertNotIn("injected-extended-resource", self.check([runtime, service()], cluster).rules)
        cluster += [limit_range(max={GPU: "1"}), deployment("base", 0)]
        for change in ([RUNTIME, service()], borrower()):
            self.assertIn("injected-extended-resource", self.check(change, cluster).rules)

    def test_a_new_policy_breaks_running_workloads_on_restart(self):
        rule = {"name": "team", "match": {"any": [{"resources": {"kinds": ["Pod"]}}]}}
        rule["validate"] = {"failureAction": "Enforce", "pattern": {"metadata": {"labels": {"team": "?*"}}}}
        policy = make("kyverno.io/v1", "ClusterPolicy", "labels", spec={"rules": [rule]})
        self.assertIn(
            "iris", self.check(policy, [node(), *live_service(["n1"])]).finding("breaks-on-restart")["message"]
        )

    def test_a_runtime_that_grows_breaks_the_services_that_are_not_in_the_change(self):
        cluster = [node(), *live_service(["n1"])]
        runtime = json.loads(json.dumps(RUNTIME))
        runtime["spec"]["containers"][0]["resources"]["requests"]["cpu"] = "2"
        self.assertNotIn("breaks-on-restart", self.check(runtime, cluster).rules)
        runtime["spec"]["containers"][0]["resources"] = {"limits": {"cpu": "8"}}
        self.assertIn(
            "InferenceService default/iris", self.check(runtime, cluster).finding("breaks-on-restart")["message"]
        )


class Why(CustomTest):
    def why(self, cluster, *arguments):
        answer = self.ask(cluster, "why", "-n", "default", *arguments)
        return [(each["kind"], each["name"], each["verdict"]) for each in answer["workloads"]], answer["findings"]

    def test_a_pending_pod_is_of_its_service_by_any_name_and_the_patch_is_too(self):
        cluster = [node(taints=[taint("ml")]), *live_service([None])]
        for name in ([], ["isvc/iris"], ["deploy/iris-predictor"], ["iris-0"]):
            workloads, findings = self.why(cluster, *name)
            self.assertEqual(workloads, [("InferenceService", "iris", "pending")])
            command = findings[0]["fixes"][0]["commands"][0]
            self.assert_says(command, "kubectl patch -n default inferenceservice/iris", "/spec/predictor/tolerations")

    def test_the_refusal_that_a_replica_set_reports_is_the_services(self):
        message = 'pods "x" is forbidden: exceeded quota: budget, requested: pods=1, used: pods=0, limited: pods=0'
        status = {"conditions": [{"type": "ReplicaFailure", "status": "True", "message": message}]}
        workloads, findings = self.why([node(), quota({"pods": "0"}), *live_service([], status=status, wanted=1)])
        self.assertEqual(workloads, [("InferenceService", "iris", "rejected")])
        self.assertEqual(findings[0]["kubernetesMessage"], message)

    def test_a_service_with_no_runtime_is_explained(self):
        lost = service({"modelFormat": {"name": "onnx"}})
        others = make("serving.kserve.io/v1alpha1", "ClusterServingRuntime", "other", spec={"containers": []})
        workloads, findings = self.why([node(), RUNTIME, others, lost, bound(make("v1", "Pod", "p", spec=pod_spec()))])
        self.assertEqual(workloads, [("InferenceService", "iris", "rejected")])
        self.assertIn("no runtime found", findings[0]["kubernetesMessage"])

    def test_healthy_ones_are_left_out(self):
        self.assertEqual(self.why([node(cpu="8"), *live_service(["n1", "n1"]), *live(rollout())]), ([], []))

    def test_a_canary_pod_that_waits_is_of_its_rollout(self):
        manifest, *stable = live(rollout())
        changed = rollout(image="app:2")
        canary = revision(changed["spec"]["template"], "new", [None])
        workloads, _ = self.why([node(), {**manifest, "spec": changed["spec"]}, *stable, *canary])
        self.assertEqual(workloads, [("Rollout", "web", "pending")])


class Capacity(CustomTest):
    def test_an_outage_names_the_resources(self):
        cluster = [node(cpu="8"), node("n2", cpu="100m"), *live_service(["n1"]), *live(rollout())]
        answer = self.ask(cluster, "outage", "--node", "n1")
        harmed = {each["object"]["kind"] for each in answer["findings"] if each["severity"] == "error"}
        self.assertEqual(harmed, {"InferenceService", "Rollout"})
        cluster[1] = node("n2", cpu="5")
        answer = self.ask(cluster, "outage", "--node", "n1")
        self.assertEqual([each for each in answer["findings"] if each["severity"] == "error"], [])

    def test_replicas_are_counted_with_the_runtimes_requests(self):
        answer = self.ask([node(), *live_service(["n1"])], "capacity", "--for", self.write("iris.yaml", service()))
        self.assertEqual(answer["fits"], 3)


class Maxima(CustomTest):
    def shortfall(self, change, *cluster):
        report = self.check(change, [node(), *cluster])
        self.assertEqual(report.status, 0, report.text)
        return report.finding("hpa-maximum-unreachable") if "hpa-maximum-unreachable" in report.rules else None

    def setUp(self):
        super().setUp()
        self.write(".podfit.yaml", "version: 1\nsets: []\nrules: {hpa-maximum-unreachable: on}\n")

    def test_keda_wakes_a_workload_and_has_a_default(self):
        finding = self.shortfall([deployment(replicas=0), scaled_object({"name": "web"}, maxReplicaCount=5)])
        self.assertIn("ScaledObject default/queue, only 4 of 5", finding["message"])
        self.assert_points_at(finding, '"maxReplicaCount"')
        self.assertIn("4 of 100", self.shortfall(deployment(), scaled_object({"name": "web"}))["message"])
        self.assertIsNone(self.shortfall([deployment(), scaled_object({"name": "web"}, maxReplicaCount=4)]))

    def test_an_hpa_scales_a_rollout(self):
        target = {"apiVersion": "argoproj.io/v1alpha1", "kind": "Rollout", "name": "web"}
        spec = {"scaleTargetRef": target, "maxReplicas": 6}
        scaler = make("autoscaling/v2", "HorizontalPodAutoscaler", "web", "default", spec=spec)
        self.assertIn("4 of 6", self.shortfall([rollout(replicas=2), scaler])["message"])

    def test_kserve_and_knative_have_their_own(self):
        self.assertIn("its predictor, only 4 of 9", self.shortfall([RUNTIME, service(maxReplicas=9)])["message"])
        template = {"metadata": {"annotations": {"autoscaling.knative.dev/max-scale": "7"}}, "spec": pod_spec()}
        finding = self.shortfall(
            make("serving.knative.dev/v1", "Service", "web", "default", spec={"template": template})
        )
        self.assertIn("only 3 of 7", finding["message"])
        self.assert_points_at(finding, '"autoscaling.knative.dev/max-scale"')
