"""The example of an ML platform, built by the real kustomize."""

import json
import os
import pathlib
import shutil
import subprocess
import tempfile
import unittest

EXAMPLE = pathlib.Path(__file__).resolve().parents[2] / "examples/ml-platform"


class MlPlatform(unittest.TestCase):
    def setUp(self):
        self.folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))
        shutil.copytree(EXAMPLE, self.folder, dirs_exist_ok=True)

    def podfit(self, command, *flags):
        arguments = [os.environ["PODFIT"], command, "overlays/prod", "--cluster", "snapshot.yaml", *flags]
        return subprocess.run(arguments, cwd=self.folder, capture_output=True, text=True, check=False)

    def test_both_workloads_blame_the_max_line_with_both_reasons(self):
        done = self.podfit("check", "--explain", "-o", "text", "-o", "json=report.json")
        self.assertEqual(done.returncode, 1, done.stderr)
        report = json.loads((self.folder / "report.json").read_text())
        errors = [each for each in report["findings"] if each["severity"] == "error"]
        self.assertEqual({each["object"]["kind"] for each in errors}, {"InferenceService", "Rollout"})
        lines = (self.folder / "base/limits.yaml").read_text().splitlines()
        for each in errors:
            self.assertEqual(each["location"]["file"], "base/limits.yaml")
            self.assertEqual(lines[each["location"]["line"] - 1].strip(), "nvidia.com/gpu: '1'")
            self.assertEqual(each["kubernetesMessage"], "0/3 nodes are available: 3 Insufficient nvidia.com/gpu.")
        self.assertEqual(done.stdout.count("Failed to schedule pod, no instance type has enough resources"), 2)
        self.assertEqual(done.stdout.count("+kind: ResourceQuota"), 1)
        for each in report["workloads"]:
            self.assertIn("nvidia.com/gpu", [toleration["key"] for toleration in each["pod"]["spec"]["tolerations"]])

    def test_both_run_after_the_fix(self):
        self.assertEqual(self.podfit("fix", "--write").returncode, 0)
        report = json.loads(self.podfit("check", "-o", "json").stdout)
        self.assertEqual(([each["verdict"] for each in report["workloads"]], report["findings"]), (["runs"] * 2, []))
