"""What podfit loadtest finds out about a server's memory, and what it recommends."""

import json
import re

from loading import BODY, LoadTest, gibibytes
from support import deployment
from test_gpu import GIB, declaring, pooled, running


class Steps(LoadTest):
    def test_the_breaking_step_is_found_and_nothing_heavier_is_sent(self):
        server = self.serve(item=2048)
        report = self.load(server.url, *BODY, concurrency="16,1,2,4,8")
        self.assert_steps(report, concurrency=[1, 2, 4, 8], broke=[False] * 3 + [True])
        self.assert_steps(report, peakBytes=gibibytes(4, 6, 10, 16))
        self.assert_ends(report, 0, broke="warning")
        figures = [report.test[key] for key in ("end", "breakingStep", "idleBytes", "peakBytes", "recommendedBytes")]
        self.assertEqual(figures, ["errors", 3, *gibibytes(2, 10, 11.5)])
        (safe,) = report.test["targets"][0]["safe"]
        self.assertEqual((safe["concurrency"], safe["limitingStep"], report.test["tenants"]), (4, 3, 1))
        self.assert_says(
            report.prose, "at concurrency 8,", "(HTTP 500)", "declare 11.5Gi", "4 at batch 1 (at 8: broke)"
        )
        self.assertRegex(report.text, r"8 × 1 +█{28} .*✗ broke")
        self.assertIn("the server said: CUDA out of memory", report.progress)

    def test_lighter_steps_come_first_so_that_kept_memory_does_not_spoil_them(self):
        report = self.load(self.serve(item=2048).url, *BODY, "--batch", "1,2,4", concurrency="1,4")
        self.assert_steps(report, batch=[1, 2, 1, 4, 2], concurrency=[1, 1, 4, 1, 4])
        self.assert_steps(report, peakBytes=gibibytes(4, 6, 10, 10, 14), broke=[False] * 4 + [True])
        self.assertEqual([each["concurrency"] for each in report.test["targets"][0]["safe"]], [4, 1, 1])
        self.assertEqual(re.findall(r"\d × \d", report.text), ["1 × 1", "4 × 1", "1 × 2", "4 × 2", "1 × 4"])

    def test_a_server_that_dies_ends_the_test(self):
        report = self.load(self.serve(item=4096, dies=True).url, *BODY, "--batch", "1,8", concurrency="1,4")
        self.assert_steps(report, concurrency=[1, 4], fatal=[False, True])
        self.assert_says(report.prose, "went down", "did not answer again")

    def test_a_peak_that_is_given_back_is_seen(self):
        report = self.load(self.serve(keeps=False, seconds=1).url, concurrency="4")
        self.assert_steps(report, peakBytes=gibibytes(4), utilization=[0.5])
        self.assertEqual((report.test["recommendedBytes"], report.test["tenants"]), (4.75 * GIB, 2))
        self.assert_ends(report, 0)

    def test_throttling_is_noted(self):
        report = self.load(self.serve(clocks=0x40).url)
        self.assert_steps(report, shareThrottled=[1])
        self.assert_ends(report, 0, throttled="note")

    def test_an_exporter_is_read_and_steps_too_short_for_it_pass_no_gate(self):
        server = self.serve()
        report = self.load(server.url, "--dcgm-url", server.url, "--declared", "8Gi", concurrency="2,4")
        self.assert_steps(report, peakBytes=gibibytes(3, 4), memoryStale=[True, True])
        self.assert_ends(report, 2, incomplete="error")

    def test_with_no_source_memory_is_said_not_to_be_measured(self):
        server = self.serve()
        self.environment |= {"NVML_STAND_IN": "", "PATH": str(self.folder)}
        done = self.podfit("loadtest", "--url", server.url, "--declared", "8Gi")
        self.assert_cannot_run(done, "--declared cannot be checked")
        self.assertEqual(server.requests(), [])
        report = self.load(server.url)
        self.assert_says(report.text, "GPU memory was not measured", "Driver Not Loaded")
        self.assertEqual((report.status, report.test["recommendedBytes"], report.test["tenants"]), (0, None, None))


class Gates(LoadTest):
    def test_the_step_that_crosses_the_declaration_fails_it(self):
        report = self.load(self.serve().url, "--declared", "3Gi", concurrency="1,2,4")
        self.assert_steps(report, overDeclaration=[False, False, True])
        self.assert_ends(report, 1, over_declaration="error")
        self.assert_says(report.prose, "at concurrency 4, the card reached 4Gi, over the 3Gi", "2 at batch 1 (at 4")
        self.assertRegex(report.text, r"2 × 1 +█+│·+ .*\n +4 × 1 +█+│▒+·+")

    def test_a_server_within_both_gates_passes(self):
        self.assert_ends(self.load(self.serve().url, "--declared", "3Gi", "--max-p99", "20s", concurrency="2"), 0)

    def test_a_slow_step_fails_the_gate(self):
        report = self.load(self.serve().url, "--max-p99", "30ms")
        self.assert_ends(report, 1, slow="error")
        self.assertIn("none at batch 1 (at 1: too slow)", report.prose)

    def test_a_break_fails_any_gate(self):
        report = self.load(self.serve(item=8192).url, "--max-p99", "20s", concurrency="1,4")
        self.assert_ends(report, 1, broke="error")


class ResultFile(LoadTest):
    def test_it_feeds_gpu_and_check(self):
        for name in ("default/web", "default/deployment/web"):
            test = self.load(self.serve(item=1024).url, "--save", "load.json", "--workload", name, concurrency="2,4")
            usage = ("--usage", "load.json")
            for report in (
                self.gpu([pooled(), *running("web", 4, ["g1"])], *usage),
                self.check(declaring(deployment("web"), 4), [pooled()], *usage),
            ):
                message = report.finding("gpu-usage-exceeds-declared")["message"]
                self.assert_says(message, "used 6Gi", "goes over at concurrency 4")
        saved = json.loads((self.folder / "load.json").read_bytes())
        self.assertEqual((saved["kind"], saved["version"], test.test["peakBytes"]), ("PodfitLoadTest", 1, 6 * GIB))

    def test_a_file_that_cannot_or_must_not_be_written_is_refused_before_any_load(self):
        server, notes = self.serve(), self.write("notes.json", {"mine": True})
        for flags, words in (
            (("--save", notes), "will not be overwritten"),
            (("--save", "missing/load.json"), "missing/load.json"),
            (("-o", "json=missing/report.json"), "missing/report.json"),
            (("--save", "load.json", "-o", "json=./load.json"), "another flag"),
            (("--body-file", notes, "-o", f"json={notes}"), "will not be overwritten"),
        ):
            self.assert_cannot_run(self.podfit("loadtest", "--url", server.url, *flags), words)
        self.assertEqual((server.requests(), json.loads((self.folder / notes).read_bytes())), ([], {"mine": True}))
