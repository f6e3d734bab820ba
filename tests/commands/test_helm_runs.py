"""What podfit asks of Helm, seen by a stand-in, and what it makes of Helm's output when that is piped in."""

import json
import sys

from support import CommandTest, basics, node

CHART = "apiVersion: v2\nname: web\nversion: 1.0.0\n"
TEMPLATE = """\
apiVersion: v1
kind: Pod
metadata:
  name: {{ .Release.Name }}
spec:
  {{- with .Values.nodeSelector }}
  nodeSelector:
    {{- toYaml . | nindent 4 }}
  {{- end }}
  containers:
    - name: app
      image: app:1
      resources:
        requests:
          cpu: {{ .Values.cpu }}
"""
OUTPUT = """\
---
# Source: web/templates/pod.yaml
apiVersion: v1
kind: Pod
metadata:
  name: shop
spec:
  containers:
    - name: app
      image: app:1
      resources:
        requests:
          cpu: 8
"""


class RunningHelm(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("web/Chart.yaml", CHART)
        self.write("web/templates/pod.yaml", TEMPLATE)
        self.environment["PATH"] = str(self.folder / "bin")

    def stand_in(self, output=OUTPUT, errors="", status=0):
        program = f"""\
            #!{sys.executable}
            import json, os, sys
            files = sorted(os.listdir(sys.argv[-1]))
            with open({str(self.folder / "call.json")!r}, "w") as record:
                json.dump(dict(arguments=sys.argv[1:], environment=dict(os.environ), files=files), record)
            sys.stdout.write({output!r})
            sys.stderr.write({errors!r})
            sys.exit({status})
        """
        (self.folder / self.write("bin/helm", program)).chmod(0o755)

    def call(self):
        return json.loads((self.folder / "call.json").read_bytes())

    def assert_not_called(self):
        self.assertFalse((self.folder / "call.json").exists())

    def test_a_missing_helm_is_an_error(self):
        self.assert_cannot_run(self.podfit("check", "web"), "web: helm was not found")

    def test_a_failure_has_helms_own_message(self):
        self.stand_in("", "Error: parse error at (web/templates/pod.yaml:3)\n\nUse --debug flag\n", 1)
        done = self.podfit("check", "web")
        self.assert_cannot_run(done, "helm exited with status 1: parse error at (web/templates/pod.yaml:3)")
        self.assertNotIn("--debug", done.stderr)

    def test_a_chart_that_renders_nothing_is_an_error(self):
        self.stand_in("\n")
        self.assert_cannot_run(self.podfit("check", "web"), "web: the chart renders no objects")

    def test_no_text_of_the_user_can_be_a_flag(self):
        self.stand_in()
        self.write("--post-renderer=x,y.yaml", "a: 1\n")
        self.report("web", "--values=--post-renderer=x,y.yaml", "--set=--debug=1", "--release=--wait", "-n", "shop")
        arguments = self.call()["arguments"]
        self.assertEqual(arguments[:4], ["template", "--namespace=shop", "--kube-version=1.34.0", "--include-crds"])
        self.assertRegex(arguments[4], r"^--values=/.*/0\.input$")
        self.assertEqual(arguments[5:], ["--set=--debug=1", "--", "--wait", str(self.folder.resolve() / "web")])

    def test_helm_gets_no_cluster_and_no_plugins(self):
        self.stand_in()
        self.environment["HELM_PLUGINS"] = str(self.folder)
        self.report("web")
        for name in ("KUBECONFIG", "HELM_PLUGINS"):
            self.assertRegex(self.call()["environment"][name], r"/podfit-\w+/none$")

    def test_a_url_is_never_passed_on(self):
        self.stand_in()
        done = self.podfit("check", "web", "--values", "https://values.invalid/v.yaml")
        self.assert_cannot_run(done, "podfit fetches nothing")
        self.assert_not_called()

    def test_a_schema_is_kept_only_if_it_is_whole(self):
        self.stand_in()
        for schema, is_kept in [
            ({"$schema": "http://json-schema.org/draft-07/schema#", "items": {"$ref": "#/definitions/a"}}, True),
            ({"allOf": [{"$ref": "https://schemas.invalid/a.json"}]}, False),
            ({"$id": "https://schemas.invalid/", "$ref": "a.json"}, False),
            ({"$schema": "https://schemas.invalid/meta"}, False),
        ]:
            with self.subTest(schema):
                self.write("web/values.schema.json", schema)
                self.report("web")
                self.assertEqual("values.schema.json" in self.call()["files"], is_kept)

    def test_a_missing_remote_dependency_is_not_evaluated(self):
        self.stand_in()
        self.write("web/Chart.yaml", CHART + "dependencies: [{name: db, repository: 'oci://charts.invalid'}]\n")
        done = self.podfit("check", "web")
        self.assert_cannot_run(done, "depends on db", "helm dependency build web")
        self.write("plain/map.json", {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}})
        self.write(".podfit.yaml", "version: 1\ntargets: [{path: web}, {path: plain}]\n")
        report = self.report()
        self.assertEqual(report.status, 0)
        self.assertIn("depends on db", report.finding("not-evaluated")["message"])
        self.assert_not_called()

    def test_dependencies_in_a_circle_are_an_error(self):
        self.write("web/Chart.yaml", CHART + "dependencies: [{name: again, repository: 'file://.'}]\n")
        self.assert_cannot_run(self.podfit("check", "web"), "in a circle")

    def test_bad_values_name_their_line(self):
        self.stand_in()
        self.assert_cannot_run(self.podfit("check", "web", "--values", self.write("v.yaml", "- a\n")), "v.yaml:1:1")


class PipedOutput(CommandTest):
    def setUp(self):
        super().setUp()
        self.cluster = ("--cluster", self.write("cluster.json", [*basics(), node()]))

    def chart(self, folder, cpu):
        self.write(f"{folder}/Chart.yaml", CHART)
        self.write(f"{folder}/values.yaml", f"nodeSelector: {{}}\ncpu: {cpu}\n")
        self.write(f"{folder}/templates/pod.yaml", TEMPLATE)

    def place(self, output=OUTPUT):
        self.last = self.report("-", *self.cluster, stdin=output)
        location = self.last.finding("pod-pending")["location"]
        return location["file"], location["line"]

    def test_without_the_chart_it_names_the_template(self):
        self.assertEqual(self.place(), ("web/templates/pod.yaml", 11))
        self.assertEqual(self.place(OUTPUT.replace("\n", "\r\n")), ("web/templates/pod.yaml", 11))

    def test_a_default_that_was_rendered_is_traced(self):
        self.chart("deploy/apps/front", 8)
        self.assertEqual(self.place(), ("deploy/apps/front/values.yaml", 2))

    def test_a_value_that_the_user_gave_has_its_template_and_key(self):
        self.chart("charts/web", 1)
        self.assertEqual(self.place(), ("charts/web/templates/pod.yaml", 15))
        self.assert_says(self.last.prose, ".Values.cpu")

    def test_a_block_that_the_defaults_leave_out_is_traced(self):
        self.chart("web", 1)
        output = OUTPUT.replace("cpu: 8", "cpu: 1").replace("spec:\n", "spec:\n  nodeSelector:\n    pool: gpu\n")
        self.assertEqual(self.place(output), ("web/templates/pod.yaml", 8))
        self.assert_says(self.last.prose, ".Values.nodeSelector.pool")

    def test_two_charts_of_one_name_are_not_guessed_between(self):
        self.chart("a/one", 8)
        self.chart("b/two", 8)
        self.assertEqual(self.place(), ("web/templates/pod.yaml", 11))

    def test_a_document_with_no_comment_stays_in_the_pipe(self):
        plain = OUTPUT.replace("# Source: web/templates/pod.yaml\n", "").replace("shop", "other")
        self.assertEqual(self.place(OUTPUT.replace("cpu: 8", "cpu: 1") + plain), ("<stdin>", 25))

    def test_fix_gives_a_diff_of_the_pipe(self):
        self.chart("web", 8)
        done = self.podfit("fix", "-", "--unsafe", *self.cluster, stdin=OUTPUT)
        self.assert_says(done.stdout, "<stdin>", "-          cpu: 8\n")

    def test_a_saved_file_keeps_its_findings_and_is_fixed(self):
        self.chart("web", 8)
        report = self.report(self.write("out.yaml", OUTPUT), *self.cluster)
        self.assertEqual(report.finding("pod-pending")["location"], {"file": "out.yaml", "line": 13, "column": 11})
        self.assert_says(report.prose, "rendered from web/templates/pod.yaml")
        self.assertEqual(self.podfit("fix", "out.yaml", "--unsafe", "--write", *self.cluster).returncode, 0)
        self.assertEqual((self.folder / "out.yaml").read_text(), OUTPUT.replace("cpu: 8", 'cpu: "4"'))
