"""What gpu, check and fix make of the result file of a load test."""

import gzip
import json
import pathlib

from support import basics, bound, deployment, make, pod, stateful_set
from test_gpu import GIB, MEMORY, declaring, pooled, running
from test_gpu_usage import UsageTest, spike, table

SAMPLE = pathlib.Path(__file__).parents[1] / "formats/load-test-v1.json"
EXCEEDS = "gpu-usage-exceeds-declared"


def step(concurrency, gibibytes, **fields):
    peak = None if gibibytes is None else gibibytes * GIB
    usual = {"target": 0, "start": 1_780_000_000, "durationSeconds": 10, "requests": 100, "errors": 0}
    return {**usual, "concurrency": concurrency, "peakBytes": peak, **fields}


GROWING = (step(1, 3), step(2, 5), step(4, 6), step(8, 15, errors=50))


def result(*names, steps=GROWING, home="default", **fields):
    targets = [{"name": f"http://{name}/predict", "namespace": home, "workload": name} for name in names or ["web"]]
    card = {"memorySource": "NVML", "cardBytes": 16 * GIB, "idleBytes": 2 * GIB}
    return {
        "kind": "PodfitLoadTest",
        "version": 1,
        "end": "errors",
        **card,
        "targets": targets,
        "steps": steps,
        **fields,
    }


def declarations(report):
    return [each for each in report.rules if each in (EXCEEDS, "gpu-overdeclared")]


class LoadResultTest(UsageTest):
    def given(self, content, name="load.json"):
        return "--usage", self.write(name, content)

    def survey(self, cluster, content, *flags):
        report = self.gpu([pooled(), *cluster], *self.given(content), *flags)
        report.usage = json.loads((self.folder / "report.json").read_bytes())["usage"]
        return report


class InTheCluster(LoadResultTest):
    def test_the_step_that_crosses_the_declaration_is_named(self):
        report = self.survey(running("web", 4, ["g1"]), result())
        finding = report.finding(EXCEEDS)
        self.assert_says(finding["message"], "declares 4Gi", "used 6Gi", "goes over at concurrency 2, batch 1")
        self.assertIn("broke with 15Gi at concurrency 8", report.prose)
        (fix,) = finding["fixes"]
        self.assertEqual(fix["safety"], "unsafe")
        self.assert_says(fix["commands"][0], "deployment/web", '"7168"')
        (web,) = report.usage["workloads"]
        self.assertEqual((web["peakBytes"], web["recommendedBytes"], web["medianBytes"]), (6 * GIB, 7 * GIB, None))
        self.assertFalse({"gpu-window-too-short", "not-evaluated"} & set(report.rules), report.text)

    def test_only_a_whole_test_says_that_a_declaration_is_too_large(self):
        stale = [step(1, 6, memoryStale=True)]
        for declared, content, expected in (
            (7, result(), []),
            (14, result(), ["gpu-overdeclared"]),
            (14, result(end="interrupted"), []),
            (14, result(steps=stale), []),
        ):
            self.assertEqual(declarations(self.survey(running("web", declared, ["g1"]), content)), expected)

    def test_a_test_in_which_nothing_held_recommends_nothing(self):
        report = self.survey(running("web", 4, ["g1"]), result(steps=[step(8, 15, errors=50)]))
        self.assertEqual(report.finding(EXCEEDS)["fixes"], [])
        self.assertIn("no step of this load test held", report.prose)

    def test_series_and_tests_combine_by_the_larger(self):
        for series_peak, peak, recommended, words in (
            (5, 6, 7, "used 6Gi in a load test"),
            (10, 10, 13, "has used 10Gi"),
        ):
            series = self.given(table({"web-old-0": spike(3, series_peak)}), "usage.csv")
            lighter = self.given(result(steps=[step(1, 5)]), "lighter.json")
            report = self.survey(running("web", 4, ["g1"]), result(), *series, *lighter)
            (web,) = report.usage["workloads"]
            self.assertEqual((web["peakBytes"], web["recommendedBytes"]), (peak * GIB, recommended * GIB))
            self.assertIn(words, report.finding(EXCEEDS)["message"])

    def test_a_tenant_is_charged_with_neither_the_steps_together_nor_what_another_kept(self):
        together = [step(4, 15, target=index, together=True) for index in (0, 1)]
        steps = [step(1, 3), step(4, 8), step(1, 8, target=1), step(4, 9, target=1), *together]
        report = self.survey([*running("a", 4, ["g1"]), *running("b", 4, ["g1"])], result("a", "b", steps=steps))
        finding = report.finding(EXCEEDS)
        self.assertEqual((finding["object"]["name"], finding["fixes"]), ("a", []))
        self.assertIn("at least 6Gi", finding["message"])
        keys = ("addedBytes", "cardPeakTogetherBytes", "peakBytes", "recommendedBytes")
        figures = [[each[key] for key in keys] for each in report.usage["loadTests"]]
        self.assertEqual(figures, [[6 * GIB, 15 * GIB, None, None], [GIB, 15 * GIB, None, None]])

    def test_a_test_of_no_known_workload_is_listed_and_charged_to_none(self):
        cluster = [*running("web", 4, ["g1"]), bound(declaring(pod("web-x"), 4), "g1")]
        twin = bound(declaring(pod("web-x"), 4), "g1")
        twin["metadata"]["namespace"] = "other"
        for content, words in (
            (result(targets=[{"name": "k6"}]), "the load test of k6 names no workload"),
            (result(home="elsewhere"), "elsewhere/web, which has no pod with a GPU here"),
            (result("web-x", home=None), "may be default/web-x of Pod default/web-x and other/web-x"),
        ):
            report = self.survey([*cluster, twin], content)
            self.assertEqual(declarations(report), [])
            self.assertIn(words, report.prose)
            self.assertRegex(report.text, r"load.json +- +6Gi +concurrency 4, batch 1 +7Gi +concurrency 8")

    def test_a_name_needs_no_namespace_and_may_have_its_kind(self):
        for content in (result(home=None), result("deployment/web")):
            self.assertEqual(declarations(self.survey(running("web", 4, ["g1"]), content)), [EXCEEDS])

    def test_a_test_with_no_memory_says_so(self):
        content = result(steps=[step(1, None)], memorySource=None, cardBytes=None, idleBytes=None)
        report = self.survey(running("web", 14, ["g1"]), content)
        self.assertIn("load.json: this load test measured no GPU memory", report.prose)
        self.assertEqual((declarations(report), report.usage["loadTests"][0]["peakBytes"]), ([], None))

    def test_a_namespace_narrows_the_report(self):
        report = self.survey(running("web", 4, ["g1"]), result(), "-n", "other")
        self.assertEqual((report.usage["loadTests"], report.rules), ([], []))


class InAChange(LoadResultTest):
    def test_a_workload_that_has_never_run_is_checked_and_fixed(self):
        flags = ["--cluster", self.write("cluster.json", [*basics(), pooled()]), *self.given(result())]
        for manifest in (deployment("web"), stateful_set("web")):
            path = self.folder / self.write("web.json", declaring(manifest, 4))
            self.assert_points_at(self.report("web.json", *flags).finding(EXCEEDS), f'"{MEMORY}"')
            self.podfit("fix", "web.json", "--write", *flags)
            self.assertEqual(json.loads(path.read_text()), manifest)
            self.podfit("fix", "web.json", "--write", "--unsafe", *flags)
            self.assertIn(f'"{MEMORY}": "7168"', path.read_text())
            self.assertEqual(declarations(self.report("web.json", *flags)), [])

    def test_an_inference_service_goes_by_its_own_name(self):
        container = {"name": "kserve-container", "image": "app:1", "resources": {"limits": {MEMORY: "4096"}}}
        mode = {"serving.kserve.io/deploymentMode": "RawDeployment"}
        spec = {"predictor": {"containers": [container]}}
        service = make("serving.kserve.io/v1beta1", "InferenceService", "web", "default", annotations=mode, spec=spec)
        finding = self.check(service, [pooled()], *self.given(result())).finding(EXCEEDS)
        self.assertEqual(finding["object"]["kind"], "InferenceService")
        self.podfit("fix", "change.yaml", "--cluster", "cluster.json", "--usage", "load.json", "--write", "--unsafe")
        self.assertIn(f'"{MEMORY}": "7168"', (self.folder / "change.yaml").read_text())

    def test_a_workload_that_fits_no_node_is_judged_too(self):
        report = self.check(declaring(deployment("web"), 40), [pooled()], *self.given(result()))
        self.assertEqual((report.workload["scheduled"], declarations(report)), (0, ["gpu-overdeclared"]))

    def test_new_pods_are_taken_to_peak_as_the_test_did(self):
        for replicas, contends in ((2, False), (3, True)):
            report = self.check(declaring(deployment("web", replicas), 4), [pooled(cards=1)], *self.given(result()))
            self.assertEqual("gpu-contention" in report.rules, contends, report.text)

    def test_another_workloads_test_is_not_reported(self):
        cluster = [pooled(), *running("web", 4, ["g1"])]
        report = self.check(deployment("other"), cluster, *self.given(result(end="interrupted")))
        self.assertNotIn("load.json", report.text)


class Files(LoadResultTest):
    def test_version_1_is_read_however_it_was_saved(self):
        text = SAMPLE.read_text()
        for content in (text.encode(), text.replace("\n", "\r\n").encode("utf-16"), gzip.compress(text.encode())):
            (self.folder / "saved").write_bytes(content)
            report = self.gpu([pooled()], "--usage", "saved", "--since", "1s")
            self.assertRegex(report.text, r"ml/classifier +saved +- +6Gi +concurrency 4, batch 8 +7Gi")

    def test_a_bad_file_is_an_error_with_its_line(self):
        cluster = self.write("cluster.json", [pooled()])
        for content in (result(version=2), result(steps=[step(1, -1)]), SAMPLE.read_text()[:900]):
            done = self.podfit("gpu", "--cluster", cluster, *self.given(content))
            self.assert_cannot_run(done)
            self.assertRegex(done.stderr, r"load\.json:\d+")
