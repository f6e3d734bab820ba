"""Living with advice: settings, ignores, baselines and grouping."""

import json
import os
import pathlib
import subprocess

from support import PROGRAM, CommandTest

FORMATS = pathlib.Path(__file__).parents[1] / "formats"
NODE = "{apiVersion: v1, kind: Node, metadata: {name: n1}, status: {allocatable: {cpu: 4, memory: 8Gi, pods: 110}}}\n"
LIMIT = "missing-memory-limit"


def pod(
    name="web",
    namespace="default",
    annotations="{}",
    resources="limits: {memory: 1Gi}",
    cpu="100m",
    extra="restartPolicy: Always",
):
    """Well made as it stands."""
    return f"""\
apiVersion: v1
kind: Pod
metadata:
  name: {name}
  namespace: {namespace}
  annotations: {annotations}
spec:
  {extra}
  securityContext: {{runAsNonRoot: true, seccompProfile: {{type: RuntimeDefault}}}}
  containers:
  - name: main
    image: web:1.0
    resources:
      requests: {{cpu: {cpu}, memory: 512Mi}}
      {resources}
    securityContext: {{allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {{drop: [ALL]}}}}
---
"""


def unlimited(name="web", **more):
    return pod(name, resources="# no limits", **more)


class SettingsTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.settle("")
        self.write("cluster.yaml", NODE)

    def settle(self, text):
        self.write(".podfit.yaml", f"version: 1\n{text}\n")

    def run_on(self, manifests, *flags, path="app.yaml"):
        return self.report(self.write(path, manifests), "--cluster", "cluster.yaml", *flags)

    def found(self, *arguments, **more):
        findings = self.run_on(*arguments, **more).findings
        return [(each["rule"], each["severity"]) for each in findings if each["rule"] != "partial-snapshot"]

    def assert_refused(self, words, *flags):
        done = self.podfit("check", self.write("app.yaml", pod()), *flags)
        self.assertEqual(done.returncode, 2)
        self.assertIn(words, done.stderr)


class Settings(SettingsTest):
    def test_a_well_made_pod_gets_no_finding(self):
        self.assertEqual(self.found(pod()), [])

    def test_severities(self):
        for written, expected in [
            ("error", ["error"]),
            ("note", ["note"]),
            ("off", []),
            ("'off'", []),
            ("on", ["warning"]),
        ]:
            self.settle(f"rules: {{{LIMIT}: {written}}}")
            self.assertEqual([severity for _, severity in self.found(unlimited())], expected)
        self.settle(f"rules: {{{LIMIT}: error}}")
        self.assertEqual(self.run_on(unlimited()).status, 1)

    def test_a_threshold(self):
        self.settle("rules: {memory-limit-too-tight: {ratio: 2.5}}")
        self.assertEqual(self.found(pod()), [("memory-limit-too-tight", "note")])

    def test_a_named_rule_is_on_without_its_set(self):
        self.settle(f"sets: []\nrules: {{{LIMIT}: on}}")
        self.assertEqual(self.found(unlimited(extra="hostPID: true")), [(LIMIT, "warning")])

    def test_faults_name_their_line_and_a_suggestion(self):
        for text, words in [
            ("rule: {}", '.podfit.yaml:2:1: unknown field "rule"; did you mean "rules"?'),
            ("rules: {missing-pbd: off}", 'did you mean "missing-pdb"?'),
            ("rules: {memory-limit-too-tight: {ratoi: 2}}", 'did you mean "ratio"?'),
            ("rules: {memory-limit-too-tight: {ratio: high}}", "expected a number"),
            ("rules: {missing-pdb: warn}", 'unknown value "warn"'),
            ("sets: [hygene]", 'did you mean "hygiene"?'),
            ("ignores: [{rules: [missing-pbd]}]", 'did you mean "missing-pdb"?'),
            ("ignores: [{reason: noisy}]", "would ignore everything"),
            ("ignores: {name: web}", "expected a list"),
        ]:
            self.settle(text)
            self.assert_refused(words)

    def test_the_version_is_needed_and_must_be_known(self):
        self.write(".podfit.yaml", "sets: []\n")
        self.assert_refused("expected version: 1")
        self.write(".podfit.yaml", "version: 2\n")
        self.assert_refused("needs a newer podfit")

    def test_they_are_found_upwards_and_paths_start_at_them(self):
        self.settle("ignores: [{path: apps/legacy}]")
        self.write("apps/legacy/a.yaml", unlimited("a"))
        self.write("apps/new/b.yaml", unlimited("b"))
        command = [os.path.abspath(PROGRAM), "check", "..", "-o", "json"]
        report = json.loads(subprocess.run(command, cwd=self.folder / "apps/new", capture_output=True).stdout)
        self.assertEqual([each["object"]["name"] for each in report["findings"] if each["rule"] == LIMIT], ["b"])
        self.assertEqual(report["ignored"], 1)

    def test_version_1_opens(self):
        change = pod(extra="hostPID: true") + unlimited("legacy-a")
        self.assertEqual(
            self.found(change, "--config", FORMATS / "settings-v1.yaml"),
            [("host-namespace", "error"), ("memory-limit-too-tight", "warning")],
        )


class Ignores(SettingsTest):
    def test_all_patterns_must_match(self):
        self.settle("ignores: [{namespace: team-*, kind: Pod, name: a}]")
        report = self.run_on(unlimited("a", namespace="team-x") + unlimited("b", namespace="team-x") + unlimited("a"))
        left = [
            (each["object"]["namespace"], each["object"]["name"]) for each in report.findings if each["rule"] == LIMIT
        ]
        self.assertEqual(left, [("team-x", "b"), ("default", "a")])

    def test_a_failure_is_ignored_only_by_name(self):
        self.settle("ignores: [{name: web}]")
        self.assertEqual(self.run_on(pod(cpu="9")).status, 1)
        self.settle("ignores: [{name: web, rules: [pod-pending]}]")
        self.assertEqual(self.run_on(pod(cpu="9")).status, 0)

    def test_an_unused_one_is_reported_unless_its_folder_was_not_checked(self):
        self.settle("ignores:\n- {name: gone}\n- {path: elsewhere/}")
        self.assertEqual(self.run_on(pod()).finding("unused-ignore")["location"]["line"], 3)

    def test_an_annotation_silences_its_rule_only(self):
        change = unlimited(annotations=f"{{ignore.podfit/{LIMIT}: sized by VPA}}", extra="hostPID: true")
        self.assertEqual(self.found(change), [("host-namespace", "warning")])

    def test_an_annotation_on_the_template(self):
        template = {"metadata": {"annotations": {f"ignore.podfit/{LIMIT}": "sized by VPA"}}}
        template["spec"] = {"restartPolicy": "Never", "containers": [{"name": "main", "image": "job:1"}]}
        job = {"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": "job"}, "spec": {"template": template}}
        self.assertEqual([rule for rule, _ in self.found(job)], ["missing-requests", "weak-security-context"])

    def test_annotations_that_have_no_effect(self):
        expected = [(LIMIT, "warning"), ("invalid-ignore", "warning")]
        for annotation in [f"{LIMIT}: ''", f"{LIMIT}: 'true'", "missing-memory-limits: typo"]:
            self.assertEqual(self.found(unlimited(annotations=f"{{ignore.podfit/{annotation}}}")), expected)
        self.settle("allowIgnoreAnnotations: false")
        self.assertEqual(self.found(unlimited(annotations=f"{{ignore.podfit/{LIMIT}: sized by VPA}}")), expected)

    def test_no_annotation_silences_a_failure(self):
        change = pod(cpu="9", annotations="{ignore.podfit/pod-pending: nodes are coming}")
        self.assertEqual(self.found(change), [("pod-pending", "error"), ("invalid-ignore", "warning")])

    def test_an_unused_annotation(self):
        self.assertEqual(self.found(pod(annotations=f"{{ignore.podfit/{LIMIT}: old}}")), [("unused-ignore", "note")])


class Baselines(SettingsTest):
    def test_only_new_findings_fail_however_lines_move(self):
        gate = ["--fail-on", "warning"]
        self.assertEqual(self.run_on(unlimited(), "--write-baseline", "base.yaml", *gate).status, 0)
        moved = self.run_on("# moved\n" + pod("first") + unlimited(), "--baseline", "base.yaml", *gate, path="b.yaml")
        self.assertEqual((moved.status, moved.findings), (0, []))
        self.assertIn("2 in the baseline", moved.text)
        grown = self.run_on(unlimited() + unlimited("new"), "--baseline", "base.yaml", *gate)
        self.assertEqual((grown.status, grown.finding(LIMIT)["object"]["name"]), (1, "new"))

    def test_it_is_the_same_in_any_order(self):
        self.run_on(unlimited("a") + unlimited("b"), "--write-baseline", "one.json")
        self.run_on(unlimited("b") + unlimited("a"), "--write-baseline", "two.json")
        self.assertEqual(*(json.loads((self.folder / name).read_text()) for name in ("one.json", "two.json")))

    def test_another_file_is_neither_read_as_one_nor_overwritten(self):
        self.assert_refused("no podfit baseline", "--baseline", "cluster.yaml")
        self.assert_refused("will not be overwritten", "--write-baseline", "cluster.yaml")
        self.assertEqual((self.folder / "cluster.yaml").read_text(), NODE)

    def test_version_1_opens(self):
        self.assertEqual(self.found(unlimited(), "--baseline", FORMATS / "baseline-v1.yaml"), [])


class Grouping(SettingsTest):
    MANY = "".join(unlimited(f"web-{index}", cpu="1m").replace("512Mi", "16Mi") for index in range(100))

    def test_one_flaw_makes_one_block(self):
        report = self.run_on(self.MANY)
        self.assertEqual(sum(each["rule"] == LIMIT for each in report.findings), 100)
        self.assertEqual(report.text.count(f"[{LIMIT}]"), 1)
        self.assertLess(len(report.text.splitlines()), 30)
        self.assertEqual(self.run_on(self.MANY, "--verbose").text.count(f"[{LIMIT}]"), 100)

    def test_notes_take_a_line(self):
        self.settle(f"rules: {{{LIMIT}: note, partial-snapshot: off}}")
        self.assertRegex(
            self.run_on(self.MANY).text, rf"\Anote\[{LIMIT}\]: .*98 more.*\nThese are 100 notes.*\n\n100 will run"
        )


class Edits(SettingsTest):
    def fixed(self, manifests, *flags):
        self.podfit("fix", self.write("app.yaml", manifests), "--cluster", "cluster.yaml", "--write", *flags)
        return (self.folder / "app.yaml").read_text()

    def test_advice_says_that_its_edit_is_not_verified(self):
        report = json.loads(self.podfit("check", self.write("app.yaml", unlimited()), "-o", "json").stdout)
        (fix,) = report["findings"][0]["fixes"]
        self.assertEqual((fix["verified"], fix["safety"]), (False, "unsafe"))
        self.assertEqual(fix["result"], "not verified yet; podfit fix does that")

    def test_fix_writes_the_limit_that_check_proposes_for_a_container_with_no_requests(self):
        bare = "{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: app, image: 'app:1'}]}}\n"
        self.assertIn("set a memory limit of 256Mi", self.podfit("check", self.write("app.yaml", bare)).stdout)
        self.assertIn("limits: {memory: 256Mi}", self.fixed(bare, "--unsafe"))

    def test_fix_takes_warnings_and_only_the_notes_that_are_asked_for(self):
        tight = pod(resources="limits: {memory: 600Mi}")
        self.assertEqual(self.fixed(unlimited()), unlimited())
        self.assertIn("limits:", self.fixed(unlimited(), "--unsafe"))
        self.assertEqual(self.fixed(tight, "--unsafe"), tight)
        self.assertIn("768Mi", self.fixed(tight, "--unsafe", "--rule", "memory-limit-too-tight"))

    def test_fix_leaves_what_is_ignored(self):
        self.settle("ignores: [{name: web}]")
        self.assertEqual(self.fixed(unlimited(), "--unsafe"), unlimited())

    def test_no_edit_is_taken_that_stops_a_pod(self):
        lines = unlimited().replace("requests: {cpu: 100m, memory: 512Mi}", "requests: {memory: 512Mi}")
        change = pod("full", cpu="4") + lines
        self.assertEqual(self.fixed(change, "--unsafe", "--rule", "missing-requests"), change)
