"""Istio's and Linkerd's sidecars."""

import json
import pathlib

from support import CommandTest, deployment, limit_range, live_deployment, make, namespace, node, quota

SAMPLE = pathlib.Path(__file__).parents[1] / "formats/snapshot-v1.json"
ISTIO = {"istio-injection": "enabled"}
LINKERD = {"linkerd.io/inject": "enabled"}
ENFORCE = "pod-security.kubernetes.io/enforce"
POD_RULE = {"operations": ["CREATE"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["pods"]}


def marked(name="web", labels=None, annotations=None, **fields):
    manifest = deployment(name, **{"cpu": "100m", **fields})
    metadata = manifest["spec"]["template"]["metadata"]
    metadata.update(labels={**metadata["labels"], **(labels or {})}, annotations=annotations or {})
    return manifest


def injector(name, service, home, **selectors):
    hook = {"name": name, "rules": [POD_RULE], "clientConfig": {"service": {"name": service, "namespace": home}}}
    return make("admissionregistration.k8s.io/v1", "MutatingWebhookConfiguration", service, webhooks=[hook | selectors])


def istio(values, config="policy: enabled", revision=""):
    selector = {"matchLabels": {"istio.io/rev": revision} if revision else ISTIO}
    suffix = revision and f"-{revision}"
    data = {"values": json.dumps(values), "config": config}
    return [
        injector("namespace.sidecar-injector.istio.io", f"istiod{suffix}", "mesh", namespaceSelector=selector),
        make("v1", "ConfigMap", f"istio-sidecar-injector{suffix}", "mesh", data=data),
    ]


def linkerd(values):
    return [
        injector("linkerd-proxy-injector.linkerd.io", "linkerd-proxy-injector", "linkerd"),
        make("v1", "ConfigMap", "linkerd-config", "linkerd", data={"values": values}),
    ]


class Mesh(CommandTest):
    def pods(self, change, cluster):
        self.result = self.check(change, [node(), *cluster], "--explain")
        return {name: each["pod"]["spec"] for name, each in self.result.workloads.items()}

    def assert_layout(self, spec, inits, containers):
        names = [[each["name"] for each in spec.get(key, [])] for key in ("initContainers", "containers")]
        self.assertEqual(names, [inits, containers])

    def proxy(self, spec):
        (only,) = (each for each in spec.get("initContainers", []) + spec["containers"] if "-proxy" in each["name"])
        return only


class Istio(Mesh):
    def test_switches_and_the_shipped_defaults(self):
        change = [
            marked("on"),
            marked("label", {"sidecar.istio.io/inject": "false"}),
            marked("annotation", annotations={"sidecar.istio.io/inject": "false"}),
            marked("host", hostNetwork=True),
            marked("classic", annotations={"sidecar.istio.io/nativeSidecar": "false"}),
        ]
        pods = self.pods(change, [namespace(labels=ISTIO)])
        self.assert_layout(pods["on"], ["istio-init", "istio-proxy"], ["app"])
        self.assert_layout(pods["classic"], ["istio-init"], ["app", "istio-proxy"])
        for name in ("label", "annotation", "host"):
            self.assert_layout(pods[name], [], ["app"])
        proxy = self.proxy(pods["on"])
        self.assertEqual(proxy["restartPolicy"], "Always")
        self.assertEqual(
            proxy["resources"],
            {"requests": {"cpu": "100m", "memory": "128Mi"}, "limits": {"cpu": "2", "memory": "1Gi"}},
        )

    def test_a_pod_opts_in_unless_its_namespace_is_off(self):
        change = [marked("in", {"sidecar.istio.io/inject": "true"}), marked("out")]
        pods = self.pods(change, [])
        self.assertEqual(["initContainers" in pods[name] for name in ("in", "out")], [True, False])
        self.assert_layout(self.pods(change, [namespace(labels={"istio-injection": "disabled"})])["in"], [], ["app"])

    def test_no_injector_among_the_webhooks_means_no_sidecar(self):
        cluster = [namespace(labels=ISTIO), injector("other.example.com", "other", "other")]
        self.assert_layout(self.pods(marked(), cluster)["web"], [], ["app"])

    def test_one_override_discards_the_defaults_and_the_limit_range_fills_in(self):
        change = marked(annotations={"sidecar.istio.io/proxyCPU": "50m"})
        pods = self.pods(change, [namespace(labels=ISTIO), limit_range(default={"memory": "64Mi"})])
        self.assertEqual(
            self.proxy(pods["web"])["resources"],
            {"requests": {"cpu": "50m", "memory": "64Mi"}, "limits": {"memory": "64Mi"}},
        )
        actors = [each["actor"] for each in self.result.workload["layers"]]
        self.assertEqual(actors[:2], ["the manifest", "LimitRanger"])
        self.assertEqual(actors[-3:-1], ["Istio's sidecar injector", "LimitRanger (reinvoked)"])
        self.assert_says(self.result.prose, "initContainers[istio-proxy]: a container that requests cpu 50m")

    def test_the_proxy_counts_for_room_quota_and_limit_range(self):
        space = namespace(labels=ISTIO)
        self.assertEqual(self.check(marked(cpu="4"), [node(), space]).verdicts, {"web": "pending"})
        refused = self.check(marked(), [node(), space, quota({"requests.cpu": "150m"})])
        self.assertIn("requested: requests.cpu=200m", refused.workload["message"])
        refused = self.check(marked(), [node(), space, limit_range(max={"cpu": "1"})])
        self.assertIn("maximum cpu usage per Container is 1, but limit is 2", refused.workload["message"])
        self.assertIn("Istio's sidecar injector", refused.prose)

    def test_its_init_container_breaks_the_baseline_level_but_for_cni(self):
        space = namespace(labels={**ISTIO, ENFORCE: "baseline"})
        refused = self.check(marked(), [node(), space])
        self.assertIn('container "istio-init" must not include "NET_ADMIN", "NET_RAW"', refused.workload["message"])
        pods = self.pods(marked(), [space, *istio({"pilot": {"cni": {"enabled": True}}})])
        self.assert_layout(pods["web"], ["istio-validation", "istio-proxy"], ["app"])
        self.assertEqual((self.result.verdicts, self.result.rules), ({"web": "runs"}, []))

    def test_the_settings_of_its_revision(self):
        values = {"global": {"tag": "1.26.2", "proxy": {"resources": {"requests": {"cpu": "10m"}}}}}
        config = "policy: enabled\nneverInjectSelector:\n- matchLabels: {app: batch}\n"
        cluster = [namespace(labels={"istio.io/rev": "old"}), *istio({}), *istio(values, config, "old")]
        pods = self.pods([marked(), marked("batch")], cluster)
        self.assert_layout(pods["web"], ["istio-init"], ["app", "istio-proxy"])
        self.assertEqual(self.proxy(pods["web"])["resources"], {"requests": {"cpu": "10m"}})
        self.assert_layout(pods["batch"], [], ["app"])

    def test_a_snapshot_keeps_its_settings_beside_the_withheld_data(self):
        hook, settings = istio({})
        settings["data"] = dict.fromkeys(settings["data"], "withheld:" + "0" * 32)
        settings["status"] = {"values": {"global": {"proxy": {"resources": {"requests": {"cpu": "7m"}}}}}}
        record = json.loads(SAMPLE.read_bytes())["items"][0] | {"forbidden": {}}
        cluster = self.write("saved.json", [record, node(), namespace(labels=ISTIO), hook, settings])
        report = self.report(self.write("change.json", marked()), "--cluster", cluster, "--explain")
        self.assertEqual(self.proxy(report.workload["pod"]["spec"])["resources"], {"requests": {"cpu": "7m"}})

    def test_a_declared_proxy_is_merged(self):
        change = marked()
        declared = {"name": "istio-proxy", "image": "auto", "resources": {"requests": {"cpu": "1"}}}
        change["spec"]["template"]["spec"]["containers"].append(declared)
        proxy = self.proxy(self.pods(change, [namespace(labels=ISTIO)])["web"])
        self.assertEqual(proxy["resources"]["requests"], {"cpu": "1", "memory": "128Mi"})

    def test_an_override_that_is_no_quantity_is_unknown(self):
        report = self.check(
            marked(annotations={"sidecar.istio.io/proxyCPU": "lots"}), [node(), namespace(labels=ISTIO)]
        )
        self.assertEqual(report.verdicts, {"web": "unknown"})
        self.assertIn("sidecar.istio.io/proxyCPU is no quantity", report.prose)

    def test_a_live_sidecar_beats_the_defaults_until_an_override_changes(self):
        live = live_deployment(marked(), ["n1"])
        proxy = {"name": "istio-proxy", "image": "proxy:1", "resources": {"requests": {"cpu": "7m"}}}
        live[2]["spec"] = {**live[2]["spec"], "containers": [*live[2]["spec"]["containers"], proxy]}
        cluster = [namespace(labels=ISTIO), *live]
        pods = self.pods(marked(image="app:2"), cluster)
        self.assert_layout(pods["web"], [], ["app", "istio-proxy"])
        self.assertEqual(self.proxy(pods["web"])["resources"], proxy["resources"])
        (layer,) = (each for each in self.result.workload["layers"] if each["observed"])
        self.assertEqual(layer["actor"], "Istio's sidecar injector, as observed in pod web-old-0")
        pods = self.pods(marked(annotations={"sidecar.istio.io/proxyCPU": "1"}), cluster)
        self.assertEqual(self.proxy(pods["web"])["resources"], {"requests": {"cpu": "1"}})
        self.assert_layout(self.pods(marked(labels={"sidecar.istio.io/inject": "false"}), cluster)["web"], [], ["app"])


class IstioInWhy(Mesh):
    def test_a_live_sidecar_is_one_addition(self):
        live = live_deployment(marked(), [None])
        proxy = {"name": "istio-proxy", "image": "p:1", "args": ["a"], "resources": {"requests": {"cpu": "7"}}}
        live[2]["spec"] = {**live[2]["spec"], "initContainers": [proxy | {"restartPolicy": "Always"}]}
        cluster = self.write("cluster.json", [node(), namespace(labels=ISTIO), istio({})[0], *live])
        prose = " ".join(self.podfit("why", "-A", "--cluster", cluster).stdout.split())
        self.assert_says(prose, "initContainers[istio-proxy] a container that requests cpu 7, from Istio's", "7100m")
        self.assertNotIn("initContainers[istio-proxy].args", prose)


class Linkerd(Mesh):
    def test_switches_and_inherited_overrides(self):
        space = namespace(annotations={**LINKERD, "config.linkerd.io/proxy-cpu-request": "200m"})
        change = [
            marked("on"),
            marked("off", annotations={"linkerd.io/inject": "disabled"}),
            marked("own", annotations={"config.linkerd.io/proxy-cpu-request": "1"}),
            marked("classic", annotations={"config.beta.linkerd.io/proxy-enable-native-sidecar": "false"}),
        ]
        pods = self.pods(change, [space])
        self.assert_layout(pods["on"], ["linkerd-init", "linkerd-proxy"], ["app"])
        self.assert_layout(pods["off"], [], ["app"])
        self.assert_layout(pods["classic"], ["linkerd-init"], ["app", "linkerd-proxy"])
        requests = [self.proxy(pods[name])["resources"]["requests"] for name in ("on", "own")]
        self.assertEqual(requests, [{"cpu": "200m"}, {"cpu": "1"}])

    def test_a_proxy_with_no_requests_fails_a_quota(self):
        report = self.check(marked(annotations=LINKERD), [node(), quota({"requests.cpu": "4"})])
        self.assertIn("must specify requests.cpu for: linkerd-init,linkerd-proxy", report.workload["message"])

    def test_its_own_settings(self):
        values = (
            "cniEnabled: true\nproxy:\n  resources:\n    cpu: {request: 100m, limit: ''}\n    memory: {limit: 250Mi}\n"
        )
        space = namespace(labels={ENFORCE: "baseline"})
        pods = self.pods(marked(annotations=LINKERD), [space, *linkerd(values)])
        self.assert_layout(pods["web"], ["linkerd-network-validator"], ["app", "linkerd-proxy"])
        self.assertEqual(self.proxy(pods["web"])["resources"]["requests"], {"cpu": "100m", "memory": "250Mi"})
        self.assertEqual(self.result.verdicts, {"web": "runs"})
        refused = self.check(marked(annotations=LINKERD), [node(), space, *linkerd("{ not: yaml")])
        self.assertIn('container "linkerd-init" must not include', refused.workload["message"])
