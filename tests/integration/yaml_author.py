"""Writes a seeded manifest file that uses as much of YAML as it can. Not every file is valid.

The generated part is a Pod's `fieldsV1`: the one field that may hold any tree, and that both programs print.
"""

import json
import random
import re

WORDS = ["a", "web", "two  words", "é", "😀", "a:b", "a#b", "-a", "it's", 'a"b', "a\\n", "a\\", "a\\'b", "=", "<"]
SPECIAL = ["y", "N", "yes", "No", "ON", "off", "True", "FALSE", "tRUE", "~", "null", "Null", "NULL", "nULL", "<<"]
SPECIAL += ["1:30", "2001-01-01", "2001-1-1T1:2:3Z", "1.2.3", "1e", "0x"]
RISKY = [".inf", "-.Inf", ".NaN", "?a", "a?b", ":a", "a:", "a,b", "a]b", "a}b", "-", "?", "@a", "`a", "%a", "!a"]
RISKY += ["...", "---", "a\tb", "\ufeff", "a\x85b", "a\u2028b", "a\xa0"]
EDGES = [str(2**bits + step) for bits in (31, 53, 63, 64) for step in (-1, 0, 1)]
# kubectl picks at random between keys of different types that become the same text, so no two of these do.
KEYS = [*"abcdefgh", "two words", "é", "on", "No", "010", "0x1F", "1.50", "1e3", "1e7", "-0", ".inf", "2001-01-01"]
ESCAPES = ["\\" + each for each in (*"nt\\\"'0ae_NLP \t", "x41", "xe9", "u00e9", "U0001F600", "ufeff")]
BAD_ESCAPES = [r"\/", r"\q", r"\ud83d\ude00", r"\x4", r"\U00110000"]
TAGS = ["!!" + name for name in ("str", "int", "float", "bool", "null", "binary", "timestamp", "map", "merge")]
TAGS += ["!", "!own", "!<tag:yaml.org,2002:str>"]
TAGGED = ["!!binary aGk=", "!!binary /+8=", "!!binary 4oI=", "!!float 1", "!!int '0x10'", "!!timestamp 2001-01-01"]
BAD_TAGGED = ["!!timestamp 2001-13-01", "!!float 9223372036854775808", "!!str", "!a[0] b"]
SEPARATORS = ["--- # c\n", "---#c\n", "--- \t\n", "...\n---\n", "---\n---\n", "---\n# c\n---\n", "...\n"] + [
    "---\n"
] * 6
PIECES = [*" \n\t:-?,[]{}#&*!|>'\"\\%\r0e._\ufeff\x85\u2028\x7f", ": ", "- ", " #", "\n  ", "\n---", "\n..."]


class Author:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.name = f"case-{seed}"
        self.anchors = {}  # Whether each names a mapping.
        self.is_reckless = self.chance(2)

    def chance(self, one_in):
        return self.random.randrange(one_in) == 0

    def risks(self, one_in):
        """Whether to write something that is often an error."""
        return self.is_reckless and self.chance(one_in)

    def pick(self, *choices):
        return self.random.choice(choices)

    def several(self, write, least=0):
        return [write() for _ in range(self.random.randint(least, 3))]

    def number(self):
        def digits():
            return self.pick(*EDGES) if self.chance(8) else "".join(self.several(lambda: self.pick(*"001178_9"), 1))

        text = self.pick("", "", "", "-", "+") + self.pick("", "", "", "", "0", "0x", "0o", "0b", "0X", ".") + digits()
        text += self.pick("", "", "", ".", "." + digits())
        return text + self.pick("", "", "", "", self.pick("e", "E", "e-", "e+") + digits())

    def line(self):
        if self.risks(25):
            return self.pick(*RISKY)
        return self.pick(self.number(), self.pick(*WORDS), self.pick(*SPECIAL))

    def scalar(self, indent):
        fold = self.pick("\n", " \n", "\n\n") + " " * (indent + 1) + self.pick("", "", "\t")
        text = self.line() + (fold + self.line() if self.chance(8) else "")
        style = self.random.randrange(12)
        if style < 2:
            return "'" + text.replace("'", "''") + "'"
        if style < 4:
            escapes = self.several(lambda: self.pick(*BAD_ESCAPES) if self.risks(30) else self.pick(*ESCAPES))
            return '"' + re.sub(r'"|\\$', r"\\\g<0>", text) + "".join(escapes) + self.pick("", "", "\\" + fold) + '"'
        if self.risks(60):
            clock = self.pick("T", "t", " ", "  ") + self.pick("1:2:3", "23:59:59.5", "01:02:03,5", "24:00:00", "1:2")
            zone = self.pick("", "", "Z", "Z", "+05:30", "-24:60", "+5:30", "+25:00")
            return f"!!timestamp '{self.pick('2004-2-29', '2004-02-09', '2001-02-29')}{clock}{zone}'"
        if self.risks(60):
            return self.pick(*BAD_TAGGED)
        return self.pick(*TAGGED) if self.chance(20) else f"{self.pick(*TAGS)} {text}" if self.risks(15) else text

    def block_scalar(self, indent):
        header = self.pick("|", ">") + self.pick("", "", "-", "+", "2", "2-", "+1") + self.pick("\n", "\n", " # c\n")
        margin = " " * (indent + 2)
        lines = self.several(lambda: self.pick("", " ", margin, margin + " ", margin + "\t", margin + "# ") + "\n")
        lines = [line[:-1] + self.line() + "\n" if len(line) > 2 and not self.chance(4) else line for line in lines]
        return header + ("" if self.risks(2) else margin + "first\n") + "".join(lines)

    def ending(self):
        return "\t# c\n" if self.risks(20) else self.pick("\n", "\n", "\n", "\n\n", " \n", " # c\n", "\n# c\n")

    def alias(self, of_mapping=False):
        names = [name for name, is_mapping in self.anchors.items() if is_mapping or not of_mapping]
        return "*" + self.pick(*names) if names else "{a: merged}"

    def anchored(self, write, is_mapping=False):
        """An anchor with a space before it, or none, and then what `write` gives."""
        name = self.pick("p", "q", "r-1", "_", "7") if self.chance(4) else None
        self.anchors.pop(name, None)
        text = write()
        if name:
            self.anchors[name] = is_mapping
        return f" &{name}" if name else "", text

    def key(self):
        if self.risks(40):
            return self.pick("~", "[a]", "!!str 5", "&k x", "'<<'", "! <<", "9223372036854775808", "k" * 1024, "")
        return self.pick("'a'", '"b"', '"q: r"') if self.chance(6) else self.pick(*KEYS)

    def merge(self):
        sources = self.several(lambda: self.alias(not self.risks(20)), 1)
        return "<<: " + self.pick(sources[0], f"[{', '.join(sources)}]")

    def flow_member(self, depth, indent):
        if self.chance(8):
            return self.merge()
        key = self.key()
        return self.pick(key, f"? {key}", f"{key}: ") if self.chance(8) else f"{key}: {self.flow(depth, indent)}"

    def flow(self, depth, indent):
        kind = self.random.randrange(8 if depth > 0 else 5)
        if kind == 0 and self.anchors:
            return self.alias()

        def entry():
            return (self.flow_member if kind > 5 or self.chance(10) else self.flow)(depth - 1, indent)

        def collection():
            entries = self.pick(", ", ", ", ",", " , ", "," + self.ending() + " " * indent).join(self.several(entry))
            entries += self.pick("", "", " ", "," if entries else "")
            return f"{{{entries}}}" if kind > 5 else f"[{entries}]"

        anchor, text = self.anchored(collection if kind > 4 else lambda: self.scalar(indent), kind > 5)
        return f"{anchor} {text}".lstrip(" ")

    def after_head(self, depth, indent, is_member):
        """What follows the colon or the dash of an entry at `indent`."""
        kind = self.random.randrange(10 if depth > 0 else 6)
        if kind < 4:
            return self.pick(" ", " ", "  ", "\t" if is_member else " ") + self.flow(depth, indent) + self.ending()
        if kind == 4:
            return "".join(self.anchored(self.ending))
        if kind == 5:
            return " ".join(self.anchored(lambda: self.block_scalar(indent)))
        is_mapping = kind > 7
        inner = indent + self.pick(2, 2, 3, 4, 0 if is_member and not is_mapping else 2)
        anchor, text = self.anchored(lambda: self.block(depth - 1, inner, is_mapping), is_mapping)
        return anchor + self.ending() + text if anchor or is_member or self.chance(3) else text[indent + 1 :]

    def block(self, depth, indent, is_mapping):
        margin = " " * indent

        def entry():
            if is_mapping and self.chance(8):
                return margin + self.merge() + self.ending()
            head = "-" if not is_mapping else f"? {self.key()}\n{margin}:" if self.chance(15) else self.key() + ":"
            return margin + head + self.after_head(depth, indent, is_mapping)

        return "".join(self.several(entry, 1))

    def json_value(self, depth):
        kind = self.random.randrange(5 if depth > 0 else 3)
        if kind == 0:
            return self.pick("null", "true", "1.0", "-0", "1e3", "1E-7", "0.10", self.pick(*EDGES), self.number())
        if kind < 3:
            text = json.dumps(self.line(), ensure_ascii=self.chance(2))
            return text[:-1] + self.pick("", "", "", "\\/", "\\ud83d", "\\u0000") + '"'
        if kind == 3:
            return f"[{', '.join(self.several(lambda: self.json_value(depth - 1)))}]"
        members = self.several(lambda: f'"{self.pick(*KEYS)}":{self.json_value(depth - 1)}')
        return "{" + self.pick(",", ",\n\t").join(members) + "}"

    def mutated(self, text):
        for _ in range(self.pick(0, 1, 1, 2) if self.is_reckless else 0):
            at = self.random.randrange(len(text) + 1)
            text = (
                text[:at] + self.pick("", self.pick(*PIECES), self.pick(*PIECES)) + text[at + self.pick(0, 0, 1, 2) :]
            )
        return text

    def pod(self, name):
        self.anchors = {}
        if self.chance(8):
            spec = '"apiVersion": "v1", "kind": "Pod", "spec": {"containers": [{"name": "main", "image": "app"}]}'
            metadata = (
                f'"name": "{name}", "managedFields": [{{"fieldsV1": {{"v": {self.mutated(self.json_value(2))}}}}}]'
            )
            return f'{{{spec}, "metadata": {{{metadata}}}}}\n'
        head = "apiVersion: v1\nkind: Pod\nspec: {containers: [{name: main, image: app}]}\n"
        head += f"metadata:\n  name: {name}\n  managedFields:\n  - fieldsV1:\n"
        return head + self.mutated(self.block(2, 6, True))

    def file(self):
        """Each Pod's name starts with `self.name` and a dot."""
        text = self.pick("", "", "", "---\n", "# c\n", "\ufeff", "\n") + self.pod(self.name + ".a")
        if self.chance(5):
            text += self.mutated(self.pick(*SEPARATORS)) + self.pod(self.name + ".b")
        text = text.rstrip("\n") if self.chance(5) else text
        text = text.replace("\n", "\r\n") if self.chance(8) else text
        return text.encode("utf-16" if self.chance(30) else "utf-8")
