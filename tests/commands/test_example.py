import json
import shutil
from pathlib import Path

from support import CommandTest

EXAMPLE = Path(__file__).resolve().parents[2] / "examples" / "phantom-gpu"
ARGUMENTS = ("deploy", "--cluster", "snapshot.json")


class Example(CommandTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(EXAMPLE, self.folder, dirs_exist_ok=True)

    def test_two_findings_with_one_cure_print_its_diff_once(self):
        text = self.podfit("check", *ARGUMENTS, "-o", "text", "-o", "json=report.json").stdout
        findings = json.loads((self.folder / "report.json").read_bytes())["findings"]
        diffs = {each["rule"]: each["fixes"][0]["diff"] for each in findings}
        self.assertEqual(diffs["pod-pending"], diffs["limitrange-max-becomes-default"])
        self.assertEqual(text.count("+kind: ResourceQuota"), 1)

    def test_fix_makes_it_run(self):
        self.assertEqual(self.report(*ARGUMENTS).verdicts, {"classifier": "pending"})
        self.assertEqual(self.podfit("fix", *ARGUMENTS, "--write").returncode, 0)
        self.assertEqual(self.report(*ARGUMENTS).verdicts, {"classifier": "runs"})
