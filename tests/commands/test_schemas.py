"""The published JSON Schemas. Every other test holds its reports and its settings to them too; see schemas.py."""

import copy
import json
import os
import pathlib
import re

import jsonschema

import schemas
from support import CommandTest, bound, deployment, node, pod

ROOT = pathlib.Path(__file__).parents[2]
TEMPLATE = {
    "labels": {"team": "ml"},
    "taints": [{"key": "nvidia.com/gpu", "value": "present", "effect": "NoSchedule"}],
    "resources": {"cpu": 4, "memory": "16Gi", "nvidia.com/gpu": 1},
}
GROUP = {"name": "gpu", "minSize": 0, "maxSize": 4, "nodeSelector": {"a": "b"}, "provisionTime": "12m"}
ROLE = {"name": "Worker", "template": "spec.worker", "replicas": "spec.size", "optional": True}
CHART = {"path": "chart", "values": ["a.yaml"], "set": {"a.b": 1}, "release": "web", "charts": {"db": "db.tgz"}}
EVERY_KEY = {
    "version": 1,
    "sets": ["default"],
    "rules": {"missing-pdb": "off", "gpu-density": {"severity": "note", "tenants": 6}},
    "ignores": [{"rules": ["host-port"]}, {"path": "a", "namespace": "b", "kind": "Pod", "name": "c", "reason": "d"}],
    "allowIgnoreAnnotations": False,
    "exclude": ["archive/"],
    "poolLabel": "pool",
    "clusterAutoscaler": {"maxNodeProvisionTime": "15m", "nodeGroups": [GROUP | {"template": TEMPLATE}]},
    "gpu": {"memoryUnits": {"example.com/vram": "1Mi"}, "failRequestsGreaterThanOne": True},
    "kinds": [
        {"kind": "A.example.com", "template": "spec", "replicas": "n"},
        {"kind": "B.example.com", "pods": [ROLE]},
    ],
    "targets": [CHART | {"name": "api", "namespace": "shop", "snapshot": "s.json"}, {"path": "b", "context": "prod"}],
}
GONE = object()
MISTAKES = [GONE, None, "", "two words", "a=b", "0s", "1h30m", "0", "2Gi", "a[0].b", -1, 0, 2.5, True, [], ["x"], {}]


def places(value, path=()):
    """The path of everything in `value`, and of one more key in each mapping."""
    if isinstance(value, dict):
        yield (*path, "unknown")
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield (*path, key)
        yield from places(value[key], (*path, key))


def changed(path, value):
    settings = parent = copy.deepcopy(EVERY_KEY)
    for key in path[:-1]:
        parent = parent[key]
    parent[path[-1]] = value
    if value is GONE:
        del parent[path[-1]]
    return settings


def keys_of(schema):
    """Each name and definition under any `properties`."""
    for key, value in schema.items() if isinstance(schema, dict) else enumerate(schema):
        if key == "properties":
            yield from value.items()
        if isinstance(value, dict | list):
            yield from keys_of(value)


class Reports(CommandTest):
    def test_both_are_schemas_of_their_draft(self):
        for schema in (schemas.REPORT, schemas.SETTINGS):
            self.assertIs(jsonschema.validators.validator_for(schema), jsonschema.Draft202012Validator)
            jsonschema.Draft202012Validator.check_schema(schema)

    def test_a_new_field_passes_the_published_schema_and_fails_the_tests(self):
        published = jsonschema.Draft202012Validator(schemas.REPORT)
        cluster = ("--cluster", self.write("cluster.json", [node(), bound(pod())]))
        change = self.write("change.yaml", deployment(cpu="9"))
        commands = [("check", change), ("fix", change), ("drift", change), ("capacity", "--for", change)]
        commands += [("why",), ("capacity",), ("outage",), ("gpu",), ("guardrails",)]
        for arguments in [("rules", "pod-pending"), *((*each, *cluster) for each in commands)]:
            with self.subTest(arguments[0]):
                report = json.loads(self.podfit(*arguments, "-o", "json").stdout)
                self.assertEqual(schemas.fault(published, report | {"later": 1}), "")
                self.assertIn("'later' was unexpected", schemas.report_fault(arguments, report | {"later": 1}))
                self.assertTrue(schemas.fault(published, report | {"schemaVersion": 2}))

    def test_every_field_is_described(self):
        bare = [name for name, each in keys_of(schemas.REPORT) if not {"description", "$ref", "enum"} & set(each)]
        self.assertEqual(bare, [])


class Settings(CommandTest):
    def refusal(self, settings):
        """What the reader says against them; empty if it takes them."""
        self.write("settings.json", settings)
        done = self.podfit("check", self.write("app.yaml", deployment()), "--config", "settings.json")
        return done.stderr if done.returncode == 2 else ""

    def test_it_has_every_rule_and_threshold(self):
        rules = json.loads(self.podfit("rules", "-o", "json").stdout)["rules"]
        self.assertEqual(schemas.SETTINGS["$defs"]["ruleId"]["enum"], sorted(each["id"] for each in rules))
        described = {
            rule: {name: each["default"] for name, each in keys_of(schema) if name != "severity"}
            for rule, schema in schemas.SETTINGS["properties"]["rules"]["properties"].items()
        }
        self.assertEqual(described, {each["id"]: each["thresholds"] for each in rules if each["thresholds"]})

    def test_it_has_the_keys_that_the_reader_has(self):
        validator = jsonschema.Draft202012Validator(schemas.SETTINGS)
        compared = 0
        for path in (each for each in places(EVERY_KEY) if each[-1] == "unknown"):
            settings = changed(path, 1)
            if listed := re.search(r"unknown field .*expected one of: (.*)", self.refusal(settings)):
                errors = validator.iter_errors(settings)
                (keys,) = (each.schema["properties"] for each in errors if each.validator == "additionalProperties")
                self.assertCountEqual(keys, listed[1].split(", "), path)
                compared += 1
        self.assertEqual(compared, 14)

    def test_it_refuses_what_the_reader_refuses(self):
        """Each place gets one of the mistakes in turn, or all of them if PODFIT_THOROUGH is set."""
        self.assertEqual(self.refusal(EVERY_KEY), "")
        for turn, path in enumerate(places(EVERY_KEY)):
            for value in MISTAKES if "PODFIT_THOROUGH" in os.environ else [MISTAKES[turn % len(MISTAKES)]]:
                with self.subTest(path=path, value=value):
                    settings = changed(path, value)
                    refusal, fault = self.refusal(settings), schemas.settings_fault(json.dumps(settings))
                    self.assertEqual(bool(refusal), bool(fault), refusal + fault)

    def test_it_refuses_keys_that_clash(self):
        for path, value in [
            (("targets", 0, "context"), "prod"),
            (("kinds", 1, "template"), "spec"),
            (("rules", "missing-pdbs"), "off"),
            (("rules", "host-port"), {"tenants": 6}),
            (("gpu", "memoryUnits", "kubernetes.io/vram"), "1Mi"),
        ]:
            with self.subTest(path):
                self.assertTrue(self.refusal(changed(path, value)))
                self.assertTrue(schemas.settings_fault(json.dumps(changed(path, value))))

    def test_it_takes_the_settings_of_the_examples(self):
        files = list(ROOT.glob("examples/**/.podfit.yaml"))
        self.assertTrue(files)
        self.assertEqual([schemas.settings_fault(each.read_bytes()) for each in files], [""] * len(files))
