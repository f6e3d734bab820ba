"""The latencies of podfit loadtest. A busy machine only adds to them, so they are held to lower bounds."""

import csv
import math
import subprocess

from loading import LoadTest


class Latency(LoadTest):
    def test_it_agrees_with_hey(self):
        # Both run at once, so that whatever slows the machine slows both. One request in eight is slow.
        server = self.serve(item=1, seconds=0.2, slow=dict.fromkeys(range(8, 2000, 8), 0.8))
        command = ["hey", "-z", "3s", "-c", "16", "-o", "csv", f"{server.url}/hey"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, env=self.environment, encoding="utf-8") as hey:
            (step,) = self.load(server.url, concurrency="16", duration="3s").steps
            rows = list(csv.DictReader(hey.stdout))
        times = sorted(float(row["response-time"]) for row in rows)
        for key, share, least in (("p50Seconds", 0.5, 0.2), ("p99Seconds", 0.99, 0.8)):
            self.assertGreaterEqual(step[key], least)
            self.assertAlmostEqual(step[key] / times[math.ceil(share * len(times)) - 1], 1, delta=0.5)
        self.assertAlmostEqual(step["requests"] / len(times), 1, delta=0.5)
        self.assertAlmostEqual(step["throughput"], step["requests"] / step["durationSeconds"])

    def test_at_a_fixed_rate_a_stall_counts_against_all_that_were_due(self):
        # The first request of the step takes a second, and holds up the nine that are due in its first half.
        report = self.load(self.serve(seconds=0, slow={2: 1}).url, "--rate", "20", duration="500ms")
        self.assert_steps(report, rate=[20], requests=[10], errors=[0])
        self.assertGreaterEqual(report.steps[0]["p50Seconds"], 0.75)

    def test_a_fixed_rate_does_not_wait_for_answers(self):
        server = self.serve(seconds=1.5, slow={1: 0})
        report = self.load(server.url, "--rate", "20", concurrency=None, duration="200ms")
        self.assert_steps(report, requests=[4], peakBytes=[(2048 + 4 * 512) << 20])
        self.assertIn("safe rate 20 at batch 1", report.prose)

    def test_a_fixed_rate_is_not_exceeded(self):
        report = self.load(self.serve(seconds=0).url, "--rate", "10,50", concurrency=None)
        self.assert_steps(report, rate=[10, 50], requests=[3, 15])
        for step in report.steps:
            self.assertLessEqual(step["throughput"], step["rate"] * 1.0001)

    def test_the_warm_up_is_sent_and_not_counted(self):
        server = self.serve(seconds=0)
        report = self.load(server.url, "--rate", "20", duration="250ms", warm_up="100ms")
        self.assert_steps(report, requests=[5])
        self.assertEqual(len(server.requests()), 1 + 2 + 5)
