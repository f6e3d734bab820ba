"""Charts that the real Helm renders: where findings point, and what fixes write or suggest."""

import http.server
import json
import os
import pathlib
import shutil
import subprocess
import tempfile
import textwrap
import threading
import unittest

import yaml

PODFIT = os.environ["PODFIT"]
VALUES = "web/values.yaml"
TEMPLATE = "web/templates/pod.yaml"

CLUSTER = """
    {apiVersion: v1, kind: Namespace, metadata: {name: default}}
    ---
    {apiVersion: v1, kind: ServiceAccount, metadata: {name: default, namespace: default}}
    ---
    {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: high}, value: 1}
    ---
    apiVersion: v1
    kind: Node
    metadata: {name: n1, labels: {kubernetes.io/hostname: n1, pool: main}}
    status: {allocatable: {cpu: "4", memory: 16Gi, pods: "110"}}
"""
TAINT = "    spec: {taints: [{key: team, value: ml, effect: NoSchedule}]}\n"
HEAD = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: {{ .Chart.Name }}\nspec:\n"
LIMITS = "apiVersion: v1\nkind: LimitRange\nmetadata: {name: b}\nspec:\n  limits:\n    - type: Container\n      max:\n"
CONTAINER = "  containers:\n    - name: app\n      image: app:1\n"


def pod(resources, spec=""):
    """A template whose container ends with the lines of `resources`."""
    return HEAD + spec + CONTAINER + textwrap.indent(textwrap.dedent(resources).strip("\n"), " " * 6) + "\n"


def asking(cpu, spec=""):
    return pod(f"resources:\n  requests:\n    cpu: {cpu}", spec)


FROM_KEY = asking("{{ .Values.cpu }}")
FROM_TREE = pod("resources:\n  {{- toYaml .Values.resources | nindent 8 }}")


class HelmTest(unittest.TestCase):
    def setUp(self):
        self.folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.environment = {**os.environ, "KUBECONFIG": str(self.folder / "kubeconfig")}
        self.write(".podfit.yaml", "version: 1\nsets: []\n")
        self.write("cluster.yaml", CLUSTER)

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(textwrap.dedent(text).lstrip("\n").encode())
        return name

    def read(self, name):
        return (self.folder / name).read_bytes().decode()

    def chart(self, template, values="", folder="web", dependencies=()):
        metadata = {"apiVersion": "v2", "name": folder.split("/")[-1], "version": "1.0.0"}
        self.write(f"{folder}/Chart.yaml", yaml.safe_dump({**metadata, "dependencies": list(dependencies)}))
        self.write(f"{folder}/values.yaml", values)
        self.write(f"{folder}/templates/pod.yaml", template)

    def run_here(self, *command, stdin=""):
        return subprocess.run(
            command, input=stdin, cwd=self.folder, env=self.environment, capture_output=True, text=True, check=False
        )

    def helm(self, *arguments):
        done = self.run_here("helm", *arguments)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def pack(self, folder, into):
        self.helm("package", folder, "-d", into)
        shutil.rmtree(self.folder / folder)

    def podfit(self, command, *flags, path="web", stdin=""):
        done = self.run_here(PODFIT, command, path, "--cluster", "cluster.yaml", *flags, stdin=stdin)
        self.text = " ".join((done.stdout + done.stderr).split())
        return done

    def assert_points_at(self, file, start, *flags, rule="pod-pending", **how):
        """The finding's line, from its column on, begins with `start`."""
        done = self.podfit("check", "--no-fixes", "-o", "text", "-o", "json=report.json", *flags, **how)
        self.assertIn(done.returncode, (0, 1), done.stderr)
        (place,) = [
            each["location"] for each in json.loads(self.read("report.json"))["findings"] if each["rule"] == rule
        ]
        self.assertEqual(place["file"], file, done.stdout)
        if start is not None:
            line = self.read(file).splitlines()[place["line"] - 1]
            self.assertTrue(line[place["column"] - 1 :].startswith(start), done.stdout)

    def fix(self, *flags):
        done = self.podfit("fix", "--unsafe", "--write", *flags)
        self.assertEqual(done.returncode, 0, done.stderr)


class Rendering(HelmTest):
    def test_the_release_the_namespace_and_the_version_reach_the_templates(self):
        name = "{{ .Release.Name }}-{{ .Release.Namespace }}-{{ .Capabilities.KubeVersion.Minor }}"
        self.chart(asking(1).replace("{{ .Chart.Name }}", name))
        self.podfit("check")
        self.assertIn("Pod default/web-default-34", self.text)
        self.podfit("check", "--release", "shop", "-n", "ml")
        self.assertIn("Pod ml/shop-ml-34", self.text)

    def test_a_broken_template_has_helms_message(self):
        self.chart(asking('{{ required "give a cpu" .Values.cpu }}'))
        self.assertEqual(self.podfit("check").returncode, 2)
        self.assertIn("give a cpu", self.text)

    def test_commas_in_file_names(self):
        self.chart(FROM_KEY, "cpu: 1\n")
        (self.folder / 'a,"b').mkdir()
        self.environment["TMPDIR"] = str(self.folder / 'a,"b')
        self.assert_points_at("a,b.yaml", "cpu: 8", "--values", self.write("a,b.yaml", "cpu: 8\n"))

    def test_a_local_dependency_is_rendered_and_not_copied_in(self):
        self.chart(FROM_KEY, "cpu: 8\n", "libs/db")
        self.chart("", dependencies=[{"name": "db", "version": "1.0.0", "repository": "file://../libs/db"}])
        self.assert_points_at("libs/db/values.yaml", "cpu: 8")
        self.assertFalse((self.folder / "web/charts").exists())

    def test_a_packed_chart(self):
        self.chart(FROM_KEY, "cpu: 8\n")
        self.pack("web", ".")
        self.assert_points_at("web-1.0.0.tgz/templates/pod.yaml", None, path="web-1.0.0.tgz")

    def test_no_schema_is_fetched_even_for_a_packed_subchart(self):
        requests = []

        class Handler(http.server.BaseHTTPRequestHandler):
            def do_GET(self):
                requests.append(self.path)
                self.send_error(404)

        server = self.enterContext(http.server.HTTPServer(("127.0.0.1", 0), Handler))
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        self.addCleanup(server.shutdown)
        self.chart("")
        self.chart(FROM_KEY, "cpu: 1\n", "db")
        for folder in ("web", "db"):
            self.write(f"{folder}/values.schema.json", json.dumps({"$ref": f"http://127.0.0.1:{server.server_port}/s"}))
        self.pack("db", "web/charts")
        self.assertEqual((self.podfit("check").returncode, requests), (0, []), self.text)

    def test_a_schema_that_is_whole_is_applied(self):
        self.chart(FROM_KEY, "cpu: 1\n")
        self.write("web/values.schema.json", '{"required": ["owner"]}')
        self.assertEqual(self.podfit("check").returncode, 2)
        self.assertIn("owner", self.text)


class Origins(HelmTest):
    def test_the_last_layer_with_the_key_wins(self):
        self.chart(FROM_TREE, "resources: {requests: {cpu: 7}}\n")
        self.assert_points_at(VALUES, "cpu: 7")
        first = self.write("a.yaml", "resources: {requests: {cpu: 8}}\n")
        second = self.write("b.yaml", "resources: {requests: {memory: 1Gi}}\n")
        self.assert_points_at(first, "cpu: 8", "--values", f"./{first}", "--values", second)
        self.assertIn(f"{TEMPLATE}:10", self.text)
        self.assertIn("rendered here, from .Values.resources.requests.cpu", self.text)

    def test_a_parameter_has_its_template_and_key(self):
        self.chart(FROM_TREE, "resources: {requests: {cpu: 8}}\n")
        self.assert_points_at(TEMPLATE, "{{- toYaml", "--set", "resources.requests.cpu=8")
        self.assertIn(".Values.resources.requests.cpu", self.text)

    def test_ways_to_reach_a_key(self):
        self.write("web/templates/_helpers.tpl", '{{- define "size" }}{{ .of.cpu }}{{ end }}')
        for action in [
            "{{ .Values.big.cpu | quote }}",
            '"{{ $.Values.big.cpu }}"',
            "{{ with .Values.big }}{{ .cpu }}{{ end }}",
            "{{ $size := .Values.big }}{{ $size.cpu }}",
            "{{ .Values.unset | default .Values.big.cpu }}",
            '{{ index .Values "big" "cpu" }}',
            "{{ (.Values.big).cpu }}",
            '{{ include "size" (dict "of" .Values.big) }}',
            '{{ if eq .Values.mode "a" }}{{ .Values.decoy }}{{ else if .Values.mode }}{{ .Values.big.cpu }}{{ end }}',
            '{{/* }} .Values.decoy */}}{{ ternary .Values.decoy .Values.big.cpu (hasKey .Values "unset") }}',
        ]:
            with self.subTest(action):
                self.chart(asking(action), "mode: b\ndecoy: 8\nbig:\n  cpu: 8\n")
                self.assert_points_at(VALUES, "cpu: 8")

    def test_what_no_key_gives_stays_in_the_template(self):
        for action in [
            "8",
            "{{ mul .Values.cpu 2 }}",
            "{{ .Values.unset | default 8 }}",
            '{{ $_ := set .Values "cpu" 8 }}{{ .Values.cpu }}',
            "{{ if .Capabilities.APIVersions.Has `v1` }}{{ .Values.a }}{{ else }}{{ .Values.b }}{{ end }}",
        ]:
            with self.subTest(action):
                self.chart(asking(action), "cpu: 4\na: 8\nb: 8\n")
                self.assert_points_at(TEMPLATE, f"cpu: {action}")

    def test_flow_style(self):
        self.chart(pod("resources: {requests: {memory: 1Gi, cpu: {{ .Values.cpu }} }}"), "cpu: 8\n")
        self.assert_points_at(VALUES, "cpu: 8")

    def test_a_helpers_line_is_the_include(self):
        self.chart(pod('{{- include "size" . | nindent 6 }}'))
        self.write("web/templates/_h.tpl", '{{- define "size" -}}\nresources:\n  requests:\n    cpu: 8\n{{- end }}')
        self.assert_points_at(TEMPLATE, "{{- include")

    def test_each_turn_of_a_loop_has_its_own_key(self):
        body = asking("{{ $app.cpu }}").replace(".Chart.Name", "$name")
        self.chart("{{- range $name, $app := .Values.apps }}\n---\n" + body + "{{- end }}\n")
        self.write(VALUES, "apps:\n  c: {cpu: 1}\n  b: {cpu: 8}\n  a: {cpu: 2}\n")
        self.assert_points_at(VALUES, "cpu: 8")
        self.assertIn(".Values.apps.b.cpu", self.text)

    def test_a_shared_key_names_the_template_of_the_findings_object(self):
        self.chart(asking("{{ .Values.cpu }}", "  nodeSelector: {pool: {{ .Values.pool }} }\n"), "cpu: 1\npool: gpu\n")
        self.write("web/templates/a.yaml", "{apiVersion: v1, kind: Namespace, metadata: {name: x}}\n")
        self.write(
            "web/templates/b.yaml",
            "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: b\n  labels:\n    pool: {{ .Values.pool }}\n",
        )
        self.assert_points_at(VALUES, "pool: gpu")
        self.assertIn(f"{TEMPLATE}:6", self.text)

    def test_subcharts_aliases_and_globals(self):
        self.chart(asking("{{ .Values.global.cpu | default .Values.cpu }}"), "cpu: 7\nglobal: {}\n", "web/charts/db")
        alias = [{"name": "db", "version": "1.0.0", "alias": "store"}]
        self.chart("", dependencies=alias)
        self.assert_points_at("web/charts/db/values.yaml", "cpu: 7")
        self.write(VALUES, "db: {cpu: 8}\nstore:\n  cpu: 8 # this\n")
        self.assert_points_at(VALUES, "cpu: 8 # this")
        self.assertIn(".Values.store.cpu", self.text)
        self.write(VALUES, "global: {cpu: 9}\n")
        self.assert_points_at(VALUES, "cpu: 9")
        self.assertIn(".Values.global.cpu", self.text)

    def test_a_packed_subchart(self):
        self.chart("")
        self.chart(FROM_KEY + "      args: [run]\n", "cpu: 7\n", "db")
        self.pack("db", "web/charts")
        self.assert_points_at("web/charts/db/templates/pod.yaml", None)
        self.assertIn("cpu: 7", self.text)
        self.write(VALUES, "db: {cpu: 8}\n")
        self.assert_points_at(VALUES, "cpu: 8")
        self.fix()
        self.assertEqual(self.read(VALUES), 'db: {cpu: "4"}\n')

    def test_a_duplicate_key_is_in_the_template(self):
        self.chart(asking(1) + "      image: app:2\n")
        self.assert_points_at(TEMPLATE, "image: app:2", rule="duplicate-key")

    def test_a_helper_that_calls_itself_ends(self):
        self.chart(asking('{{ include "up" 0 }}'))
        self.write(
            "web/templates/_h.tpl",
            '{{ define "up" }}{{ if lt . 8 }}{{ include "up" (add1 .) }}{{ else }}{{ . }}{{ end }}{{ end }}',
        )
        self.assert_points_at(TEMPLATE, "cpu: {{ include")

    def test_the_values_and_files_of_an_application(self):
        self.chart(FROM_KEY, "cpu: 1\n")
        self.write("web/size.txt", "9")
        for helm, file, start in [
            ("{valuesObject: {cpu: 8}}", "app.yaml", "cpu: 8"),
            ("{fileParameters: [{name: cpu, path: size.txt}]}", "app.yaml", "{name: cpu"),
        ]:
            with self.subTest(helm):
                source = f"{{repoURL: 'https://git.invalid/shop', path: web, helm: {helm}}}"
                head = "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: web}\n"
                self.write("app.yaml", f"{head}spec:\n  destination: {{namespace: default}}\n  source: {source}\n")
                self.assert_points_at(file, start, path="app.yaml")
                self.assertIn("rendered here, from .Values.cpu", self.text)

    def test_piped_output(self):
        self.chart(FROM_TREE, "resources: {}\n")
        output = self.helm("template", "web", "--set", "resources.requests.cpu=8")
        self.assert_points_at(TEMPLATE, "{{- toYaml", path="-", stdin=output)
        self.assertIn(".Values.resources.requests.cpu", self.text)


class Fixes(HelmTest):
    def test_helms_own_chart_takes_all_in_the_users_file(self):
        self.helm("create", "web")
        self.write("cluster.yaml", CLUSTER + TAINT)
        shutil.rmtree(self.folder / "web/templates/tests")
        defaults = self.read(VALUES)
        self.write("prod.yaml", "# prod\nresources:\n  requests:\n    cpu: 8000m # lots\n")
        self.fix("--values", "prod.yaml")
        self.assertEqual(self.read(VALUES), defaults)
        self.assertRegex(self.read("prod.yaml"), r'^# prod\nresources:\n  requests:\n    cpu: "?4"? # lots\n')
        self.assertEqual(yaml.safe_load(self.read("prod.yaml"))["tolerations"][0]["key"], "team")

    def test_with_no_file_the_charts_values_are_edited(self):
        self.chart(FROM_KEY, "# size\r\ncpu: 8\r\n")
        self.fix()
        self.assertEqual(self.read(VALUES), '# size\r\ncpu: "4"\r\n')

    def test_an_empty_file_takes_the_key(self):
        self.chart(FROM_KEY, "cpu: 8\n")
        self.fix("--values", self.write("prod.yaml", "# nothing yet"))
        self.assertEqual((self.read("prod.yaml"), self.read(VALUES)), ('# nothing yet\ncpu: "4"\n', "cpu: 8\n"))

    def test_a_list_is_copied_whole(self):
        self.write("cluster.yaml", CLUSTER + TAINT)
        spec = "  tolerations:\n  {{- toYaml .Values.tolerations | nindent 2 }}\n"
        self.chart(asking(1, spec), "tolerations: [{key: old, operator: Exists}]\n")
        self.fix("--values", self.write("prod.yaml", "a: 1\n"))
        self.assertEqual(
            [each["key"] for each in yaml.safe_load(self.read("prod.yaml"))["tolerations"]], ["old", "team"]
        )

    def test_a_default_is_removed_with_null(self):
        self.chart(asking(1), "max:\n  cpu: 2\n  nvidia.com/gpu: 1\n")
        self.write("web/templates/limits.yaml", LIMITS + "        {{- toYaml .Values.max | nindent 8 }}\n")
        self.fix("--values", self.write("prod.yaml", "a: 1\n"))
        self.assertEqual(yaml.safe_load(self.read("prod.yaml")), {"a": 1, "max": {"nvidia.com/gpu": None}})

    def test_a_snapshot_keeps_secret_values_out_of_diffs(self):
        env = "      env:\n        - name: URL\n          value: {{ .Values.url | b64enc }}\n"
        self.chart(FROM_KEY + env, "url: planted-one\ncpu: 800\npassword: planted-two\n")
        self.podfit("check", "--cluster", str(pathlib.Path(__file__).resolve().parents[1] / "formats/snapshot-v1.json"))
        self.assertIn("-cpu: 800", self.text)
        self.assertNotIn("planted", self.text)

    def test_a_literal_line_is_edited_in_the_template(self):
        self.chart(asking("8000m # lots"))
        self.fix()
        self.assertEqual(self.read(TEMPLATE), asking('"4" # lots'))

    def test_a_field_with_no_key_is_added_to_the_template(self):
        self.write("cluster.yaml", CLUSTER + TAINT)
        self.chart(FROM_KEY, "cpu: 1\n")
        self.fix()
        self.assertEqual(yaml.safe_load(self.helm("template", "web"))["spec"]["tolerations"][0]["key"], "team")
        self.assertEqual(self.read(VALUES), "cpu: 1\n")

    def test_a_new_object_goes_into_the_template(self):
        self.chart(asking(1))
        self.write("web/templates/limits.yaml", LIMITS + "        cpu: {{ 2 }}\n        nvidia.com/gpu: 1\n")
        self.fix()
        kinds = {each["kind"] for each in yaml.safe_load_all(self.helm("template", "web"))}
        self.assertEqual(kinds, {"Pod", "LimitRange", "ResourceQuota"})

    def test_random_values_and_checksums_do_not_stand_in_the_way(self):
        notes = (
            "  annotations:\n    roll: x{{ randAlphaNum 16 }}\n    checksum/all: x{{ toYaml .Values | sha256sum }}\n"
        )
        self.chart(FROM_KEY.replace("spec:\n", notes + "spec:\n"), "cpu: 8\n")
        self.fix()
        self.assertEqual(self.read(VALUES), 'cpu: "4"\n')

    def assert_only_suggested(self, flags, *words):
        before = self.read(VALUES), self.read(TEMPLATE)
        self.assertEqual(self.podfit("fix", "--unsafe", "--write", *flags).returncode, 1)
        self.assertEqual((self.read(VALUES), self.read(TEMPLATE)), before)
        for each in words:
            self.assertIn(each, self.text)

    def test_a_key_that_another_object_uses_is_only_suggested(self):
        self.chart(FROM_KEY, "cpu: 8\n")
        self.write(
            "web/templates/map.yaml",
            "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: m}\ndata:\n  a: x{{ .Values.cpu }}\n",
        )
        self.assert_only_suggested([], "helm also changes data.a of ConfigMap m", '# web/values.yaml cpu: "4"')

    def test_a_key_that_a_parameter_sets_is_only_suggested(self):
        self.chart(FROM_KEY, "cpu: 1\n")
        self.assert_only_suggested(["--set", "cpu=8"], ".Values.cpu is overridden by --set cpu", 'cpu: "4"')

    def test_a_computed_value_is_suggested_for_the_template(self):
        self.chart(asking("{{ mul .Values.cpu 2 }}"), "cpu: 4\n")
        self.assert_only_suggested([], f'# {TEMPLATE}:11, in spec.containers[0].resources.requests cpu: "4"')


class NewObjects(HelmTest):
    REPLICATED = """
        apiVersion: apps/v1
        kind: Deployment
        metadata:
          name: web
          namespace: %s
        spec:
          replicas: 2
          selector: {matchLabels: {app: web}}
          template:
            metadata: {labels: {app: web}}
            spec: {containers: [{name: app, image: "app:1"}]}
    """
    BUDGET = """
        {{- if .Values.%s.enabled }}
        apiVersion: policy/v1
        kind: PodDisruptionBudget
        metadata: {name: web}
        spec: {maxUnavailable: 1, selector: {matchLabels: {app: web}}}
        {{- end }}
    """

    def setUp(self):
        super().setUp()
        self.write(".podfit.yaml", "version: 1\nsets: []\nrules: {missing-pdb: on}\n")

    def test_the_charts_own_template_is_named_and_gets_no_twin(self):
        self.chart(self.REPLICATED % "default", "budget: {enabled: false}\ncache: {enabled: false}\n")
        self.write("web/templates/cache-budget.yaml", self.BUDGET % "cache")
        self.write("web/templates/pod-budget.yaml", self.BUDGET % "budget")
        before = self.read(TEMPLATE)
        for arguments in (["check"], ["fix", "--unsafe", "--write"]):
            self.podfit(*arguments)
            self.assertIn("web/templates/pod-budget.yaml; turn it on (it depends on .Values.budget.enabled)", self.text)
            self.assertNotIn("kind: PodDisruptionBudget", self.text)
        self.assertEqual(self.read(TEMPLATE), before)
        self.podfit("check", "--set", "budget.enabled=true")
        self.assertNotIn("missing-pdb", self.text)

    def test_it_is_in_its_neighbours_namespace_in_any_release(self):
        for written, expected in (("{{ .Release.Namespace }}", "shop"), ("default", "default")):
            self.chart(self.REPLICATED % written)
            self.podfit("check")
            self.assertEqual(".Release.Namespace" in self.text, expected == "shop", self.text)
            self.fix()
            objects = yaml.safe_load_all(self.helm("template", "web", "-n", "shop"))
            self.assertEqual([each["metadata"]["namespace"] for each in objects], [expected] * 2)
