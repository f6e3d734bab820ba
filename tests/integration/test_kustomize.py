"""Folders that the real kustomize builds: where findings point, and what fixes write or suggest."""

import json
import os
import pathlib
import shutil
import subprocess
import tempfile
import textwrap
import unittest

import yaml

PODFIT = os.environ["PODFIT"]
SNAPSHOT = pathlib.Path(__file__).resolve().parents[1] / "formats/snapshot-v1.json"
GPU = "nvidia.com/gpu"
OVERLAY = "overlays/prod"
KUSTOMIZATION = f"{OVERLAY}/kustomization.yaml"
PATCH = f"{OVERLAY}/patch.yaml"

CLUSTER = """
    {apiVersion: v1, kind: Namespace, metadata: {name: default}}
    ---
    {apiVersion: v1, kind: ServiceAccount, metadata: {name: default, namespace: default}}
    ---
    {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: high}, value: 1}
    ---
    apiVersion: v1
    kind: Node
    metadata: {name: n1, labels: {kubernetes.io/hostname: n1}}
    status: {allocatable: {cpu: "4", memory: 16Gi, pods: "110"}}
"""
WEB = """
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
      labels: {tier: front}
    spec:
      replicas: 1
      selector:
        matchLabels: {app: web}
      template:
        metadata:
          labels: {app: web}
        spec:
          containers:
          - name: app
            image: app:1
            resources:
              requests:
                cpu: 100m  # measured
          - name: proxy
            image: proxy:1
"""
LIMITS = """
    apiVersion: v1
    kind: LimitRange
    metadata:
      name: bounds
    spec:
      limits:
      - type: Container
        max:
          memory: 1Gi
"""
QUOTA = f"{{apiVersion: v1, kind: ResourceQuota, metadata: {{name: gpus}}, spec: {{hard: {{requests.{GPU}: 8}}}}}}\n"


def text(content):
    return textwrap.dedent(content).lstrip("\n")


def block(content, indent):
    return "|-\n" + textwrap.indent(text(content), " " * indent)


def web_patch(spec):
    return "apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: web\nspec:\n" + textwrap.indent(text(spec), "  ")


def container_patch(name, line):
    return web_patch(f"template:\n  spec:\n    containers:\n    - name: {name}\n      {line}\n")


GPU_MERGE = text(LIMITS) + f"      {GPU}: 1  # here\n"
GPU_OPERATIONS = "- op: add\n  path: /spec/limits/0/max/nvidia.com~1gpu\n  value: 1  # here\n"
GPU_JSON = '[\n {"op": "add",\n  "path": "/spec/limits/0/max/nvidia.com~1gpu",\n  "value": 1}\n]\n'
TARGET = "  target: {version: v1, kind: LimitRange, name: bounds}\n"
BUILTIN = "apiVersion: builtin\nkind: PatchTransformer\nmetadata: {name: gpu}\npath: patch.yaml\n"

# The overlay's fields, and its other files. The GPU's line is the last that has "here" or `"value"`.
PATCH_FORMS = {
    "merge patch": ("patches:\n- path: patch.yaml\n", {PATCH: GPU_MERGE}),
    "with CRLF": ("patches:\n- path: patch.yaml\n", {PATCH: GPU_MERGE.replace("\n", "\r\n")}),
    "second document": (
        "patchesStrategicMerge: [patch.yaml]\n",
        {PATCH: web_patch("replicas: 2\n---\n").replace("  ---", "---") + GPU_MERGE},
    ),
    "inline merge patch": (f"patches:\n- patch: {block(GPU_MERGE, 4)}", {}),
    "inline, in the old field": (f"patchesStrategicMerge:\n- {block(GPU_MERGE, 2)}", {}),
    "merge patch by pattern": (
        "patches:\n- path: patch.yaml\n  target: {kind: Limit.*, name: b.*s, labelSelector: '!tier'}\n",
        {PATCH: GPU_MERGE.replace("bounds", "any")},
    ),
    "operations": (f"patches:\n- path: patch.yaml\n{TARGET}", {PATCH: GPU_OPERATIONS}),
    "inline operations": (f"patches:\n- patch: {block(GPU_OPERATIONS, 4)}{TARGET}", {}),
    "operations in JSON": (f"patchesJson6902:\n- path: gpu.json\n{TARGET}", {f"{OVERLAY}/gpu.json": GPU_JSON}),
    "component": (
        "components: [../../gpu]\n",
        {"gpu/Kustomization": "kind: Component\npatches:\n- path: gpu.yaml\n", "gpu/gpu.yaml": GPU_MERGE},
    ),
    "built-in plugin": ("transformers: [plugin.yaml]\n", {f"{OVERLAY}/plugin.yaml": BUILTIN, PATCH: GPU_MERGE}),
}


class KustomizeTest(unittest.TestCase):
    def setUp(self):
        self.assertIsNotNone(shutil.which("kustomize"), "kustomize is not in PATH")
        self.folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.environment = {**os.environ, "KUBECONFIG": str(self.folder / "kubeconfig")}
        self.write({".podfit.yaml": "version: 1\nsets: []\n", "cluster.yaml": CLUSTER})
        self.write({"base/kustomization.yaml": "resources: [web.yaml, limits.yaml]\n"})
        self.write({"base/web.yaml": WEB, "base/limits.yaml": LIMITS})

    def write(self, files):
        for name, content in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_bytes(text(content).encode())

    def overlay(self, fields="", files=None, resources="../../base"):
        self.write({KUSTOMIZATION: f"resources: [{resources}]\n{text(fields)}", **(files or {})})

    def read(self, name):
        return (self.folder / name).read_bytes().decode()

    def files(self):
        return {
            str(each.relative_to(self.folder)): each.read_bytes() for each in self.folder.rglob("*") if each.is_file()
        }

    def run_in_folder(self, *command):
        return subprocess.run(
            command, cwd=self.folder, env=self.environment, capture_output=True, text=True, check=False
        )

    def podfit(self, command, *flags):
        done = self.run_in_folder(PODFIT, command, OVERLAY, "--cluster", "cluster.yaml", "-o", "json", *flags)
        self.assertIn(done.returncode, (0, 1), done.stderr)
        return json.loads(done.stdout)

    def finding(self, rule, *flags):
        findings = self.podfit("check", *flags)["findings"]
        self.assertIn(rule, [each["rule"] for each in findings], findings)
        return next(each for each in findings if each["rule"] == rule)

    def built(self):
        done = self.run_in_folder("kustomize", "build", OVERLAY)
        self.assertEqual(done.returncode, 0, done.stderr)
        return {each["kind"]: each for each in yaml.safe_load_all(done.stdout)}

    def line_at(self, location):
        return location["file"], self.read(location["file"]).splitlines()[location["line"] - 1][
            location["column"] - 1 :
        ]

    def fix(self, *flags):
        """The names of the files that `fix --write` changes."""
        before = self.files()
        self.repair = self.podfit("fix", "--write", *flags)
        return {name for name, content in self.files().items() if before.get(name) != content}

    def assert_all_run(self):
        self.assertEqual({each["verdict"] for each in self.podfit("check", "--no-fixes")["workloads"]}, {"runs"})


class Origins(KustomizeTest):
    def assert_refused_at(self, file, start):
        findings = self.podfit("check", "--no-fixes")["findings"]
        lines = [self.line_at(label["location"]) for each in findings for label in each["labels"] if label["location"]]
        self.assertTrue(any(name == file and line.startswith(start) for name, line in lines), lines)

    def test_a_gpu_max_is_found_in_every_form_of_patch(self):
        for name, (fields, files) in PATCH_FORMS.items():
            with self.subTest(name):
                self.overlay("namePrefix: prod-\n" + fields, files)
                file, line = self.line_at(self.finding("pod-pending", "--no-fixes")["location"])
                self.assertEqual(file, list(files)[-1] if files else KUSTOMIZATION)
                self.assertRegex(line, rf'^({GPU}: 1  # here|value: 1  # here|"value": 1)')

    def test_the_last_patch_wins_over_layers_that_rename(self):
        self.write({"middle/kustomization.yml": "resources: [../base]\nnameSuffix: -eu\npatches:\n- path: p.yaml\n"})
        self.write({"middle/p.yaml": web_patch("replicas: -1\nminReadySeconds: -2\n")})
        self.overlay("patches:\n- path: patch.yaml\n", {PATCH: web_patch("replicas: -1\n")}, resources="../../middle")
        self.assert_refused_at(PATCH, "replicas: -1")
        self.assert_refused_at("middle/p.yaml", "minReadySeconds: -2")

    def test_a_value_that_no_patch_sets_stays_in_the_base(self):
        self.write({"base/web.yaml": WEB.replace("100m", "-1")})
        self.overlay("patches:\n- path: patch.yaml\n", {PATCH: container_patch("proxy", "image: proxy:2")})
        self.assert_refused_at("base/web.yaml", "cpu: -1")

    def test_an_index_counts_in_the_order_that_a_merge_leaves(self):
        operations = "- {op: add, path: /spec/template/spec/containers/1/imagePullPolicy, value: Seldom}"
        target = "{labelSelector: 'tier in (front, back)'}"
        fields = f"patches:\n- path: patch.yaml\n- target: {target}\n  patch: '{operations}'\n"
        self.overlay(fields, {PATCH: container_patch("proxy", "image: proxy:2")})
        self.assert_refused_at(KUSTOMIZATION, "value: Seldom")

    def test_the_kustomizations_own_fields(self):
        replacement = """
            configMapGenerator:
            - {name: knobs, literals: [POLICY=Seldom]}
            replacements:
            - source: {kind: ConfigMap, name: knobs, fieldPath: data.POLICY}
              targets:
              - select: {kind: Deployment}
                options: {create: true}
                fieldPaths:
                - spec.template.spec.containers.[name=proxy].imagePullPolicy
        """
        for fields, start in (
            ("replicas:\n- name: web\n  count: -3\n", "count: -3"),
            ("namespace: Not_A_Name\n", "namespace: Not_A_Name"),
            ("namePrefix: Bad_\n", "namePrefix: Bad_"),
            ("labels:\n- includeSelectors: true\n  pairs:\n    team: not a value\n", "team: not a value"),
            ("configMapGenerator:\n- name: Bad_Name\n  literals: [a=b]\n", "name: Bad_Name"),
            (replacement, "spec.template.spec.containers.[name=proxy]"),
        ):
            with self.subTest(start):
                self.overlay(fields)
                self.assert_refused_at(KUSTOMIZATION, start)

    def test_an_image_is_found_at_its_new_tag(self):
        self.write({".podfit.yaml": "version: 1\nsets: [hygiene]\n"})
        self.overlay("images:\n- name: proxy\n  newTag: latest\n")
        self.assert_refused_at(KUSTOMIZATION, "newTag: latest")

    def test_an_application_overrides_the_kustomization(self):
        application = f"""
            apiVersion: argoproj.io/v1alpha1
            kind: Application
            metadata: {{name: shop}}
            spec:
              destination: {{namespace: default}}
              source:
                repoURL: https://example.com/shop.git
                path: {OVERLAY}
                kustomize:
                  namePrefix: argo-
                  replicas:
                  - name: web
                    count: -4
        """
        self.overlay("namePrefix: prod-\nreplicas:\n- {name: web, count: 2}\n", {"app.yaml": application})
        self.run_in_folder("git", "init", "--quiet")
        before = self.files()
        done = self.run_in_folder(PODFIT, "check", "app.yaml", "-o", "json")
        (finding,) = (each for each in json.loads(done.stdout)["findings"] if each["severity"] == "error")
        self.assertIn("argo-web", finding["message"])
        self.assertEqual(self.line_at(finding["location"]), ("app.yaml", "count: -4"))
        self.assertEqual(self.files(), before)

    def test_no_report_quotes_a_secret_that_a_patch_or_a_generator_holds(self):
        proxy = "- {name: proxy, image: p, imagePullPolicy: Seldom, env: [{name: TOKEN, value: hunter1}]}"
        self.write({"base/web.yaml": text(WEB).replace("- name: proxy\n        image: proxy:1", proxy)})
        fields = """
            secretGenerator: [{name: Bad_Name, literals: [TOKEN=hunter2]}]
            patches:
            - target: {kind: Deployment}
              patch: |
                - {op: replace, path: /spec/template/spec/containers/1/env/0/value, value: hunter3}
                - {op: add, path: /spec/template/spec/containers/1/env/-, value: {name: "=", value: hunter4}}
        """
        self.overlay(fields)
        shown = self.run_in_folder(PODFIT, "check", OVERLAY, "--cluster", str(SNAPSHOT)).stdout
        self.assertRegex(shown, r"Seldom, env: .*\*{7}")
        self.assertRegex(shown, r"Bad_Name, literals: \[\*+\]")
        self.assertIn('{name: "=", value: *******}', shown)
        self.assertNotIn("hunter", shown)


class Building(KustomizeTest):
    def assert_fails(self, *words):
        done = self.run_in_folder(PODFIT, "check", OVERLAY)
        self.assertEqual((done.returncode, done.stdout), (2, ""), done.stderr)
        for each in words:
            self.assertIn(each, done.stderr)

    def test_kubectl_builds_where_there_is_no_kustomize(self):
        self.overlay("namePrefix: prod-\n")
        (self.folder / "bin").mkdir()
        (self.folder / "bin/kubectl").symlink_to(shutil.which("kubectl"))
        self.environment["PATH"] = str(self.folder / "bin")
        self.assertEqual([each["name"] for each in self.podfit("check")["workloads"]], ["prod-web"])

    def test_faults_are_told_in_kustomizes_words(self):
        self.overlay(resources="../../base, gone.yaml")
        self.assert_fails("kustomize build exited with status 1", f" {OVERLAY}/gone.yaml: no such file")
        self.overlay(files={"base/kustomization.yaml": f"resources: [../{OVERLAY}]\n"})
        self.assert_fails("cycle detected")
        self.overlay("helmCharts:\n- name: local\n", resources="")
        self.assert_fails("--enable-helm")

    def test_only_flux_reads_a_file_outside_the_folder(self):
        flux = f"""
            apiVersion: kustomize.toolkit.fluxcd.io/v1
            kind: Kustomization
            metadata: {{name: shop, namespace: flux-system}}
            spec:
              path: {OVERLAY}
              sourceRef: {{kind: GitRepository, name: flux-system}}
              namePrefix: flux-
        """
        self.overlay(files={"flux.yaml": flux}, resources="../../base/web.yaml")
        self.assert_fails("is not in or below")
        self.run_in_folder("git", "init", "--quiet")
        done = self.run_in_folder(PODFIT, "check", "flux.yaml", "-o", "json")
        self.assertIn("flux-web", [each["name"] for each in json.loads(done.stdout)["workloads"]])

    def test_an_empty_build_is_an_error(self):
        self.overlay("namePrefix: prod-\n", resources="")
        self.assert_fails("builds no objects")

    def test_only_what_the_build_reads_counts_as_a_change(self):
        read = {
            "base/web.yaml": WEB,
            PATCH: web_patch("replicas: 2\n"),
            f"{OVERLAY}/app.env": "A=b\n",
            f"{OVERLAY}/app.conf": "a\n",
            f"{OVERLAY}/names.yaml": "nameReference: []\n",
            f"{OVERLAY}/copies.yaml": "source: {kind: Deployment}\ntargets: [{select: {kind: Pod}}]\n",
            f"{OVERLAY}/plugin.yaml": BUILTIN,
        }
        unread = {f"{OVERLAY}/README.md": "", "base/unused.yaml": "", "overlays/dev/kustomization.yaml": ""}
        fields = """
            configMapGenerator: [{name: app, envs: [app.env], files: [conf=app.conf]}]
            configurations: [names.yaml]
            replacements: [{path: copies.yaml}]
            transformers: [plugin.yaml]
        """
        self.overlay(fields, read | unread)
        for command in ("init", "add .", "-c user.name=t -c user.email=t@example.com commit -m first"):
            self.assertEqual(self.run_in_folder("git", *command.split()).returncode, 0)
        for name, content in (read | unread).items():
            with self.subTest(name):
                self.write({name: text(content) + "# changed\n"})
                self.assertEqual(bool(self.podfit("check", "--changed-since", "HEAD")["workloads"]), name in read)
                self.write({name: content})


class Fixes(KustomizeTest):
    def paste(self, suggestion):
        """Does what the suggestion's comments say."""
        fields, *resources = suggestion.split("---\n")
        self.assertTrue(f"\n# Add to {KUSTOMIZATION}" in f"\n{fields}", suggestion)
        kustomization = yaml.safe_load(self.read(KUSTOMIZATION))
        for key, entries in yaml.safe_load(fields).items():
            kustomization[key] = kustomization.get(key, []) + entries
        self.write({KUSTOMIZATION: yaml.safe_dump(kustomization)})
        self.write({each.splitlines()[0].removeprefix("# Save as "): each for each in resources})

    def test_a_gpu_max_is_taken_out_of_every_form_of_patch(self):
        self.write({f"{OVERLAY}/quota.yaml": QUOTA})
        for name, (fields, files) in PATCH_FORMS.items():
            with self.subTest(name):
                self.overlay("namePrefix: prod-  # kept\n" + fields, files, resources="../../base, quota.yaml")
                # A file with no operation left is dropped from the kustomization.
                edited = list(files)[-1] if files and "operations" not in name else KUSTOMIZATION
                self.assertEqual(self.fix(), {edited}, self.repair)
                self.assertEqual(self.built()["LimitRange"]["spec"]["limits"][0]["max"], {"memory": "1Gi"})
                self.assertIn("# kept", self.read(KUSTOMIZATION))

    def test_a_fault_of_the_base_is_removed_there_with_its_quota_beside_it(self):
        self.overlay("namePrefix: prod-\n", {"base/limits.yaml": GPU_MERGE})
        self.assertEqual(self.fix(), {"base/limits.yaml"}, self.repair)
        self.assertEqual(self.built()["ResourceQuota"]["metadata"], {"name": "prod-gpu-quota"})
        self.assert_all_run()

    def test_the_quota_for_a_fault_of_the_overlay_stays_out_of_the_base(self):
        self.overlay("namePrefix: prod-\nnamespace: default\npatches:\n- path: patch.yaml\n", {PATCH: GPU_MERGE})
        diff = self.podfit("fix")["repair"]["diff"]
        self.assertEqual(self.fix(), {KUSTOMIZATION, PATCH, f"{OVERLAY}/resourcequota-gpu-quota.yaml"}, self.repair)
        self.assertEqual(self.built()["ResourceQuota"]["metadata"], {"name": "prod-gpu-quota", "namespace": "default"})
        self.assert_all_run()
        undone = subprocess.run(["git", "apply", "--reverse"], input=diff, text=True, cwd=self.folder, check=False)
        self.assertEqual((undone.returncode, self.read(PATCH)), (0, GPU_MERGE))

    def test_one_operation_of_several_is_removed(self):
        other = "- {op: replace, path: /spec/limits/0/max/memory, value: 2Gi}  # kept\n"
        files = {PATCH: GPU_OPERATIONS + other, f"{OVERLAY}/quota.yaml": QUOTA}
        self.overlay(f"patches:\n- path: patch.yaml\n{TARGET}", files, resources="../../base, quota.yaml")
        self.assertEqual(self.fix(), {PATCH}, self.repair)
        self.assertEqual(self.read(PATCH), other)

    def test_a_suggested_resource_works_when_it_is_saved(self):
        # The patch is another LimitRange's too, so it cannot be edited for one.
        other = text(LIMITS).replace("name: bounds", "name: bounds\n  namespace: other")
        fields = "namePrefix: prod-\npatches:\n- {path: patch.yaml, target: {kind: LimitRange}}\n"
        self.overlay(fields, {PATCH: GPU_MERGE, f"{OVERLAY}/other.yaml": other}, resources="../../base, other.yaml")
        self.paste(self.finding("pod-pending")["fixes"][0]["patch"])
        self.assertIn("ResourceQuota", self.built())
        self.assertEqual(self.run_in_folder("kustomize", "build", OVERLAY).stdout.count(f" {GPU}:"), 1)
        self.assertEqual([each["verdict"] for each in self.podfit("check")["workloads"]], ["runs"])

    def test_an_amount_changes_in_the_overlays_patch(self):
        patch = container_patch("app", "resources: {requests: {cpu: 64}}  # a guess")
        self.overlay("patches:\n- path: patch.yaml\n", {PATCH: patch})
        self.assertEqual(self.fix("--unsafe"), {PATCH}, self.repair)
        self.assertIn("# a guess", self.read(PATCH))
        self.assert_all_run()

    def test_an_amount_in_a_shared_base_gets_a_patch_instead(self):
        self.write({"base/web.yaml": WEB.replace("100m", "64")})
        self.write({"base/kustomization.yaml": "resources: [web.yaml]\nnamePrefix: shop-\n"})
        self.overlay("namePrefix: prod-\n")
        self.assertEqual(self.fix("--unsafe"), set())
        fix = self.finding("pod-pending")["fixes"][0]
        self.assertIn("shared base", fix["obstacle"])
        for words in (fix["obstacle"], fix["patch"].splitlines()[0]):
            self.assertRegex(words, r"write \S+ at base/web.yaml:19:13")
        self.assertNotIn("app:1", fix["patch"])
        self.paste(fix["patch"])
        self.assert_all_run()

    def test_two_suggestions_for_one_container_both_hold_and_keep_the_order(self):
        self.write({".podfit.yaml": "version: 1\n", "base/kustomization.yaml": "resources: [web.yaml]\n"})
        self.overlay("namePrefix: prod-\n")
        findings = [each for each in self.podfit("check")["findings"] if '"proxy"' in each["message"]]
        for rule in ("missing-requests", "missing-memory-limit"):
            self.paste(next(each for each in findings if each["rule"] == rule)["fixes"][0]["patch"])
        app, proxy = self.built()["Deployment"]["spec"]["template"]["spec"]["containers"]
        self.assertEqual((app["image"], set(proxy["resources"])), ("app:1", {"requests", "limits"}))

    def test_a_count_of_replicas_is_edited_in_the_kustomization(self):
        scaler = {"scaleTargetRef": {"apiVersion": "apps/v1", "kind": "Deployment", "name": "web"}, "maxReplicas": 3}
        scaler = {
            "apiVersion": "autoscaling/v2",
            "kind": "HorizontalPodAutoscaler",
            "metadata": {"name": "web"},
            "spec": scaler,
        }
        self.write({".podfit.yaml": "version: 1\n", "base/web.yaml": text(WEB).replace("  replicas: 1\n", "")})
        self.overlay(
            "replicas:\n- {name: web, count: 2}\n", {f"{OVERLAY}/hpa.yaml": json.dumps(scaler)}, "../../base, hpa.yaml"
        )
        self.assertEqual(self.fix("--unsafe", "--rule", "replicas-under-hpa"), {KUSTOMIZATION}, self.repair)
        self.assertNotIn("replicas", self.built()["Deployment"]["spec"])

    def test_a_new_field_goes_into_the_overlays_own_patch(self):
        self.write({"cluster.yaml": text(CLUSTER) + "spec: {taints: [{key: pool, value: a, effect: NoSchedule}]}\n"})
        operations = "- {op: replace, path: /spec/replicas, value: 2}\n"
        for patch in (web_patch("replicas: 2\n"), operations):
            with self.subTest(patch):
                self.overlay("patches:\n- {path: patch.yaml, target: {kind: Deployment}}\n", {PATCH: patch})
                self.assertEqual(self.fix("--unsafe"), {PATCH}, self.repair)
                self.assert_all_run()

    def test_an_edit_that_would_reach_another_object_is_refused(self):
        other = (
            text(WEB)
            .replace("name: web", "name: api")
            .replace("app: web", "app: api")
            .replace("replicas: 1", "replicas: 0")
        )
        patch = container_patch("app", "resources: {requests: {cpu: 64}}")
        fields = "patches:\n- {path: patch.yaml, target: {kind: Deployment}}\n"
        self.overlay(fields, {PATCH: patch, f"{OVERLAY}/api.yaml": other}, resources="../../base, api.yaml")
        self.assertEqual(self.fix("--unsafe"), set())
        self.assertIn("would also change Deployment", self.finding("pod-pending")["fixes"][0]["obstacle"])

    def test_a_base_behind_a_link_is_read_from_its_real_folder(self):
        self.write({"far/shop/kustomization.yaml": "resources: [../../base]\n", f"{OVERLAY}/quota.yaml": QUOTA})
        (self.folder / OVERLAY / "shop").symlink_to("../../far/shop")
        self.overlay("patches:\n- path: patch.yaml\n", {PATCH: GPU_MERGE}, resources="shop, quota.yaml")
        self.assertEqual(self.fix(), {PATCH}, self.repair)


if __name__ == "__main__":
    unittest.main()
