"""Follows a page of the manual as its reader would: one command after another, in a scratch repository."""

import gzip
import os
import pathlib
import re
import shutil
import subprocess
import sys
import tempfile

import manual
from loading import LoadTest
from support import PROGRAM, deployment, to_text

# How a command starts, and why no test runs it. Any other that cannot be run fails.
NOT_RUN = {
    "scripts/try": ".ci/run runs it",
    "scripts/test": "it runs this test",
    ".ci/run": "it runs this test",
    "scripts/install-packages": "it installs packages",
    "cmake": "it builds podfit again; tests/integration/test_packages.py packs and installs it",
    "ctest": "it runs this test",
    "cd tests/commands &&": "it runs other tests",
    "PODFIT=": "it runs other tests",
    "PODFIT_THREADS=2 referee/compare.py build/tsan/": "it needs a build with ThreadSanitizer",
    "referee/run.py": "it records a hundred control planes; .ci/run runs it on four seeds",
    "referee/outage.py": "it plays 84 seeds on control planes; tests/integration/test_outage.py plays a few",
    "bench/targets.py": "it is a benchmark, and needs other programs and their data",
    "fuzz/run.py": "it needs a build of its own, and ten minutes",
    "sudo apt-get install": "it installs packages",
    "docker": "it needs a Docker engine",
    "tsc": "it is a linter; .ci/run runs it",
    "aws ec2": "it needs an AWS account",
    "nvidia-smi": "it needs a GPU",
    "kubectl top": "it needs metrics-server",
    "podfit loadtest --concurrency 4,16 -- k6": "k6 is not among the tools of the tests",
}
PROGRAMS = {"podfit", "cat", "cd", "cp", "echo", "git", "jq", "mkdir", "sed"}
CLUSTER_TOOLS = {"helm", "kubectl", "kustomize"}
READS_A_CLUSTER = {"why", "drift", "capacity", "outage", "gpu", "guardrails"}
RENDERS = re.compile(r"overlays|--target|--values|--changed-since")
URL = re.compile(r"\b\w+://[^/\s'\"]+")
ADDRESS_FLAG = re.compile(r"--(?:url|dcgm-url|prometheus|server)[ =]+['\"]?((?:\w+://)?[^/\s'\"]+)")
# A load test's rows have figures and bars that it takes from the clock. Sizes and shares are not among them.
TIMED = re.compile(r"(?<![\w.])\d[\d.]*(?![\d.]*(?:Gi|%))(?:ms|s)?|[█▒·│]+")


def is_run(command):
    return not command.is_synopsis and not command.text.startswith(tuple(NOT_RUN))


def needs_more(block):
    """Whether it needs a cluster, Prometheus, kustomize or helm, and so is left to tests/integration."""
    commands = list(filter(is_run, block.commands))
    if any(each.programs & CLUSTER_TOOLS for each in commands):
        return True
    for program, *words in (stage for each in commands for stage in each.stages):
        if program == "podfit" and (
            words[0] == "snapshot"
            or words == ["check"]
            or {"--live", "--prometheus"} & set(words)
            or (words[0] in READS_A_CLUSTER and "--cluster" not in words)
            or RENDERS.search(" ".join(words))
        ):
            return True
    return False


def untimed(line):
    return " ".join((TIMED.sub("#", line) if re.match(r" +(\d|memory, to)", line) else line).split())


def lay_out(folder):
    """A repository with the examples, and with the files that commands name as if they were the reader's own."""
    examples = manual.ROOT / "examples"
    shutil.copytree(examples, folder / "examples")
    shutil.copytree(examples / "gitops", folder, dirs_exist_ok=True)
    shutil.copytree(examples / "phantom-gpu/deploy", folder / "deploy")
    snapshot = (examples / "phantom-gpu/snapshot.json").read_bytes()
    usage = (examples / "shared-gpus/usage.csv").read_bytes()
    alert = {"alert": "Down", "expr": "up == 0"}
    web = deployment(cpu="100m")
    files = {
        "deploy/web.yaml": web,
        "snapshot.json": snapshot,
        "snapshot.json.gz": gzip.compress(snapshot),
        "usage.csv": usage,
        "monday.csv": usage,
        "tuesday.csv.gz": gzip.compress(usage),
        "top.txt": "NAME   CPU(cores)   CPU(%)   MEMORY(bytes)   MEMORY(%)\ncpu-1   900m   46%   2000Mi   28%\n",
        "types.json": {"version": 1, "instanceTypes": [{"name": "m5.large", "cpu": 2, "memory": "8Gi"}]},
        "rules.yaml": {"groups": [{"name": "own", "rules": [alert]}]},
        "body.json": {"instances": [[1], [2], [3], [4]]},
        "train.py": "import time\ntime.sleep(1)\n",
        "docs/rules.md": "",
    }
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else to_text(content).encode())


class ReaderTest(LoadTest):
    tools = ()  # Those of CLUSTER_TOOLS that it has.

    def setUp(self):
        super().setUp()
        self.addresses = {}  # The manual's, and those of the test's servers that take their place.
        programs = self.folder / "bin"
        programs.mkdir()
        found = {each: shutil.which(each) for each in self.tools}
        for name, path in {"podfit": PROGRAM, "kubectl-podfit": PROGRAM, "python3": sys.executable, **found}.items():
            (programs / name).symlink_to(path)
        self.write(".gitconfig", "[user]\nname = reader\nemail = reader@example.com\n")
        self.environment |= {"PATH": f"{programs}:{os.defpath}", "HOME": str(self.folder), "LC_ALL": "C.UTF-8"}
        self.repository = self.folder / "repository"
        lay_out(self.repository)
        start = "git init -b main && git add . && git commit -m Start && git update-ref refs/remotes/origin/main HEAD"
        self.assertEqual(self.shell(start, self.repository, 0)[1], [0])

    def shell(self, text, place, last_status):
        """What it prints to both streams, the exit statuses of its last pipeline, and the folder that it ends in."""
        state = self.folder / "state"
        script = f'(exit {last_status}); {text}\nprintf "%s\\n" "${{PIPESTATUS[*]}}" "$PWD" > "$HOME/{state.name}"'
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        done = subprocess.run(["bash", "-c", script], cwd=place, env=self.environment, encoding="utf-8", **streams)
        self.assertEqual(done.returncode, 0, done.stdout)
        statuses, ends_in = state.read_text().splitlines()
        return done.stdout, [int(each) for each in statuses.split()], pathlib.Path(ends_in)

    def aimed_here(self, command):
        """Its text, with the test's own servers for the manual's addresses. A load test gets short steps too."""
        text, addresses = command.text, self.addresses
        if text.startswith("podfit loadtest"):
            tensor = {"name": "x", "datatype": "FP32", "shape": [-1, 4]}
            server = self.serve(inputs=[tensor], seconds=0.2 if command.shown else 0.01, workers=2)
            addresses = {f"http://localhost:{port}": server.url for port in (8000, 8080, 9400)}
            if "--url" in text and "--duration" not in text:
                duration = "1s" if "--max-p99" in text else "100ms"
                text = text.replace("loadtest", f"loadtest --duration {duration} --warm-up 0s", 1)
        named = {*URL.findall(text), *ADDRESS_FLAG.findall(text)}
        self.assertLessEqual(named, set(addresses), "no server of the test stands for this address")
        return URL.sub(lambda each: addresses[each[0]], text)

    def assert_did_as_shown(self, command, printed, statuses):
        self.assertNotRegex(printed, "Sanitizer|runtime error:")
        is_refusal = bool(command.shown) and command.shown[0].startswith("podfit: ")
        for stage, status in zip(reversed(command.stages), reversed(statuses), strict=False):
            self.assertIn(status, [0] if stage[0] != "podfit" else [2] if is_refusal else [0, 1], printed)
        if command.shown is not None:
            shown, real = command.shown, printed
            if command.text.startswith("podfit loadtest"):
                shown, real = list(map(untimed, shown)), "\n".join(map(untimed, printed.splitlines()))
            self.assertTrue(manual.is_shown(shown, real), f"the manual shows another output than:\n{printed}")

    def follow(self, page, blocks):
        """Runs the commands of those blocks in a copy of the repository, and stops at the first that fails."""
        commands = [each for block in blocks for each in block.commands if is_run(each)]
        if not commands:
            return
        with self.subTest(page.name), tempfile.TemporaryDirectory(dir=self.folder) as scratch:
            place, status = shutil.copytree(self.repository, pathlib.Path(scratch, "work")), 0
            for command in commands:
                try:
                    self.assertLessEqual(command.programs, PROGRAMS | set(self.tools), "run it, or list it in NOT_RUN")
                    printed, statuses, place = self.shell(self.aimed_here(command), place, status)
                    self.assert_did_as_shown(command, printed, statuses)
                except AssertionError as error:
                    raise AssertionError(f"$ {command.text}\n{error}") from None
                status = statuses[-1]
