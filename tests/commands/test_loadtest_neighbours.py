"""What podfit loadtest shows of several servers on one card."""

from loading import LoadTest, gibibytes

OVER = "load-test-over-declaration"


class Neighbours(LoadTest):
    def test_they_run_alone_and_then_together(self):
        server = self.serve(workers=1, seconds=0.1)
        report = self.load(f"{server.url}/a", "--url", f"{server.url}/b", concurrency="2", duration="500ms")
        self.assert_steps(report, target=[0, 1, 0, 1], together=[False, False, True, True])
        paths = "".join(each["path"][1] for each in server.requests())
        first, second = (step["requests"] for step in report.steps[:2])
        self.assertRegex(paths, f"^aba{{{first}}}b{{{second}}}(a+b|b+a)")
        self.assertRegex(report.text, r"(?s)/b, together\n.*AGAINST ALONE\n.*[-+]\d+% req/s, [-+]\d+% p99")
        # One worker serves them both, so they have ten answers a second between them.
        self.assertLessEqual(min(step["throughput"] for step in report.steps[2:]), 10 * 2 / 3)

    def test_they_may_break_only_together(self):
        server = self.serve(item=2048, keeps=False)
        report = self.load(f"{server.url}/a", "--url", f"{server.url}/b", concurrency="4")
        self.assertEqual({step["together"] for step in report.steps if step["broke"]}, {True})
        self.assertIn("with its neighbours under load", report.prose)

    def test_one_is_not_charged_with_what_the_other_kept(self):
        server = self.serve(idle=0)
        flags = ["--url", f"{server.url}/b", "--declared", "2Gi", "--workload", "ml/a", "--workload", "ml/b"]
        report = self.load(f"{server.url}/a", *flags, concurrency="4")
        self.assert_ends(report, 0)
        self.assertEqual([each["growthBytes"] for each in report.test["targets"]], gibibytes(1.5, 1.5))
        self.assertIn("tenants 2 of each", report.prose)

    def test_a_neighbour_with_room_to_spare_does_not_excuse_one(self):
        server = self.serve(idle=0)
        flags = ["--url", f"{server.url}/b", "--declared", "1Gi", "--declared", "8Gi"]
        report = self.load(f"{server.url}/a", *flags, concurrency="4")
        self.assertIn("/a: at concurrency 4, it added at least 1536Mi", report.finding(OVER)["message"])
        safe = [[each["concurrency"] for each in target["safe"]] for target in report.test["targets"]]
        self.assertEqual(safe, [[None, None], [4, 4]])
