"""Holds what the program prints, and the settings that it accepts, to the published JSON Schemas."""

import functools
import json
import pathlib

import jsonschema
import yaml

FOLDER = pathlib.Path(__file__).parents[2] / "schemas"
REPORT = json.loads((FOLDER / "report.schema.json").read_bytes())
SETTINGS = json.loads((FOLDER / "settings.schema.json").read_bytes())
# The validator is slow, and the items of a long list are alike.
MOST_ITEMS = 12


def inlined(schema):
    """A part of the report's schema with no references. One with properties of its own gains those it refers to."""
    if isinstance(schema, list):
        return [inlined(each) for each in schema]
    if not isinstance(schema, dict):
        return schema
    own = {key: inlined(value) for key, value in schema.items() if key != "$ref"}
    if "$ref" not in schema:
        return own
    base = inlined(REPORT["$defs"][schema["$ref"].removeprefix("#/$defs/")])
    if "properties" in own:
        own |= {"properties": base["properties"] | own["properties"]}
        own |= {"required": base["required"] + own.get("required", [])}
    return base | own


def closed(schema):
    """The published schema lets a later release add fields. This one refuses any that it does not describe."""
    if isinstance(schema, list):
        return [closed(each) for each in schema]
    if not isinstance(schema, dict):
        return schema
    parts = {key: closed(value) for key, value in schema.items()}
    return parts | {"additionalProperties": False} if "properties" in schema else parts


@functools.cache
def report_validator(definition):
    return jsonschema.Draft202012Validator(closed(inlined(REPORT["$defs"][definition])))


def thinned(data):
    if isinstance(data, list):
        return [thinned(each) for each in data[: MOST_ITEMS - 1] + data[MOST_ITEMS - 1 :][-1:]]
    return {key: thinned(value) for key, value in data.items()} if isinstance(data, dict) else data


def fault(validator, data):
    """In words; empty if there is none."""
    error = jsonschema.exceptions.best_match(validator.iter_errors(data))
    return f"{error.json_path}: {error.message[:300]}" if error else ""


def report_fault(arguments, report):
    is_count = arguments[0] == "capacity" and any(str(each).split("=")[0] == "--for" for each in arguments)
    return fault(report_validator("capacityFor" if is_count else arguments[0]), thinned(report))


@functools.cache
def settings_fault(content):
    return fault(jsonschema.Draft202012Validator(SETTINGS), yaml.safe_load(content))


def values_of(arguments, *flags):
    return [str(value) for flag, value in zip(arguments, arguments[1:], strict=False) if flag in flags]


def assert_conforms(arguments, done, folder):
    """For a run in `folder` that did its job: each JSON report and the settings agree with their schemas."""
    if done.returncode not in (0, 1) or {"-h", "--help", "--version"} & set(arguments):
        return
    for output in values_of(arguments, "-o", "--output"):
        form, _, name = output.partition("=")
        is_printed = name in ("", "-")
        if form == "json" and (done.stdout if is_printed else (folder / name).is_file()):
            found = report_fault(arguments, json.loads(done.stdout if is_printed else (folder / name).read_bytes()))
            assert not found, f"schemas/report.schema.json does not describe this report: {found}"
    settings = folder / (values_of(arguments, "--config") or [".podfit.yaml"])[0]
    if arguments[0] not in ("rules", "loadtest") and settings.is_file():
        found = settings_fault(settings.read_bytes())
        assert not found, f"podfit accepts settings that schemas/settings.schema.json refuses: {found}"
