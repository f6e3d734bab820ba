"""The example repository, with the real kustomize, helm and git."""

import json
import os
import shutil
import subprocess

from live import PROGRAM, ROOT, LiveTest, Report


class Example(LiveTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(ROOT / "examples/gitops", self.folder, dirs_exist_ok=True)
        self.environment = {"PATH": os.environ["PATH"], "HOME": str(self.folder), "KUBECONFIG": os.devnull}
        (self.folder / ".gitignore").write_text("report.json\n")
        self.run_here("git", "init").check_returncode()
        self.commit()

    def run_here(self, *command):
        return subprocess.run(command, cwd=self.folder, env=self.environment, capture_output=True, text=True)

    def commit(self):
        self.run_here("git", "add", "--all")
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
        self.run_here("git", *identity, "commit", "--message=step").check_returncode()

    def check(self, *arguments):
        done = self.run_here(PROGRAM, "check", *arguments, "-o", "text", "-o", "json=report.json")
        self.assertIn(done.returncode, (0, 1), done.stderr)
        return Report(done, json.loads((self.folder / "report.json").read_bytes()))

    def checked(self):
        targets = self.check("--changed-since", "HEAD").data["targets"]
        return [each["name"] for each in targets if each["state"] == "checked"]

    def edit(self, name, old, new):
        text = (self.folder / name).read_text()
        self.assertIn(old, text)
        (self.folder / name).write_text(text.replace(old, new))

    def test_the_overlays_patch_is_blamed_and_fixed(self):
        found = self.check().finding("pod-pending")
        self.assertEqual((found["target"], found["location"]["file"]), ("prod", "overlays/prod/cap-gpus.yaml"))
        self.assertEqual(self.check().text.count("kind: ResourceQuota"), 1)
        self.assertEqual(self.check("--base", "HEAD").status, 0)

        self.assertEqual(self.run_here(PROGRAM, "fix", "--target", "prod", "--write").returncode, 0)
        self.assertEqual([each["verdict"] for each in self.check().data["workloads"]], ["runs", "runs"])
        self.assertEqual(self.checked(), ["prod"])

    def test_a_base_is_an_input_of_both_overlays(self):
        self.edit("overlays/staging/kustomization.yaml", '"1.1"', '"1.2"')
        self.assertEqual(self.checked(), ["staging"])
        self.commit()
        self.edit("base/classifier.yaml", "cpu: 100m", "cpu: 200m")
        self.assertEqual(self.checked(), ["staging", "prod"])

    def test_a_values_file_is_an_input_and_has_an_old_side(self):
        self.run_here("helm", "create", "web").check_returncode()
        (self.folder / "prod.yaml").write_text("replicaCount: 1\nserviceAccount: {create: true, name: web}\n")
        with (self.folder / ".podfit.yaml").open("a") as settings:
            settings.write("  - {name: web, path: web, values: prod.yaml, snapshot: clusters/prod.yaml}\n")
        self.commit()
        self.edit("prod.yaml", "create: true", "create: false")
        self.assertEqual(self.checked(), ["web"])
        report = self.check("--changed-since", "HEAD", "--base", "HEAD")
        self.assertEqual([(each["kind"], each["name"]) for each in report.data["pruned"]], [("ServiceAccount", "web")])
        self.assertEqual((report.status, report.verdicts), (1, {"web": "rejected"}))
