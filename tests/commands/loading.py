"""What the tests of podfit loadtest share."""

import json
import pathlib
import subprocess
import sys
import tempfile
import time

from support import PROGRAM, Report
from test_gpu import GIB, GpuTest

SERVER = pathlib.Path(__file__).with_name("inference_server.py")
DRIVER = pathlib.Path(PROGRAM).parent / "tests/nvml/current"
BODY = ("--body", '{"instances": [{{#batch}}[1,2]{{/batch}}]}')
REPORTS = ("-o", "text", "-o", "json=load-report.json")


def gibibytes(*amounts):
    return [round(each * GIB) for each in amounts]


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        if time.monotonic() > deadline:
            raise AssertionError("it never happened")
        time.sleep(0.01)


class Server:
    def __init__(self, folder, process, scheme):
        self.folder = folder
        self.url = f"{scheme}://127.0.0.1:{int(process.stdout.readline())}"

    def requests(self):
        return [json.loads(line) for line in (self.folder / "requests").read_text().split("\n")[:-1]]


class LoadTest(GpuTest):
    def setUp(self):
        super().setUp()
        self.assertTrue((DRIVER / "libnvidia-ml.so.1").exists(), f"{DRIVER} is not built")
        self.environment["LD_LIBRARY_PATH"] = str(DRIVER)

    def serve(self, **settings):
        """Starts a server, whose card is then the one that NVML shows."""
        folder = pathlib.Path(tempfile.mkdtemp(dir=self.folder))
        command = [sys.executable, "-B", SERVER, folder, json.dumps(settings)]
        process = self.enterContext(subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE))
        self.environment["NVML_STAND_IN"] = str(folder / "card")
        return Server(folder, process, "https" if "certificate" in settings else "http")

    def load(self, url, *flags, concurrency="1", duration="300ms", warm_up="0s"):
        steps = ["--duration", duration, "--warm-up", warm_up, *(["--concurrency", concurrency] if concurrency else [])]
        return self.outcome(self.podfit("loadtest", *REPORTS, "--url", url, *steps, *flags))

    def interrupted(self, signal, is_time, *flags):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        command = [PROGRAM, "loadtest", *REPORTS, *flags]
        with subprocess.Popen(command, cwd=self.folder, env=self.environment, **pipes) as process:
            try:
                wait_for(is_time)
            finally:
                process.send_signal(signal)
            output = process.communicate()
        return self.outcome(subprocess.CompletedProcess(command, process.returncode, *output))

    def outcome(self, done):
        self.assertTrue(done.stdout, done.stderr)
        data = json.loads((self.folder / "load-report.json").read_bytes())
        report = Report(done.returncode, done.stdout, data)
        report.progress, report.test, report.steps = done.stderr, data["loadTest"], data["loadTest"]["steps"]
        return report

    def assert_steps(self, report, **columns):
        found = {key: [step[key] for step in report.steps] for key in columns}
        self.assertEqual(found, columns, report.text)

    def assert_ends(self, report, status, **severities):
        """Its exit status, and each finding's severity by the last words of its rule."""
        found = {
            each["rule"].removeprefix("load-test-").replace("-", "_"): each["severity"] for each in report.findings
        }
        self.assertEqual((report.status, found), (status, severities), report.text)
