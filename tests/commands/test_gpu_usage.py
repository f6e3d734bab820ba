"""What podfit makes of measured GPU memory: statistics, recommendations, findings and fixes."""

import json
import random

from support import basics, bound, deployment, live_deployment, owned, pod
from test_gpu import GIB, MEMORY, GpuTest, container_of, declaring, pooled, running, sliced, vllm

START = 1_700_000_000
HOUR = 3600


def table(series, step=HOUR, unit=GIB):
    """A CSV of each pod's values, in the namespace default."""
    rows = [
        f"{START + index * step},default,{name},{round(value * unit)}"
        for name, values in series.items()
        for index, value in enumerate(values)
        if value is not None
    ]
    return "\n".join(["timestamp,namespace,pod,gpu_memory_bytes", *rows, ""])


def spike(level, peak, hours=48, at=7):
    return [peak if hour == at else level for hour in range(hours)]


class UsageTest(GpuTest):
    def measure(self, cluster, series, *flags, **form):
        report = self.gpu(cluster, "--usage", self.write("usage.csv", table(series, **form)), *flags)
        data = json.loads((self.folder / "report.json").read_bytes())
        report.pods = {each["name"]: each for each in data["pods"]}
        report.usage = data["usage"]
        return report


class Statistics(UsageTest):
    def test_pods_are_listed_with_null_for_what_is_not_known(self):
        self.gpu([pooled(), *running("web", 4, ["g1"])])
        (listed,) = json.loads((self.folder / "report.json").read_bytes())["pods"]
        figures = [listed[key] for key in ("name", "declaredBytes", "peakBytes", "recommendedBytes")]
        self.assertEqual(figures, ["web-old-0", 4 * GIB, None, None])

    def test_a_pod_that_is_gone_is_reported_and_counts_for_its_workload(self):
        series = {"web-old-0": range(101), "web-7d9f8b6c5-x2x4z": [200], "stray": [3], "web-db-0": [300]}
        report = self.measure([pooled(), *running("web", 4, ["g1", "g1"])], series, unit=2**20)
        first = report.pods["web-old-0"]
        self.assertEqual([first[key] / 2**20 for key in ("medianBytes", "p99Bytes", "peakBytes")], [50, 99, 100])
        self.assertEqual((report.pods["stray"]["declaredBytes"], report.pods["stray"]["inSnapshot"]), (None, False))
        (web,) = [each for each in report.usage["workloads"] if each["workload"]]
        self.assertEqual((web["pods"], web["peakBytes"]), (2, 200 * 2**20))
        self.assertIsNone(report.pods["web-old-1"]["peakBytes"])
        self.assertIn("no GPU memory was measured for default/web-old-1", report.prose)

    def test_pods_that_hold_no_card_keep_their_declarations(self):
        def finished(name):
            return {**bound(declaring(pod(name), 5), "g1"), "status": {"phase": "Succeeded"}}

        waiting, lost = bound(declaring(pod("waiting"), 6), None), bound(declaring(pod("lost"), 3), "gone")
        cluster = [pooled(), waiting, lost, bound(pod("whole", gpus=1), None), finished("done"), finished("old")]
        report = self.measure(cluster, {"done": [7]})
        self.assertEqual(
            {name: (each["declaredBytes"], each["peakBytes"]) for name, each in report.pods.items()},
            {"waiting": (6 * GIB, None), "lost": (3 * GIB, None), "whole": (None, None), "done": (5 * GIB, 7 * GIB)},
        )
        self.assertEqual(report.finding("gpu-usage-exceeds-declared")["object"]["name"], "done")
        self.assertNotIn("not-evaluated", report.rules)

    def test_a_pod_declares_what_its_containers_do_together(self):
        both = declaring(pod("both"), 4)
        both["spec"]["containers"].append({**container_of(both), "name": "second"})
        report = self.measure([pooled(cards=1), bound(both, "g1")], {"both": [7]})
        self.assertEqual(report.pods["both"]["declaredBytes"], 8 * GIB)
        self.assertNotIn("gpu-usage-exceeds-declared", report.rules)

    def test_the_runs_of_a_cron_job_are_one_workload_and_lookalikes_are_not(self):
        run = owned(bound(declaring(pod("nightly-29001440-b4b4b"), 4), "g1"), "Job", "nightly-29001440")
        series = {"nightly-29000000-x2x4z": [9], "llm-40960-small": [1], "llm-40960-large": [9]}
        report = self.measure([pooled(), run], series)
        self.assertIn("has used 9Gi", report.finding("gpu-usage-exceeds-declared")["message"])
        self.assertEqual(len(report.usage["workloads"]), 3)

    def test_the_sparkline_leaves_a_blank_where_nothing_was_measured(self):
        report = self.measure([pooled()], {"a": [1] * 8 + [None] * 8 + [8] * 8})
        self.assertIn("▂" * 8 + " " * 8 + "█" * 8, report.text)

    def test_a_short_window_is_said(self):
        self.assertIn("gpu-window-too-short", self.measure([pooled()], {"a": [1] * 12}).rules)
        self.assertNotIn("gpu-window-too-short", self.measure([pooled()], {"a": [1] * 25}).rules)

    def test_a_card_shows_how_often_it_was_over_its_headroom(self):
        cluster = [pooled(cards=1), *running("web", 6, ["g1", "g1"])]
        (card,) = self.measure(cluster, {"web-old-0": [6, 6, 6, 9], "web-old-1": [6] * 4}).usage["cards"]
        self.assertEqual((card["peakBytes"], card["shareOverHeadroom"]), (15 * GIB, 0.25))
        (card,) = self.measure(cluster, {"web-old-0": [6, 6, 6, 9]}).usage["cards"]
        self.assertEqual((card["peakBytes"], card["shareOverHeadroom"]), (None, None))

    def test_restarts_are_shown_against_tenants(self):
        def restarted(name, node_name, count):
            manifest = bound(pod(name, gpus=1), node_name)
            manifest["status"]["containerStatuses"] = [{"name": "app", "restartCount": count}]
            return manifest

        cluster = [sliced(), sliced("g2"), restarted("a", "g1", 0), *(restarted(name, "g2", 2) for name in "bcd")]
        rows = self.measure(cluster, {"a": [1]}).usage["densities"]
        self.assertEqual([(row["tenants"], row["pods"], row["restarts"]) for row in rows], [(1, 1, 0), (3, 3, 6)])


class Recommendations(UsageTest):
    def recommended(self, series, **form):
        return {name: each["recommendedBytes"] for name, each in self.measure([pooled()], series, **form).pods.items()}

    def test_a_pod_alone_gets_its_peak_and_30_percent(self):
        self.assertAlmostEqual(self.recommended({"a": spike(2, 10)})["a"] / GIB, 13)

    def test_a_pod_learns_from_those_like_it_and_from_no_other(self):
        series = {f"p{i}": spike(4, 8) for i in range(20)} | {
            "calm": spike(4, 5),
            "flat": [4] * 48,
            "big": spike(9, 10),
        }
        found = self.recommended(series)
        self.assertEqual(found["calm"], found["p0"])
        self.assertTrue(8 < found["calm"] / GIB < 8 * 1.15, found)
        self.assertEqual([round(found[name] / GIB, 3) for name in ("flat", "big")], [5.2, 13])

    def test_it_is_never_under_the_peak_and_does_not_depend_on_the_scale(self):
        chance = random.Random(1)
        series = {f"p{i}": [chance.uniform(20, 23) + chance.expovariate(0.4) for _ in range(30)] for i in range(40)}
        large, small = self.recommended(series), self.recommended(series, unit=2**23)
        for name, values in series.items():
            self.assertGreater(large[name], max(values) * GIB)
            self.assertAlmostEqual(large[name] / small[name], 128, places=3)

    def test_zero_gives_none_and_a_card_is_the_most(self):
        cluster = [pooled(), *running("web", 15, ["g1"])]
        pods = self.measure(cluster, {"web-old-0": [15], "idle": [0, 0]}).pods
        self.assertEqual((pods["web-old-0"]["recommendedBytes"], pods["idle"]["recommendedBytes"]), (16 * GIB, None))

    def test_a_server_that_takes_its_memory_at_its_start_gets_no_margin(self):
        report = self.measure([sliced(), vllm("llm", "g1", 0.5)], {"llm": [8] * 30})
        self.assertEqual(report.pods["llm"]["recommendedBytes"], 8 * GIB)
        self.assertRegex(report.text, r"Pod default/llm +not measured")


class Findings(UsageTest):
    def test_use_above_the_declaration_gets_a_patch(self):
        report = self.measure([pooled(), *running("web", 4, ["g1"])], {"web-old-0": spike(3, 5)})
        finding = report.finding("gpu-usage-exceeds-declared")
        self.assertIn("declares 4Gi of GPU memory and has used 5Gi", finding["message"])
        (fix,) = finding["fixes"]
        self.assertEqual((fix["safety"], fix["verified"]), ("unsafe", False))
        self.assert_says(fix["commands"][0], "deployment/web", "/resources/limits/example.com~1gpu-memory", '"6656"')

    def test_only_a_declaration_far_above_the_recommendation_is_too_large(self):
        for declared, expected in ((7, []), (12, ["gpu-overdeclared"])):
            report = self.measure([pooled(), *running("web", declared, ["g1"])], {"web-old-0": spike(3, 5)})
            self.assertEqual([each for each in report.rules if "declared" in each], expected)

    def test_peaks_that_add_up_to_more_than_the_card_contend_although_they_never_met(self):
        cluster = [pooled(cards=1), *running("a", 7, ["g1"]), *running("b", 7, ["g1"])]
        report = self.measure(cluster, {"a-old-0": spike(4, 9), "b-old-0": spike(4, 9, at=20)})
        self.assertIn("add up to 18Gi, and it holds 16Gi", report.finding("gpu-contention")["message"])
        self.assertNotIn("gpu-contention", self.measure(cluster, {"a-old-0": [7], "b-old-0": [7]}).rules)

    def test_peaks_that_fit_the_node_are_packed_onto_its_cards(self):
        def contention(*peaks):
            series = {f"web-old-{index}": [peak] for index, peak in enumerate(peaks)}
            report = self.measure([pooled(), *running("web", 4, ["g1"] * len(peaks))], series)
            return [(each["severity"], each["message"]) for each in report.findings if each["rule"] == "gpu-contention"]

        never = "the 2 cards of g1: no assignment fits their tenants' peaks: the best leaves 20Gi on a card of 16Gi"
        sometimes = "the 2 cards of g1: some assignments put peaks of 20Gi on a card of 16Gi"
        self.assertEqual(contention(10, 10, 10), [("warning", never)])
        self.assertEqual(contention(10, 10), [("note", sometimes)])
        self.assertEqual(contention(5, 5, 5), [])

    def test_a_namespace_narrows_the_report(self):
        report = self.measure([pooled(), *running("web", 4, ["g1"])], {"web-old-0": [9]}, "-n", "other")
        self.assertEqual((report.pods, report.rules), ({}, []))


class InAChange(UsageTest):
    def test_fix_writes_the_recommendation_only_when_unsafe(self):
        live = declaring(deployment("web"), 4)
        self.write("cluster.json", [*basics(), pooled(), *live_deployment(live, ["g1"])])
        flags = ["--cluster", "cluster.json", "--usage", self.write("usage.csv", table({"web-old-0": spike(3, 5)}))]
        path = self.folder / self.write("web.json", live)
        self.assert_points_at(self.report("web.json", *flags).finding("gpu-usage-exceeds-declared"), f'"{MEMORY}"')
        self.podfit("fix", "web.json", "--write", *flags)
        self.assertEqual(json.loads(path.read_text()), live)
        self.podfit("fix", "web.json", "--write", "--unsafe", *flags)
        self.assertIn(f'"{MEMORY}": "6656"', path.read_text())
        self.assertNotIn("gpu-usage-exceeds-declared", self.report("web.json", *flags).rules)

    def test_new_replicas_are_taken_to_peak_as_the_old_do(self):
        usage = self.write("usage.csv", table({"web-old-0": spike(3, 6), "other": [1]}))
        cluster = [pooled(cards=1), *running("web", 4, ["g1"])]
        for replicas, contends in ((2, False), (3, True)):
            report = self.check(declaring(deployment("web", replicas), 4), cluster, "--usage", usage)
            self.assertEqual("gpu-contention" in report.rules, contends, report.text)
            self.assertNotIn("other", report.text)
