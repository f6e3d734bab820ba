"""Targets that the real kustomize and helm render."""

import os
import pathlib
import subprocess
import sys
import unittest

sys.path.append(str(pathlib.Path(__file__).parents[1] / "commands"))

from gitops import URL, TargetTest, app, application, flux_kustomization, helm_release
from support import basics, make, node

TEMPLATE = """
    apiVersion: v1
    kind: Pod
    metadata:
      name: {{ .Release.Name }}
      annotations:
        values: {{ toJson .Values | quote }}
    spec:
      containers:
      - name: app
        image: app:1
        resources:
          requests:
            cpu: {{ .Values.cpu | default "1" | quote }}
    """


class RenderedTest(TargetTest):
    def setUp(self):
        super().setUp()
        self.environment |= {"PATH": os.environ["PATH"], "HOME": str(self.folder / ".home")}

    def chart(self, folder="chart", template=TEMPLATE):
        self.write(f"{folder}/Chart.yaml", "apiVersion: v2\nname: chart\nversion: 1.0.0\n")
        self.write(f"{folder}/values.yaml", "a: chart\n")
        self.write(f"{folder}/templates/all.yaml", template)

    def overlay(self, name, more=""):
        self.write("base/web.json", app("web"))
        self.write("base/kustomization.yaml", "resources: [web.json]\n")
        self.write(f"overlays/{name}/kustomization.yaml", f"resources: [../../base]\nnamespace: {name}\n{more}")

    def release(self, *arguments):
        """Its name, and the values that the chart saw."""
        found = self.only_workload(*arguments)
        return f"{found['namespace']}/{found['name']}", found["pod"]["metadata"]["annotations"]["values"]


class Folders(RenderedTest):
    def test_a_folder_that_comes_down_to_one_overlay(self):
        self.overlay("prod", "patches: [{path: patch.yaml}]\n")
        self.write("overlays/prod/patch.yaml", make("apps/v1", "Deployment", "web", spec={"replicas": 2}))
        self.assertEqual(self.targets(), {"overlays/prod": ["prod/web"]})

    def test_named_ones_are_separate(self):
        self.overlay("prod")
        self.overlay("staging")
        self.chart()
        subprocess.run(
            ["helm", "package", "chart"], cwd=self.folder, env=self.environment, check=True, capture_output=True
        )
        self.assertEqual(
            self.targets(
                "overlays/prod/", "overlays/staging/kustomization.yaml", "chart/Chart.yaml", "chart-1.0.0.tgz"
            ),
            {
                "overlays/prod": ["prod/web"],
                "overlays/staging": ["staging/web"],
                "chart": ["default/chart"],
                "chart-1.0.0.tgz": ["default/chart"],
            },
        )

    def test_flags_go_on_top_of_the_settings(self):
        self.chart()
        self.write("prod.yaml", "a: file\n")
        entry = "{path: chart, values: prod.yaml, set: {b: '1.10', c: 2, d: 'x,y'}, release: api, namespace: shop}"
        self.write(".podfit.yaml", f"version: 1\ntargets: [{entry}]\n")
        self.assertEqual(self.release(), ("shop/api", '{"a":"file","b":"1.10","c":2,"d":"x,y"}'))
        self.assertEqual(
            self.release("chart", "--set", "b=3", "--release", "new"),
            ("shop/new", '{"a":"file","b":3,"c":2,"d":"x,y"}'),
        )


class ArgoCd(RenderedTest):
    def test_helm(self):
        self.chart()
        self.write("chart/web.yaml", "a: file\nb: file\n")
        self.write("note.txt", "text")
        helm = {
            "valueFiles": ["$ARGOCD_APP_NAME.yaml", "absent.yaml"],
            "ignoreMissingValueFiles": True,
            "values": "b: inline\nc: inline",
            "parameters": [{"name": "c", "value": "x,y"}, {"name": "d", "value": "1", "forceString": True}],
            "fileParameters": [{"name": "e", "path": "/note.txt"}],
        }
        self.write("a.json", application("web", "chart", helm=helm))
        self.assertEqual(self.release(), ("web/web", '{"a":"file","b":"inline","c":"x,y","d":"1","e":"text"}'))

    def test_a_finding_points_into_inline_values(self):
        self.chart()
        self.write(
            "a.yaml",
            f"""
            apiVersion: argoproj.io/v1alpha1
            kind: Application
            metadata: {{name: web}}
            spec:
              source:
                repoURL: {URL}
                path: chart
                helm:
                  values: |
                    a: b
                    cpu: "9"
              destination: {{namespace: default}}
            """,
        )
        self.run_check("--cluster", self.write("cluster.json", [*basics(), node()]))
        self.assert_points_at(self.last.finding("pod-pending"), 'cpu: "9"')

    def test_a_remote_chart_with_local_values(self):
        self.chart("vendor/redis")
        self.write("values/redis.yaml", "a: local\n")
        remote = {"repoURL": "https://charts.example.com/", "chart": "redis"}
        sources = [{**remote, "helm": {"valueFiles": ["$own/values/redis.yaml"]}}, {"repoURL": URL, "ref": "own"}]
        self.write("a.json", application("cache", spec={"sources": sources}))
        self.assertEqual(self.targets("a.json"), {"cache": None})
        for key in ("https://charts.example.com/redis", "redis"):
            self.write(".podfit.yaml", f"version: 1\ntargets: [{{path: ., charts: {{'{key}': vendor/redis}}}}]\n")
            self.assertEqual(self.release(), ("cache/cache", '{"a":"local"}'))

    def test_kustomize(self):
        self.overlay("prod")
        kustomize = {
            "images": ["app=registry.example.com:5000/app:2"],
            "namePrefix": "eu-",
            "replicas": [{"name": "web", "count": "3"}],
            "commonLabels": {"of": "${ARGOCD_APP_NAME}"},
        }
        self.write("overlays/prod/application.json", application("shop", "overlays/prod", kustomize=kustomize))
        found = self.only_workload()
        self.assertEqual(
            [found[key] for key in ("target", "namespace", "name", "desired")], ["shop", "prod", "eu-web", 3]
        )
        self.assertEqual(found["pod"]["spec"]["containers"][0]["image"], "registry.example.com:5000/app:2")
        self.assertEqual(found["pod"]["metadata"]["labels"]["of"], "shop")

    def test_applications_that_a_chart_renders(self):
        self.overlay("prod")
        self.overlay("staging")
        self.chart("apps", application("{{ .Values.a }}", "overlays/{{ .Values.a }}"))
        self.assertEqual(self.targets("apps", "--set", "a=staging"), {"staging": ["staging/web"]})
        self.write("apps/values.yaml", "a: prod\n")
        self.assertEqual(self.targets(), {"overlays/staging": None, "prod": ["prod/web"]})

    def test_a_chart_that_declares_itself_without_end(self):
        self.chart("apps", application("{{ .Release.Name }}x", "apps"))
        self.assert_refuses(["apps"], "levels deep")

    def test_fix_reaches_the_source_of_each_object(self):
        self.write("built/kustomization.yaml", "resources: [web.json]\n")
        self.write("built/web.json", app("web", cpu="5"))
        self.write("plain/db.json", app("db"))
        sources = [{"repoURL": URL, "path": each} for each in ("plain", "built")]
        self.write("a.json", application("default", spec={"sources": sources}))
        plain = (self.folder / "plain/db.json").read_bytes()
        cluster = self.write("cluster.json", [*basics(), node()])
        done = self.podfit("fix", "a.json", "--cluster", cluster, "--write", "--unsafe")
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.assertEqual((self.folder / "plain/db.json").read_bytes(), plain)
        self.run_check("a.json", "--cluster", cluster)
        self.assertEqual(self.last.verdicts, {"db": "runs", "web": "runs"})


class Flux(RenderedTest):
    def test_a_folder_with_no_kustomization(self):
        self.overlay("prod")
        self.write("overlays/db.yaml", app("db"))
        self.write("overlays/values.yaml", "a: 1\n")
        images = [{"name": "app", "newTag": "2"}]
        self.write(
            "k.yaml", flux_kustomization("k", "overlays", targetNamespace="shop", nameSuffix="-a", images=images)
        )
        self.assertEqual(self.targets(), {"k": ["shop/db-a", "shop/web-a"]})
        self.assertEqual({each["pod"]["spec"]["containers"][0]["image"] for each in self.data["workloads"]}, {"app:2"})

    def test_a_bootstrapped_cluster_with_a_patched_release(self):
        self.chart()
        references = [{"kind": "ConfigMap", "name": "values"}, {"kind": "ConfigMap", "name": "more", "optional": True}]
        release = helm_release("web", "./chart", targetNamespace="shop", values={"c": "base"}, valuesFrom=references)
        self.write("base/release.yaml", release)
        self.write(
            "base/values.yaml", make("v1", "ConfigMap", "values", "apps", data={"values.yaml": "b: map\nc: map"})
        )
        self.write("base/kustomization.yaml", "resources: [release.yaml, values.yaml]\n")
        self.write("prod/patch.yaml", {**release, "spec": {"values": {"c": "${tier}"}}})
        self.write("prod/kustomization.yaml", "resources: [../base]\npatches: [{path: patch.yaml}]\n")
        self.write(
            "cluster/apps.yaml", flux_kustomization("apps", "./prod", postBuild={"substitute": {"tier": "gold"}})
        )
        self.write("cluster/flux-system/sync.yaml", flux_kustomization("flux-system", "./cluster"))
        self.write("cluster/flux-system/kustomization.yaml", "resources: [sync.yaml]\n")
        self.assertEqual(self.targets(), {"apps": [], "web": ["shop/shop-web"]})
        self.assertEqual(self.release(), ("shop/shop-web", '{"a":"chart","b":"map","c":"gold"}'))

    def test_values_from_other_objects(self):
        self.chart()
        values = make("v1", "ConfigMap", "values", "apps", data={"b": "'7'"})
        quoted = {"kind": "ConfigMap", "name": "values", "valuesKey": "b", "targetPath": "b"}
        self.write("r.json", [helm_release("web", "chart", valuesFrom=[quoted]), values])
        self.assertEqual(self.targets("r.json", "--target", "web"), {"web": ["apps/web"]})
        self.assertIn('"b":"7"', self.release()[1])
        for fields in ({"valuesFrom": [{"kind": "Secret", "name": "s", "optional": True}]}, {"releaseName": "a" * 54}):
            self.write("r.json", helm_release("web", "chart", **fields))
            self.assertEqual(self.targets("r.json"), {"web": None})

    def test_values_files_replace_those_of_the_chart(self):
        self.chart()
        self.write("chart/prod.yaml", "b: prod\n")
        release = helm_release("web", "chart", releaseName="api")
        release["spec"]["chart"]["spec"]["valuesFiles"] = ["./chart/prod.yaml"]
        self.assertEqual(self.release(self.write("r.yaml", release)), ("apps/api", '{"b":"prod"}'))


if __name__ == "__main__":
    unittest.main()
