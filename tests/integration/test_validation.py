"""podfit and a real API server judge the same objects: valid ones, and each of them with one value spoiled."""

import copy
import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

import yaml

from recorder.api import ApiError
from recorder.controlplane import ControlPlane

PODFIT = os.environ["PODFIT"]
VALID = list(yaml.safe_load_all(Path(__file__).with_name("valid_objects.yaml").read_text()))
KINDS = {one["kind"] for one in VALID} | {"Namespace", "PersistentVolume", "Service", "ServiceAccount"}
REMOVED = object()


def places(value, path=()):
    children = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, child in children:
        yield (*path, key), child
        yield from places(child, (*path, key))


def replacements(value):
    if isinstance(value, bool):
        return [not value]
    if isinstance(value, str):
        return ["Bad_ !", "other", 5]
    if isinstance(value, list):
        return [value + value[:1]]
    return [{}, {**value, "other": "1"}] if isinstance(value, dict) else [0, -1, 70000, 0.5]


def spoiled(valid):
    """Copies of an object, each with one value replaced or removed, and what was done."""
    for path, value in places(valid):
        if path in {("apiVersion",), ("kind",), ("metadata",), ("metadata", "name")}:
            continue
        for replacement in [REMOVED, *replacements(value)]:
            parent = changed = copy.deepcopy(valid)
            for key in path[:-1]:
                parent = parent[key]
            if replacement is REMOVED:
                del parent[path[-1]]
            else:
                parent[path[-1]] = replacement
            yield changed, f"{valid['kind']} {path}: {'removed' if replacement is REMOVED else replacement}"


def phrases(refusal):
    """What podfit must repeat of a refusal: all but dumps of Go structs, Go's type names and the order of errors."""
    if " cannot be handled as a " in refusal:
        return [refusal.split(": ", 1)[1].split(" of type ")[0]]
    errors = re.sub(r"^\[(.*)\]$", r"\1", refusal.split(" is invalid: ", 1)[1])
    return [
        phrase
        for error in re.split(r", (?=[a-z]\S*(?: whenUnsatisfiable\})?: [A-Z])", errors)
        for phrase in re.split(r"(?<=value): (?:[{\[].*[}\]]|null)(?=: |$)|(?<=value)(?=: [a-z])", error)
    ]


def with_every_field(schema, definitions):
    name = schema.get("$ref", "").rpartition("/")[2]
    if name.endswith(".Quantity"):
        return "1"
    schema = definitions.get(name, schema)
    if "properties" in schema:
        return {key: with_every_field(field, definitions) for key, field in schema["properties"].items()}
    if "items" in schema:
        return [with_every_field(schema["items"], definitions)]
    if "additionalProperties" in schema:
        return {"a": with_every_field(schema["additionalProperties"], definitions)}
    if schema.get("format") == "date-time":
        return "2026-01-01T00:00:00Z"
    return {"string": "a", "integer": 1, "boolean": True, "object": {}}[schema["type"]]


class Validation(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.server = cls.enterClassContext(ControlPlane())
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))

    def write(self, name, objects):
        path = self.folder / name
        path.write_text("".join(f"---\n{json.dumps(one)}\n" for one in objects))
        return str(path)

    def complaints(self, objects, *flags):
        """podfit's message for each object that it finds invalid, by name."""
        command = [PODFIT, "check", self.write("change.yaml", objects), "-o", "json", *flags]
        run = subprocess.run(command, capture_output=True, text=True, check=False)
        self.assertIn(run.returncode, (0, 1), run.stderr)
        findings = [one for one in json.loads(run.stdout)["findings"] if one["rule"] == "invalid-object"]
        return {one["object"]["name"]: one["kubernetesMessage"] for one in findings}

    def refusal(self, one):
        """The server's message, or None if it would create the object."""
        path = f"{self.server.api.collection(one)}?dryRun=All&fieldValidation=Strict"
        try:
            self.server.api.call("POST", path, one)
        except ApiError as error:
            return str(error)
        return None

    def test_new_objects(self):
        for valid in VALID:
            self.assertIsNone(self.refusal(valid | {"metadata": valid["metadata"] | {"name": "unspoiled"}}))
            cases = [(copy.deepcopy(valid), "unspoiled"), *spoiled(valid)]
            for number, (one, _) in enumerate(cases):
                one["metadata"]["name"] = f"case-{number}"
            complaints = self.complaints([one for one, _ in cases])
            for one, change in cases:
                with self.subTest(change):
                    self.assert_agrees(self.refusal(one), complaints.get(one["metadata"]["name"]))

    def assert_agrees(self, refusal, message):
        if refusal is None:
            self.assertIsNone(message)
            return
        self.assertIsNotNone(message, refusal)
        for phrase in phrases(refusal):
            self.assertIn(phrase, message)

    def test_updates(self):
        for valid in VALID:
            created = self.server.kubectl("apply", "-f", self.write("valid.yaml", [valid]), "-o", "json")
            self.assertEqual(created.returncode, 0, created.stderr)
            snapshot = self.write("live.yaml", [json.loads(created.stdout)])
            cases = [(one, change) for one, change in spoiled(valid) if change.endswith(("removed", "other", ": 0"))]
            for one, change in [(valid, f"{valid['kind']} unchanged"), *cases[:: max(1, len(cases) // 12)]]:
                with self.subTest(change):
                    applied = self.server.kubectl("apply", "--dry-run=server", "-f", self.write("next.yaml", [one]))
                    complaints = self.complaints([one], "--cluster", snapshot)
                    self.assertEqual(bool(complaints), applied.returncode != 0, (complaints, applied.stderr))
            self.server.kubectl("delete", "--wait=false", "-f", self.write("valid.yaml", [valid]))

    def test_every_field_of_the_server_is_known(self):
        definitions = self.server.api.call("GET", "/openapi/v2")["definitions"]
        objects = []
        for schema in definitions.values():
            for served in schema.get("x-kubernetes-group-version-kind", []):
                if served["kind"] in KINDS:
                    one = with_every_field(schema, definitions)
                    one |= {"apiVersion": f"{served['group']}/{served['version']}".lstrip("/"), "kind": served["kind"]}
                    one["metadata"]["name"] = served["kind"].lower()
                    objects.append(one)
        self.assertEqual(len(objects), len(KINDS))
        self.assertEqual([text for text in self.complaints(objects).values() if " is invalid: " not in text], [])


if __name__ == "__main__":
    unittest.main()
