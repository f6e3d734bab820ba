"""podfit drift, on objects that kubectl has applied to a real control plane and then edited."""

import json
import os
import pathlib
import subprocess
import tempfile
import unittest

import yaml

from recorder.api import wait_until
from recorder.controlplane import ControlPlane

HERE = pathlib.Path(__file__).parent
PHANTOM_GPU = HERE.parents[1] / "examples/phantom-gpu/deploy"
PROGRAM = os.path.abspath(os.environ.get("PODFIT", HERE.parents[1] / "build/release/podfit"))
GPU = "nvidia.com/gpu"
WAYS = {"client-side": ["apply"], "server-side": ["apply", "--server-side"], "create": ["create"]}
WIDGETS = yaml.safe_load("""
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                colour: {type: string}
                note: {type: string}
                size: {type: integer, default: 3}
                parts:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [id]
                  items:
                    type: object
                    required: [id]
                    properties: {id: {type: string}, weight: {type: number, default: 1}}
                steps:
                  type: array
                  items: {type: object, properties: {run: {type: string}, retries: {type: integer, default: 2}}}
""")
plane: ControlPlane


def setUpModule():
    global plane
    plane = unittest.enterModuleContext(ControlPlane())
    plane.api.create(WIDGETS)
    wait_until("the Widget kind", lambda: plane.api.call("GET", "/apis/example.com/v1/widgets"))


def read(*paths):
    return [each for path in paths for each in yaml.safe_load_all(path.read_text(encoding="utf-8"))]


def web(image="web:1", **spec):
    container = {"name": "app", "image": image, "env": [{"name": "MODE", "value": "planted-in-git"}]}
    container["readinessProbe"] = {"tcpSocket": {"port": 80}}
    template = {"metadata": {"labels": {"app": "web"}}, "spec": {"containers": [container]}}
    body = {"selector": {"matchLabels": {"app": "web"}}, "template": template, **spec}
    return {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "web"}, "spec": body}


def limits(**maximum):
    item = {"type": "Container", "max": maximum, "default": {"cpu": "1"}, "defaultRequest": {"cpu": "1"}}
    return {"apiVersion": "v1", "kind": "LimitRange", "metadata": {"name": "limits"}, "spec": {"limits": [item]}}


class Drift(unittest.TestCase):
    maxDiff = None
    namespaces = 0

    def setUp(self):
        self.folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.enter_namespace()

    def enter_namespace(self, name=None):
        Drift.namespaces += 1
        self.namespace = name or f"drift-{Drift.namespaces}"
        plane.api.create({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": self.namespace}})
        account = f"/api/v1/namespaces/{self.namespace}/serviceaccounts/default"
        wait_until("a default account", lambda: plane.api.call("GET", account))

    def ways(self, *names):
        for name in names or WAYS:
            self.enter_namespace()
            yield name

    def kubectl(self, *arguments):
        done = plane.kubectl("-n", self.namespace, *arguments)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def commit(self, *objects):
        self.manifests = self.folder / "manifests.yaml"
        self.manifests.write_text(yaml.safe_dump_all(objects, sort_keys=False), encoding="utf-8")

    def apply(self, *objects, way="client-side"):
        self.commit(*objects)
        self.kubectl(*WAYS[way], "-f", str(self.manifests))

    def drift(self, *flags):
        """Runs it live, unless the flags name a snapshot."""
        report = self.folder / "report.json"
        command = [PROGRAM, "drift", str(self.manifests), "-n", self.namespace, "-o", "text", "-o", f"json={report}"]
        environment = os.environ | {"KUBECONFIG": str(plane.kubeconfig)}
        done = subprocess.run(
            [*command, *flags], capture_output=True, text=True, cwd=self.folder, env=environment, check=False
        )
        self.assertIn(done.returncode, (0, 1), done.stderr)
        self.status, self.text = done.returncode, done.stdout
        self.report = json.loads(report.read_bytes())
        self.assertNotIn("planted", self.text + json.dumps(self.report))
        return [(each["rule"], each["severity"]) for each in self.report["findings"]]

    def dump(self, *flags):
        path = self.folder / "dump.json"
        path.write_text(self.kubectl("get", "-f", str(self.manifests), "-o", "json", *flags), encoding="utf-8")
        return "--cluster", str(path)

    def snapshot(self):
        path = self.folder / "snapshot.json"
        command = [PROGRAM, "snapshot", str(path), "--kubeconfig", str(plane.kubeconfig)]
        subprocess.run(command, capture_output=True, check=True)
        return "--cluster", str(path)

    def edits(self):
        drifted = [each for each in self.report["differences"] if each["class"] == "live-drift"]
        return {each["path"].removeprefix("spec.template.spec."): each["manager"] for each in drifted}

    def assert_exits_as_kubectl_diff(self, way):
        flags = ["--server-side", "--force-conflicts"] if way == "server-side" else []
        done = plane.kubectl("-n", self.namespace, "diff", "-f", str(self.manifests), *flags)
        self.assertEqual(self.status, done.returncode, self.text + done.stdout + done.stderr)

    def test_what_was_just_applied_has_no_drift(self):
        objects = read(HERE / "drift_objects.yaml", HERE / "valid_objects.yaml")
        # These would refuse the others.
        objects = [each for each in objects if each["kind"] not in {"LimitRange", "ResourceQuota"}]
        for way in self.ways():
            with self.subTest(way):
                self.apply(*objects, way=way)
                plane.wait_for_quiet()
                self.commit(*objects, WIDGETS)
                self.assertEqual(self.drift(), [], self.text)
                self.assertEqual(self.drift(*self.dump("--show-managed-fields")), [], self.text)
                self.drift(*self.dump())
                unsure = {(each["rule"], each["object"]["kind"]) for each in self.report["findings"]}
                self.assertEqual(unsure, {("not-evaluated", "CSIDriver"), ("not-evaluated", "Widget")}, self.text)
                self.commit(*objects)
                self.kubectl("delete", "-f", str(self.manifests), "--wait=false")

    def test_the_phantom_gpu_is_a_consequential_default_and_no_drift(self):
        self.enter_namespace("ml")
        room = {"cpu": "4", "memory": "8Gi", "pods": "110"}
        node = {"apiVersion": "v1", "kind": "Node", "metadata": {"name": "cpu"}, "status": {"allocatable": room}}
        plane.api.create(node)
        self.apply(*read(PHANTOM_GPU / "limits.yaml", PHANTOM_GPU / "classifier.yaml"))
        plane.restart_scheduler()
        path = "/api/v1/namespaces/ml/pods"
        wait_until("a refusal", lambda: f"Insufficient {GPU}" in json.dumps(plane.api.items(path)))
        self.assertEqual(self.drift(), [("consequential-default", "error")], self.text)
        (pod,) = plane.api.items(path)
        self.assertIn(f"{pod['metadata']['name']}: 1 Pending", self.text)
        self.assertIn(f"max 1 → default 1 → defaultRequest 1 → requests.{GPU} 1", self.text)
        self.assertEqual(self.kubectl("diff", "-f", str(self.manifests)), "")

    def test_a_default_outlives_a_max_that_is_patched_out_but_not_an_apply(self):
        removal = json.dumps([{"op": "remove", "path": "/spec/limits/0/max/nvidia.com~1gpu"}])
        for way in self.ways():
            with self.subTest(way):
                self.apply(limits(cpu="8", **{GPU: "1"}), way=way)
                self.assertEqual(self.drift(), [("consequential-default", "warning")], self.text)
                self.kubectl("patch", "limitrange/limits", "--type=json", "-p", removal)
                self.commit(limits(cpu="8"))
                self.assertEqual(self.drift(), [("live-drift", "error"), ("consequential-default", "warning")])
                self.assertIn("stays behind", self.text)
                flags = ["--server-side", "--force-conflicts"] if way == "server-side" else []
                self.kubectl("apply", "-f", str(self.manifests), *flags)
                self.assertEqual(self.drift(), [], self.text)

    def test_additions_are_named_and_pass_as_with_kubectl_diff(self):
        for way in self.ways("client-side", "server-side"):
            with self.subTest(way):
                self.apply(web(), way=way)
                self.kubectl("rollout", "restart", "deployment/web")
                self.kubectl("label", "deployment/web", "owner=night-shift")
                self.kubectl("set", "env", "deployment/web", "TOKEN=planted-live")
                self.kubectl("patch", "deployment/web", "-p", '{"spec": {"revisionHistoryLimit": 2}}')
                self.assertEqual(self.drift(), [("live-drift", "warning")], self.text)
                expected = {
                    "metadata.labels.owner": "kubectl-label",
                    "containers[name=app].env[name=TOKEN]": "kubectl-set",
                    "spec.revisionHistoryLimit": "kubectl-patch",
                }
                self.assertEqual(self.edits(), expected)
                self.assert_exits_as_kubectl_diff(way)

    def test_changes_are_named_and_fail_as_with_kubectl_diff(self):
        removal = json.dumps([{"op": "remove", "path": "/spec/template/spec/containers/0/readinessProbe"}])
        for way in self.ways("client-side", "server-side"):
            with self.subTest(way):
                self.apply(web(replicas=1), way=way)
                self.kubectl("scale", "deployment/web", "--replicas=2")
                self.kubectl("set", "image", "deployment/web", "app=web:2")
                self.kubectl("set", "env", "deployment/web", "MODE=planted-live")
                self.kubectl("patch", "deployment/web", "--type=json", "-p", removal)
                expected = {
                    "spec.replicas": "kubectl",
                    "containers[name=app].image": "kubectl-set",
                    "containers[name=app].env[name=MODE].value": "kubectl-set",
                    "containers[name=app].readinessProbe": None,
                }
                for source in ((), self.dump("--show-managed-fields"), self.snapshot()):
                    self.assertEqual(self.drift(*source), [("live-drift", "error")], self.text)
                    self.assertEqual(self.edits(), expected)
                    self.assertRegex(self.text, r"kubectl-set at \d{4}-\d\d-\d\dT")
                self.assert_exits_as_kubectl_diff(way)

    def test_a_newer_manifest_is_not_blamed_on_anybody(self):
        for way in self.ways("client-side", "server-side"):
            with self.subTest(way):
                self.apply(web(minReadySeconds=5), way=way)
                self.commit(web("web:2"))
                self.assertEqual(self.drift(), [("live-drift", "error")], self.text)
                self.assertEqual([each["notAppliedYet"] for each in self.report["differences"]], [True, True])
                self.assert_exits_as_kubectl_diff(way)

    def test_a_pull_policy_outlives_its_image_tag(self):
        self.apply(web("web:1"))
        self.apply(web("web:latest"))
        self.assertEqual(self.drift(), [("consequential-default", "warning")], self.text)
        self.assertIn("IfNotPresent", self.text)

    def test_replicas_under_an_autoscaler_are_not_drift(self):
        self.apply(web(replicas=1))
        self.kubectl("scale", "deployment/web", "--replicas=2")
        self.kubectl("autoscale", "deployment/web", "--max=3")
        self.assertEqual(self.drift(), [], self.text)

    def test_an_edit_of_a_custom_resource_is_told_from_its_defaults(self):
        widget = read(HERE / "drift_objects.yaml")[-1]
        patch = [
            {"op": "add", "path": "/spec/note", "value": "by hand"},
            {"op": "replace", "path": "/spec/parts/0/weight", "value": 5},
        ]
        for way in self.ways():
            with self.subTest(way):
                self.apply(widget, way=way)
                self.kubectl("patch", "widget/plain", "--type=json", "-p", json.dumps(patch))
                self.drift()
                self.assertEqual(self.edits(), dict.fromkeys(["spec.note", "spec.parts[id=a].weight"], "kubectl-patch"))

    def test_what_is_deleted_is_missing(self):
        objects = [
            each for each in read(HERE / "drift_objects.yaml") if each["kind"] in {"ConfigMap", "Role", "Widget"}
        ]
        self.apply(web(), *objects)
        self.kubectl("delete", "-f", str(self.manifests))
        secret = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "keys"}, "stringData": {"a": "planted"}}
        uninstalled = {"apiVersion": "example.org/v1", "kind": "Gadget", "metadata": {"name": "one"}}
        self.commit(web(), *objects, uninstalled, secret)
        self.assertEqual(self.drift(), [("missing-object", "error")] * 5 + [("not-evaluated", "note")], self.text)

    def test_what_may_not_be_read_is_not_missing(self):
        self.apply(web(), read(HERE / "drift_objects.yaml")[0])
        self.kubectl("create", "role", "few", "--verb=get,list", "--resource=deployments")
        self.kubectl("create", "rolebinding", "few", "--role=few", "--user=visitor")
        wait_until("the role", lambda: self.may_list("visitor", "deployments"))
        found = self.drift("--as", "visitor", "--fail-on-unknown")
        self.assertEqual(({severity for _, severity in found} - {"note", "warning"}, self.status), (set(), 1))
        self.assertIn("you may not read the kind ConfigMap", self.text)
        self.assertIn("2 objects: no drift, 1 not evaluated", self.text)

    def may_list(self, user, resource):
        return plane.kubectl("-n", self.namespace, "auth", "can-i", "list", resource, "--as", user).returncode == 0
