"""`--usage FILE`: each format, and who is charged with a card's memory."""

import gzip
import json

from measuring import GIB, MIB, MeasuringTest, dcgm
from prometheus import series
from support import GPU, bound, node, pod

HEADER = "timestamp,namespace,pod,gpu_memory_bytes\n"
START = 1740830400  # 2025-03-01T12:00:00Z


def minutes(*values, first=0):
    return [(START + 60 * (first + at), value) for at, value in enumerate(values) if value is not None]


def answer(*result):
    return json.dumps({"status": "success", "data": {"resultType": "matrix", "result": result}})


class FileTest(MeasuringTest):
    def files(self, *contents):
        flags = []
        for at, content in enumerate(contents):
            (self.folder / f"use{at}").write_bytes(content if isinstance(content, bytes) else content.encode())
            flags += ["--usage", f"use{at}"]
        return flags

    def read(self, *contents, **more):
        return self.use(*self.files(*contents), **more)

    def assert_refused(self, cases):
        for content, words in cases.items():
            with self.subTest(content):
                self.assert_cannot_run(self.gpu(*self.files(content)), words)


class PlainCsv(FileTest):
    def test_spellings_of_one_time_are_one_sample(self):
        times = [START, f"{START}.0", f"{START}000", "2025-03-01T12:00:00Z", "2025-03-01T17:30:00.000+05:30"]
        times += ["2025-03-01 04:00:00-0800", "2025-03-01 12:00"]
        use = self.read(HEADER + "".join(f"{time},ml,a,{9 - at}\n" for at, time in enumerate(times)))
        self.assertEqual((use.pods["a"]["samples"], use.peaks, use.window), (1, {"a": 9}, (START, START)))
        self.assertIn("use0: its times name no zone, and are read as UTC", use.gaps)

    def test_spreadsheet(self):
        cells = ["3,2E+10", "3.2E+10", "32.000.000.000", "32,000,000,000.00", "32\u00a0000\u00a0000\u00a0000,0"]
        cells += ["32'000'000'000", "32000000000,0", "32,00,00,00,000"]
        text = "sep=;\r\nGPU use\r\nPod;Note;GPU_Memory_Bytes;Namespace;Timestamp;\r\n;;;;\r\n"
        text += "".join(f'p{at};"a;""b""\nc";{cell};ml;{START},5;\r\n' for at, cell in enumerate(cells))
        for encoding in ("utf-8-sig", "utf-16"):
            use = self.read(text.encode(encoding))
            self.assertEqual(use.peaks, {f"p{at}": 32_000_000_000 for at in range(len(cells))})
            self.assertEqual(use.window[0], START + 0.5)

    def test_blanks_of_any_kind_around_a_name_make_no_second_pod(self):
        use = self.read(HEADER + "1,ml,a,1\n2,ml,\u00a0 \u00a0a,2\n3,ml,a\ufeff\u00a0,3\n")
        self.assertEqual(use.peaks, {"a": 3})

    def test_missing_is_not_zero(self):
        use = self.read(HEADER + "1,ml,a,\n2,ml,a,N/A\n3,ml,a,7\n4,ml,a,NaN\n1,ml,b,[N/A]\n")
        self.assertEqual((use.pods["a"]["samples"], use.pods["a"]["medianBytes"], use.peaks), (1, 7, {"a": 7}))
        self.assertIn("ml/b", use.gaps)

    def test_gzip_tabs_and_standard_input_merge(self):
        flags = self.files(gzip.compress((HEADER + "9,ml,a,1\n5,ml,a,4\n").replace(",", "\t").encode()))
        use = self.use(*flags, "--usage", "-", stdin=HEADER + "7,ml,a,2\n7,ml,b,3\n")
        self.assertEqual((use.peaks, use.pods["a"]["samples"], use.window), ({"a": 4, "b": 3}, 3, (5, 9)))

    def test_since_counts_from_the_last_sample(self):
        flags = self.files(HEADER + "0,ml,old,1\n0,ml,a,9\n7000,ml,a,2\n9000,ml,a,1\n")
        self.assertEqual(self.use(*flags, "--since", "1h").peaks, {"a": 2})
        self.assert_cannot_run(self.gpu(*flags, "--since", "7"), '--since "7"')

    def test_errors(self):
        self.assert_refused(
            {
                "": "use0: this file is empty",
                HEADER: "use0: this file has no samples",
                "timestamp,pod,gpu_memory_bytes\n": "use0:1: the header has no namespace",
                HEADER + f"1,ml,a,x{'é' * 40}\n": f'"x{"é" * 30}" is not a number',
                HEADER + "\n1,ml,a,8Gi\n": 'use0:3: gpu_memory_bytes "8Gi" is not a number',
                HEADER + '1,ml,a,"1,234"\n': "a decimal mark or a thousands separator",
                HEADER + "1,ml,a,1,234\n": "use0:2: this row has 5 cells",
                HEADER + "1,ml,a,-1\n": "is negative",
                HEADER + "1,ml,,1\n": "names no pod",
                HEADER + '1,ml,"a,1\n': "use0:2: a quote is never closed",
                HEADER + "01/02/2025 10:00,ml,a,1\n": "is not a time",
                HEADER + "2025-02-30T10:00:00Z,ml,a,1\n": "is not a time",
                "0, GPU-a, 100 MiB\n": "without noheader",
            }
        )


class NvidiaSmi(FileTest):
    def test_cards(self):
        header = "timestamp, index, uuid, memory.total [MiB], memory.used [MiB], utilization.gpu [%]\n"
        text = header + "2025/03/01 12:00:00.250, 0, GPU-a, 81559 MiB, 19818 MiB, 100 %\n"
        text += "2025/03/01 12:00:00.260, 1, GPU-b, 81559 MiB, [N/A], [N/A]\n"
        text += (
            header
            + "2025/03/01 12:00:05.250, 0, GPU-a, 81559, 100, 0\n2025/03/01 12:00:05.260, 1, GPU-b, 81559, 7, 0\n"
        )
        use = self.read(text)
        self.assertEqual([use.cards["0"][key] for key in ("peakBytes", "memoryBytes")], [19818 * MIB, 81559 * MIB])
        self.assertEqual((use.cards["1"]["samples"], use.peaks, use.window[0]), (1, {}, START + 0.25))
        self.assert_says(use.gaps, "whole cards", "1 row")

    def test_processes_with_no_times(self):
        rows = "GPU-a, 7, /bin/python, 100 MiB\nGPU-a, 8, serve a, b, 50 MiB\nGPU-a, 7, /bin/python, 120 MiB\n"
        use = self.read("gpu_uuid, pid, process_name, used_gpu_memory [MiB]\n" + rows)
        self.assertEqual(use.peaks, {"python[7]": 120 * MIB, "serve a,b[8]": 50 * MIB})
        self.assertEqual((use.cards["GPU-a"]["peakBytes"], use.cards["GPU-a"]["samples"]), (150 * MIB, 2))
        self.assertIn("add timestamp", use.gaps)


class SavedAnswers(FileTest):
    def test_several_answers_and_a_vector(self):
        used = answer(dcgm("a", minutes(100, "NaN", "+Inf", 300), "web"))
        free = {"metric": dcgm("a", [], "web", "DEV_FB_FREE")["metric"], "value": [START, "900"]}
        second = {"status": "success", "warnings": ["partial"], "data": {"resultType": "vector", "result": [free]}}
        use = self.read(used + "\n" + json.dumps(second, indent=1))
        self.assertEqual((use.peaks, use.pods["web"]["samples"]), ({"web": 300 * MIB}, 2))
        self.assertEqual((use.cards["a"]["memoryBytes"], use.warnings), (1000 * MIB, ["partial"]))

    def test_errors(self):
        good = answer(dcgm("a", minutes(1), "web"))
        self.assert_refused(
            {
                answer({"metric": {"pod": "a"}, "values": [[1, "1"]]}): "has no __name__",
                answer(series("up", minutes(1))): "does not read up",
                answer(): "has no samples",
                answer(dcgm("a", minutes("much"))): 'is not [seconds, "number"]',
                good + "\n" + good[:-3]: "use0:2: this JSON is never closed",
                '{"status":"error","errorType":"timeout","error":"too slow"}': "timeout: too slow",
                '{"kind":"Pod"}': "not an answer of the Prometheus API",
            }
        )


class Attribution(FileTest):
    def test_successive_pods_do_not_share(self):
        first, second = dcgm("a", minutes(10, 20, 20), "first"), dcgm("a", minutes(30, 40, first=2), "second")
        use = self.read(answer(first, second, dcgm("idle", minutes(0, 0))))
        self.assertEqual(use.peaks, {"first": 20 * MIB, "second": 40 * MIB})
        self.assertEqual(use.cards["a"]["peakBytes"], 40 * MIB)
        self.assertIn("assumed to be alone on 1 card (a)", use.gaps)

    def test_whole_card_values_go_to_no_tenant(self):
        flipping = [dcgm("a", minutes(90, None, 90), "a1"), dcgm("a", minutes(None, 90, None, 95), "a2")]
        repeated = [dcgm(f"r{at}", minutes(80, 85), f"r{at}-{n}", vgpu=str(n)) for at in range(20) for n in (0, 1)]
        use = self.read(answer(*flipping, *repeated, dcgm("unnamed", minutes(9000))))
        self.assertEqual(use.peaks, {})
        self.assertEqual([use.cards[each]["peakBytes"] for each in ("a", "r0")], [95 * MIB, 85 * MIB])
        self.assert_says(use.gaps, "1 shared card (a)", "20 shared cards", "VIRTUAL_GPUS", "DCGM_EXPORTER_KUBERNETES")
        self.assertEqual(len(use.gaps.splitlines()), 3)

    def test_the_snapshot_decides_for_a_lone_label(self):
        def gpu_node(name, slots):
            labels = {"count": "1", "memory": "16384", "replicas": str(slots)}
            labels["sharing-strategy"] = "time-slicing" if slots > 1 else "none"
            return node(name, labels={f"{GPU}.{key}": value for key, value in labels.items()}, offers={GPU: str(slots)})

        cluster = [gpu_node("node-a", 1), gpu_node("node-b", 4), bound(pod("alone", gpus=1), "node-a")]
        cluster += [bound(pod(name, gpus=1), "node-b") for name in ("named", "hidden")]
        both = [
            dcgm(card, minutes(500), name, exported_namespace="default")
            for card, name in (("a", "alone"), ("b", "named"))
        ]
        use = self.read(answer(*both), cluster=cluster)
        self.assertEqual(use.peaks, {"alone": 500 * MIB})
        self.assertNotIn("assumed", use.gaps)

    def test_per_pod_sums_and_blind_zeros(self):
        def tenant(card, name, *values):
            return dcgm(card, minutes(*values), name, vgpu=name, pod_uid=name)

        seen = [dcgm("a", minutes(3000, 5000)), tenant("a", "x", 1000, 1000), tenant("a", "y", 2000, 4000)]
        blind = [dcgm("b", minutes(9000, 9000)), tenant("b", "v", 0, 0), tenant("b", "w", 0, 0)]
        use = self.read(answer(*seen, *blind))
        self.assertEqual(use.peaks, {"x": 1000 * MIB, "y": 4000 * MIB})
        self.assertEqual(use.cards["a"]["peakBytes"], 5000 * MIB)
        self.assert_says(use.gaps, "2 pods (ml/v and ml/w)", "hostPID")

    def test_mig_and_legacy_labels(self):
        def instance(number, name):
            return dcgm("a", minutes(number), GPU_I_ID=str(number), pod_name=name, pod_namespace="ml")

        use = self.read(answer(instance(1, "x"), instance(2, "y")))
        self.assertEqual(use.peaks, {"x": MIB, "y": 2 * MIB})
        self.assertEqual(sorted(each["peakBytes"] for each in use.all_cards), [MIB, 2 * MIB])

    def test_hami_adds_containers_and_not_cards_or_names(self):
        def new(container, card, size):
            labels = {"namespace": "ml", "pod": "x", "container": container, "device_uuid": card}
            return series("hami_vgpu_memory_used_bytes", minutes(size * GIB), **labels)

        def old(name, size):
            labels = {"podnamespace": "ml", "podname": name, "ctrname": "c1", "deviceuuid": "a"}
            return series("vGPU_device_memory_usage_in_bytes", minutes(size * GIB), **labels)

        parts = [new("c1", "a", 1), new("c2", "a", 2), new("c1", "b", 2), old("x", 1), old("y", 4)]
        use = self.read(answer(*parts, dcgm("a", minutes(7168), "y")))
        self.assertEqual((use.peaks, use.cards["a"]["peakBytes"]), ({"x": 3 * GIB, "y": 4 * GIB}, 7 * GIB))
