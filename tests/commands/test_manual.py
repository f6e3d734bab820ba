"""The manual is true. tests/integration/test_manual.py runs the commands that need more than files."""

import json
import re

import yaml

import manual
import schemas
import test_help
from reader import CLUSTER_TOOLS, NOT_RUN, PROGRAMS, ReaderTest, is_run, needs_more
from support import CommandTest

PAGES = manual.pages()
COMMANDS = [command for page in PAGES for command in page.commands]
FLAG = re.compile(r"(?<![\w-])(--[a-z][a-z0-9-]*|-[A-Za-z])(?![\w-])")
# Those that the manual names by themselves, and that are not in podfit's help.
OTHER_FLAGS = {
    "kubectl": {"--no-headers", "--show-capacity", "--show-managed-fields", "--show-swap"},
    "kustomize": {"--enable-helm"},
    "docker": {"--user"},
    "vLLM and KServe": {"--backend", "--gpu-memory-utilization"},
    "exporters": {"--metric-labels-allowlist", "--nvidia-resource-names"},
    "Cluster Autoscaler": {"--max-node-provision-time"},
    "servers": {"--graceful-timeout"},
    "bench/targets.py": {"--trace"},
    "podfit, for the referee alone": {"--tie-breaks"},
}


class Commands(ReaderTest):
    def test_those_that_need_only_files_do_as_shown(self):
        for page in PAGES:
            self.follow(page, [each for each in page.blocks if not needs_more(each)])


class Coverage(CommandTest):
    def test_each_command_is_run_or_listed(self):
        unknown = [each.text for each in filter(is_run, COMMANDS) if not each.programs <= PROGRAMS | CLUSTER_TOOLS]
        self.assertEqual(unknown, [], "list each in NOT_RUN, with its reason")
        self.assertEqual([key for key in NOT_RUN if not any(each.text.startswith(key) for each in COMMANDS)], [])

    def test_no_output_is_shown_without_its_command(self):
        blocks = [(page.name, each) for page in PAGES for each in page.blocks if each.language in ("text", "console")]
        self.assertEqual([name for name, each in blocks if not each.commands], [])

    def test_each_example_is_run(self):
        run = " ".join(each.text for each in COMMANDS if is_run(each))
        examples = {each.name for each in (manual.ROOT / "examples").iterdir() if each.is_dir()}
        self.assertEqual(set(re.findall(r"examples/([\w-]+)", run)), examples)

    def test_a_wildcard_hides_only_what_it_stands_for(self):
        printed = "one\ntwo words\nthree\n"
        for shown in (["one", "two …", "three"], ["…", "three"], ["…", "one", "…", "three", "…"]):
            self.assertTrue(manual.is_shown(shown, printed), shown)
        for shown in ([], ["one", "two words"], ["one", "three"], ["one …", "…"], ["…", "three", "…", "one", "…"]):
            self.assertFalse(manual.is_shown(shown, printed), shown)


class References(CommandTest):
    def test_each_link_and_anchor_resolves(self):
        anchors = {page.path: page.anchors for page in PAGES}
        broken = []
        for page in PAGES:
            for link in (each for each in page.links if "://" not in each):
                name, _, anchor = link.partition("#")
                path = (page.path.parent / name).resolve() if name else page.path
                if not path.exists() or (anchor and anchor not in anchors.get(path, ())):
                    broken.append(f"{page.name}: {link}")
        self.assertEqual(broken, [])

    def test_the_readme_leads_to_every_page(self):
        linked = {each.partition("#")[0] for each in manual.Page(manual.ROOT / "README.md").links}
        self.assertEqual({page.name for page in PAGES} - linked, {"README.md"})

    def test_each_file_of_the_repository_that_is_named_exists(self):
        is_path = re.compile(r"(bench|docs|examples|fuzz|referee|schemas|scripts|src|tests)/[a-z_/.-]+").fullmatch
        named = {each for page in PAGES for each in page.spans if is_path(each)}
        self.assertEqual({each for each in named if not (manual.ROOT / each).exists()}, set())

    def test_each_flag_exists(self):
        usage, names = self.podfit("--help").stdout, test_help.commands(self)
        flags = {name: set(FLAG.findall(self.podfit(name, "--help").stdout)) for name in names}
        anywhere = set(FLAG.findall(usage)).union(*flags.values(), *OTHER_FLAGS.values())
        unknown = []
        for page in PAGES:
            lines = [" ".join(stage) for each in page.commands for stage in each.stages]
            for text in (each.partition(" -- ")[0] for each in page.spans + lines):
                first, *rest = text.removeprefix("podfit ").split() or [""]
                is_command = first in flags and (rest or text.startswith("podfit "))
                if is_command or re.match(r"-(-|[A-Za-z]\b)", first):
                    known = flags[first] if is_command else anywhere
                    unknown += [f"{page.name}: {each} in {text}" for each in set(FLAG.findall(text)) - known]
                elif text.startswith("podfit ") and first.isalpha() and first.islower():
                    unknown.append(f"{page.name}: {text}")
        self.assertEqual(unknown, [])

    def test_each_field_of_the_json_exists(self):
        described = set(re.findall(r'"([\w-]+)"', json.dumps(schemas.REPORT))) | {"null", "NAME", "managedFields"}
        named = set()
        for page in PAGES:
            rows = re.findall(r"^\|.*", page.prose.partition("\n## JSON\n")[2].partition("\n## ")[0], re.M)
            spans = [each for each in re.findall(r"`([^`]+)`", " ".join(rows)) if not re.search("^-|podfit|[<=]", each)]
            named |= {word for each in spans for word in re.findall(r"[\w-]+", each)}
        self.assertGreater(len(named), 100)
        self.assertEqual(named - described, set())

    def test_podfit_and_the_schema_take_the_settings_that_are_shown(self):
        change = str(manual.ROOT / "examples/phantom-gpu/deploy")
        for page in PAGES:
            for block in page.blocks:
                is_settings = block.language == "yaml" and re.search("^version: 1$", block.text, re.M)
                if is_settings and "instanceTypes" not in yaml.safe_load(block.text):
                    with self.subTest(page.name):
                        self.assertEqual(schemas.settings_fault(block.text), "")
                        self.write(".podfit.yaml", block.text)
                        done = self.podfit("check", change)
                        self.assertIn(done.returncode, (0, 1), done.stderr)
