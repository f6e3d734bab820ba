"""Where `podfit loadtest` gets its GPU readings: NVML's stand-in, a scripted nvidia-smi, and an exporter's page."""

import http.server
import json
import pathlib
import threading

from support import PROGRAM, CommandTest

MIB = 1 << 20
NOT_SUPPORTED, NO_PERMISSION, GPU_IS_LOST, UNKNOWN = 3, 4, 15, 999

# Every source shows the file `state`, and adds a byte to `readings` as it starts one. The load moves the next states
# in, and keeps each until so many readings have started. All but the last of those have then ended.
# A source that stalls adds a `!`, which ends the wait.
LOAD = """
    PATH=/usr/bin:/bin
    for next in next-$PODFIT_CONCURRENCY-*; do
      mv "$next" state
      goal=$(($(wc -c < readings) + ${next##*-}))
      while [ "$(wc -c < readings)" -lt $goal ] && ! grep -q ! readings; do sleep 0.02; done
    done
"""


class SamplerTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.environment |= {
            "PATH": str(self.folder / "bin"),
            "NVML_STAND_IN": str(self.folder / "state"),
            "NVML_STAND_IN_READINGS": str(self.folder / "readings"),
        }
        self.write("readings", "")
        self.write("load", LOAD)
        self.use_driver(None)

    def use_driver(self, driver):
        """With None, a file that cannot be loaded hides the library of a machine that has a real one."""
        if driver:
            folder = pathlib.Path(PROGRAM).parent / "tests/nvml" / driver
            self.assertTrue((folder / "libnvidia-ml.so.1").exists(), f"build the target nvml_{driver}")
        else:
            folder = (self.folder / self.write("lib/libnvidia-ml.so.1", "")).parent
        self.environment["LD_LIBRARY_PATH"] = str(folder)

    def run_load(self, idle, steps=(), flags=()):
        """A step is a state, or a list of (state, readings to wait for). With no step, the load does nothing."""
        self.write("state", idle)
        for number, step in enumerate(steps, 1):
            for order, (state, readings) in enumerate([(step, 3)] if isinstance(step, str) else step):
                self.write(f"next-{number}-{order}-{readings}", state)
        levels = ",".join(str(each + 1) for each in range(len(steps) or 1))
        command = ["/bin/sh", "load"] if steps else ["/bin/true"]
        return self.podfit(
            "loadtest", "--concurrency", levels, "-o", "text", "-o", "json=report.json", *flags, "--", *command
        )

    def measure(self, idle, *steps, flags=(), status=0):
        done = self.run_load(idle, steps, flags)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        self.prose = " ".join(done.stdout.split())
        return json.loads((self.folder / "report.json").read_bytes())["loadTest"]

    def assert_refused(self, idle, flags, *words):
        self.assert_cannot_run(self.run_load(idle, flags=flags), *words)

    def assert_card(self, result, card, total, idle):
        sizes = [None if each is None else each * MIB for each in (total, idle)]
        self.assertEqual([result["card"], result["cardBytes"], result["idleBytes"]], [card, *sizes])

    def assert_steps(self, result, field, *values):
        self.assertEqual([each[field] for each in result["steps"]], list(values))

    def assert_peaks(self, result, *peaks):
        self.assert_steps(result, "peakBytes", *(None if each is None else each * MIB for each in peaks))

    def assert_not_measured(self, result):
        self.assert_peaks(result, None)
        self.assertEqual([result[key] for key in ("idleBytes", "recommendedBytes", "tenants")], [None] * 3)
        self.assertIn("memory was not measured", self.prose)
        self.assertNotIn("Memory is the peak", self.prose)


def device(uuid="GPU-a", **fields):
    fields = {"uuid": uuid, "name": "NVIDIA_L4", "total": 24000, "reserved": 400, "used": 1000, "busy": 40, **fields}
    return " ".join(f"{key}={value}" for key, value in fields.items() if value is not None) + "\n"


class Nvml(SamplerTest):
    def setUp(self):
        super().setUp()
        self.use_driver("current")

    def test_each_step_has_its_own_peak(self):
        spike = [(device(used=9000), 2), (device(used=3000), 2)]
        result = self.measure(device(), device(used=2000), spike, device(used=4000))
        self.assertEqual((result["memorySource"], result["product"]), ("NVML", "NVIDIA L4"))
        self.assert_card(result, "GPU-a", 23600, 1000)
        self.assert_peaks(result, 2000, 9000, 4000)
        self.assert_steps(result, "memoryStale", False, False, False)
        self.assertAlmostEqual(result["steps"][0]["utilization"], 0.4)

    def test_without_the_newer_call_reserved_memory_counts_as_used(self):
        for driver, fields in (("old", {}), ("current", {"memory2": NOT_SUPPORTED})):
            with self.subTest(driver):
                self.use_driver(driver)
                result = self.measure(device(clocks=0x40, **fields), device(used=5000, clocks=0x40, **fields))
                self.assert_card(result, "GPU-a", 24000, 1400)
                self.assert_peaks(result, 5400)
                self.assert_steps(result, "shareThrottled", 1)

    def test_only_heat_and_power_faults_are_throttling(self):
        for clocks, share in ((0x117, 0), (0x8, 1), (0x20, 1), (0x40, 1), (0x80, 1)):
            with self.subTest(hex(clocks)):
                self.assert_steps(self.measure(device(clocks=clocks), device(clocks=clocks)), "shareThrottled", share)
                self.assertEqual("slowed the card down" in self.prose, share == 1)

    def test_what_is_not_supported_is_unknown(self):
        bare = device(None, name=None, rates=NOT_SUPPORTED, reasons=NOT_SUPPORTED)
        result = self.measure(bare, bare)
        self.assert_card(result, "0", 23600, 1000)
        self.assert_steps(result, "utilization", None)
        self.assert_steps(result, "shareThrottled", None)

    def test_a_card_without_memory_of_its_own_passes_no_gate(self):
        shared = device(memory=NOT_SUPPORTED)
        self.assert_not_measured(self.measure(shared, shared))
        self.assert_not_measured(self.measure(shared, shared, flags=["--declared", "8Gi"], status=2))

    def test_a_library_that_does_not_work_is_an_error_if_it_was_asked_for(self):
        cases = {
            "": "Driver Not Loaded",
            "init=9 stub=1": "libnvidia-ml.so.1 is the CUDA toolkit's stub",
            device(init=NO_PERMISSION): "Insufficient Permissions",
            device(handle=GPU_IS_LOST): "GPU is lost",
        }
        for state, cause in cases.items():
            with self.subTest(cause):
                self.assert_refused(state, ["--gpu-source", "nvml"], f"NVML: {cause}")

    def test_what_the_library_prints_stays_out_of_the_report(self):
        self.write("state", "init=9 stub=1")
        done = self.podfit("loadtest", "-o", "json", "--", "/bin/true")
        self.assertIn("toolkit's stub", json.loads(done.stdout)["loadTest"]["remarks"][0])
        self.assertIn("the wrong library", done.stderr)

    def test_the_card_whose_memory_rises_most_is_taken(self):
        idle = device(used=20000) + device("GPU-b") + device("GPU-c")
        result = self.measure(idle, device(used=20100) + device("GPU-b", used=3000) + device("GPU-c"))
        self.assert_card(result, "GPU-b", 23600, 1000)
        self.assert_peaks(result, 3000)
        self.assertIn("memory rose on 2 cards", self.prose)

    def test_with_flat_memory_the_card_that_gets_busy_is_taken(self):
        # The second step starts with the load already on.
        busy = device() + device("GPU-b", used=21000, busy=90)
        result = self.measure(device() + device("GPU-b", used=21000, busy=0), busy, busy)
        self.assert_card(result, "GPU-b", 23600, 21000)

    def test_no_card_is_guessed(self):
        both = device() + device("GPU-b")
        self.assert_not_measured(self.measure(both, both))
        self.assertIn("none of the 2 cards followed the load; name one with --card", self.prose)

    def test_a_card_is_named_by_index_or_uuid(self):
        idle = device() + device("GPU-b", used=500)
        for name in ("1", "GPU-b", "gpu-B"):
            with self.subTest(name):
                result = self.measure(idle, device(used=9000) + device("GPU-b", used=600), flags=["--card", name])
                self.assert_peaks(result, 600)
        self.assert_refused(idle, ["--card", "2"], "no such card", "0 (GPU-a, NVIDIA L4)", "1 (GPU-b, NVIDIA L4)")

    def test_a_forbidden_card_is_passed_over_unless_named(self):
        state = device(handle=NO_PERMISSION) + device("GPU-b")
        self.assert_card(self.measure(state), "GPU-b", 23600, 1000)
        self.assert_refused(state, ["--card", "0"], "Insufficient Permissions")

    def test_a_mig_instance_is_a_card(self):
        def split(used):
            return (
                device(total=80000, clocks=0x20)
                + device("MIG-x", parent=0, slot=0, total=40000, reserved=0)
                + device("MIG-y", parent=0, slot=2, total=10000, reserved=0, used=used)
            )

        for flags in ([], ["--card", "0"], ["--card", "GPU-a"], ["--card", "0:2"], ["--card", "MIG-y"]):
            with self.subTest(flags):
                result = self.measure(split(10), split(4000), flags=flags)
                self.assert_card(result, "MIG-y", 10000, 10)
                self.assert_peaks(result, 4000)
                self.assert_steps(result, "utilization", None)
                self.assert_steps(result, "shareThrottled", 1)

    def test_a_gap_in_a_step_passes_no_gate(self):
        for fields in ({"handle": GPU_IS_LOST}, {"memory": GPU_IS_LOST}, {"memory": UNKNOWN}):
            with self.subTest(fields):
                step = [(device(**fields), 2), (device(used=3000), 3)]
                result = self.measure(device(), device(used=2000), step, flags=["--declared", "8Gi"], status=2)
                self.assert_peaks(result, 2000, 3000)
                self.assert_steps(result, "memoryStale", False, True)
                self.assertIn("may have been missed", self.prose)

    def test_a_driver_that_hangs_does_not_hang_the_test(self):
        result = self.measure(device(), [(device(used=2000), 3), (device(hang=1), 2)])
        self.assert_peaks(result, 2000)
        self.assert_steps(result, "memoryStale", True)
        self.assertIn("NVML: the driver did not answer in 3 seconds", self.prose)


NVIDIA_SMI = """
    #!/bin/sh
    PATH=/usr/bin:/bin
    [ "$2" = --format=csv ] || exit 2
    for field in $(echo "${1#--query-gpu=}" | tr , ' '); do
      case " $UNKNOWN_FIELDS " in *" $field "*) echo "Field \\"$field\\" is not a valid field to query."; exit 2; esac
    done
    printf . >> readings
    . ./state
"""
SMI_HEADER = (
    "index, uuid, name, memory.total [MiB], memory.used [MiB], utilization.gpu [%], mig.mode.current, "
    "memory.reserved [MiB], clocks_event_reasons.active"
)


def row(index=0, name="NVIDIA L4", used="1000 MiB", busy="40 %", mig="[N/A]", clocks="0x0000000000000001"):
    return f"{index}, GPU-{index}, {name}, 24000 MiB, {used}, {busy}, {mig}, 400 MiB, {clocks}"


def table(*rows, header=SMI_HEADER, status=0):
    """What the scripted nvidia-smi runs to print it."""
    return "\n".join(["cat <<END", header, *rows, "END", f"exit {status}"])


class NvidiaSmi(SamplerTest):
    def setUp(self):
        super().setUp()
        (self.folder / self.write("bin/nvidia-smi", NVIDIA_SMI)).chmod(0o755)

    def test_it_is_used_when_the_library_is_not_there(self):
        def cards(used):
            return table(row(), row(1, "Tesla T4", used, clocks="0x0000000000000044"))

        result = self.measure(cards("500 MiB"), cards("6000 MiB"))
        self.assertEqual((result["memorySource"], result["product"]), ("nvidia-smi", "Tesla T4"))
        self.assert_card(result, "GPU-1", 23600, 500)
        self.assert_peaks(result, 6000)
        self.assert_steps(result, "memoryStale", False)
        self.assert_steps(result, "shareThrottled", 1)
        self.assertAlmostEqual(result["steps"][0]["utilization"], 0.4)

    def test_the_library_comes_first(self):
        self.use_driver("current")
        self.assertEqual(self.measure(device())["memorySource"], "NVML")

    def test_what_it_does_not_know_is_not_zero(self):
        state = table(row(used="[N/A]", busy="[Not Supported]", clocks="[Insufficient Permissions]"))
        result = self.measure(state, state)
        self.assert_not_measured(result)
        self.assert_steps(result, "utilization", None)
        self.assert_steps(result, "shareThrottled", None)

    def test_older_drivers_are_asked_for_less(self):
        header = "index, uuid, name, memory.total [MiB], memory.used [MiB], utilization.gpu [%], "
        state = table("0, GPU-0, T4, 15000 MiB, 7 MiB, 0 %, 0x1", header=header + "clocks_throttle_reasons.active")
        self.environment["UNKNOWN_FIELDS"] = ""
        for field in ("clocks_event_reasons.active", "memory.reserved", "mig.mode.current"):
            with self.subTest(field):
                self.environment["UNKNOWN_FIELDS"] += f" {field}"
                self.assert_card(self.measure(state), "GPU-0", 15000, 7)

    def test_a_card_split_by_mig_has_no_size_to_share(self):
        result = self.measure(table(row(mig="Enabled", busy="[N/A]")))
        self.assert_card(result, "GPU-0", None, 1000)
        self.assertIn("NVIDIA L4, all MIG instances", self.prose)

    def test_a_lost_card_does_not_hide_the_others(self):
        lost = "Unable to determine the device handle for GPU0000:3B:00.0: Unknown Error"
        for state in (table(lost, row(1), status=15), table(row(used="[GPU is lost]"), row(1))):
            with self.subTest(state):
                self.assert_card(self.measure(state), "GPU-1", 23600, 1000)

    def test_a_failure_is_told_with_its_cause(self):
        cases = {
            "echo 'NVIDIA-SMI has failed'; exit 9": ("exited with status 9", "NVIDIA-SMI has failed"),
            "echo 'no such flag' >&2; exit 2": ("exited with status 2", "no such flag"),
            "echo hello": ("no header with memory.used",),
            table(): ("lists no card",),
            table("0, GPU-0, NVIDIA L4"): ("its output:2",),
            table(row(used="much")): ("its output:2", "memory.used", "much"),
            table(row(used="-5 MiB")): ("out of range",),
            table(row(clocks="0xZ")): ("not a hexadecimal number",),
        }
        for state, words in cases.items():
            with self.subTest(state):
                self.assert_refused(state, ["--gpu-source", "nvidia-smi"], "nvidia-smi: ", *words)

    def test_a_stall_that_outlasts_the_step_passes_no_gate(self):
        loaded = table(row(used="2000 MiB"))
        step = [(loaded, 3), (f"grep -q ! readings || {{ printf ! >> readings; exec sleep 600; }}\n{loaded}", 2)]
        result = self.measure(table(row()), step, flags=["--declared", "8Gi"], status=2)
        self.assert_peaks(result, 2000)
        self.assert_steps(result, "memoryStale", True)
        self.assertIn("a reading of the GPU failed: nvidia-smi", self.prose)


def series(gpu=0, labels="", **values):
    known = f'gpu="{gpu}",UUID="GPU-{gpu}",device="nvidia{gpu}",modelName="NVIDIA A100",Hostname="n1"{labels}'
    return "".join(f"# TYPE DCGM_FI_{key} gauge\nDCGM_FI_{key}{{{known}}} {value}\n" for key, value in values.items())


def instance(number, used, size, **values):
    labels = f',GPU_I_PROFILE="1g.10gb",GPU_I_ID="{number}"'
    return series(1, labels, DEV_FB_USED=used, DEV_FB_FREE=size - used, DEV_GPU_UTIL=0, **values)


class Dcgm(SamplerTest):
    def setUp(self):
        super().setUp()
        folder = self.folder

        class Exporter(http.server.BaseHTTPRequestHandler):
            def do_GET(self):
                with (folder / "readings").open("a") as readings:
                    readings.write(".")
                self.send_response(200 if self.path == "/metrics" else 404)
                self.end_headers()
                self.wfile.write((folder / "state").read_bytes())

            def log_message(self, *_):
                pass

        server = self.enterContext(http.server.HTTPServer(("127.0.0.1", 0), Exporter))
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        self.addCleanup(server.shutdown)
        self.address = f"127.0.0.1:{server.server_port}"
        self.flags = ["--dcgm-url", f"http://{self.address}/metrics"]

    def test_the_instance_that_follows_the_load_is_found_among_cards(self):
        def page(used):
            loaded = instance(9, used, 10000, PROF_GR_ENGINE_ACTIVE=0.75, DEV_CLOCKS_EVENT_REASONS=64)
            return series(DEV_FB_USED=30000, DEV_FB_FREE=10000, DEV_GPU_UTIL=99) + instance(3, 8000, 20000) + loaded

        result = self.measure(page(10), [(page(4000), 2)], flags=self.flags)
        self.assert_card(result, "GPU-1/mig-9", 10000, 10)
        self.assertEqual(result["product"], "NVIDIA A100 MIG 1g.10gb")
        self.assert_peaks(result, 4000)
        self.assert_steps(result, "utilization", 0.75)
        self.assert_steps(result, "shareThrottled", 1)
        self.assert_steps(result, "memoryStale", True)

    def test_a_card_or_an_instance_is_named(self):
        page = series(DEV_FB_USED=5, DEV_FB_FREE=95) + instance(3, 8, 200) + instance(9, 7, 300)
        self.assert_card(self.measure(page, flags=[*self.flags, "--card", "0"]), "GPU-0", 100, 5)
        self.assert_card(self.measure(page, flags=[*self.flags, "--card", "GPU-1/mig-3"]), "GPU-1/mig-3", 200, 8)
        self.assert_refused(page, [*self.flags, "--card", "7"], "no such card", "GPU-1/mig-9")

    def test_sizes(self):
        tenants = series(0, ',pod="a"', DEV_FB_USED=30) + series(0, ',pod="b"', DEV_FB_USED=20)
        cases = {
            tenants + series(DEV_FB_USED=60, DEV_FB_FREE=40): (100, 60),
            series(DEV_FB_USED=60, DEV_FB_TOTAL=110, DEV_FB_RESERVED=10): (100, 60),
            series(DEV_FB_USED="1.2e+04"): (None, 12000),
            series(DEV_FB_USED=9223372036854775794, DEV_FB_FREE="NaN", DEV_GPU_UTIL=3): (None, None),
        }
        for page, (total, idle) in cases.items():
            with self.subTest(page):
                self.assert_card(self.measure(page, flags=self.flags), "GPU-0", total, idle)

    def test_the_path_may_be_left_out_and_a_login_is_not_shown(self):
        for url in (f"http://{self.address}", f"http://{self.address}/", f"http://me:secret@{self.address}"):
            with self.subTest(url):
                result = self.measure(series(DEV_FB_USED=5), flags=["--dcgm-url", url])
                self.assertEqual(result["memorySource"], f"http://{self.address}")

    def test_a_wrong_page_is_an_error(self):
        self.assert_refused("up 1\n", self.flags, "no DCGM_FI_ metric")
        self.assert_refused('# x\nDCGM_FI_DEV_FB_USED{gpu="0', self.flags, "line 2", "never closed")
        self.assert_refused("", ["--dcgm-url", f"http://{self.address}/other"], "status 404")

    def test_flags_that_disagree(self):
        self.assert_refused("", ["--gpu-source", "dcgm"], "--dcgm-url")
        self.assert_refused("", ["--gpu-source", "nvml", *self.flags], "--gpu-source nvml", "--dcgm-url")
        self.assert_refused("", ["--gpu-source", "none", "--card", "0"], "--gpu-source none", "--card")


class NoSource(SamplerTest):
    def test_the_report_says_why(self):
        for driver, cause in ((None, "libnvidia-ml.so.1"), ("current", "NVML: Driver Not Loaded")):
            with self.subTest(driver):
                self.use_driver(driver)
                result = self.measure("")
                self.assert_not_measured(result)
                self.assert_card(result, None, None, None)
                self.assert_says(self.prose, cause, "nvidia-smi: it was not found")

    def test_flags_that_need_a_card_are_refused(self):
        self.assert_refused("", ["--declared", "8Gi"], "would not be measured")
        self.assert_refused("", ["--card", "0"], "no card can be read")

    def test_none_leaves_the_driver_alone(self):
        self.use_driver("current")
        self.assert_not_measured(self.measure(device(), flags=["--gpu-source", "none"]))
        self.assertEqual((self.folder / "readings").read_bytes(), b"")
