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
        report = self.report(*ARGUMENTS)
        diffs = [report.finding(rule)["fixes"][0]["diff"] for rule in ("pod-pending", "limitrange-max-becomes-default")]
        self.assertEqual(diffs[0], diffs[1])
        self.assertEqual(report.text.count("+kind: ResourceQuota"), 1)

    def test_fix_makes_it_run(self):
        self.assertEqual(self.report(*ARGUMENTS).verdicts, {"classifier": "pending"})
        self.assertEqual(self.podfit("fix", *ARGUMENTS, "--write").returncode, 0)
        self.assertEqual(self.report(*ARGUMENTS).verdicts, {"classifier": "runs"})
