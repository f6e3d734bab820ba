"""What an Application says of its whole sync: its options, and the differences that it ignores."""

import copy

from support import GPU, CommandTest, basics, deployment, job, limit_range, live_deployment, make, node

REPLICAS = {"group": "apps", "kind": "Deployment", "jsonPointers": ["/spec/replicas"]}
SCALED = [
    {"manager": "kube-controller-manager", "operation": "Update", "fieldsV1": {"f:spec": {"f:replicas": {}}}},
]
MANAGED = {"group": "*", "kind": "*", "managedFieldsManagers": ["kube-controller-manager"]}
TARGET = {"apiVersion": "apps/v1", "kind": "Deployment", "name": "web"}
AUTOSCALER = make(
    "autoscaling/v2", "HorizontalPodAutoscaler", "web", "default", spec={"scaleTargetRef": TARGET, "maxReplicas": 9}
)
IMAGE = '.spec.template.spec.containers[] | select(.name == "app") | .image'


def with_metadata(manifest, **metadata):
    return {**manifest, "metadata": manifest["metadata"] | metadata}


def expression(text):
    return {"group": "apps", "kind": "Deployment", "jqPathExpressions": [text]}


class Application(CommandTest):
    def run_on(self, command, objects, cluster, *flags, ignored=(), options=(), home="default", **policy):
        spec = {
            "source": {"repoURL": "https://git.example.com/shop.git", "path": "shop"},
            "destination": {"server": "https://kubernetes.default.svc", "namespace": home},
            "syncPolicy": {"syncOptions": list(options), **policy},
            "ignoreDifferences": list(ignored),
        }
        self.write("apps/shop.yaml", make("argoproj.io/v1alpha1", "Application", "shop", "argocd", spec=spec))
        self.write("shop/all.yaml", objects)
        self.write("cluster.json", basics() + cluster)
        return self.answer(command, "apps/shop.yaml", "--cluster", "cluster.json", *flags)


class Options(Application):
    def test_the_namespace_is_made_first_with_its_labels(self):
        hook = {**job(), "metadata": {"name": "task", "annotations": {"argocd.argoproj.io/hook": "PreSync"}}}
        self.assertEqual(self.run_on("check", [hook], [node()], home="shop").verdicts, {"task": "invalid"})
        created = {"home": "shop", "options": ["CreateNamespace=true"]}
        self.assertEqual(self.run_on("check", [hook], [node()], **created).verdicts, {"task": "runs"})
        strict = {"labels": {"pod-security.kubernetes.io/enforce": "restricted"}}
        report = self.run_on("check", [hook], [node()], **created, managedNamespaceMetadata=strict)
        self.assertEqual(report.verdicts, {"task": "rejected"})

    def test_force_holds_for_every_object(self):
        for options, verdict in [([], "invalid"), (["Force=true", "Replace=true"], "runs")]:
            report = self.run_on("check", [job(image="app:2")], [node(), job()], options=options)
            self.assertEqual(report.verdicts, {"task": verdict})

    def test_when_it_prunes_decides_whether_a_rename_fits(self):
        old = deployment("old", cpu="3")
        cluster = [node(), *live_deployment(old, ["n1"])]
        self.run_on("check", [old], cluster)
        for name in ("apps/shop.yaml", "shop/all.yaml"):
            self.write(f"before/{name}", (self.folder / name).read_text())
        for options, verdict in [([], "runs"), (["Prune=false"], "pending"), (["PruneLast=true"], "pending")]:
            report = self.run_on("check", [deployment(cpu="3")], cluster, "--base", "before", options=options)
            self.assertEqual(report.verdicts, {"web": verdict})

    def test_ignored_replicas_are_kept_only_if_that_is_asked_for(self):
        self.write(
            ".podfit.yaml", "version: 1\nsets: []\nrules: {replicas-under-hpa: warning, hpa-maximum-unreachable: off}\n"
        )
        scaled = with_metadata(deployment(replicas=3), managedFields=SCALED)
        cluster = [node(), AUTOSCALER, *live_deployment(scaled, ["n1"] * 3)]
        for entry in (REPLICAS, MANAGED):
            report = self.run_on("check", [deployment()], cluster, ignored=[entry])
            self.assertEqual((report.workload["desired"], report.rules), (1, ["replicas-under-hpa"]))
            respects = ["RespectIgnoreDifferences=true"]
            report = self.run_on("check", [deployment()], cluster, ignored=[entry], options=respects)
            self.assertEqual((report.workload["desired"], report.rules), (3, []))

    def test_an_ignored_image_starts_no_rollout(self):
        cluster = [node(), *live_deployment(deployment(cpu="3", image="app:7"), ["n1"])]
        for options, verdict in [([], "pending"), (["RespectIgnoreDifferences=true"], "runs")]:
            report = self.run_on("check", [deployment(cpu="3")], cluster, ignored=[expression(IMAGE)], options=options)
            self.assertEqual(report.verdicts, {"web": verdict})


class IgnoredDrift(Application):
    def rules(self, live, *ignored, written=None):
        return self.run_on("drift", [written or deployment()], [live], ignored=ignored).rules

    def test_an_entry_is_for_the_objects_that_it_names(self):
        live = deployment(replicas=5)
        for entry in (REPLICAS, REPLICAS | {"name": "web", "namespace": "default"}, REPLICAS | {"group": "*"}):
            self.assertEqual(self.rules(live, entry), [])
        for other in ({"group": ""}, {"kind": "StatefulSet"}, {"name": "api"}, {"namespace": "shop"}):
            self.assertEqual(self.rules(live, REPLICAS | other), ["live-drift"])

    def test_a_manager_is_ignored_by_name(self):
        live = with_metadata(deployment(replicas=5), managedFields=[SCALED[0] | {"manager": "scaler"}])
        self.assertEqual(self.rules(live, MANAGED), ["live-drift"])
        self.assertEqual(self.rules(live, MANAGED | {"managedFieldsManagers": ["scaler"]}), [])

    def test_a_key_may_hold_a_slash(self):
        written, live = (with_metadata(deployment(), labels={"example.com/a~b": each}) for each in "xy")
        self.assertEqual(self.rules(live, written=written), ["live-drift"])
        for entry in [
            REPLICAS | {"jsonPointers": ["/metadata/labels/example.com~1a~0b"]},
            expression('.metadata.labels["example.com/a~b"]'),
            expression('.metadata.labels."example.com/a~b"'),
        ]:
            self.assertEqual(self.rules(live, entry, written=written), [])

    def test_expressions_select_list_items(self):
        containers = ".spec.template.spec.containers"
        for text, rules in [
            (IMAGE, []),
            (f"{containers}[]?.image", []),
            (f"{containers}[0].image", []),
            (f'{containers}[] | select(.name == "x" or .name != "y" and .name != "z").image', []),
            (f'{containers}[] | select(.image | startswith("app:"))', []),
            (f'{containers}[] | select(.name == "proxy")', ["live-drift"]),
            (f"{containers}[].resources", ["live-drift"]),
            (f'{containers}[] | select(.name | test("a.*"))', ["live-drift", "not-evaluated"]),
            ("..|.image?", ["live-drift", "not-evaluated"]),
            ('.spec["', ["live-drift", "not-evaluated"]),
        ]:
            with self.subTest(text):
                self.assertEqual(self.rules(deployment(image="app:2"), expression(text)), rules)

    def test_a_consequential_default_is_not_hidden(self):
        written = limit_range(max={GPU: "4"})
        live = copy.deepcopy(written)
        live["spec"]["limits"][0] |= {"default": {GPU: "4"}, "defaultRequest": {GPU: "4"}}
        entry = {"kind": "LimitRange", "jsonPointers": ["/spec/limits"]}
        self.assertEqual(self.rules(live, entry, written=written), ["consequential-default"])

    def test_a_test_hook_is_not_missing(self):
        self.assertEqual(
            self.rules(job("other"), written=with_metadata(job(), annotations={"helm.sh/hook": "test"})), []
        )
