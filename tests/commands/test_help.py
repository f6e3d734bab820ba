"""The help and its examples, the names that podfit goes by, and what it tells a shell to complete."""

import json
import os
import pathlib
import re
import shlex
import shutil
import subprocess

from mock_api import LiveTest
from support import PROGRAM, CommandTest, deployment

EXAMPLE = pathlib.Path(__file__).parents[2] / "examples/phantom-gpu"
FILES, NO_FILES, FOLDERS = ":0", ":4", ":16"


def commands(test):
    listed = test.podfit("--help").stdout.partition("Commands:\n")[2].partition("\n\n")[0]
    return re.findall(r"^  (\w+)", listed, re.M)


def examples(text):
    return [shlex.split(line) for line in re.findall(r"^  # .*\n  podfit (.*)", text, re.M)]


class Slips(CommandTest):
    def test_each_is_answered_with_the_way_that_works(self):
        self.write("deploy/web.yaml", "")
        for words, advice in [
            ("chekc", 'did you mean "check"?'),
            ("lint .", "checked with podfit check PATH"),
            ("deploy", "checked with podfit check PATH"),
            ("check deploy --clutser=a.json", "check has no flag --clutser; did you mean --cluster?"),
            ("check -f deploy", "with no flag, and a chart's values with --values"),
            ("check -k deploy", "check has no flag -k; name files"),
            ("check -R deploy", "always read whole"),
            ("check deploy --write", "it is for fix"),
            ("check deploy --tie-breks a", "see podfit check --help"),
            ("capacity deploy", 'capacity does not take "deploy"; name a workload\'s file with --for'),
            ("gpu snapshot.json", "name a snapshot with --cluster"),
            ("why a b", 'why does not take "b"; see podfit why --help'),
        ]:
            with self.subTest(words):
                self.assert_cannot_run(self.podfit(*words.split()), advice)

    def test_live_is_taken_where_it_is_the_default(self):
        for command in ("why", "capacity", "outage", "gpu", "guardrails"):
            with self.subTest(command):
                self.assertEqual(self.podfit(command, "--live").stderr, self.podfit(command).stderr)
                self.assert_cannot_run(self.podfit(command, "--live", "--cluster", "a.json"), "--live", "--cluster")


class Help(CommandTest):
    def test_it_says_where_to_start_and_what_the_statuses_mean(self):
        done = self.podfit("--help")
        self.assertEqual((done.returncode, examples(done.stdout)[0]), (0, ["check", "deploy/"]))
        self.assertEqual(re.findall(r"^  (\d)  ", done.stdout, re.M), ["0", "1", "2"])
        self.assertEqual({self.podfit("help").stdout, self.podfit("-h").stdout}, {done.stdout})
        self.assert_cannot_run(self.podfit(), done.stdout)

    def test_each_example_does_its_job(self):
        shutil.copytree(EXAMPLE, self.folder, dirs_exist_ok=True)
        who = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
        for words in (["init"], ["add", "."], [*who, "commit", "-m", "Start"], ["branch", "origin/main"]):
            subprocess.run(["git", *words], cwd=self.folder, env=self.environment, capture_output=True, check=True)
        self.assertGreater(len(commands(self)), 10)
        for command in commands(self):
            text = self.podfit(command, "--help").stdout
            self.assertLessEqual(max(map(len, text.splitlines())), 100, command)
            self.assertTrue(examples(text), command)
            for words in examples(text):
                with self.subTest(words):
                    self.run_example(words, takes_snapshot="--cluster FILE" in text)

    def run_example(self, words, takes_snapshot):
        if words[0] in ("loadtest", "snapshot") or "--prometheus" in words:
            # These need a server. A bad number of threads ends the run once the flags are accepted.
            self.environment["PODFIT_THREADS"] = "0"
            done = self.podfit(*words)
            del self.environment["PODFIT_THREADS"]
            self.assert_cannot_run(done, "PODFIT_THREADS")
            return
        if "--context" in words:
            self.assert_cannot_run(self.podfit(*words), "there is no context")
            words = words[: words.index("--context")]
        if takes_snapshot and "--cluster" not in words:
            words = [*words, "--cluster", "snapshot.json"]
        if words[0] == "why":
            self.write("live.json", deployment("classifier") | {"metadata": {"name": "classifier", "namespace": "ml"}})
            words = [*words, "--cluster", "live.json"]
        done = self.podfit(*words)
        self.assertIn(done.returncode, (0, 1), done.stderr)

    def test_version_names_kubernetes(self):
        self.assertRegex(self.podfit("version").stdout, r"^podfit \d+\.\d+\.\d+, for Kubernetes 1\.34\n$")
        self.assertEqual(self.podfit("version").stdout, self.podfit("--version").stdout)

    def test_a_slip_gets_a_hint(self):
        self.assert_cannot_run(self.podfit("chek", "deploy"), 'did you mean "check"?')
        self.assert_cannot_run(self.podfit("help", "outtage"), 'did you mean "outage"?')
        self.assert_cannot_run(self.podfit("-n", "ml", "why"), "the command comes before its flags")
        self.assert_cannot_run(self.podfit("why", "--bogus"), "see podfit why --help")

    def test_a_path_may_be_named_as_a_command_or_a_flag_is(self):
        self.write("version/web.json", deployment("web"))
        self.write("--api.json", deployment("api"))
        done = self.podfit("check", "-o", "json", "version", "--", "--api.json")
        self.assertEqual({each["name"] for each in json.loads(done.stdout)["workloads"]}, {"web", "api"})

    def test_as_a_plugin_it_speaks_of_kubectl_podfit(self):
        os.symlink(PROGRAM, self.folder / "kubectl-podfit")
        path = self.write("web.json", deployment())
        for words in (["--help"], ["check", "--help"], ["check", "--bogus"], ["check", path], ["rules", "bogus"]):
            done = subprocess.run(
                ["./kubectl-podfit", *words], cwd=self.folder, env=self.environment, capture_output=True, text=True
            )
            said = " ".join((done.stdout + done.stderr).split())
            before = re.findall(r"(\S+) podfit (?:check|snapshot|rules|COMMAND)", said)
            self.assertEqual(set(before), {"kubectl"}, said)


class Completion(LiveTest):
    def offered(self, *words):
        done = self.podfit("__complete", *words)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return [line.partition("\t")[0] for line in done.stdout.splitlines()]

    def test_it_offers_the_commands_and_flags_of_the_help(self):
        self.assertEqual(self.offered(""), [*commands(self), NO_FILES])
        for command in commands(self):
            terms = re.findall(r"^  (-[\w-]+(?:, -[\w-]+)*)", self.podfit(command, "--help").stdout, re.M)
            self.assertCountEqual(self.offered(command, "-"), [*", ".join(terms).split(", "), NO_FILES])

    def test_values(self):
        for line, expected in {
            "check --fail-on ": ["error", "warning", "note", NO_FILES],
            "check --fail-on=w": ["warning", NO_FILES],
            "check --fail-on=note ": [FILES],
            "check -o js": ["json", NO_FILES],
            "loadtest -o t": ["text", NO_FILES],
            "rules -o ": ["text", "json", "markdown", NO_FILES],
            "check -o json=re": [FILES],
            "check --output=json=": [FILES],
            "check --cluster ": [FILES],
            "check --live ": [FILES],
            "check -- --li": [FILES],
            "check -n ": [NO_FILES],
            "check --tie": [NO_FILES],
            "check --bogus=": [NO_FILES],
            "check --enable-admission-plugins PodN": ["PodNodeSelector", NO_FILES],
            "fix --rule pod-pe": ["pod-pending", NO_FILES],
            "rules pod-pe": ["pod-pending", NO_FILES],
            "rules pod-pending pod-pe": [NO_FILES],
            "guardrails --out ": [FOLDERS],
            "guardrails --only quotas,b": ["quotas,budgets", NO_FILES],
            "loadtest --preset ks": ["kserve-v2", NO_FILES],
            "loadtest -- ": [FILES],
            "help gu": ["guardrails", NO_FILES],
            "bogus ": [NO_FILES],
        }.items():
            with self.subTest(line):
                self.assertEqual(self.offered(*line.split(" ")), expected)

    def test_the_formats_are_those_that_are_taken(self):
        refusal = self.podfit("check", self.write("web.json", deployment()), "-o", "pdf").stderr
        taken = refusal.partition("; use one of ")[2].strip().split(", ")
        self.assertEqual(self.offered("check", "-o", ""), [*taken, NO_FILES])

    def test_contexts_come_from_the_kubeconfig_and_no_cluster_is_asked(self):
        self.configure()
        self.assertEqual(self.offered("why", "--context", ""), ["test", NO_FILES])
        self.assertEqual(self.offered("why", "--context", "test", "-n", ""), [NO_FILES])
        self.assertEqual(self.api.requests, [])
        names = ["arn:aws:eks/prod", "two\nlines", "red\x1b[31m"]
        self.write("other", {"contexts": [{"name": name, "context": {}} for name in names]})
        self.environment["HOME"] = str(self.folder)
        for flags in (["--kubeconfig", "other"], ["--kubeconfig=~/other"]):
            self.assertEqual(self.offered("why", *flags, "--context", ""), ["arn:aws:eks/prod", NO_FILES])
        self.assertEqual(self.offered("why", "--kubeconfig", self.write("bad", "{"), "--context", ""), [NO_FILES])

    def test_targets_come_from_the_settings(self):
        settings = EXAMPLE.parent / "gitops/.podfit.yaml"
        self.assertEqual(self.offered("check", "--config", settings, "--target", ""), ["staging", "prod", NO_FILES])
        (self.folder / ".podfit.yaml").unlink()
        self.assertEqual(self.offered("check", "--target", ""), [NO_FILES])
