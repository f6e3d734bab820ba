"""Installs and packages the build that PODFIT is in, and uses the results outside the checkout as a user would."""

import contextlib
import os
import pathlib
import pty
import re
import shutil
import subprocess
import tempfile
import unittest

import yaml
from live import PROGRAM, ROOT

BUILD = pathlib.Path(PROGRAM).parent
KUBECTL = shutil.which("kubectl")
MAIN_JOB = ("check", "deploy", "--cluster", "snapshot.json")
FAULT = "error[pod-pending]: Deployment ml/classifier: 0 of 1 pods can be scheduled"
CONTEXT = "arn:aws:eks:eu-west-1:1:cluster/prod"
ODD_CONTEXT = "odd $(touch planted) one"


def output(*command, **arguments):
    done = subprocess.run(command, capture_output=True, text=True, **arguments)
    if done.returncode != 0:
        raise AssertionError(f"{command} ended with {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


def setUpModule():
    global PREFIX, PACKAGES
    folder = pathlib.Path(unittest.enterModuleContext(tempfile.TemporaryDirectory()))
    PREFIX, PACKAGES = folder / "prefix", folder / "packages"
    output("cmake", "--install", BUILD, "--prefix", PREFIX)
    output("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", PACKAGES)


class UserTest(unittest.TestCase):
    """Works in a copy of an example, with a home and a kubeconfig of its own."""

    def setUp(self):
        self.home = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.work = shutil.copytree(ROOT / "examples/phantom-gpu", self.home / "work")
        (self.home / "tools").mkdir()
        (self.home / "tools/kubectl").symlink_to(KUBECTL)
        contexts = [{"name": name, "context": {}} for name in (CONTEXT, ODD_CONTEXT)]
        (self.home / "kubeconfig").write_text(yaml.dump({"apiVersion": "v1", "kind": "Config", "contexts": contexts}))
        self.use(PREFIX)

    def use(self, prefix):
        self.environment = {
            "HOME": str(self.home),
            "KUBECONFIG": str(self.home / "kubeconfig"),
            "LANG": "C.UTF-8",
            "PATH": f"{prefix}/bin:{self.home}/tools:{os.defpath}",
            "XDG_DATA_DIRS": f"{prefix}/share",
        }

    def start(self, *command):
        return subprocess.run(command, cwd=self.work, env=self.environment, capture_output=True, text=True)

    def assert_finds_the_fault(self, *command):
        done = self.start(*command)
        self.assertEqual(done.returncode, 1, done.stderr)
        self.assertIn(FAULT, done.stdout + done.stderr)

    def assert_works_from(self, prefix):
        self.use(prefix)
        self.assert_finds_the_fault("podfit", *MAIN_JOB)
        self.assert_finds_the_fault("kubectl", "podfit", *MAIN_JOB)
        self.assertIn("Usage: kubectl podfit check", self.start("kubectl", "podfit", "check", "--help").stdout)
        for name in ("LICENSE", "README.md", "docs/install.md", "examples/gitops/.podfit.yaml"):
            self.assertEqual((prefix / "share/doc/podfit" / name).read_bytes(), (ROOT / name).read_bytes())


class Packages(UserTest):
    def test_the_prefix(self):
        self.assert_works_from(PREFIX)

    def test_the_deb(self):
        (deb,) = PACKAGES.glob("podfit_*.deb")
        output("dpkg-deb", "--extract", deb, self.home / "root")
        self.assert_works_from(self.home / "root/usr")
        self.assertTrue((self.home / "root/usr/share/zsh/vendor-completions/_podfit").is_file())
        for line in output("dpkg-deb", "--contents", deb).splitlines():
            self.assertRegex(line, r"^(.rw.r-.r-.|lrwxrwxrwx) root/root .* \./usr/")

        needed = re.findall(r"(?:^|, )([^ ,\n]+)", output("dpkg-deb", "--field", deb, "Depends"))
        self.assertLessEqual({"libc6", "libcurl4", "libsimdjson14", "libyaml-0-2"}, set(needed))
        self.assertIn("git", output("dpkg-deb", "--field", deb, "Recommends"))
        # The tarball's users install these by hand. apt itself needs the others, or only a sanitized build does.
        for package in set(needed) - {"libc6", "libgcc-s1", "libstdc++6", "zlib1g", "libasan8", "libubsan1"}:
            for page in ("docs/install.md", "packaging/krew.yaml"):
                self.assertIn(package, (ROOT / page).read_text().split(), page)

    def test_the_tarball_and_what_krew_takes_from_it(self):
        (tarball,) = PACKAGES.glob("podfit-*.tar.gz")
        output("tar", "--extract", "--file", tarball, "--directory", self.home)
        self.assert_works_from(self.home / tarball.name.removesuffix(".tar.gz"))

        (platform,) = yaml.safe_load((ROOT / "packaging/krew.yaml").read_text())["spec"]["platforms"]
        store, links = self.home / "krew/store", self.home / "krew/bin"
        store.mkdir(parents=True)
        links.mkdir()
        for entry in platform["files"]:
            (found,) = self.home.glob(entry["from"])
            shutil.move(found, store / entry["to"])
        (links / "kubectl-podfit").symlink_to(store / platform["bin"])
        self.use(links.parent)
        self.assert_finds_the_fault("kubectl", "podfit", *MAIN_JOB)

    def test_what_docker_is_sent_is_enough_to_configure_and_install(self):
        for name in re.findall(r"^!(.*)", (ROOT / ".dockerignore").read_text(), re.M):
            output("cp", "--recursive", "--parents", name, self.work, cwd=ROOT)
        (configure,) = re.findall(r"^RUN (cmake --preset [^&]*)", (ROOT / "Dockerfile").read_text(), re.M)
        output(*configure.split(), cwd=self.work)
        installed = re.findall(
            rf'"({re.escape(str(self.work))}/(?!build/)[^"]+)"',
            (self.work / "build/release/cmake_install.cmake").read_text(),
        )
        self.assertIn(f"{self.work}/LICENSE", installed)
        self.assertEqual([each for each in installed if not os.path.exists(each)], [])

    def test_the_man_page_has_all_that_the_help_has(self):
        self.environment["MANWIDTH"] = "400"
        done = self.start("man", "--warnings=w", "podfit")
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        self.assertEqual(self.start("man", "kubectl-podfit").stdout, done.stdout)
        page = " ".join(done.stdout.split())
        for command in re.findall(r"^(\w+)\t", self.start("podfit", "__complete", "").stdout, re.M):
            lines = re.findall(r"^(?:Usage:| +#?) (.*)", self.start("podfit", command, "--help").stdout, re.M)
            self.assertGreater(len(lines), 3)
            for line in lines:
                self.assertIn(" ".join(line.split()), page)

    def test_the_pre_commit_hook_stops_a_commit_until_the_fault_is_fixed(self):
        def git(folder, *words):
            return output("git", *words, cwd=folder, env=self.environment)

        (self.home / ".gitconfig").write_text("[user]\nname = test\nemail = test@example.com\n")
        hooks = self.home / "hooks"
        hooks.mkdir()
        shutil.copy(ROOT / ".pre-commit-hooks.yaml", hooks)
        for words in (["init"], ["add", "."], ["commit", "-m", "Start"], ["tag", "v0"]):
            git(hooks, *words)
        (settings,) = re.findall(r"```yaml\n(repos:.*?)```", (ROOT / "docs/ci.md").read_text(), re.S)
        settings = settings.replace("REPOSITORY_URL", str(hooks)).replace("COMMIT", "v0")
        (self.work / ".pre-commit-config.yaml").write_text(settings)
        git(self.work, "init")
        git(self.work, "add", ".")
        self.assertEqual(self.start("pre-commit", "install").returncode, 0)
        self.assert_finds_the_fault("git", "commit", "-m", "Deploy")
        self.assertEqual(self.start("podfit", "fix", *MAIN_JOB[1:], "--write").returncode, 0)
        git(self.work, "add", ".")
        git(self.work, "commit", "-m", "Deploy")


class Completion(UserTest):
    # What is typed before a tab, and the last word after it.
    CASES = {
        "guar": "guardrails",
        "check --max-sn": "--max-snapshot-age",
        "check --fail-on w": "warning",
        "check --fail-on=n": "--fail-on=note",
        "check -o js": "json",
        "check deploy/li": "deploy/limits.yaml",
        "check --cluster sn": "snapshot.json",
        "check --cluster=sn": "--cluster=snapshot.json",
        "check -o json=sn": "json=snapshot.json",
        "check -n sn": "sn",
        "rules pod-pe": "pod-pending",
        "guardrails --only quotas,b": "quotas,budgets",
        "guardrails --out de": "deploy",
        "guardrails --out sn": "sn",
        "why --context arn:aws:e": CONTEXT,
        "why --context=ar": f"--context={CONTEXT}",
        "why --context od": ODD_CONTEXT,
    }

    def assert_completes(self, shell, setup, program="podfit", cases=CASES):
        """Types each case and a tab into a terminal, and has the shell record the line that it made of them."""
        record = self.home / "tools/record"
        record.write_text('#!/bin/sh\nfor last; do :; done\nprintf "%s\\n" "${last%/}" >>"$HOME/recorded"\n')
        record.chmod(0o755)
        keys = f"{setup}\n" + "".join(f"{program} {typed}\t\x01record \n" for typed in cases) + "exit\n"
        ours, theirs = pty.openpty()
        with open(ours, "r+b", buffering=0) as terminal:
            terminal.write(keys.encode())
            streams = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
            environment = self.environment | {"TERM": "vt100"}
            command = ["timeout", "--foreground", "-sKILL", "200", "setsid", "--ctty", *shell]
            with subprocess.Popen(command, cwd=self.work, env=environment, **streams):
                os.close(theirs)
                screen = b""
                with contextlib.suppress(OSError):  # which is how a terminal ends
                    while shown := terminal.read(4096):
                        screen += shown
        self.assertTrue((self.home / "recorded").exists(), screen)
        self.assertEqual((self.home / "recorded").read_text().splitlines(), list(cases.values()))
        self.assertFalse((self.work / "planted").exists())

    def test_bash(self):
        self.assert_completes(["bash", "--norc"], ". /usr/share/bash-completion/bash_completion")

    def test_zsh(self):
        setup = f"bindkey -e; fpath+=({PREFIX}/share/zsh/site-functions); autoload compinit; compinit -u -D"
        self.assert_completes(["zsh", "-f"], setup)

    def test_fish(self):
        # Or else fish would first read every man page.
        (self.home / ".local/share/fish/generated_completions").mkdir(parents=True)
        self.assert_completes(["fish"], "set fish_autosuggestion_enabled 0")

    def test_kubectl(self):
        typed = ("guar", "check --max-sn", "check --fail-on=n", "check --cluster sn", "why --context arn:aws:e")
        setup = ". /usr/share/bash-completion/bash_completion; . <(kubectl completion bash)"
        self.assert_completes(["bash", "--norc"], setup, "kubectl podfit", {each: self.CASES[each] for each in typed})
