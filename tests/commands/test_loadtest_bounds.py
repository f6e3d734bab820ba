"""How podfit loadtest ends."""

import json
import signal

from loading import LoadTest
from test_gpu import pooled


class Bounds(LoadTest):
    def test_no_more_requests_are_sent_than_allowed(self):
        for gate, status, severity in (((), 0, "warning"), (("--max-p99", "20s"), 2, "error")):
            server = self.serve()
            report = self.load(server.url, "--max-requests", "9", *gate, concurrency="2,4", duration="10m")
            self.assertEqual((len(server.requests()), report.test["end"]), (9, "limit"))
            self.assert_steps(report, requests=[8], cutShort=[True])
            self.assert_ends(report, status, incomplete=severity)

    def test_the_time_limit_ends_a_step_and_its_open_requests(self):
        server = self.serve(slow={3: 600})
        report = self.load(server.url, "--max-duration", "2s", "--timeout", "10m", concurrency="1,2", duration="10m")
        self.assert_steps(report, requests=[1], cutShort=[True])
        self.assertEqual(report.test["end"], "limit")
        self.assertIn("--max-duration will leave the last ones out", report.progress)

    def test_a_request_that_hangs_is_an_error(self):
        report = self.load(self.serve(slow={2: 600}).url, "--timeout", "1500ms")
        self.assert_steps(report, errors=[1], commonestError=["timed out"], broke=[True])
        self.assert_ends(report, 1, broke="error")

    def test_sending_stops_when_errors_mount(self):
        for warm_up in ("0s", "10m"):
            server = self.serve(fails_from=5, failure=503)
            report = self.load(server.url, concurrency="1,2", duration="10m", warm_up=warm_up)
            self.assert_steps(report, requests=[13], errors=[10], commonestError=["HTTP 503"], fatal=[True])
            self.assertEqual(len(server.requests()), 1 + 13 + 3)

    def test_a_dropped_request_is_an_error_and_is_not_sent_again(self):
        server = self.serve(seconds=0, drops=5)
        report = self.load(server.url, "--rate", "50", "--max-errors", "25%", duration="200ms")
        self.assert_steps(report, requests=[10], errors=[2], broke=[False])
        self.assert_steps(report, commonestError=["the connection closed with no answer"])
        self.assertEqual(len(server.requests()), 1 + 10)

    def test_an_interruption_keeps_the_results_so_far(self):
        for each in (signal.SIGINT, signal.SIGTERM):
            # The first step is requests 2 and 3, and the second waits for its second one.
            server = self.serve(slow={5: 600})
            flags = ["--url", server.url, "--rate", "10,20", "--concurrency", "1", "--duration", "200ms"]
            flags += ["--warm-up", "0s", "--timeout", "10m", "--save", "load.json"]
            report = self.interrupted(each, lambda server=server: len(server.requests()) == 5, *flags)
            self.assert_steps(report, requests=[2, 1], cutShort=[False, True])
            self.assert_ends(report, 2, incomplete="error")
            saved = json.loads((self.folder / "load.json").read_bytes())
            self.assertEqual((saved["end"], len(saved["steps"])), ("interrupted", 2))
        self.assertIn("this load test was cut short", self.gpu([pooled()], "--usage", "load.json").prose)
