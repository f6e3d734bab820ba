"""Hooks, replacing and pruning, as Helm and kubectl do them on a real control plane."""

import json
import subprocess
import unittest

import yaml
from live import LiveTest, make, node, pod_spec, workload

from recorder.api import wait_until
from recorder.controlplane import ControlPlane
from recorder.driver import Driver
from recorder.loading import load_cluster, put

OPTIONS = "argocd.argoproj.io/sync-options"
plane: ControlPlane
driver: Driver


def setUpModule():
    global plane, driver
    plane = unittest.enterModuleContext(ControlPlane())
    driver = Driver(plane)
    load_cluster(plane, driver, [node("n1")])


def marked(manifest, annotations):
    return {**manifest, "metadata": {**manifest["metadata"], "annotations": annotations}}


class Delivery(LiveTest):
    def setUp(self):
        super().setUp()
        self.space = self.id().rpartition(".test_")[2].replace("_", "-")[:30].strip("-")
        put(plane, make("Namespace", self.space))
        self.addCleanup(plane.kubectl, "delete", "-n", self.space, "deploy,jobs,rs,pods", "--all", "--force")

    def write(self, name, *objects):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(yaml.safe_dump_all(objects))
        return str(path)

    def check(self, *arguments):
        return self.report(plane.kubeconfig, "check", "--live", "--no-fixes", *arguments)

    def apply(self, manifest):
        plane.kubectl("apply", "-f-", stdin=json.dumps(manifest)).check_returncode()
        driver.run_freely()

    def placed(self, app):
        pods = plane.api.items(f"/api/v1/namespaces/{self.space}/pods?labelSelector=app%3D{app}")
        return [bool(each["spec"].get("nodeName")) for each in pods]

    def job(self, name, **fields):
        template = {"metadata": {"labels": {"app": name}}, "spec": pod_spec(restartPolicy="Never", **fields)}
        return make("Job", name, self.space, "batch/v1", spec={"template": template})

    def release(self, *objects):
        """What podfit predicts, and then the real thing. No Job ever ends here, so Helm gives up on a hook."""
        self.write("chart/Chart.yaml", {"apiVersion": "v2", "name": "shop", "version": "1.0.0"})
        self.write("chart/templates/all.yaml", *objects)
        report = self.check(self.write("rendered.yaml", *objects))
        command = ["helm", "upgrade", "--install", "shop", "chart", "-n", self.space, "--timeout", "1s"]
        subprocess.run([*command, "--kubeconfig", plane.kubeconfig], cwd=self.folder, capture_output=True, check=False)
        driver.run_freely()
        return report

    def refusal(self):
        path = f"/api/v1/namespaces/{self.space}/events?fieldSelector=reason%3DFailedCreate"
        wait_until("the Job's event", lambda: plane.api.items(path), 30)
        return plane.api.items(path)[0]["message"]

    def test_a_pre_install_job_lacks_the_releases_account(self):
        hook = marked(self.job("migrate", serviceAccountName="runner"), {"helm.sh/hook": "pre-install"})
        report = self.release(make("ServiceAccount", "runner", self.space), hook, workload("web", self.space))
        self.assertEqual(report.verdicts, {"migrate": "rejected", "web": "unknown"})
        self.assertEqual(self.refusal(), "Error creating: " + report.workloads["migrate"]["message"])
        self.assertEqual(self.placed("web"), [])

    def test_hooks_of_one_weight_go_by_name(self):
        hook = {"helm.sh/hook": "pre-install"}
        account = marked(make("ServiceAccount", "runner", self.space), hook)
        report = self.release(account, marked(self.job("migrate", serviceAccountName="runner"), hook))
        self.assertEqual(self.refusal(), "Error creating: " + report.workloads["migrate"]["message"])

    def test_an_upgrade_finds_the_account_and_makes_its_hook_anew(self):
        account = make("ServiceAccount", "runner", self.space)
        self.release(account)
        self.apply(self.job("migrate", cpu="20m"))
        hook = marked(self.job("migrate", serviceAccountName="runner"), {"helm.sh/hook": "pre-upgrade"})
        report = self.release(account, hook, marked(self.job("seed"), {"helm.sh/hook": "pre-install"}))
        self.assertEqual(report.verdicts, {"migrate": "runs"})
        self.assertEqual(
            plane.api.call("GET", plane.api.path(hook))["spec"]["template"]["spec"]["serviceAccountName"], "runner"
        )
        self.assertEqual((self.placed("migrate"), self.placed("seed")), ([True], []))

    def test_an_upgrade_removes_what_the_chart_no_longer_has(self):
        self.assertEqual(
            self.release(workload("web", self.space, nodeSelector={"disk": "ssd"})).verdicts, {"web": "pending"}
        )
        self.assertEqual(self.release(workload("web", self.space)).verdicts, {"web": "runs"})
        self.assertEqual(self.placed("web"), [True])
        self.assertEqual(self.release(workload("web", self.space)).workloads["web"]["scheduled"], 0)

    def test_only_force_gets_past_an_immutable_field(self):
        self.apply(workload("web", self.space))
        for index, (options, command) in enumerate(
            [
                ("Replace=true", ["replace"]),
                ("Force=true", ["apply", "--force"]),
                ("Force=true,Replace=true", ["replace", "--force"]),
            ]
        ):
            with self.subTest(options):
                new = workload("web", self.space, labels={"tier": f"t{index}"})
                new["spec"]["selector"]["matchLabels"]["tier"] = f"t{index}"
                path = self.write("web.yaml", marked(new, {OPTIONS: options}))
                predicted = self.check(path).workloads["web"]
                done = plane.kubectl(*command, "-f", path)
                self.assertEqual(done.returncode == 0, "--force" in command, done.stderr)
                self.assertEqual(predicted["verdict"], "invalid" if done.returncode else "runs")
                if done.returncode:
                    self.assertIn(predicted["message"].partition(" is invalid: ")[2], done.stderr)
                driver.run_freely()

    def test_replace_keeps_a_services_address_and_refuses_a_job(self):
        service = make("Service", "web", self.space, spec={"ports": [{"port": 80}]})
        for manifest, is_accepted in [(service, True), (self.job("task"), False)]:
            self.apply(manifest)
            path = self.write("same.yaml", marked(manifest, {OPTIONS: "Replace=true"}))
            self.assertEqual(self.check(path).rules, [] if is_accepted else ["invalid-object"])
            self.assertEqual(plane.kubectl("replace", "-f", path).returncode == 0, is_accepted)

    def test_a_rename_fits_only_once_the_old_one_is_gone(self):
        old, new = (workload(name, self.space, cpu="1500m") for name in ("old", "new"))
        self.apply(old)
        self.write("before/app.yaml", old)
        self.write("after/app.yaml", new)
        self.assertEqual(self.check("after").verdicts, {"new": "pending"})
        self.assertEqual(self.check("after", "--base", "before").verdicts, {"new": "runs"})
        self.apply(new)
        self.assertEqual(self.placed("new"), [False])
        plane.kubectl("delete", "-n", self.space, "deploy/old").check_returncode()
        driver.run_freely()
        self.assertEqual(self.placed("new"), [True])
