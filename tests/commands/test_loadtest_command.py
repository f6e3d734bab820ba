"""How podfit loadtest runs a command of the user's."""

import pathlib
import signal
import sys

from loading import REPORTS, LoadTest, wait_for
from test_gpu import GIB

CLIENT = """
    import concurrent.futures, os, sys, urllib.request
    url, count = sys.argv[1], int(sys.argv[2])
    print("sending", count, os.environ["PODFIT_CONCURRENCY"], os.environ["PODFIT_BATCH"], sys.argv[3])
    with concurrent.futures.ThreadPoolExecutor(count) as pool:
        list(pool.map(urllib.request.urlopen, [url] * count))
    """


class Commands(LoadTest):
    def wrap(self, *arguments):
        return self.outcome(self.podfit("loadtest", *REPORTS, *arguments))

    def has_ended(self):
        """Whether the process that a command noted in the file `child` is gone."""
        try:
            return ") Z" in pathlib.Path("/proc", (self.folder / "child").read_text().strip(), "stat").read_text()
        except (FileNotFoundError, ProcessLookupError):
            return True

    def test_it_runs_once_for_each_step_until_it_fails(self):
        server = self.serve(item=4096, seconds=1)
        command = [sys.executable, self.write("client.py", CLIENT), server.url, "{{concurrency}}", "$HOME hush"]
        report = self.wrap("--concurrency", "2,8,16", "--save", "load.json", "--", *command)
        self.assert_steps(report, peakBytes=[10 * GIB, 14 * GIB], commonestError=[None, "exit status 1"])
        self.assert_ends(report, 0, broke="warning")
        self.assertIn("sending 2 2 1 $HOME hush", report.progress)
        self.assertNotIn("hush", report.text + (self.folder / "load.json").read_text())

    def test_one_that_outlasts_its_time_is_ended_with_its_children(self):
        report = self.wrap("--timeout", "1s", "--", "sh", "-c", "sleep 600 & echo $! > child; wait")
        self.assert_steps(report, commonestError=["timed out"])
        self.assert_ends(report, 1, broke="error")
        wait_for(self.has_ended)

    def test_an_interruption_ends_it(self):
        self.serve()
        script = "sleep 600 & echo $! > noted; mv noted child; wait"
        report = self.interrupted(signal.SIGINT, (self.folder / "child").exists, "--", "sh", "-c", script)
        self.assert_steps(report, cutShort=[True], peakBytes=[2 * GIB])
        self.assert_ends(report, 2, incomplete="error")
        wait_for(self.has_ended)

    def test_one_that_is_missing_is_an_error(self):
        self.assert_cannot_run(self.podfit("loadtest", "--", "./missing"), "could not be started")
        self.assert_cannot_run(self.podfit("loadtest"), "name what to test")
