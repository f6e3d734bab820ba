"""Finding targets, as far as that needs no renderer."""

import json
import pathlib
import subprocess
import unittest

from gitops import URL, TargetTest, app, application, application_set, flux_kustomization, helm_release
from support import basics, make, namespace, node

FORMATS = pathlib.Path(__file__).parents[1] / "formats"
OTHER = "https://git.example.com/vendor/operator"

TEMPLATE = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: {{name}}\n"


class Walks(TargetTest):
    def test_what_is_no_object_is_skipped_and_counted(self):
        others = {
            "values.yaml": "extra:\n- {apiVersion: v1, kind: Pod, metadata: {name: a}}\n",
            "Chart.yaml": "apiVersion: v2\nname: unused\n",
            ".gitlab-ci.yml": "test:\n  script: !reference [.setup, script]\n",
            ".drone.yml": "kind: pipeline\nmetadata: {name: ci}\n",
            "package.json": '{"name": "site"}',
            "tsconfig.json": '{\n// strict\n"compilerOptions": {"kind": 1,,}}',
            "skaffold.yaml": "apiVersion: skaffold/v4beta6\nkind: Config\nmetadata: {name: a}\n",
            "kind.yaml": "kind: Cluster\napiVersion: kind.x-k8s.io/v1alpha4\n",
            "datasources.yaml": "apiVersion: 1\ndatasources: []\n",
            "patch.json": '[{"op": "remove", "path": "/spec"}]',
            "play.yml": "{% for host in hosts %}\n- {{ host }}: [\n{% endfor %}\n",
        }
        for name, text in others.items():
            self.write(f"deploy/{name}", text)
        self.write("deploy/web.json", app("web"))
        self.assertEqual(self.targets("deploy"), {None: ["default/web"]})
        self.assertEqual(self.data["skippedFiles"], len(others))
        self.assert_refuses(["deploy", "deploy/package.json"], "deploy/package.json:1:1")

    def test_what_looks_like_a_manifest_is_an_error(self):
        self.write("deploy/web.json", app("web"))
        for text in (
            "apiVersion: v1\nkind: Pod\nmetadata: [\n",
            "# note\nkind: Pod\n  apiVersion: v1\n",
            "kind: Pod\nmetadata: {name: a}\n",
            "apiVersion: v1\nmetadata: {name: a}\n",
            "{{- if .Values.on }}\napiVersion: v1\nkind: Pod\n{{- end }}\n",
            '{"apiVersion": "v1", "ki',
            "[{apiVersion: v1, kind: Pod}]",
        ):
            with self.subTest(text):
                self.write("deploy/bad.yaml", text)
                self.assert_refuses(["deploy"], "deploy/bad.yaml:")

    def test_only_skipped_files_is_an_error(self):
        self.write("deploy/values.yaml", "a: 1\n")
        self.assert_refuses(["deploy"], "found no objects, and skipped 1 file")

    def test_several_targets_are_listed_without_their_parts(self):
        self.write("repo/base/kustomization.yaml", "resources: [web.json]\n")
        self.write("repo/extra/kustomization.yml", "kind: Component\n")
        for name in ("prod", "staging"):
            self.write(f"repo/overlays/{name}/Kustomization", "resources: [../../base]\n")
        self.write("repo/chart/Chart.yaml", "apiVersion: v2\nname: c\nversion: 1.0.0\n")
        self.write("repo/chart/charts/sub/Chart.yaml", "apiVersion: v2\nname: sub\nversion: 1.0.0\n")
        self.write("repo/loose/web.json", app("web"))
        done = self.podfit("check", "repo")
        self.assert_cannot_run(done, "found 4 targets", "--target NAME", "--target '*'", ".podfit.yaml")
        self.assertEqual(
            [line.split()[1:3] for line in done.stderr.splitlines()[1:]],
            [
                ["chart", "chart"],
                ["kustomization", "overlays/prod"],
                ["kustomization", "overlays/staging"],
                ["manifests", "manifests"],
            ],
        )
        self.assertEqual(self.targets("repo", "--target", "manifests"), {"manifests": ["default/web"]})
        self.assert_refuses(["repo", "--target", "prod"], 'no target is called "prod"', "overlays/prod")

    def test_plain_manifests_must_be_named(self):
        self.write("web.json", app("web"))
        self.assert_refuses([], "name the manifests to check", ". takes all the plain manifests")

    def test_a_stray_template_is_an_error_until_the_settings_exclude_it(self):
        self.write("repo/app/web.json", app("web"))
        self.write("repo/app/old/secret-template.yaml", TEMPLATE)
        self.assert_refuses(["repo"], "secret-template.yaml:4:", "not rendered", "exclude: [PATH]")
        for pattern in ("repo/app/old/secret-template.yaml", "./repo/app/old/", "'*-template.yaml'", "'**/old'"):
            self.write(".podfit.yaml", f"version: 1\nsets: []\nexclude: [{pattern}]\n")
            for path in (".", "repo/", "repo/app", str(self.folder / "repo")):
                self.assertEqual(self.only_workload(path)["name"], "web", (pattern, path))

    def test_what_is_named_is_read_though_it_is_excluded(self):
        self.write(".podfit.yaml", "version: 1\nsets: []\nexclude: [old]\n")
        self.write("old/web.json", app("web"))
        for path in ("old", "old/web.json"):
            self.assertEqual(self.only_workload(path)["name"], "web")
        self.assert_refuses(["."], "found no manifests")

    def test_an_excluded_overlay_is_no_target(self):
        self.write(".podfit.yaml", "version: 1\nsets: []\nexclude: [old]\n")
        self.write("old/prod/kustomization.yaml", "resources: [gone.yaml]\n")
        self.write("new/web.json", app("web"))
        self.assertEqual(self.only_workload(".")["name"], "web")

    def test_exclude_takes_only_paths(self):
        for written in ("old", "['']", "[{path: old}]"):
            self.write(".podfit.yaml", f"version: 1\nexclude: {written}\n")
            self.assert_refuses([self.write("web.json", app("web"))], ".podfit.yaml:2:", "expected a")

    def test_a_template_of_a_chart_leads_to_the_chart(self):
        self.write("my charts/web/Chart.yaml", "apiVersion: v2\nname: web\nversion: 1.0.0\n")
        for path in (self.write("my charts/web/templates/db/secret.yaml", TEMPLATE), "my charts/web/templates"):
            self.assert_refuses([path], "`podfit check 'my charts/web'`")

    def test_targets_that_one_line_declares_cite_it_once(self):
        self.write("apps.json", " ".join(json.dumps(application(name, url=OTHER, chart="db")) for name in "ab"))
        self.assertEqual(self.report("apps.json").text.count("apps.json:1"), 1)

    def test_a_kustomization_of_empty_files_is_not_suggested(self):
        self.write("apps/web.json", app("web"))
        self.write("cluster/apps.json", application("apps", "apps"))
        self.write("cluster/flux-system/kustomization.yaml", "resources: [gotk-sync.yaml]\n")
        self.write("cluster/flux-system/gotk-sync.yaml", "# flux bootstrap writes this.\n")
        for flags in ([], ["--target", "*"]):
            self.assertEqual(self.targets(*flags), {"apps": ["apps/web"], "cluster/flux-system": None})
            self.assertIn("lists are empty", self.last.text)
            self.assertNotIn("--target", self.last.text)

    def test_the_snapshot_is_not_part_of_the_change(self):
        self.write("web.json", app("web"))
        self.write("cluster.json", [*basics(), node()])
        self.run_check(".", "--cluster", "cluster.json")
        self.assertEqual([each["objects"] for each in self.data["targets"]], [1])

    def test_helm_flags_need_a_chart(self):
        self.assert_refuses([self.write("web.json", app("web")), "--set", "a=1"], "no target is one")


class Settings(TargetTest):
    def settle(self, targets):
        self.write(".podfit.yaml", f"version: 1\nsets: []\ntargets:\n{targets}\n")

    def two_clusters(self):
        self.write("deploy/web.json", app("web", cpu="2"))
        self.write("large.json", [*basics(), node()])
        self.write("small.json", [*basics(), node(cpu="1")])
        self.settle(
            "- {name: a, path: deploy, snapshot: large.json}\n- {name: b, path: deploy, snapshot: [small.json]}"
        )

    def verdicts(self, *arguments):
        self.run_check(*arguments)
        return {each["target"]: each["verdict"] for each in self.data["workloads"]}

    def test_each_has_its_own_snapshot_however_it_is_reached(self):
        self.two_clusters()
        for arguments in ([], ["."], ["deploy"], ["./deploy/"], ["--live"]):
            self.assertEqual(self.verdicts(*arguments), {"a": "runs", "b": "pending"})

    def test_a_flag_replaces_the_snapshot_of_one_target_only(self):
        self.two_clusters()
        self.assertEqual(self.verdicts("--target", "b", "--cluster", "large.json"), {"b": "runs"})
        self.assert_refuses(["--cluster", "large.json"], "the targets are for 2", "small.json")

    def test_paths_start_at_the_settings(self):
        self.write("ops/deploy/web.json", app("web"))
        self.write("ops/podfit.yaml", "version: 1\ntargets: [{path: deploy, namespace: shop}]\n")
        self.assertEqual(self.targets("--config", "ops/podfit.yaml"), {"deploy": ["shop/web"]})

    def test_mistakes_name_their_line(self):
        self.write("deploy/web.json", app("web"))
        for entry, cause in (
            ("{name: x}", "needs a path"),
            ("deploy", "expected a mapping"),
            ("{path: deploy, snapshots: a}", 'did you mean "snapshot"'),
            ("{path: deploy, snapshot: a, context: b}", "not both"),
            ("{path: deploy, values: {a: 1}}", "expected a path"),
            ("{path: deploy, set: [a]}", "key=value"),
            ("{path: deploy, set: {a: {b: 1}}}", "single value"),
            ("{path: deploy, charts: [a]}", "expected a mapping"),
            ("{path: deploy, name: first}", "another target"),
            ("{path: deploy, release: a}", "for a Helm chart"),
            ("{path: absent}", "no file or folder absent"),
        ):
            with self.subTest(entry):
                self.settle(f"- {{name: first, path: deploy}}\n- {entry}")
                self.assert_refuses([], ".podfit.yaml:5:", cause)

    def test_version_1_opens(self):
        self.write(".podfit.yaml", (FORMATS / "settings-v1-targets.yaml").read_text(encoding="utf-8"))
        self.write("snapshot.json", [*basics(), namespace("shop"), node()])
        self.write("deploy/web.json", app("web"))
        self.write("argocd/shop.json", application("shop", "deploy"))
        self.assertEqual(self.verdicts("--target", "deploy", "--target", "apps"), {"deploy": "runs", "apps": "runs"})


class Applications(TargetTest):
    def setUp(self):
        super().setUp()
        self.write("apps/web/web.json", app("web"))
        self.write("apps/db/db.json", app("db"))

    def git(self, *arguments):
        subprocess.run(["git", *arguments], cwd=self.folder, env=self.environment, check=True, capture_output=True)

    def test_what_they_do_not_cover_is_not_lost(self):
        self.write("argocd/web.json", application("shop", "apps/web"))
        self.write("spare/kustomization.yaml", "resources: []\n")
        self.write("ci.yaml", "on: push\n")
        self.assertEqual(self.targets(), {"shop": ["shop/web"], "manifests": ["default/db"], "spare": None})
        self.assertEqual(self.data["skippedFiles"], 2)
        self.assertEqual(self.targets("argocd/web.json"), {"shop": ["shop/web"]})

    def test_directory(self):
        self.write("apps/top.json", app("top"))
        for directory, expected in (
            ({}, ["top"]),
            ({"recurse": True}, ["db", "top", "web"]),
            ({"recurse": True, "exclude": "{db/*,top.json}"}, ["web"]),
            ({"recurse": True, "include": "*b.json", "exclude": "web/*"}, ["db"]),
        ):
            path = self.write("a.json", application("a", "apps", directory=directory))
            self.assertEqual(self.targets(path), {"a": [f"a/{each}" for each in expected]})

    def test_a_source_file_overrides_the_application(self):
        self.write("apps/.argocd-source-a.yaml", "directory: {recurse: true, include: 'db/*'}\n")
        self.assertEqual(self.targets(self.write("a.json", application("a", "apps"))), {"a": ["a/db"]})

    def test_an_app_of_apps_that_manages_itself(self):
        self.write("argocd/all.json", [application("db", "apps/db"), application("web", "apps/web")])
        self.write("argocd/root.json", application("root", "argocd"))
        for arguments in ([], ["argocd/root.json"], ["--target", "root"]):
            self.assertEqual(self.targets(*arguments), {"db": ["db/db"], "web": ["web/web"]})

    def test_the_last_source_wins(self):
        self.write("more/web.json", app("web", replicas=3))
        sources = [{"repoURL": URL, "path": each} for each in ("apps/web", "more")]
        path = self.write("a.json", application("a", spec={"sources": sources}))
        self.assertEqual(self.only_workload(path)["desired"], 3)

    def test_create_namespace(self):
        cluster = self.write("cluster.json", [*basics(), node()])
        for options, verdict in (([], "invalid"), (["CreateNamespace=true"], "runs")):
            self.write("a.json", application("a", "apps/web", spec={"syncPolicy": {"syncOptions": options}}))
            self.assertEqual(self.only_workload("a.json", "--cluster", cluster)["verdict"], verdict)

    def test_one_cluster_for_two_destinations(self):
        self.write("a.json", [application("web", "apps/web", cluster="eu"), application("db", "apps/db", cluster="us")])
        cluster = self.write("cluster.json", [*basics(), node()])
        self.assert_refuses(["--cluster", cluster], "the targets are for 2", "--target")
        self.assertEqual(self.targets("--cluster", cluster, "--target", "us"), {"db": ["db/db"]})

    def test_a_run_of_remote_sources_says_that_nothing_was_checked(self):
        report = self.report(self.write("a.json", application("a", "config/default", OTHER)))
        self.assertEqual((report.status, report.rules), (0, ["not-evaluated"]))
        self.assertIn("nothing was checked", report.text)
        self.assertEqual(self.report("a.json", "--fail-on-unknown").status, 1)

    def test_what_is_not_evaluated_says_why(self):
        self.write("code/main.jsonnet", "{}")
        for source, reason in (
            ({"path": "code"}, "Jsonnet"),
            ({"path": "apps/web", "kustomize": {"images": ["app=*:2"]}}, "a * in an image"),
            ({"path": "apps/web", "plugin": {}}, "plugin"),
            ({"url": "https://user:hunter2@charts.example.com", "chart": "redis"}, "charts.example.com/redis"),
            ({"url": OTHER, "path": "config/default"}, "vendor/operator"),
        ):
            self.assertEqual(self.targets(self.write("a.json", application("a", **source))), {"a": None})
            finding = self.last.finding("not-evaluated")
            self.assertIn(reason, finding["message"])
            self.assertNotIn("hunter2", finding["message"])
            self.assert_points_at(finding, '"name": "a"')

    def test_the_remote_decides(self):
        self.git("init")
        self.git("remote", "add", "origin", "git@git.example.com:Team/platform.git")
        fork = "https://mirror.example.com/me/platform"
        for url, expected in (
            (URL, ["a/web"]),
            ("ssh://git@git.example.com:2222/team/platform/", ["a/web"]),
            (fork, ["a/web"]),
            (OTHER, None),
        ):
            self.assertEqual(self.targets(self.write("a.json", application("a", "apps/web", url))), {"a": expected})
        self.write("a.json", [application("a", "apps/web", fork), application("b", "apps/db")])
        self.assertEqual(self.targets("a.json"), {"a": None, "b": ["b/db"]})
        self.assert_refuses([self.write("a.json", application("a", "gone"))], "a.json:", 'no folder "gone"')
        self.assertEqual(self.targets(self.write("a.json", application("a", "gone", targetRevision="v1"))), {"a": None})

    def test_with_no_remote_a_common_path_is_not_enough(self):
        self.write("deploy/tool.json", app("tool"))
        self.write("a.json", [application("a", "deploy", OTHER), application("b", "apps/db")])
        self.assertEqual(self.targets("a.json"), {"a": None, "b": ["b/db"]})

    def test_a_path_stays_in_the_checkout(self):
        self.git("init", "repo")
        (self.folder / "repo/link").symlink_to("../apps/web")
        for path in ("../apps/web", "link"):
            self.assert_refuses([self.write("repo/a.json", application("a", path))], "leads out of the checkout")

    def test_fix_edits_the_plain_files_of_several_sources(self):
        self.write("apps/db/db.json", app("db", cpu="5"))
        sources = [{"repoURL": URL, "path": each} for each in ("apps/web", "apps/db")]
        self.write("a.json", application("default", spec={"sources": sources}))
        cluster = self.write("cluster.json", [*basics(), node()])
        done = self.podfit("fix", "a.json", "--cluster", cluster, "--write", "--unsafe")
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.assertNotIn('"cpu": "5"', (self.folder / "apps/db/db.json").read_text())

    def test_sets(self):
        self.write("config/eu.json", {"app": {"name": "web"}})
        elements = {"list": {"elements": [{"env": "Eu"}, {"env": "us"}]}}
        folders = {"git": {"repoURL": URL, "directories": [{"path": "apps/*"}, {"path": "apps/db", "exclude": True}]}}
        files = {"git": {"repoURL": URL, "files": [{"path": "config/*.json"}]}}
        selected = {**elements, "selector": {"matchLabels": {"env": "us"}}}
        for generator, name, path, is_go, expected in (
            (selected, "web-{{ env }}", "apps/web", False, ["web-us"]),
            (elements, '{{ .env | lower | replace "u" "x" }}', "apps/web", True, ["ex", "xs"]),
            (folders, "{{path[0]}}-{{path.basename}}", "{{path}}", False, ["apps-web"]),
            (folders, '{{index .path.segments 1}}-{{ .tier | default "a" }}', "{{.path.path}}", True, ["web-a"]),
            (files, "{{path.basename}}", "apps/{{app.name}}", False, ["config"]),
            ({"matrix": {"generators": [selected, folders]}}, "{{.env}}", "{{.path.path}}", True, ["us"]),
        ):
            with self.subTest(name):
                self.write("set.json", application_set([generator], name, path, goTemplate=is_go))
                self.assertEqual(self.targets("set.json"), {each: [f"{each}/web"] for each in expected})

    def test_an_empty_file_marks_its_folder(self):
        self.write("apps/web/deploy.marker", "")
        marked = {"git": {"repoURL": URL, "files": [{"path": "apps/*/deploy.marker"}]}}
        self.write("set.json", application_set([marked], "{{path.basename}}", "{{path}}"))
        self.assertEqual(self.targets("set.json"), {"web": ["web/web"]})

    def test_a_source_for_two_tools_is_refused(self):
        both = application("a", "apps/web", helm={"releaseName": "a"}, directory={"recurse": True})
        self.assert_refuses([self.write("a.json", both)], "more than one of")

    def test_sets_that_cannot_be_expanded(self):
        one = {"list": {"elements": [{"a": "b"}]}}
        for generator, name, reason in (
            ({"clusters": {}}, "a", "clusters generator"),
            (one, "{{ if .a }}x{{ end }}", "{{ if .a }}"),
            (one, "{{ .absent }}", "no value for"),
        ):
            self.write("set.json", application_set([generator], name, "apps/web", goTemplate=True))
            self.assertEqual(self.targets("set.json"), {"set": None})
            self.assertIn(reason, self.last.prose)


class Flux(TargetTest):
    def test_each_folder_of_a_fleet_is_a_cluster(self):
        for name in ("prod", "staging"):
            self.write(f"clusters/{name}/apps.yaml", flux_kustomization("apps", f"./apps/{name}"))
            self.write(f"apps/{name}/deep/web.yaml", app(name))
        self.assertEqual(
            self.targets(), {"clusters/prod/apps": ["default/prod"], "clusters/staging/apps": ["default/staging"]}
        )
        self.assert_refuses(["--cluster", self.write("cluster.json", basics())], "the targets are for 2")
        self.assertEqual(self.targets("clusters/prod"), {"apps": ["default/prod"]})

    def test_variables(self):
        self.write("apps/web.yaml", app("${name}-${tier:=front}", replicas="${count}", image="app:$${tag}$$x$y"))
        self.write("variables.yaml", make("v1", "ConfigMap", "variables", data={"name": "lost", "count": "3"}))
        post_build = {"substitute": {"name": "web"}, "substituteFrom": [{"kind": "ConfigMap", "name": "variables"}]}
        found = self.only_workload(self.write("k.yaml", flux_kustomization("k", "apps", postBuild=post_build)))
        self.assertEqual((found["name"], found["desired"]), ("web-front", 3))
        self.assertEqual(found["pod"]["spec"]["containers"][0]["image"], "app:${tag}$x$y")

        post_build["substituteFrom"] = [{"kind": "Secret", "name": "hidden"}]
        self.write("k.yaml", flux_kustomization("k", "apps", postBuild=post_build))
        self.assertEqual(self.targets("k.yaml"), {"k": None})
        self.assertIn("Secret hidden", self.last.prose)

    def test_an_artifact_that_is_copied_from_the_checkout(self):
        self.write("apps/prod/web.yaml", app("web"))
        spec = {
            "sources": [{"alias": "repo", "kind": "GitRepository", "name": "flux-system"}],
            "artifacts": [{"name": "flux-system", "copy": [{"from": "@repo/apps/**", "to": "@artifact/"}]}],
        }
        generator = make("source.extensions.fluxcd.io/v1beta1", "ArtifactGenerator", "g", spec=spec)
        self.write("k.yaml", [generator, flux_kustomization("k", "./prod", "ExternalArtifact")])
        self.assertEqual(self.targets(), {"k": ["default/web"]})

    def test_remote_sources_leave_the_manifests_beside_them_checked(self):
        remote = [flux_kustomization("k", ".", "OCIRepository"), helm_release("redis", "redis", "HelmRepository")]
        self.write("deploy/all.yaml", [*remote, app("web")])
        self.assertEqual(self.targets("deploy"), {"k": None, "redis": None, "manifests": ["default/web"]})


if __name__ == "__main__":
    unittest.main()
