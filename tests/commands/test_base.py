"""--base and --changed-since, with the real git."""

import json
import subprocess

from support import CommandTest, basics, deployment, job, live_deployment, make, node, priority_class


class GitTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.environment |= {"HOME": str(self.folder), "GIT_CONFIG_NOSYSTEM": "1"}
        self.write(".gitignore", "report.json\ncluster.json\n")
        self.git("init", "--initial-branch=trunk")

    def git(self, *arguments):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
        command = ["git", *identity, *arguments]
        return subprocess.run(command, cwd=self.folder, env=self.environment, check=True, capture_output=True).stdout

    def commit(self):
        self.git("add", "--all")
        self.git("commit", "--message=step")

    def cluster(self, *objects):
        return ("--cluster", self.write("cluster.json", [*basics(), node(), *objects]))

    def data(self):
        return json.loads((self.folder / "report.json").read_bytes())


class Base(GitTest):
    def test_a_failure_that_the_old_side_has_is_counted(self):
        self.write("deploy/large.json", deployment("large", cpu="9"))
        self.commit()
        self.write("deploy/small.json", deployment("small"))
        self.assertEqual(self.report("deploy", *self.cluster()).status, 1)
        report = self.report("deploy", "--base", "trunk", *self.cluster())
        self.assertEqual((report.status, report.rules, self.data()["inBase"]), (0, [], 1))
        self.assertEqual(report.verdicts, {"large": "pending", "small": "runs"})
        self.assertIn("1 finding not shown that the old side has too", report.text)

    def test_it_says_so_only_if_no_object_differs(self):
        self.write("deploy/web.json", [deployment(), deployment("other")])
        self.commit()
        for change, is_same in (
            ([deployment("other"), deployment()], True),
            ([deployment(image="app:2"), deployment("other")], False),
            ([deployment()], False),
            ([deployment(), deployment("other"), deployment("new")], False),
        ):
            self.write("deploy/web.json", change)
            self.assertEqual("No object differs" in self.report("deploy", "--base", "trunk").text, is_same, change)

    def test_changed_since_chooses_among_targets(self):
        self.write("deploy/web.json", deployment())
        self.write("other/kustomization.yaml", "resources: [gone.yaml]\n")
        self.commit()
        self.write("deploy/web.json", deployment(replicas=2))
        self.report("--changed-since", "trunk", "--base", "trunk")
        states = {each["name"]: each["state"] for each in self.data()["targets"]}
        self.assertEqual(states, {"other": "unchanged", "manifests": "checked"})
        self.assert_cannot_run(self.podfit("check", "--changed-since", "trunk", *self.cluster()), "found 2 targets")

    def test_a_failure_that_grows_or_changes_its_cause_is_listed(self):
        self.write("deploy/web.json", deployment(replicas=5))
        self.commit()
        for changed, status in [
            (deployment(replicas=6), 1),
            (deployment(replicas=1, nodeSelector={"disk": "ssd"}), 1),
            (deployment(replicas=5, image="app:2"), 0),
        ]:
            self.write("deploy/web.json", changed)
            self.assertEqual(self.report("deploy", "--base", "HEAD", *self.cluster()).status, status)

    def across(self, old, new, *flags):
        self.write("old.json", old)
        return self.report(self.write("new.json", new), "--base", "old.json", *flags)

    def test_an_immutable_field_is_held_to_the_old_side(self):
        labels = {"app": "other"}
        template = {**deployment()["spec"]["template"], "metadata": {"labels": labels}}
        moved = deployment(spec={"selector": {"matchLabels": labels}, "template": template})
        for flags in ((), self.cluster()):
            report = self.across(deployment(), moved, *flags)
            found = report.finding("immutable-field-changed")
            self.assertEqual((report.status, found["severity"]), (0, "warning"))
            self.assert_points_at(found, '"app": "other"', '"selector"')
        self.assertEqual(self.across(deployment(), moved, *self.cluster(deployment())).rules, ["invalid-object"])
        self.assertEqual(self.across(deployment(), moved, *self.cluster(moved)).rules, [])
        self.assertEqual(self.across(deployment(), deployment(replicas=2, image="app:2"), *self.cluster()).rules, [])

    def test_what_is_made_anew_may_change_an_immutable_field(self):
        options = "argocd.argoproj.io/sync-options"
        for annotations, spec, warns in [
            ({}, {}, True),
            ({options: "Replace=true"}, {}, True),
            ({options: "Force=true,Replace=true"}, {}, False),
            ({"kustomize.toolkit.fluxcd.io/force": "enabled"}, {}, False),
            ({"helm.sh/hook": "pre-upgrade,pre-install"}, {}, False),
            ({"argocd.argoproj.io/hook": "PreSync"}, {}, False),
            ({}, {"ttlSecondsAfterFinished": 60}, False),
        ]:
            metadata = {"metadata": {"name": "task", "annotations": annotations}}
            report = self.across(job(spec=spec) | metadata, job(spec=spec, image="app:2") | metadata)
            self.assertEqual("immutable-field-changed" in report.rules, warns, report.text)

    def test_a_claim_may_grow_but_not_shrink(self):
        def claim(size):
            spec = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": size}}}
            return make("v1", "PersistentVolumeClaim", "data", spec=spec)

        self.assertEqual(self.across(claim("2Gi"), claim("3Gi")).rules, [])
        self.assertEqual(self.across(claim("2Gi"), claim("1Gi")).rules, ["immutable-field-changed"])

    def test_a_renamed_deployment_frees_its_room(self):
        old = deployment("old", cpu="3")
        self.write("deploy/web.json", old)
        self.commit()
        self.write("deploy/web.json", deployment("new", cpu="3"))
        cluster = self.cluster(*live_deployment(old, ["n1"]))
        self.assertEqual(self.report("deploy", *cluster).verdicts, {"new": "pending"})
        report = self.report("deploy", "--base", "HEAD", *cluster)
        self.assertEqual(report.verdicts, {"new": "runs"})
        self.assertEqual([each["name"] for each in self.data()["pruned"]], ["old"])
        self.assertIn("The change removes Deployment default/old.", report.text)

    def test_a_change_that_only_deletes(self):
        self.write(".podfit.yaml", "version: 1\nsets: []\nrules: {breaks-on-restart: warning}\n")
        self.write("deploy/class.json", priority_class("high", 1000))
        self.commit()
        cluster = self.cluster(*live_deployment(deployment(priorityClassName="high"), ["n1"]))
        (self.folder / "deploy/class.json").unlink()
        self.assertEqual(self.report("deploy", "--base", "HEAD", *cluster).rules, ["breaks-on-restart"])
        (self.folder / "deploy").rmdir()
        self.assertEqual(self.report("deploy", "--base", "HEAD", *cluster).rules, ["breaks-on-restart"])
        self.assert_cannot_run(self.podfit("check", "deplyo", "--base", "HEAD"), "deplyo")

    def test_a_refusal_that_pruning_causes_is_new(self):
        web = deployment(priorityClassName="high")
        self.write("deploy/all.json", [priority_class("high", 1000), web])
        self.commit()
        self.write("deploy/all.json", [web])
        report = self.report("deploy", "--base", "HEAD", *self.cluster(web))
        self.assertEqual((report.status, report.verdicts), (1, {"web": "rejected"}))

    def test_pods_with_no_hash_and_no_replica_set_are_still_their_deployments(self):
        owner, _, *pods = live_deployment(deployment(replicas=2, cpu="2"), ["n1", "n1"])
        for each in pods:
            each["metadata"]["labels"] = {"app": "web"}
        self.write("deploy/web.json", owner)
        self.commit()
        for changed in (deployment(replicas=1, cpu="2"), deployment("renamed", cpu="2")):
            self.write("deploy/web.json", changed)
            report = self.report("deploy", "--base", "HEAD", "--max-utilization", "5", *self.cluster(owner, *pods))
            self.assertEqual((report.rules, report.workload["verdict"]), ([], "runs"))

    def test_the_repository_is_left_as_it_was(self):
        self.write("deploy/web.json", deployment(cpu="9"))
        self.write(".gitattributes", "deploy export-ignore\n*.json filter=loud\n")
        self.commit()
        self.git("config", "filter.loud.smudge", "touch ran; cat")
        (self.folder / "scratch").mkdir()
        self.environment["TMPDIR"] = str(self.folder / "scratch")
        flags = ("--base", "HEAD", *self.cluster())

        def files():
            return {each: each.read_bytes() for each in self.folder.rglob("*") if each.is_file()}

        before = files()
        self.assertEqual(self.podfit("check", "deploy", *flags).returncode, 0)
        self.assertEqual(self.podfit("check", str(self.folder / "deploy"), *flags).returncode, 0)
        self.assertEqual(files(), before)

    def test_a_link_and_a_new_folder(self):
        self.write("common/web.json", deployment(cpu="9"))
        (self.folder / "deploy").mkdir()
        (self.folder / "deploy/web.json").symlink_to("../common/web.json")
        self.commit()
        self.assertEqual(self.report("deploy", "--base", "HEAD", *self.cluster()).status, 0)
        self.write("fresh/web.json", deployment(cpu="9"))
        self.assertEqual(self.report("fresh", "--base", "HEAD", *self.cluster()).rules, ["pod-pending"])

    def test_the_change_that_mends_a_file_passes(self):
        self.write("deploy/web.yaml", "apiVersion: v1\nkind: Pod\nmetadata: {name: [\n")
        self.commit()
        self.write("deploy/web.yaml", deployment())
        report = self.report("deploy", "--base", "HEAD", *self.cluster())
        self.assertEqual(report.status, 0)
        self.assertIn("the old side cannot be rendered", report.finding("not-evaluated")["message"])
        self.assertEqual(self.report("deploy", "--base", "HEAD", "--fail-on-unknown", *self.cluster()).status, 1)

    def test_a_path_is_the_old_files_or_an_old_copy_of_the_folder(self):
        for name in ("deploy/web.json", "was/web.json", "copy/deploy/web.json"):
            self.write(name, deployment(cpu="9"))
        self.write("copy/other/web.json", deployment("other"))
        for base in ("was", "was/web.json", "copy"):
            report = self.report("deploy", "--base", base, *self.cluster())
            self.assertEqual((report.status, self.data()["inBase"], self.data()["pruned"]), (0, 1, []), base)

    def test_a_gate_on_the_run_itself_still_fails(self):
        self.write("deploy/web.json", deployment())
        self.commit()
        report = self.report("deploy", "--base", "HEAD", "--max-snapshot-age", "1h", *self.cluster())
        self.assertEqual((report.status, report.rules), (1, ["stale-snapshot"]))

    def test_a_base_that_is_not_clear_is_an_error(self):
        self.write("trunk/web.json", deployment())
        self.commit()
        self.assert_cannot_run(self.podfit("check", "trunk", "--base", "main"), 'git knows no commit "main"')
        self.assert_cannot_run(self.podfit("check", "trunk", "--base=--output=x"), "git knows no commit")
        self.assert_cannot_run(self.podfit("check", "trunk", "--base", "trunk"), "both a path and a commit")
        self.assert_cannot_run(self.podfit("check", "-", "--base", "HEAD"), "piped in")


class Targets(GitTest):
    def setUp(self):
        super().setUp()
        self.write("clusters/small.json", [*basics(), node(cpu="1")])
        self.write("clusters/large.json", [*basics(), node(cpu="8")])
        self.settings = "version: 1\nsets: []\ntargets:\n"
        for name, size in [("staging", "small"), ("prod", "large")]:
            self.write(f"{name}/web.json", deployment(cpu="2"))
            self.settings += f"- {{name: {name}, path: {name}, snapshot: clusters/{size}.json}}\n"
        self.write(".podfit.yaml", self.settings)
        self.commit()

    def states(self, *flags):
        self.report(*flags)
        return {each["name"]: each["state"] for each in self.data()["targets"]}

    def test_one_report_names_each_target(self):
        report = self.report()
        self.assertEqual((report.status, report.finding("pod-pending")["target"]), (1, "staging"))
        verdicts = {each["target"]: each["verdict"] for each in self.data()["workloads"]}
        self.assertEqual(verdicts, {"staging": "pending", "prod": "runs"})
        self.assert_says(report.text, "[staging] Deployment default/web", "of 2 workloads in 2 targets")

    def test_only_targets_whose_inputs_changed_are_run(self):
        flags = ("--changed-since", "HEAD")
        self.write("README.md", "words")
        report = self.report(*flags)
        self.assertEqual((report.status, report.text), (0, "nothing was checked; 2 targets unchanged\n"))
        self.write("prod/untracked.json", deployment("more"))
        self.assertEqual(self.states(*flags), {"staging": "unchanged", "prod": "checked"})
        self.commit()
        (self.folder / "prod/untracked.json").unlink()
        self.assertEqual(self.states(*flags), {"staging": "unchanged", "prod": "checked"})
        self.commit()
        self.write("clusters/small.json", [*basics(), node(cpu="2")])
        self.assertEqual(self.states(*flags), {"staging": "checked", "prod": "unchanged"})
        self.assert_cannot_run(self.podfit("check", "--changed-since", "nothing"), "git knows no commit")

    def test_each_target_has_its_own_old_side(self):
        self.write("prod/web.json", deployment(cpu="9"))
        report = self.report("--base", "HEAD")
        self.assertEqual(([each["target"] for each in report.findings], self.data()["inBase"]), (["prod"], 1))

    def test_a_baseline_for_one_target_does_not_cover_another(self):
        self.assertEqual(self.podfit("check", "--write-baseline", "accepted.yaml").returncode, 0)
        self.assertEqual(self.report("--baseline", "accepted.yaml").status, 0)
        self.write("prod/web.json", deployment(cpu="9"))
        self.assertEqual(self.report("--baseline", "accepted.yaml").finding("pod-pending")["target"], "prod")

    def test_an_ignore_that_one_target_uses_is_not_unused(self):
        self.write(".podfit.yaml", self.settings + "ignores:\n- {rules: [pod-pending]}\n- {name: nothing}\n")
        self.assertEqual(self.report().finding("unused-ignore")["location"]["line"], 8)

    def test_an_object_that_moves_to_another_target_of_the_cluster_is_not_pruned(self):
        self.write(".podfit.yaml", self.settings.replace("small", "large"))
        self.write("staging/settings.json", make("v1", "ConfigMap", "settings", "default"))
        self.commit()
        self.git("mv", "staging/settings.json", "prod")
        self.report("--base", "HEAD")
        self.assertEqual(self.data()["pruned"], [])

    def test_a_context_needs_live_and_fix_needs_one_target(self):
        self.assert_cannot_run(self.podfit("fix"), "one target at a time", "staging and prod")
        self.write(".podfit.yaml", self.settings.replace("snapshot: clusters/large.json", "context: prod-eu"))
        self.assert_cannot_run(self.podfit("check"), ".podfit.yaml:5", "only with --live")
        self.assertEqual(self.report("--target", "staging").status, 1)
