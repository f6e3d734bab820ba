"""Reads each report as the program that it is meant for does."""

import html.parser
import json
import os
import pathlib
import re
import subprocess
import urllib.parse

import attr
import jsonschema
import junitparser
import sarif_om

# For each property that holds objects, their class in the object model that is generated from the SARIF schema.
SARIF_CLASSES = {
    "artifactChanges": sarif_om.ArtifactChange,
    "artifactLocation": sarif_om.ArtifactLocation,
    "defaultConfiguration": sarif_om.ReportingConfiguration,
    "deletedRegion": sarif_om.Region,
    "description": sarif_om.Message,
    "driver": sarif_om.ToolComponent,
    "fixes": sarif_om.Fix,
    "fullDescription": sarif_om.MultiformatMessageString,
    "help": sarif_om.MultiformatMessageString,
    "insertedContent": sarif_om.ArtifactContent,
    "invocations": sarif_om.Invocation,
    "locations": sarif_om.Location,
    "logicalLocations": sarif_om.LogicalLocation,
    "message": sarif_om.Message,
    "physicalLocation": sarif_om.PhysicalLocation,
    "region": sarif_om.Region,
    "relatedLocations": sarif_om.Location,
    "replacements": sarif_om.Replacement,
    "results": sarif_om.Result,
    "rules": sarif_om.ReportingDescriptor,
    "runs": sarif_om.Run,
    "shortDescription": sarif_om.MultiformatMessageString,
    "tool": sarif_om.Tool,
    "toolExecutionNotifications": sarif_om.Notification,
}
SARIF_MAPS = ("properties", "partialFingerprints", "originalUriBaseIds")
# The schema file itself is in no package. Whoever has a copy names it here.
SARIF_SCHEMA = os.environ.get("PODFIT_SARIF_SCHEMA")


def build_sarif(model, data):
    """Raises for a property that SARIF does not have, and for a required one that is missing."""
    names = {field.metadata["schema_property_name"]: field.name for field in attr.fields(model)}
    model(**{names[key]: value for key, value in data.items()})
    for key, value in data.items():
        assert value is not None, key
        if isinstance(value, dict | list) and key not in SARIF_MAPS:
            items = value if isinstance(value, list) else [value]
            assert len({json.dumps(each) for each in items}) == len(items), f"{key} repeats an item"
            for each in items:
                build_sarif(SARIF_CLASSES[key], each)


def assert_github_takes(run):
    driver = run["tool"]["driver"]
    assert driver["name"] and len(run["results"]) <= 25_000
    for rule in driver["rules"]:
        assert rule["help"]["text"]
        assert all(0 < len(rule[key]["text"]) <= 1024 for key in ("shortDescription", "fullDescription"))
    for result in run["results"]:
        assert driver["rules"][result["ruleIndex"]]["id"] == result["ruleId"]
        assert result["level"] in ("error", "warning", "note")
        assert result["message"]["text"] and result["partialFingerprints"]["primaryLocationLineHash"]
        assert len(result["locations"]) == 1
        for location in result["locations"] + result.get("relatedLocations", []):
            physical = location["physicalLocation"]
            assert re.fullmatch(r"(file://)?[\w./~%-]+", physical["artifactLocation"]["uri"], re.ASCII)
            region = physical["region"]
            assert (1, 1) <= (region["startLine"], region["startColumn"]) <= (region["endLine"], region["endColumn"])


def sarif_run(text):
    log = json.loads(text)
    build_sarif(sarif_om.SarifLog, log)
    if SARIF_SCHEMA:
        jsonschema.validate(log, json.loads(pathlib.Path(SARIF_SCHEMA).read_bytes()))
    (run,) = log["runs"]
    assert log["version"] == "2.1.0" and log["$schema"] and run["columnKind"] == "unicodeCodePoints"
    assert_github_takes(run)
    return run


def sarif_links(message):
    """The targets of a plain message's links."""
    return re.findall(r"(?<!\\)\[(?:\\.|[^\[\]\\])*\]\(([^)]*)\)", message["text"].replace("\\\\", ""))


def sarif_path(holder):
    return urllib.parse.unquote(holder["artifactLocation"]["uri"].removeprefix("file://"))


def region_slice(text, region):
    starts = [0, *(found.end() for found in re.finditer("\n", text))]
    return slice(*(starts[region[end + "Line"] - 1] + region[end + "Column"] - 1 for end in ("start", "end")))


def sarif_text_at(top, location):
    physical = location["physicalLocation"]
    text = (top / sarif_path(physical)).read_bytes().decode("utf-8-sig")
    return text[region_slice(text, physical["region"])]


def apply_sarif_fix(top, fix):
    for change in fix["artifactChanges"]:
        path = top / sarif_path(change)
        text = original = path.read_bytes().decode()
        for each in reversed(change["replacements"]):
            part = region_slice(original, each["deletedRegion"])
            text = text[: part.start] + each["insertedContent"]["text"] + text[part.stop :]
        path.write_bytes(text.encode())


def junit_cases(text):
    """By suite and name. The counts that the file states are checked."""
    root = junitparser.JUnitXml.fromstring(text.encode())
    cases = {}
    for suite in root:
        stated = (suite.tests, suite.failures, suite.skipped)
        suite.update_statistics()
        assert stated == (suite.tests, suite.failures, suite.skipped)
        cases |= {(suite.name, each.name): each for each in suite}
    assert root.tests == len(cases) and root.failures == sum(map(has_failed, cases.values()))
    return cases


def has_failed(case):
    return any(isinstance(each, junitparser.Failure) for each in case.result)


def workflow_commands(log):
    """Each command that GitHub's runner finds in a log, in either of its forms: a name, properties and a message."""
    commands = []
    for line in re.split(r"\r\n|\r|\n", log):
        if found := re.fullmatch(r"\s*::([^ :]+) ?(.*?)::(.*)", line):
            pairs = (each.split("=", 1) for each in found[2].split(",") if each)
            properties = {key: urllib.parse.unquote(value) for key, value in pairs}
            commands.append((found[1], properties, urllib.parse.unquote(found[3])))
        elif found := re.search(r"##\[([^\] ]*)", line):
            commands.append((found[1], {}, ""))
    return commands


class Comment(html.parser.HTMLParser):
    """Markdown as GitHub's own parser renders it, with raw HTML let through."""

    def __init__(self, markdown):
        super().__init__()
        self.tags = set()
        self.prose = self.code = ""
        self.rows = []
        self.open = []
        extensions = [word for name in ("table", "autolink", "strikethrough") for word in ("--extension", name)]
        command = ["cmark-gfm", "--unsafe", *extensions]
        self.feed(subprocess.run(command, input=markdown, capture_output=True, encoding="utf-8", check=True).stdout)
        assert not self.open, self.open

    def handle_starttag(self, tag, _):
        self.tags.add(tag)
        self.open.append(tag)
        if tag == "tr":
            self.rows.append([])
        if tag in ("td", "th"):
            self.rows[-1].append("")

    def handle_endtag(self, tag):
        assert self.open.pop() == tag

    def handle_data(self, data):
        if {"td", "th"} & set(self.open):
            self.rows[-1][-1] += data
        if "code" in self.open:
            self.code += data + "\n"
        else:
            self.prose += data
