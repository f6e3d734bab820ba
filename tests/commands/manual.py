"""Reads the manual: its pages, their code blocks, and the commands in those with the output that is shown."""

import dataclasses
import pathlib
import re
import shlex
import textwrap

ROOT = pathlib.Path(__file__).resolve().parents[2]
FENCE = re.compile(r"^( *)(`{3,})(\w*)\n(.*?)^\1\2$", re.M | re.S)
INDENTED = re.compile(r"(?<=\n\n)(?: {4}.*\n)(?: {4}.*\n|\n(?= {4}))*")
# In the recipes of CI systems: a step's command, or an item of a script.
RECIPE_LINE = re.compile(r"^ *(?:- )?(?:run: )?((?:kubectl )?podfit [a-z](?:.*\\\n)*.*)", re.M)
SEPARATORS = {"|", "||", "&&", ";"}


@dataclasses.dataclass
class Command:
    text: str
    shown: list | None = None  # The lines of its output, if it stands behind a prompt.

    @property
    def stages(self):
        """The words of each program that it runs, less the variables that are set before them."""
        lexer = shlex.shlex(self.text, posix=True, punctuation_chars="|&;")
        lexer.whitespace_split = True
        stages = [[]]
        for word in lexer:
            if word in SEPARATORS:
                stages.append([])
            elif stages[-1] or not re.fullmatch(r"\w+=", re.sub(r"=(?!\$\().*", "=", word)):
                stages[-1].append(word if stages[-1] else re.sub(r"^\w+=\$\(", "", word))
        return [each[1:] if each[:2] == ["kubectl", "podfit"] else each for each in stages if each]

    @property
    def programs(self):
        """Those of its stages and of its substitutions."""
        plugins = {"kubectl"} if "kubectl podfit" in self.text else set()
        return {stage[0] for stage in self.stages} | set(re.findall(r"[$<]\(([^\s)]+)", self.text)) | plugins

    @property
    def is_synopsis(self):
        return bool(re.match(r"podfit [a-z]+ [^'\"]*\[", self.text))


@dataclasses.dataclass
class Block:
    language: str  # Empty if it is indented.
    text: str

    @property
    def commands(self):
        if self.language == "yaml":
            return [Command(each.replace("\\\n", "")) for each in RECIPE_LINE.findall(self.text)]
        lines = self.text.replace("\\\n", "").splitlines()
        if not self.text.startswith("$ "):
            is_script = self.language in ("", "sh", "bash")
            return [Command(each) for each in lines if is_script and each and not each.startswith("#")]
        commands = []
        for line in lines:
            if line.startswith("$ "):
                commands.append(Command(line.removeprefix("$ "), []))
            else:
                commands[-1].shown.append(line)
        return commands


class Page:
    def __init__(self, path):
        self.path = path
        self.name = str(path.relative_to(ROOT))
        text = path.read_text(encoding="utf-8")
        found = {each.start(): Block(each[3] or "text", textwrap.dedent(each[4])) for each in FENCE.finditer(text)}
        text = FENCE.sub(lambda each: "\0" * len(each[0]), text)
        # The program writes the reference of the rules, and its blocks are manifests that test_rule_catalogue runs.
        if self.name != "docs/rules.md":
            found |= {each.start(): Block("", textwrap.dedent(each[0])) for each in INDENTED.finditer(text)}
        self.blocks = [found[place] for place in sorted(found)]
        self.prose = INDENTED.sub("", text).replace("\0", "")

    @property
    def commands(self):
        return [command for block in self.blocks for command in block.commands]

    @property
    def spans(self):
        """Its inline code."""
        return [" ".join(each.split()) for each in re.findall(r"`([^`]+)`", self.prose)]

    @property
    def links(self):
        return re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`]+`", "", self.prose))

    @property
    def anchors(self):
        """As GitHub makes them of headings."""
        headings = re.findall(r"^#+ (.*)", self.prose, re.M)
        return {re.sub(r"[^\w\- ]", "", each.lower()).replace(" ", "-") for each in headings}


def pages():
    paths = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", ROOT / "referee/README.md", *ROOT.glob("docs/**/*.md")]
    return [Page(each) for each in sorted(paths)]


def is_shown(shown, printed):
    """Whether `printed` is the lines `shown`. A `…` stands for any text in a line, and by itself for any lines."""
    lines = [each.rstrip() for each in printed.rstrip("\n").splitlines()]
    reached = {0}
    for each in shown:
        if each.strip() == "…":
            reached = set(range(min(reached, default=len(lines) + 1), len(lines) + 1))
        else:
            pattern = re.compile(".*".join(map(re.escape, each.rstrip().split("…"))))
            reached = {at + 1 for at in reached if at < len(lines) and pattern.fullmatch(lines[at])}
    return len(lines) in reached
