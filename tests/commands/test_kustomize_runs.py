"""How kustomize is run, and when it is not. A stand-in takes its place and records its calls."""

import json
import unittest

from support import CommandTest, deployment

URL = "http://127.0.0.1:1/app.yaml"
BUILTIN = {"apiVersion": "builtin", "metadata": {"name": "plugin"}}


class KustomizeRuns(CommandTest):
    def setUp(self):
        super().setUp()
        self.environment["PATH"] = str(self.folder / "bin")
        self.write("app/kustomization.yaml", "resources: [web.yaml]\n")
        self.write("app/web.yaml", deployment())

    def stand_in(self, name="kustomize", body="/bin/cat app/web.yaml"):
        self.write(f"bin/{name}", f'#!/bin/sh\necho {name} "$@" >> calls\n{body}\n')
        (self.folder / "bin" / name).chmod(0o755)

    def calls(self):
        path = self.folder / "calls"
        return path.read_text(encoding="utf-8").splitlines() if path.exists() else []

    def test_kustomize_is_preferred_and_given_no_flags(self):
        self.stand_in("kubectl")
        self.report("app")
        self.stand_in()
        self.report("app")
        folder = self.folder.resolve() / "app"
        self.assertEqual(self.calls(), [f"kubectl kustomize {folder}", f"kustomize build {folder}"])

    def test_a_missing_renderer_is_an_error(self):
        self.assert_cannot_run(self.podfit("check", "app"), "app: ", "neither kustomize nor kubectl was found")

    def test_a_failure_is_told_in_the_renderers_words(self):
        self.stand_in(body='echo "# Warning: an old field" >&2; echo "Error: no luck in $2/web.yaml" >&2; exit 3')
        self.assert_cannot_run(
            self.podfit("check", "app"), "app: kustomize build exited with status 3: no luck in app/web.yaml"
        )

    def test_output_that_is_no_objects_is_an_error(self):
        for body, words in (("true", "builds no objects"), ("echo '- a'", "the output of kustomize build:1:1")):
            with self.subTest(body):
                self.stand_in(body=body)
                self.assert_cannot_run(self.podfit("check", "app"), words)

    def test_an_object_that_cannot_be_traced_points_at_the_kustomization(self):
        self.write("other.json", deployment("other", replicas=-1))
        self.stand_in(body="/bin/cat other.json")
        (finding,) = self.report("app").findings
        self.assertEqual(finding["location"]["file"], "app/kustomization.yaml")

    def test_a_kustomization_that_cannot_be_read_is_not_built(self):
        self.stand_in()
        self.write("app/kustomization.yaml", "resources: [../base]\n")
        self.write("base/kustomization.yaml", "resources:\n- a\n b: c\n")
        self.assert_cannot_run(self.podfit("check", "app"), "base/kustomization.yaml:3:")
        self.assertEqual(self.calls(), [])

    def test_a_plugin_that_cannot_be_read_is_not_run(self):
        self.stand_in()
        plugin = f"{{apiVersion: builtin, kind: PatchTransformer, path: {URL}?a}}"
        self.write("app/plugins/kustomization.yaml", "resources: [plugin.yaml]\n")
        self.write("app/plugins/plugin.yaml", plugin)
        for entry in (plugin, "plugins", "plugins/plugin.yaml"):
            with self.subTest(entry):
                self.write("app/kustomization.yaml", {"transformers": [entry]})
                self.assert_cannot_run(self.podfit("check", "app"), "needs quotes")
                self.assertEqual(self.calls(), [])

    def test_nothing_remote_is_built(self):
        self.stand_in()
        self.write("app/kustomization.yaml", "resources: [../base]\n")
        self.write("base/plugins/kustomization.yaml", "resources: [patch.yaml]\n")
        self.write("base/plugins/patch.yaml", {**BUILTIN, "kind": "PatchTransformer", "path": URL})
        repositories = (
            "github.com/org/repo//base?ref=v1",
            "git@127.0.0.1:org/repo",
            "git::" + URL,
            "ssh://127.0.0.1/a/b",
        )
        for fields in (
            *({"resources": [each]} for each in (URL, URL.upper(), *repositories)),
            *({key: [URL]} for key in ("Resources", "bases", "components", "crds", "configurations", "generators")),
            *({key: [URL]} for key in ("patchesStrategicMerge", "transformers", "validators")),
            *({key: [{"path": URL}]} for key in ("patches", "patchesJson6902", "replacements")),
            {"openapi": {"path": URL}},
            {"configMapGenerator": [{"name": "a", "files": [f"key={URL}"]}]},
            {"secretGenerator": [{"name": "a", "envs": [URL]}]},
            {"helmCharts": [{"name": "a", "repo": URL}]},
            {"transformers": ["plugins"]},
            {"transformers": ["plugins/patch.yaml"]},
            {"generators": [json.dumps({**BUILTIN, "kind": "SecretGenerator", "files": [URL]})]},
        ):
            with self.subTest(fields):
                self.write("base/kustomization.yaml", fields)
                done = self.podfit("check", "app")
                self.assert_says(" ".join(done.stdout.split()), "not-evaluated", "would have to fetch")
                self.assertEqual(self.calls(), [])

    def test_a_remote_source_is_named_without_its_credentials(self):
        self.write("app/kustomization.yaml", {"resources": ["https://me:hunter2@127.0.0.1:1/repo?token=hunter3"]})
        done = self.podfit("check", "app")
        self.assertIn("https://127.0.0.1:1/repo,", done.stdout)
        self.assertNotIn("hunter", done.stdout)


if __name__ == "__main__":
    unittest.main()
