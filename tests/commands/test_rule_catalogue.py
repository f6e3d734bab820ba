"""What holds for every rule."""

import json
import pathlib

from support import CommandTest

DOCS = pathlib.Path(__file__).parents[2] / "docs"


class Catalogue(CommandTest):
    def setUp(self):
        super().setUp()
        self.write(".podfit.yaml", "version: 1\nsets: [default, hygiene]\n")
        self.rules = json.loads(self.podfit("rules", "-o", "json").stdout)["rules"]

    def fired(self, rule, arguments):
        findings = json.loads(self.podfit("check", *arguments, "-o", "json").stdout)["findings"]
        return [each for each in findings if each["rule"] == rule["id"]]

    def test_each_example_fires_and_its_edit_clears_it(self):
        cured = 0
        for rule in (each for each in self.rules if each["example"]):
            with self.subTest(rule["id"]):
                arguments = [self.write("example.yaml", rule["example"])]
                if rule["exampleCluster"]:
                    arguments += ["--cluster", self.write("cluster.yaml", rule["exampleCluster"])]
                found = self.fired(rule, arguments)
                self.assertTrue(found)
                self.assertEqual(found[0]["location"]["file"], "example.yaml")
                if found[0]["fixes"]:
                    done = self.podfit("fix", *arguments, "--write", "--unsafe", "--rule", rule["id"])
                    self.assertEqual((self.fired(rule, arguments), done.returncode), ([], 0), done.stderr)
                    cured += 1
        self.assertGreater(cured, sum(bool(rule["example"]) for rule in self.rules) // 2)

    def test_each_rule_is_explained(self):
        for rule in self.rules:
            with self.subTest(rule["id"]):
                self.assertRegex(rule["id"], r"^[a-z]+(-[a-z]+)+$")
                self.assertTrue(rule["summary"] and rule["harm"] and rule["cure"])
                self.assertTrue(rule["example"] or rule["set"] == "core")
        ids = [rule["id"] for rule in self.rules]
        self.assertEqual(len(ids), len(set(ids)))
        self.assertEqual([line.split()[0] for line in self.podfit("rules").stdout.splitlines()[1:]], ids)

    def test_one_rule_is_explained_with_its_example_and_cure(self):
        text = self.podfit("rules", "limitrange-max-becomes-default").stdout
        self.assertIn("kind: LimitRange", text)
        self.assertIn("Cure:", text)

    def test_an_unknown_id_gets_a_suggestion(self):
        done = self.podfit("rules", "pod-pendign")
        self.assertEqual(done.returncode, 2)
        self.assertIn('did you mean "pod-pending"?', done.stderr)

    def test_the_reference_is_current(self):
        written = (DOCS / "rules.md").read_text(encoding="utf-8")
        self.assertEqual(written, self.podfit("rules", "-o", "markdown").stdout, "run: podfit rules -o markdown")
