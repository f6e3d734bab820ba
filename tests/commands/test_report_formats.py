"""The reports for pull requests, each read as its host reads it."""

import json
import pathlib
import shutil

import hosts
from loading import BODY, LoadTest
from support import CommandTest, basics, bound, deployment, make, node, pod
from test_base import GitTest
from test_control_characters import cluster, spoiled

EXAMPLE = pathlib.Path(__file__).parents[2] / "examples/phantom-gpu"
PHANTOM = ("check", "deploy", "--cluster", "snapshot.json")
FORMATS = ("json", "sarif", "junit", "github", "gitlab", "markdown")
OWN_TAGS = {"h3", "p", "strong", "table", "thead", "tbody", "tr", "th", "td", "details", "summary", "pre", "code"}


class Reports:
    """All formats of one run, which must tell of the same findings and the same exit status."""

    def __init__(self, test, command, *arguments, stdin=""):
        flags = [word for name in FORMATS for word in ("-o", f"{name}={test.folder}/out.{name}")]
        self.done = done = test.podfit(command, "-o", "text", *flags, *arguments, stdin=stdin)
        test.assertIn(done.returncode, (0, 1), done.stderr)
        self.raw = raw = {name: (test.folder / f"out.{name}").read_bytes().decode() for name in FORMATS}
        self.findings = json.loads(raw["json"])["findings"]
        self.results = hosts.sarif_run(raw["sarif"])["results"]
        self.cases = hosts.junit_cases(raw["junit"])
        self.commands = hosts.workflow_commands(raw["github"])
        self.issues = json.loads(raw["gitlab"])
        self.comment = hosts.Comment(raw["markdown"])

        expected = [(each["rule"], each["severity"]) for each in self.findings]
        test.assertEqual([(each["ruleId"], each["level"]) for each in self.results], expected)
        test.assertEqual(
            [(each["title"], name) for name, each, _ in self.commands if each["title"] != "podfit"],
            [(f"podfit {rule}", severity.replace("note", "notice")) for rule, severity in expected],
        )
        test.assertEqual([each["check_name"] for each in self.issues], [rule for rule, _ in expected])
        test.assertEqual(len({each["fingerprint"] for each in self.issues}), len(expected))
        test.assertEqual(any(map(hosts.has_failed, self.cases.values())), done.returncode == 1)
        test.assertEqual(raw["markdown"].startswith(f"### ❌ podfit {command} failed\n"), done.returncode == 1)
        test.assertLessEqual(self.comment.tags, OWN_TAGS)
        test.assertLessEqual(len(raw["markdown"].encode()), 65_000)

    def result(self, rule):
        return next(each for each in self.results if each["ruleId"] == rule)

    def paths(self):
        return [hosts.sarif_path(each["locations"][0]["physicalLocation"]) for each in self.results]

    def fingerprints(self):
        return {each["check_name"]: each["fingerprint"] for each in self.issues}


class Example(CommandTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(EXAMPLE, self.folder, dirs_exist_ok=True)
        self.write(".podfit.yaml", "version: 1\n")
        self.limits = self.folder / "deploy/limits.yaml"

    def test_sarif_leads_from_the_line_to_edit_to_the_workload(self):
        result = Reports(self, *PHANTOM).result("pod-pending")
        self.assertEqual(hosts.sarif_text_at(self.folder, result["locations"][0]), "nvidia.com/gpu: '1'")
        (related,) = result["relatedLocations"]
        self.assertEqual(hosts.sarif_text_at(self.folder, related), "name: classifier")
        self.assertEqual(hosts.sarif_links(result["message"]), [str(related["id"])])
        self.assert_says(result["message"]["text"], "max 1 → default 1 → defaultRequest 1", "Kubernetes will say")

    def test_a_sarif_fix_makes_the_edit_that_fix_makes_however_the_file_is_saved(self):
        text = self.limits.read_text()
        for saved in (text, text.rstrip(), text.replace("\n", "\r\n"), text.replace("'1'", "'1' # 🚀 é").rstrip()):
            with self.subTest(saved[-12:]):
                self.limits.write_bytes(saved.encode())
                hosts.apply_sarif_fix(self.folder, Reports(self, *PHANTOM).result("pod-pending")["fixes"][0])
                applied = self.limits.read_bytes()
                self.limits.write_bytes(saved.encode())
                self.assertEqual(self.podfit("fix", *PHANTOM[1:], "--write", "--rule", "pod-pending").returncode, 0)
                self.assertEqual(applied, self.limits.read_bytes())

    def test_fingerprints_outlast_moved_lines_new_figures_and_a_renamed_file(self):
        before = Reports(self, *PHANTOM).fingerprints()
        # Hosts store it, so a release must not change it.
        self.assertEqual(before["pod-pending"], "5494be6e8138e441:1")
        self.write("deploy/bounds.yaml", "# moved\n\n" + self.limits.read_text().replace("'1'", "'2'"))
        self.limits.unlink()
        self.assertEqual(Reports(self, *PHANTOM).fingerprints(), before)

    def test_annotations_and_code_quality_name_the_line(self):
        reports = Reports(self, *PHANTOM)
        name, properties, message = reports.commands[0]
        place = {"file": "deploy/limits.yaml", "line": "18", "endLine": "18", "col": "7", "endColumn": "26"}
        self.assertEqual((name, properties), ("error", {**place, "title": "podfit pod-pending"}))
        self.assert_says(message, "0 of 1 pods can be scheduled\n", "\nfix: remove nvidia.com/gpu")
        self.assertEqual([each["severity"] for each in reports.issues], ["critical", "minor", "info"])
        self.assertEqual(reports.issues[0]["location"], {"path": place["file"], "lines": {"begin": 18, "end": 18}})

    def test_junit_fails_what_the_gate_fails(self):
        def failed(*flags):
            cases = Reports(self, *PHANTOM, *flags).cases
            return [name for (_, name), case in cases.items() if hosts.has_failed(case)]

        self.assertEqual(failed(), ["Deployment ml/classifier"])
        self.assertEqual(failed("--fail-on", "warning"), ["Deployment ml/classifier", "LimitRange ml/ml-limits"])

    def test_the_comment_leads_with_the_verdicts(self):
        reports = Reports(self, *PHANTOM)
        self.assertEqual(reports.comment.rows[1], ["❌ pending", "Deployment ml/classifier", "0 of 1 pods"])
        markdown = reports.raw["markdown"]
        self.assertLess(markdown.index("| ❌ pending"), markdown.index("error[pod-pending]"))
        self.assertIn("\n-      nvidia.com/gpu: '1'\n", markdown.partition("```diff")[2])

    def test_a_fix_that_is_not_written_does_not_read_as_a_pass(self):
        reports = Reports(self, "fix", *PHANTOM[1:])
        self.assertTrue(reports.raw["markdown"].startswith("### ⚠️ podfit fix has edits to make"))
        for name in ("markdown", "github", "sarif", "junit"):
            self.assertIn("with the edits, which are not written: 1 will run", reports.raw[name])

    def test_no_report_overwrites_another_or_a_new_baseline(self):
        self.assert_cannot_run(self.podfit(*PHANTOM, "-o", "json=a", "-o", "sarif=./a"), "two reports")
        self.assert_cannot_run(self.podfit(*PHANTOM, "-o", "json=a", "--write-baseline", "./a"), "--write-baseline")

    def test_annotations_may_share_the_log_with_the_text_report_alone(self):
        done = self.podfit(*PHANTOM, "-o", "text", "-o", "github")
        self.assertEqual([name for name, _, _ in hosts.workflow_commands(done.stdout)], ["error", "warning", "notice"])
        self.assertIn("\nerror[pod-pending]", "\n" + done.stdout)
        self.assert_cannot_run(self.podfit(*PHANTOM, "-o", "sarif", "-o", "github"), "two reports")
        self.assert_cannot_run(self.podfit(*PHANTOM, "-o", "yaml"), "sarif, junit")


class Outcomes(CommandTest):
    def checked(self, change, *flags):
        snapshot = self.write("cluster.json", [*basics(), node()])
        return Reports(self, "check", self.write("change.json", change), "--cluster", snapshot, *flags)

    def test_a_clean_run(self):
        reports = self.checked(deployment())
        self.assertEqual((reports.results, reports.issues, reports.commands), ([], [], []))
        self.assertEqual([each.result for each in reports.cases.values()], [[], []])
        self.assertTrue(reports.raw["markdown"].startswith("### ✅"))

    def test_what_is_unknown_is_not_green(self):
        change = deployment(schedulerName="other")
        reports = self.checked(change)
        self.assertTrue(reports.cases["podfit check", "Deployment default/web"].is_skipped)
        self.assertTrue(reports.raw["markdown"].startswith("### ❔"))
        gated = self.checked(change, "--fail-on-unknown")
        self.assertEqual((gated.done.returncode, gated.commands[-1][0]), (1, "error"))

    def test_with_no_cluster_the_comment_lists_only_what_fails(self):
        comment = Reports(self, "check", self.write("change.json", [deployment(), pod("Bad")])).comment
        self.assertEqual([row[0] for row in comment.rows], ["Verdict", "❌ invalid"])
        self.assertIn("scheduling needs a cluster", comment.prose)

    def test_a_stuck_workload_whose_rule_is_off_is_not_green(self):
        self.write(".podfit.yaml", "version: 1\nrules: {pod-pending: off}\n")
        snapshot = self.write("cluster.json", [*basics(), node(), bound(pod(cpu="9"), None)])
        reports = Reports(self, "why", "--cluster", snapshot)
        self.assertTrue(reports.raw["markdown"].startswith("### ⚠️"))
        self.assertIn("1 workload in trouble", reports.done.stdout)

    def test_a_finding_keeps_its_fingerprint_when_its_like_is_mended(self):
        def fingerprints(data):
            text = f"apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: a}}\ndata: {{{data}}}\n"
            return [each["fingerprint"] for each in Reports(self, "check", self.write("map.yaml", text)).issues]

        self.assertEqual(fingerprints("a: b, a: b, c: d, c: d")[1:], fingerprints("a: b, c: d, c: d"))

    def test_a_long_comment_is_cut_and_says_so(self):
        self.write(".podfit.yaml", "version: 1\nsets: []\nrules: {missing-memory-limit: warning}\n")
        stuck = [pod(f"stuck-{index}", cpu="9", nodeSelector={f"key-{index}": "x" * 60}) for index in range(200)]
        reports = self.checked([*(pod(f"fine-{index}", cpu="1m") for index in range(20)), *stuck], "--no-fixes")
        self.assertEqual(reports.comment.rows[1][0], "❌ pending")
        shown = reports.raw["markdown"].count("<code>error[")
        self.assertGreater(shown, 20)
        self.assert_says(reports.comment.prose, f"{420 - shown} more findings did not fit", "20 workloads will run")

    def test_regions_count_characters_and_end_with_the_value(self):
        text = "\ufeffapiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec:\n  containers:\n"
        text += "  - {name: a, image: '🚀é', resources: {requests: {cpu: 9}}}\n  nodeSelecter:\n    a: b\n\n\n# end\n"
        (self.folder / "pod.yaml").write_bytes(text.replace("\n", "\r\n").encode())
        result = Reports(self, "check", "pod.yaml").result("invalid-object")
        self.assertEqual(hosts.sarif_text_at(self.folder, result["locations"][0]), "nodeSelecter:\r\n    a: b")
        (self.folder / "pod.yaml").write_bytes(text.replace("Selecter", "Selector").replace("a: b", "{}").encode())
        reports = Reports(self, "check", "pod.yaml", "--cluster", self.write("cluster.json", [*basics(), node()]))
        self.assertEqual(hosts.sarif_text_at(self.folder, reports.result("pod-pending")["locations"][0]), "cpu: 9")

    def test_each_target_has_a_suite_and_fingerprints_of_its_own(self):
        self.write("cluster.json", [*basics(), node()])
        self.write("deploy/web.json", deployment(cpu="9"))
        targets = [{"name": name, "path": "deploy", "snapshot": "cluster.json"} for name in ("test", "prod")]
        self.write(".podfit.yaml", {"version": 1, "sets": [], "targets": targets})
        reports = Reports(self, "check")
        self.assertEqual([suite for suite, _ in reports.cases], ["test", "prod", "podfit check"])
        self.assertEqual([each["description"][:6] for each in reports.issues], ["[test]", "[prod]"])
        self.assertEqual([each["fingerprint"][-2:] for each in reports.issues], [":1", ":1"])
        self.assertEqual([row[1] for row in reports.comment.rows], ["Target", "test", "prod"])


class Places(GitTest):
    def test_paths_start_at_the_top_of_the_repository_and_follow_links(self):
        self.write("apps/my web/web.json", deployment(cpu="9"))
        (self.folder / "apps/link").symlink_to("my web")
        self.cluster()
        top, self.folder = self.folder, self.folder / "apps"
        self.write(".podfit.yaml", "version: 1\nsets: []\n")
        for path in ("./my web", "link/web.json", f"{top}/apps/my web"):
            reports = Reports(self, "check", path, "--cluster", "../cluster.json")
            self.assertEqual(reports.paths(), ["apps/my web/web.json"])
            self.assertEqual(reports.commands[0][1]["file"], "apps/my web/web.json")
            self.assertEqual(reports.issues[0]["location"]["path"], "apps/my web/web.json")

    def test_what_is_in_no_file_is_pinned_to_none_and_has_no_fix_to_apply(self):
        reports = Reports(self, "check", "-", *self.cluster(), stdin=json.dumps(deployment(cpu="9"), indent=1))
        self.assertTrue(reports.findings[0]["fixes"][0]["diff"])
        self.assertEqual((reports.paths(), reports.results[0].get("fixes")), (["<stdin>"], None))
        self.assertNotIn("file", reports.commands[0][1])

    def test_a_deleted_file_keeps_its_path(self):
        claim = make("v1", "PersistentVolumeClaim", "data", "default", spec={"accessModes": ["ReadWriteOnce"]})
        claim["spec"]["resources"] = {"requests": {"storage": "1Gi"}}
        self.write("deploy/web.json", deployment())
        self.write("deploy/data.json", claim)
        self.commit()
        self.git("rm", "deploy/data.json")
        live = {**claim, "spec": {**claim["spec"], "volumeName": "disk"}}
        reports = Reports(self, "check", "deploy", "--base", "HEAD", *self.cluster(live))
        self.assertEqual(reports.paths(), ["deploy/data.json"])

    def test_each_target_stands_at_its_own_snapshot_and_one_that_is_removed_is_unknown(self):
        def declare(*names):
            targets = [{"name": name, "path": "deploy", "snapshot": f"{name}.json"} for name in names]
            self.write(".podfit.yaml", {"version": 1, "sets": [], "targets": targets})

        self.write("deploy/web.json", deployment())
        for name in ("test", "prod"):
            self.write(f"{name}.json", node())
        declare("test", "prod")
        self.commit()
        reports = Reports(self, "check")
        self.assertEqual(reports.paths(), ["test.json", "prod.json"])
        declare("test")
        self.assertTrue(Reports(self, "check", "--base", "HEAD").raw["markdown"].startswith("### ❔"))
        self.assertEqual(Reports(self, "check", "--base", "HEAD", "--fail-on-unknown").done.returncode, 1)

    def test_a_lone_target_s_name_is_no_part_of_a_fingerprint(self):
        self.write("deploy/web.json", deployment(cpu="9"))
        found = []
        for name in ("old", "new"):
            self.write(".podfit.yaml", {"version": 1, "sets": [], "targets": [{"name": name, "path": "deploy"}]})
            found.append(Reports(self, "check", *self.cluster()).fingerprints()["pod-pending"])
        self.assertEqual(found[0], found[1])

    def test_a_finding_with_no_place_is_put_at_the_snapshot(self):
        reports = Reports(self, "why", "-A", "--cluster", self.write("live.json", cluster()))
        self.assertEqual(set(reports.paths()), {"live.json"})


class Hostile(CommandTest):
    TEXT = (
        "zz @octocat #1 :smile: www.example.com [x](https://example.com) ![i](i.png) <img src=x> </details></code> "
        "*b* | \\| `c` ``` {0} %0A ,title=zz ]]> &amp; \"' \ufffe \x1b[2J \u202e\n```\n::warning::zz\r ::error::zz\n"
        "##[error]zz\n/merge " + "`" * 300
    )

    def assert_stays_text(self, reports):
        self.assertNotIn("zz", reports.comment.prose)
        self.assertEqual(hosts.workflow_commands(reports.done.stdout + reports.done.stderr), [])
        for name, text in reports.raw.items():
            if name != "json":
                self.assertNotRegex(text, "[\x1b\r\u202e]" if name in ("junit", "github", "markdown") else "\x1b")
            if name != "github":
                self.assertEqual(hosts.workflow_commands(text), [], name)
        for result in reports.results:
            related = [str(each["id"]) for each in result.get("relatedLocations", [])]
            self.assertEqual(hosts.sarif_links(result["message"]), related)
            self.assertNotIn("{", result["message"]["text"].replace("{{", ""))
        self.assertLessEqual(len({len(row) for row in reports.comment.rows}), 1)

    def test_in_manifests_and_file_names(self):
        self.write(".podfit.yaml", "version: 1\n")
        change = [pod(self.TEXT), pod("web", nodeSelector={"a": self.TEXT}), pod("a|b", image=self.TEXT)]
        name = self.write("a,b::c%0A [zz](x) #?\n::error::zz.json", change)
        script = "apiVersion: v1\nkind: Pod\nmetadata: {name: b}\nspec:\n  containers:\n  - name: a\n    image: a:1\n"
        self.write("script.yaml", script + "    args:\n    - |\n      ::error::zz ##[error]zz\n")
        reports = Reports(self, "check", name, "script.yaml", "--cluster", self.write("c.json", cluster()), "-v")
        self.assert_stays_text(reports)
        self.assertIn(name, reports.paths())
        self.assertIn("Pod default/a|b", [row[1] for row in reports.comment.rows])
        self.assertIn("@octocat #1 :smile: www.example.com [x](https://example.com)", reports.comment.code)
        self.assertTrue(any("<img src=x> </details>" in name for _, name in reports.cases))
        self.assertIn(self.TEXT, [each["object"]["name"] for each in reports.findings if each["object"]])
        self.assertEqual(hosts.workflow_commands(self.podfit("check", "##[error]zz").stderr), [])

    def test_in_the_cluster_for_every_command(self):
        self.write(".podfit.yaml", "version: 1\n")
        change = self.write("web.json", deployment(replicas=3, cpu="2"))
        text = json.dumps(spoiled(cluster(), kept=("default", "web", "app")))
        odd = json.dumps(spoiled("", "name"))[1:-1]
        items = json.loads(text.replace(odd, json.dumps(self.TEXT)[1:-1]))
        snapshot = ("--cluster", self.write("cluster.json", items))
        for command in [
            ("check", change),
            ("fix", change, "--unsafe", "--rule", "pod-pending"),
            ("why", "-A"),
            ("drift", change),
            ("capacity",),
            ("capacity", "--for", change),
            ("outage",),
            ("gpu",),
            ("guardrails", "--out", "out"),
        ]:
            with self.subTest(command):
                self.assert_stays_text(Reports(self, *command, *snapshot))


class Load(LoadTest):
    def test_a_load_test_has_every_format(self):
        steps = ("--concurrency", "1", "--duration", "300ms", "--warm-up", "0s", "--max-p99", "1ms")
        reports = Reports(self, "loadtest", "--url", self.serve(seconds=0.02).url, *BODY, *steps)
        self.assertEqual(reports.done.returncode, 1)
        self.assertIn(reports.findings[0]["message"], reports.comment.code)
