"""A full disk, a closed pipe, Ctrl-C, a silent server and a loop of links end each command cleanly."""

import os
import resource
import signal
import subprocess
import threading

from mock_api import LiveTest
from support import PROGRAM, basics, bound, deployment, node, pod

CLUSTER = ("--cluster", "cluster.json")
REPORTS = [
    ("check", "web.json", *CLUSTER),
    ("fix", "web.json", *CLUSTER),
    ("why", *CLUSTER),
    ("drift", "web.json", *CLUSTER),
    ("capacity", *CLUSTER),
    ("outage", *CLUSTER),
    ("gpu", *CLUSTER),
    ("guardrails", *CLUSTER),
    ("rules",),
]
TO_A_FILE = [
    *((*each, "-o", "json=out") for each in REPORTS),
    ("check", "web.json", *CLUSTER, "--write-baseline", "out"),
    ("snapshot", "out"),
]
TO_STANDARD_OUTPUT = [*((*each, "-o", "json") for each in REPORTS), ("snapshot", "-"), ("--help",), ("--version",)]


class Faults(LiveTest):
    def setUp(self):
        super().setUp()
        self.write("web.json", deployment(replicas=9))
        self.write("cluster.json", [*basics(), node(), bound(pod("old"))])
        (self.folder / "tmp").mkdir()
        self.environment["TMPDIR"] = str(self.folder / "tmp")

    def start(self, *arguments, most_bytes=None, stdout=subprocess.PIPE):
        def prepare():
            signal.signal(signal.SIGINT, signal.SIG_DFL)
            if most_bytes is not None:
                resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, most_bytes))

        process = subprocess.Popen(
            [PROGRAM, *arguments],
            stdin=subprocess.DEVNULL,
            stdout=stdout,
            stderr=subprocess.PIPE,
            cwd=self.folder,
            env=self.environment,
            encoding="utf-8",
            preexec_fn=prepare,
        )
        self.enterContext(process)
        self.addCleanup(process.kill)
        return process

    def assert_ends(self, process, status, *words):
        errors = process.communicate(timeout=120)[1]
        self.assertEqual(process.returncode, status, errors)
        self.assert_says(errors, *words)

    def files(self):
        return {each: each.is_file() and each.read_bytes() for each in self.folder.rglob("*")}

    def test_a_file_that_does_not_fit_is_not_written(self):
        before = self.files()
        for command in TO_A_FILE:
            with self.subTest(command):
                self.assert_ends(self.start(*command, most_bytes=16), 2, "out: cannot write: File too large")
                self.assertEqual(self.files(), before)

    def test_guardrails_leave_no_part_of_a_file(self):
        self.assert_ends(self.start("guardrails", *CLUSTER, "--out", "out", most_bytes=16), 2, "File too large")
        self.assertEqual(list((self.folder / "out").iterdir()), [])

    def test_standard_output_on_a_full_disk(self):
        with open("/dev/full", "wb") as full:
            for command in TO_STANDARD_OUTPUT:
                with self.subTest(command):
                    self.assert_ends(self.start(*command, stdout=full), 2, "standard output: cannot write: No space")
        with (self.folder / "log").open("wb") as log:
            self.assert_ends(self.start("rules", stdout=log, most_bytes=16), 2, "cannot write: File too large")

    def test_a_closed_pipe_ends_it_quietly_once_the_files_are_written(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        process = self.start(*REPORTS[0], "-o", "text", "-o", "json=out", stdout=writer)
        self.assertEqual((process.communicate()[1], process.returncode), ("", -signal.SIGPIPE))
        self.assertIn('"pod-pending"', (self.folder / "out").read_text())

    def test_a_pipe_that_does_not_block_gets_all(self):
        reader, writer = os.pipe2(os.O_NONBLOCK)
        filled = os.write(writer, b" " * (1 << 20))
        process = self.start("rules", "-o", "markdown", stdout=writer)
        os.close(writer)
        os.set_blocking(reader, True)
        expected = self.podfit("rules", "-o", "markdown").stdout
        with open(reader, encoding="utf-8") as pipe:
            self.assertEqual(pipe.read()[filled:], expected)
        self.assert_ends(process, 0)

    def test_a_report_to_dev_stdout_is_appended_to_a_log(self):
        log = self.folder / self.write("log", "earlier\n")
        with log.open("a") as stream:
            self.assert_ends(self.start(*REPORTS[0], "-o", "json=/dev/stdout", stdout=stream), 1)
        self.assertRegex(log.read_text(), r"^earlier\n\{")

    def test_a_loop_of_links(self):
        (self.folder / "out").symlink_to("back")
        (self.folder / "back").symlink_to("out")
        inputs = [("check", "out"), ("check", "web.json", "--cluster", "out"), ("gpu", *CLUSTER, "--usage", "out")]
        for command in [*TO_A_FILE, ("guardrails", *CLUSTER, "--out", "out"), *inputs]:
            with self.subTest(command):
                self.assert_ends(self.start(*command), 2, "out", "Too many levels of symbolic links")

    def test_a_signal_removes_the_temporary_folder(self):
        self.write("chart/Chart.yaml", "apiVersion: v2\nname: shop\nversion: 1.0.0\n")
        self.write("chart/templates/deep/web.yaml", deployment())
        self.environment["PATH"] = str(self.folder / "bin")
        for name in ("INT", "TERM", "HUP", "PIPE"):
            with self.subTest(name):
                fill = f'for each in {self.folder}/tmp/*; do /bin/cp -r {self.folder}/chart "$each" || exit; done'
                self.write("bin/helm", f"#!/bin/sh\n{fill}\nkill -s {name} $PPID\n")
                (self.folder / "bin/helm").chmod(0o755)
                self.assert_ends(self.start("check", "chart"), -signal.Signals[f"SIG{name}"])
                self.assertEqual(list((self.folder / "tmp").iterdir()), [])

    def test_a_silent_server(self):
        is_asked, is_over = threading.Event(), threading.Event()
        self.addCleanup(is_over.set)

        def stall(request):
            if request.path.endswith("/nodes"):
                is_asked.set()
                is_over.wait()

        self.api.intercept = stall
        before = self.files()
        process = self.start("snapshot", "out")
        self.assertTrue(is_asked.wait(120))
        process.send_signal(signal.SIGINT)
        self.assert_ends(process, -signal.SIGINT)
        self.assert_ends(self.start("snapshot", "out", "--request-timeout", "200ms"), 2, self.api.url)
        self.assertEqual(self.files(), before)
