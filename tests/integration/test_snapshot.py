"""Snapshots and live reads of a real control plane: what they withhold, what they ask for, and that they agree."""

import gzip
import json
import os
import pathlib
import subprocess
import tempfile
import unittest

import casefiles
from recorder.api import wait_until
from recorder.controlplane import ControlPlane
from recorder.driver import Driver
from recorder.loading import load_cluster

ROOT = pathlib.Path(__file__).parents[2]
PODFIT = os.path.abspath(os.environ["PODFIT"])
CASE = ROOT / "tests/cases/basic/phantom-gpu"
ACCOUNT = "system:serviceaccount:ci:podfit"

# Each planted secret holds `pl4nted`. The StatefulSet adds a ControllerRevision, and a policy quotes an argument.
SHOP = """\
apiVersion: v1
kind: ConfigMap
metadata: {name: settings, namespace: shop}
data: {url: "postgres://app:pl4nted-in-config@db"}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: shop}
stringData: {password: pl4nted-in-secret}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: shop
  annotations: {example.com/hook: pl4nted-in-annotation}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata:
      labels: {app: web}
      annotations: {example.com/key: pl4nted-in-template}
    spec:
      containers:
        - name: app
          image: web:1
          args: [--token, pl4nted-in-argument]
          resources: {requests: {cpu: 100m}}
          env:
            - {name: MODE, value: pl4nted-in-env}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db, namespace: shop}
spec:
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}}
    spec:
      containers:
        - {name: db, image: db:1, command: [db, pl4nted-in-command], resources: {requests: {cpu: 100m}}}
"""
DENIED = """\
apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: denied, namespace: shop}
spec:
  selector: {matchLabels: {app: denied}}
  template:
    metadata: {labels: {app: denied}}
    spec:
      containers:
        - {name: denied, image: app:1, args: [pl4nted-in-denial]}
"""
POLICY = """\
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: quoting}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
  validations:
    - expression: object.spec.containers[0].name != 'denied'
      messageExpression: "'the argument ' + object.spec.containers[0].args[0] + ' is not allowed'"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: quoting}
spec: {policyName: quoting, validationActions: [Deny]}
"""

CUSTOM = """\
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: models.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Model, plural: models}
  versions:
    - name: v1
      served: true
      storage: true
      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
"""
MODEL = """\
apiVersion: example.com/v1
kind: Model
metadata: {name: ranker, namespace: shop}
spec: {env: {TOKEN: pl4nted-in-custom, PIN: 20251}}
"""


# The webhooks have no rules, so that the server never calls them.
PLATFORM = """\
{apiVersion: v1, kind: Namespace, metadata: {name: platform}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: models}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: platform}
webhooks:
  - name: inferenceservice.kserve-webhook-server.defaulter
    clientConfig: {service: {name: kserve, namespace: platform}}
    admissionReviewVersions: [v1]
    sideEffects: None
---
apiVersion: v1
kind: ConfigMap
metadata: {name: inferenceservice-config, namespace: platform}
data:
  deploy: '{"defaultDeploymentMode": "Standard"}'
  credentials: pl4nted-in-credentials
---
apiVersion: v1
kind: ConfigMap
metadata: {name: istio-sidecar-injector, namespace: platform}
data:
  values: '{"global": {"proxy": {"resources": {"requests": {"cpu": "7m"}}}, "token": "pl4nted-in-values"}}'
---
apiVersion: serving.kserve.io/v1beta1
kind: InferenceService
metadata: {name: iris, namespace: models}
spec:
  predictor:
    model: {storageUri: "https://example.com/m?sig=pl4nted", args: [pl4nted], env: [{name: A, value: pl4nted}]}
---
apiVersion: templates.gatekeeper.sh/v1
kind: ConstraintTemplate
metadata: {name: owner}
spec: {crd: {spec: {names: {kind: Owner}}}}
---
{apiVersion: constraints.gatekeeper.sh/v1beta1, kind: Owner, metadata: {name: everybody}, spec: {}}
---
{apiVersion: example.org/v1alpha1, kind: Worker, metadata: {name: one, namespace: models}, spec: {}}
"""

SERVED = """\
apiVersion: serving.kserve.io/v1beta1
kind: InferenceService
metadata: {name: custom, namespace: models}
spec: {predictor: {containers: [{name: kserve-container, image: "app:1", resources: {requests: {cpu: 10m}}}]}}
---
apiVersion: v1
kind: Pod
metadata: {name: plain, namespace: models}
spec: {containers: [{name: app, image: "app:1"}]}
"""


def definition(api_version, kind, scope):
    group, version = api_version.split("/")
    plural = kind.lower() + "s"
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    versions = [{"name": version, "served": True, "storage": True, "schema": schema}]
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{plural}.{group}"},
        "spec": {"group": group, "scope": scope, "names": {"kind": kind, "plural": plural}, "versions": versions},
    }


class Snapshots(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = pathlib.Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        plane = cls.plane = cls.enterClassContext(ControlPlane(users=["reader", "tenant", "guest"], audit=True))
        cls.kubectl("apply", "-f", "-", "-f", str(ROOT / "deploy/rbac"), stdin=POLICY)
        shop = {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "shop"}}
        objects = [shop, *casefiles.read(CASE / "cluster.yaml"), *casefiles.read(CASE / "change.yaml")]
        driver = Driver(plane)
        load_cluster(plane, driver, objects)
        cls.kubectl("apply", "-f", "-", stdin=SHOP)
        # This puts a value into the templates that no manifest has, and that so stays a digest.
        cls.kubectl("rollout", "restart", "-n", "shop", "deployment/web", "statefulset/db")
        driver.run_freely()
        wait_until("the policy", lambda: "is not allowed" in cls.run_pod("denied", "--dry-run=server").stderr)
        cls.kubectl("apply", "-f", "-", stdin=DENIED)
        wait_until("an Event", lambda: "pl4nted-in-denial" in cls.kubectl("get", "events", "-n", "shop"))
        plane.grant("reader", "podfit-read-only")
        plane.grant("tenant", "podfit-read-only", "shop")
        plane.wait_for_quiet()

        cls.reader = plane.write_kubeconfig("reader")
        cls.tenant = plane.write_kubeconfig("tenant", namespace="shop")
        (cls.folder / "same.yaml").write_text(SHOP)
        (cls.folder / "changed.yaml").write_text(SHOP.replace("pl4nted-in", "pl4nted-anew-in"))
        (cls.folder / "too-big.yaml").write_text(SHOP.replace("100m", "90"))
        (cls.folder / "phantom.yaml").write_text((CASE / "change.yaml").read_text())
        cls.changes = ["same.yaml", "changed.yaml", "too-big.yaml", "phantom.yaml"]
        cls.podfit("snapshot", "saved.json.gz", "--kubeconfig", cls.reader)
        cls.text = gzip.decompress((cls.folder / "saved.json.gz").read_bytes()).decode()
        cls.record, *cls.items = json.loads(cls.text)["items"]
        cls.asked = [each for each in plane.audited() if each.user == "reader"]

    @classmethod
    def kubectl(cls, *arguments, stdin=""):
        done = cls.plane.kubectl(*arguments, stdin=stdin)
        if done.returncode:
            raise RuntimeError(done.stderr)
        return done.stdout

    @classmethod
    def run_pod(cls, name, *flags):
        return cls.plane.kubectl("run", name, "-n", "shop", "--image=app:1", *flags, "--", "argument")

    @classmethod
    def podfit(cls, *arguments):
        done = subprocess.run([PODFIT, *arguments], cwd=cls.folder, capture_output=True, text=True, check=False)
        if done.returncode > 1:
            raise AssertionError(done.stderr)
        return done

    def answer(self, *arguments):
        """The exit status, the JSON report but for how the cluster was read, and the diff of `fix`."""
        done = self.podfit(*arguments, "-v", "-o", "text", "-o", "json=report.json")
        text = (self.folder / "report.json").read_text()
        report = json.loads(text)
        report.pop("snapshot", None)
        for target in report.get("targets", []):
            del target["snapshotAgeSeconds"]
        diff = report.get("repair", {}).pop("diff", None)
        shown = done.stderr + json.dumps(report) + (done.stdout if diff is None else "")
        self.assertNotRegex(shown, "pl4nted|withheld:")
        return done.returncode, report, diff

    def questions(self):
        """Each with the flag that makes it read the live cluster."""
        for change in self.changes:
            yield ("check", change, "--explain"), ("--live",)
            yield ("fix", change, "--unsafe"), ("--live",)
            yield ("drift", change), ()
        for scope in (["-A"], ["-n", "ml"], ["-n", "shop"], ["deployment/web", "-n", "shop"]):
            yield ("why", *scope, "--explain"), ()

    def test_no_planted_secret_is_in_the_snapshot(self):
        self.assertNotIn("pl4nted", self.text)
        self.assertNotIn("Secret", {each["kind"] for each in self.items})
        self.assertLessEqual({"ControllerRevision", "ConfigMap", "Pod"}, {each["kind"] for each in self.items})
        denials = [each["message"] for each in self.items if each.get("reason") == "FailedCreate"]
        self.assertIn("the argument <withheld> is not allowed", " ".join(denials))
        (web,) = [each for each in self.items if (each["kind"], each["metadata"]["name"]) == ("Deployment", "web")]
        self.assertIn('"f:args"', json.dumps(web["metadata"]["managedFields"]))

    def test_every_command_answers_alike_live_and_from_the_snapshot(self):
        for question, live in self.questions():
            with self.subTest(question):
                self.assertEqual(
                    self.answer(*question, *live, "--kubeconfig", self.reader),
                    self.answer(*question, "--cluster", "saved.json.gz"),
                )

    def test_a_snapshot_predicts_what_a_dump_does(self):
        served = [each for each in self.record["covered"] if "." not in each]
        kinds = ",".join(kind.lower() for kind in served)
        (self.folder / "dump.json").write_text(self.kubectl("get", kinds, "-A", "-o", "json"))
        outcomes = {}
        for change in self.changes:
            dump, saved = (
                json.loads(self.podfit("check", change, "--cluster", each, "-o", "json").stdout)["workloads"]
                for each in ("dump.json", "saved.json.gz")
            )
            for each in dump + saved:  # A new pod's name is made up from its template.
                each["placements"] = [placement["node"] for placement in each["placements"]]
            self.assertEqual(saved, dump)
            outcomes[change] = [(each["verdict"], each["scheduled"]) for each in saved]
        self.assertEqual(outcomes["same.yaml"], [("runs", 0), ("runs", 0)])
        self.assertEqual(outcomes["changed.yaml"], [("runs", 1), ("runs", 1)])
        self.assertEqual(outcomes["phantom.yaml"], [("pending", 0)])

    def test_the_shipped_role_allows_all_that_is_listed_and_no_more(self):
        self.assertEqual(self.record["forbidden"], {})
        (role,) = casefiles.read(ROOT / "deploy/rbac/read-only.yaml")
        allowed = {(rule["apiGroups"][0], name) for rule in role["rules"] for name in rule["resources"]}
        # The others are only looked for, since this cluster does not serve them.
        served = {line.rpartition("/")[0] for line in self.kubectl("api-versions").split()}
        allowed = {each for each in allowed if each[0] in served and "mutatingadmission" not in each[1]}
        paths = [each.uri.partition("?")[0].split("/") for each in self.asked if each.verb == "list"]
        self.assertEqual({(path[2] if path[1] == "apis" else "", path[-1]) for path in paths}, allowed)
        self.assertEqual({verb for rule in role["rules"] for verb in rule["verbs"]}, {"get", "list"})

    def test_a_tenant_reads_its_namespace_and_is_told_the_rest(self):
        done = self.podfit("snapshot", "tenant.json", "--kubeconfig", self.tenant)
        self.assertRegex(done.stderr, r"may not read .*\bNode\b.*; nor .*\bPod\b.* outside shop")
        record, *items = json.loads((self.folder / "tenant.json").read_bytes())["items"]
        self.assertEqual([record["forbidden"][kind] for kind in ("Node", "Pod", "Namespace")], [[], ["shop"], ["shop"]])
        self.assertEqual({each["metadata"].get("namespace", each["metadata"]["name"]) for each in items}, {"shop"})

        live = self.answer("check", "changed.yaml", "--live", "--kubeconfig", self.tenant)
        self.assertEqual(live, self.answer("check", "changed.yaml", "--cluster", "tenant.json"))
        self.assertEqual({each["verdict"] for each in live[1]["workloads"]}, {"unknown"})
        self.assertIn("forbidden-kinds", [each["rule"] for each in live[1]["findings"]])
        drift = self.answer("drift", "changed.yaml", "--kubeconfig", self.tenant)
        self.assertEqual(drift, self.answer("drift", "changed.yaml", "--cluster", "tenant.json"))
        why = self.answer("why", "--kubeconfig", self.tenant)
        self.assertEqual(why, self.answer("why", "-n", "shop", "--cluster", "tenant.json"))
        self.assertIn("the argument <withheld> is not allowed", json.dumps(why))

    def test_the_server_sees_only_reads_and_no_request_for_a_secret(self):
        for question in (("check", "same.yaml", "--live"), ("fix", "too-big.yaml", "--live"), ("drift", "same.yaml")):
            self.podfit(*question, "--kubeconfig", self.reader)
        self.podfit("why", "-A", "--kubeconfig", self.reader)
        audited = self.plane.audited()
        self.assertEqual({each.verb for each in audited}, {"get", "list"})
        self.assertEqual([each for each in audited if "secrets" in each.uri], [])

    def test_why_reads_its_namespace_before_any_cluster_wide_list(self):
        before = len(self.plane.audited())
        self.podfit("why", "-n", "ml", "--kubeconfig", self.reader)
        lists = [each.uri.partition("?")[0] for each in self.plane.audited()[before:] if each.verb == "list"]
        first_wide = next(index for index, path in enumerate(lists) if "/namespaces/ml/" not in path)
        nearby = {path.rpartition("/")[2] for path in lists[:first_wide]}
        self.assertLessEqual({"pods", "limitranges", "deployments", "events"}, nearby)

    def test_a_server_dry_run_shows_no_value_that_a_policy_quotes(self):
        (self.folder / "denied.yaml").write_text(DENIED.replace("name: denied,", "name: another,", 1))
        _, report, _ = self.answer(
            "check", "denied.yaml", "--live", "--server-dry-run", "--kubeconfig", self.plane.kubeconfig
        )
        self.assertIn("the argument <withheld> is not allowed", report["workloads"][0]["message"])

    def test_drift_reads_a_custom_resource_by_its_name(self):
        def rules(manifest, kubeconfig):
            (self.folder / "model.yaml").write_text(manifest)
            _, report, _ = self.answer("drift", "model.yaml", "-n", "shop", "--kubeconfig", kubeconfig)
            return {each["rule"] for each in report["findings"]}

        self.kubectl("apply", "-f", "-", stdin=CUSTOM)
        self.kubectl("wait", "--for=condition=Established", "crd/models.example.com")
        wait_until("the kind", lambda: self.plane.kubectl("apply", "-f", "-", stdin=MODEL).returncode == 0)
        self.assertEqual(rules(MODEL, self.plane.kubeconfig), set())
        self.assertEqual(rules(MODEL.replace("custom", "other"), self.plane.kubeconfig), {"live-drift"})
        self.assertEqual(rules(MODEL.replace(", namespace: shop", ""), self.plane.kubeconfig), set())
        self.assertIn("forbidden-kinds", rules(MODEL, self.reader))

    def test_what_a_platform_installs_is_read_and_an_older_role_still_gets_answers(self):
        for each in (
            definition("serving.kserve.io/v1beta1", "InferenceService", "Namespaced"),
            definition("templates.gatekeeper.sh/v1", "ConstraintTemplate", "Cluster"),
            definition("constraints.gatekeeper.sh/v1beta1", "Owner", "Cluster"),
            definition("example.org/v1alpha1", "Worker", "Namespaced"),
        ):
            self.plane.api.create(each)
        wait_until("the kinds", lambda: self.plane.kubectl("apply", "-f", "-", stdin=PLATFORM).returncode == 0)
        settings = self.folder / ".podfit.yaml"
        settings.write_text("version: 1\nkinds: [{kind: Worker.example.org, template: spec.template}]\n")
        self.podfit("snapshot", "platform.json", "--kubeconfig", self.plane.kubeconfig)
        settings.unlink()
        text = (self.folder / "platform.json").read_text()
        self.assertNotIn("pl4nted", text)
        items = {(each["kind"], each["metadata"]["name"]): each for each in json.loads(text)["items"][1:]}
        self.assertLessEqual({("InferenceService", "iris"), ("Owner", "everybody"), ("Worker", "one")}, set(items))
        mesh = items["ConfigMap", "istio-sidecar-injector"]["status"]
        self.assertEqual(mesh, {"values": {"global": {"proxy": {"resources": {"requests": {"cpu": "7m"}}}}}})

        (self.folder / "served.yaml").write_text(SERVED)
        live = self.answer("check", "served.yaml", "--explain", "--live", "--kubeconfig", self.reader)
        self.assertEqual(live, self.answer("check", "served.yaml", "--explain", "--cluster", "platform.json"))
        self.assertEqual(
            [each["name"] for each in live[1]["workloads"][0]["pod"]["spec"]["containers"]], ["kserve-container"]
        )
        self.assertIn("Owner everybody may act on", json.dumps(live[1]["findings"]))

        (role,) = casefiles.read(ROOT / "deploy/rbac/read-only.yaml")
        rules = [each for each in role["rules"] if not each["apiGroups"][0].endswith(("kserve.io", "gatekeeper.sh"))]
        self.plane.api.create(role | {"metadata": {"name": "older"}, "rules": rules})
        self.plane.grant("guest", "older")
        _, report, _ = self.answer(
            "check", "served.yaml", "--live", "--kubeconfig", self.plane.write_kubeconfig("guest")
        )
        self.assertEqual([each["verdict"] for each in report["workloads"]], ["unknown", "runs"])
        self.assertIn("forbidden-kinds", [each["rule"] for each in report["findings"]])

    def test_the_dry_run_role_creates_nothing(self):
        as_account = ("--as", ACCOUNT)
        self.assertEqual(self.run_pod("tried", *as_account, "--dry-run=server").stderr, "")
        self.assertIn("may create pods only as a dry run", self.run_pod("made", *as_account).stderr)
        self.assertNotIn("made", self.kubectl("get", "pods", "-n", "shop"))
