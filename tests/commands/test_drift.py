"""podfit drift, on hand-written dumps. tests/integration/test_drift.py has what needs a real server."""

import copy
import json

from support import (
    GPU,
    CommandTest,
    basics,
    bound,
    deployment,
    job,
    limit_range,
    live_deployment,
    make,
    node,
    pod,
)

TIME = "2025-03-01T10:00:00Z"
LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"
REPLICAS = {"f:spec": {"f:replicas": {}}}


def entry(manager, fields, operation="Update", **more):
    return {"manager": manager, "operation": operation, "time": TIME, "fieldsV1": fields, **more}


def live(manifest, *managers, applied=None, **metadata):
    result = copy.deepcopy(manifest)
    result["metadata"] |= {"uid": "1", "resourceVersion": "2", "managedFields": list(managers), **metadata}
    if applied:
        result["metadata"].setdefault("annotations", {})[LAST_APPLIED] = json.dumps(applied)
    return result


def with_container(manifest, **fields):
    result = copy.deepcopy(manifest)
    result["spec"]["template"]["spec"]["containers"][0] |= fields
    return result


def widget(**spec):
    return make("example.com/v1", "Widget", "one", "default", spec=spec)


class DriftTest(CommandTest):
    def drift(self, manifests, cluster, *flags, whole=True):
        dump = self.write("cluster.json", (basics() if whole else []) + cluster)
        arguments = [self.write("change.yaml", manifests), "--cluster", dump, *flags]
        report = self.answer("drift", *arguments)
        self.json = (self.folder / "report.json").read_text(encoding="utf-8")
        self.differences = {each["path"]: each for each in report.data["differences"]}
        return report

    def assert_clean(self, report):
        self.assertEqual((report.rules, report.status), ([], 0), report.text)


class Harmless(DriftTest):
    def test_other_spellings_and_bookkeeping_are_counted_and_hidden(self):
        manifest = with_container(deployment(cpu="1000m"), args=[])
        tracked = {"labels": {"app.kubernetes.io/instance": "shop"}, "finalizers": ["example.com/keep"]}
        cluster = [
            live(deployment(cpu="1", spec={"revisionHistoryLimit": 10}), **tracked) | {"status": {"replicas": 9}}
        ]
        report = self.drift(manifest, cluster)
        self.assert_clean(report)
        self.assertEqual(report.text, "1 object: no drift, 5 harmless differences (see --verbose)\n")
        self.assertEqual(self.differences, {})
        report = self.drift(manifest, cluster, "--verbose")
        self.assertEqual((report.finding("harmless-difference")["severity"], report.status), ("note", 0))
        self.assert_says(report.prose, "manifest 1000m, live 1: the same amount", "a deployment tool's tracking")

    def test_an_exported_manifest_equals_its_object(self):
        exported = live(deployment(), entry("kubectl", REPLICAS), applied=deployment(replicas=7))
        self.assert_clean(self.drift(exported, [live(deployment(), applied=deployment(), uid="other")]))

    def test_replicas_belong_to_an_autoscaler(self):
        spec = {"scaleTargetRef": {"kind": "Deployment", "name": "web"}, "maxReplicas": 9}
        hpa = make("autoscaling/v2", "HorizontalPodAutoscaler", "web", "default", spec=spec)
        keda = make("keda.sh/v1alpha1", "ScaledObject", "web", "default", spec={"scaleTargetRef": {"name": "web"}})
        scaled = deployment(replicas=5)
        self.assert_clean(self.drift(deployment(), [scaled, hpa]))
        self.assertEqual(self.drift([deployment(), keda], [scaled]).rules, ["not-evaluated"])
        by_controller = live(scaled, entry("kube-controller-manager", REPLICAS, subresource="scale"))
        self.assert_clean(self.drift(deployment(), [by_controller]))
        self.assertEqual(self.drift(deployment("api"), [deployment("api", 5), hpa]).rules, ["live-drift"])

    def test_a_node_may_gain_what_kubernetes_gives_it_but_not_a_cordon(self):
        manifest = make("v1", "Node", "n1", labels={"pool": "a"})
        tainted = node(labels={"pool": "a"}, taints=[{"key": "node.kubernetes.io/not-ready", "effect": "NoSchedule"}])
        self.assert_clean(self.drift(manifest, [tainted]))
        self.drift(manifest, [node(labels={"pool": "a"}, unschedulable=True)])
        self.assertEqual(list(self.differences), ["spec.unschedulable"])


class LiveDrift(DriftTest):
    def test_an_edit_names_its_manager_and_line(self):
        report = self.drift(deployment(), [live(deployment(replicas=5), entry("pager", REPLICAS, subresource="scale"))])
        finding = report.finding("live-drift")
        self.assertEqual((finding["severity"], report.status), ("error", 1))
        self.assert_points_at(finding, '"replicas"')
        self.assert_says(report.prose, f"manifest 1, live 5: changed by pager (scale) at {TIME}")
        found = self.differences["spec.replicas"]
        keys = ("class", "change", "manifest", "live", "manager", "time", "notAppliedYet")
        self.assertEqual([found[key] for key in keys], ["live-drift", "changed", 1, 5, "pager", TIME, False])

    def test_an_addition_is_a_warning_at_the_nearest_parent(self):
        cluster = [with_container(deployment(), workingDir="/tmp")]
        report = self.drift(deployment(), cluster)
        self.assertEqual((report.finding("live-drift")["severity"], report.status), ("warning", 0))
        self.assert_says(report.prose, "containers[name=app].workingDir", "--show-managed-fields")
        self.assertEqual(self.drift(deployment(), cluster, "--fail-on", "warning").status, 1)

    def test_an_item_added_to_a_list_that_apply_replaces_is_an_error(self):
        first, second = ({"key": key, "operator": "Exists"} for key in "ab")
        report = self.drift(deployment(tolerations=[second]), [deployment(tolerations=[first, second])])
        self.assertEqual(report.status, 1)
        self.assertEqual([each["live"] for each in self.differences.values()], [first])

    def test_order_counts_only_where_it_has_a_meaning(self):
        first, second = ({"name": name, "image": "a:1"} for name in "ab")
        self.assert_clean(self.drift(deployment(containers=[first, second]), [deployment(containers=[second, first])]))
        self.drift(deployment(initContainers=[first, second]), [deployment(initContainers=[second, first])])
        self.assertEqual(self.differences["spec.template.spec.initContainers"]["change"], "reordered")

    def test_a_removal_is_told_from_what_is_not_applied_yet(self):
        manifest = deployment(nodeSelector={"pool": "a"})
        report = self.drift(manifest, [live(deployment(), entry("helm", REPLICAS), applied=manifest)])
        self.assert_says(report.prose, "manifest a: removed", "A removal leaves no owner")
        report = self.drift(manifest, [live(deployment(), applied=deployment())])
        self.assert_says(report.prose, "new in the manifest, and not applied yet")

    def test_what_helm_wrote_and_the_chart_has_dropped_is_not_applied_yet(self):
        stored = live(deployment(spec={"paused": True}), entry("helm", {"f:spec": {"f:paused": {}}}))
        self.assert_says(
            self.drift(deployment(), [stored]).prose, "the manifest no longer has it; last applied by helm"
        )

    def test_an_object_that_is_being_deleted_has_drifted(self):
        self.assert_says(self.drift(deployment(), [live(deployment(), deletionTimestamp=TIME)]).text, "being deleted")

    def test_a_custom_resource_needs_owners_to_tell_defaults_from_edits(self):
        stored = widget(colour="red", size=3, note="x")
        owners = [
            entry("deployer", {"f:spec": {"f:colour": {}, "f:size": {}}}),
            entry("kubectl-edit", {"f:spec": {"f:note": {}}}),
        ]
        self.drift(widget(colour="red"), [live(stored, *owners)])
        self.assertEqual(
            {path: each["manager"] for path, each in self.differences.items()}, {"spec.note": "kubectl-edit"}
        )
        report = self.drift(widget(colour="red"), [stored], "--fail-on-unknown")
        self.assertEqual((report.rules, report.status), (["not-evaluated"], 1))

    def test_another_version_is_not_called_drift(self):
        stored = widget(color="red") | {"apiVersion": "example.com/v2"}
        self.assertEqual(self.drift(widget(colour="red"), [stored]).rules, ["not-evaluated"])

    def test_malformed_records_are_passed_over(self):
        odd = {"f:spec": {"f:template": {"f:spec": {"f:containers": {"k:{": {}, "k:": 1, "v:": {}, "i:x": {}}}}}}
        stored = live(deployment(image="app:2"), entry("a", odd), entry("b", []), 7, annotations={LAST_APPLIED: "["})
        self.assertEqual(self.drift(deployment(), [stored]).rules, ["live-drift"])

    def test_values_that_may_be_secret_are_in_no_report(self):
        def objects(word):
            web = with_container(deployment(), args=[word], env=[{"name": "KEY", "value": word}])
            web["metadata"]["annotations"] = {"note": word}
            return [web, make("v1", "ConfigMap", "settings", "default", data={"key": word})]

        cluster = objects("planted-live")
        cluster[0]["spec"]["template"]["spec"]["containers"].append({"name": "b", "image": "b", "args": ["planted"]})
        report = self.drift(objects("planted-in-git"), cluster, "--verbose")
        self.assertEqual([each["change"] for each in self.differences.values()].count("changed"), 4)
        self.assertNotIn("planted", report.text + self.json)


class ConsequentialDefaults(DriftTest):
    def test_a_gpu_from_a_max_is_explained(self):
        limits = limit_range(max={GPU: "1"})
        stored = limit_range(max={GPU: "1"}, default={GPU: "1"}, defaultRequest={GPU: "1"})
        web, replica_set, held = copy.deepcopy(live_deployment(deployment(), ["n1"]))
        held["spec"] = pod(gpus=1)["spec"] | {"nodeName": "n1"}
        asked = bound(pod("trainer", gpus=1))
        report = self.drift([limits, deployment()], [stored, node(), web, replica_set, held, asked])
        self.assertEqual((report.rules, report.status), (["consequential-default"], 0))
        self.assert_points_at(report.findings[0], f'"{GPU}"')
        self.assert_says(report.prose, "max 1 → default 1 → defaultRequest 1", "1 pod: Deployment web web-old-0")
        self.assert_says(report.prose, "Synced", "Deleting the LimitRange will not help", "ResourceQuota")
        self.assertEqual({each["class"] for each in self.differences.values()}, {"consequential-default"})

    def test_a_default_for_cpu_counts_only_once_a_pod_takes_it(self):
        limits = limit_range(max={"cpu": "8"})
        sized = with_container(deployment(), resources={"limits": {"cpu": "1"}})
        self.assert_clean(self.drift([limits, sized], [limits, sized]))
        self.assertEqual(self.drift([limits, deployment()], [limits, deployment()]).rules, ["consequential-default"])

    def test_a_written_default_is_meant(self):
        objects = [limit_range(default={GPU: "1", "cpu": "2"}, defaultRequest={"cpu": "1"}), deployment()]
        self.assert_clean(self.drift(objects, objects))

    def test_a_limit_range_outside_the_manifests_counts_for_a_gpu_alone(self):
        report = self.drift(deployment(), [deployment(), limit_range(max={GPU: "1", "memory": "1Gi"})])
        self.assert_says(report.finding("consequential-default")["message"], "LimitRange default/bounds", GPU)

    def test_what_no_manager_owns_in_a_template_came_from_admission(self):
        stored = live(deployment(nodeSelector={"pool": "spot"}), entry("helm", REPLICAS))
        report = self.drift(deployment(), [stored])
        self.assertEqual(report.rules, ["consequential-default"])
        self.assert_says(report.prose, "nodeSelector.pool", "added by admission")

    def test_a_bare_pod_may_gain_all_but_a_container_or_a_device(self):
        stored = bound(pod(priority=0, serviceAccountName="default", volumes=[{"name": "token", "projected": {}}]))
        self.assert_clean(self.drift(pod(), [node(), stored]))
        stored["spec"]["containers"].append({"name": "proxy", "image": "proxy:1"})
        self.assertEqual(self.drift(pod(), [node(), stored]).rules, ["consequential-default"])
        self.assertEqual(self.drift(pod(), [node(), bound(pod(gpus=1))]).rules, ["consequential-default"])


class Missing(DriftTest):
    def test_an_absent_object_is_an_error(self):
        report = self.drift(deployment(), [])
        self.assertEqual((report.rules, report.status), (["missing-object"], 1))

    def test_what_the_dump_cannot_show_is_not_missing(self):
        secret = make("v1", "Secret", "keys", "default", stringData={"a": "b"})
        elsewhere = deployment("api")
        elsewhere["metadata"]["namespace"] = "shop"
        for manifest, cluster, whole in (
            (secret, [secret], True),
            (make("v1", "ConfigMap", "settings"), [], True),
            (widget(), [], True),
            (deployment(), [node()], False),
            (deployment(), [elsewhere], False),
        ):
            with self.subTest(manifest["kind"]):
                report = self.drift(manifest, cluster, whole=whole)
                self.assertEqual((report.rules, report.status), (["not-evaluated"], 0))
                self.assertEqual(self.drift(manifest, cluster, "--fail-on-unknown", whole=whole).status, 1)

    def test_what_comes_and_goes_is_not_missed(self):
        generated, hook = job(), job("hook")
        generated["metadata"] = {"generateName": "task-"}
        hook["metadata"]["annotations"] = {"argocd.argoproj.io/hook": "PreSync"}
        report = self.drift([generated, hook, job(spec={"ttlSecondsAfterFinished": 0})], [], "--fail-on-unknown")
        self.assert_clean(report)
        self.assertIn("3 not expected in the cluster", report.text)

    def test_a_malformed_manifest_is_invalid(self):
        self.assertEqual(self.drift(deployment(spec={"replica": 2}), [deployment()]).rules, ["invalid-object"])


class Policy(DriftTest):
    def test_an_ignore_works_and_is_not_unused_for_the_other_command(self):
        manifest = deployment()
        manifest["metadata"]["annotations"] = {
            "ignore.podfit/live-drift": "scaled by hand",
            "ignore.podfit/injected-extended-resource": "it is meant",
        }
        self.assert_clean(self.drift(manifest, [manifest | {"spec": deployment(replicas=3)["spec"]}]))
        unused = self.check(manifest, [node()]).finding("unused-ignore")
        self.assertIn("injected-extended-resource", unused["message"])

    def test_a_baseline_accepts_only_the_fields_that_had_drifted(self):
        scaled = deployment(replicas=3)
        self.assert_clean(self.drift(deployment(), [scaled], "--write-baseline", "accepted.yaml"))
        self.assert_clean(self.drift(deployment(), [scaled], "--baseline", "accepted.yaml"))
        edited = deployment(replicas=3, image="app:2")
        self.assertEqual(self.drift(deployment(), [edited], "--baseline", "accepted.yaml").status, 1)
