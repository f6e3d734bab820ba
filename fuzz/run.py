#!/usr/bin/env python3
"""Builds the fuzz targets, seeds one from the repository's files, and runs it. docs/fuzzing.md has the manual."""

from __future__ import annotations

import argparse
import ast
import hashlib
import os
import re
import resource
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BUILD = ROOT / "build/fuzz"
CPP_STRING = re.compile(r'R"\((?P<raw>.*?)\)"|(?P<plain>"(?:[^"\\\n]|\\.)*")|\'\\?.\'', re.DOTALL)
CODE_BLOCK = re.compile(r"^```\w*\n(.*?)^```|((?:^    [^\n]*\n)+)", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True)
class Target:
    dictionaries: str
    longest: int  # Of an input, in bytes.
    sources: str  # Patterns for the files that seed it.
    mark: str = ""  # What a seed must hold, as a regular expression.


DOCUMENTS = "tests/document/*.cpp tests/integration/test_reading.py examples/**/*.yaml examples/**/*.json"
TARGETS = {
    "csv": Target("csv", 1024, "tests/commands/*usage*.py docs/usage.md", "[,;]"),
    "edits": Target("yaml", 1024, DOCUMENTS, ":"),
    "kubeconfig": Target("kubeconfig yaml", 1024, "tests/commands/test_kubeconfig.py tests/source/connection_test.cpp"),
    "quantity": Target("quantity", 128, "tests/base/quantity_test.cpp"),
    "scanner": Target("yaml", 1024, DOCUMENTS + " tests/source/object_stream_test.cpp", ":"),
    "selector": Target("selector", 768, "tests/commands/*.py docs/rules.md", "matchExpressions|matchLabels|operator:"),
    "yaml": Target("yaml", 2048, DOCUMENTS),
}


def texts_in(path: Path) -> Iterator[str]:
    """The strings of a test, the examples of a page, or the whole of any other file."""
    text = path.read_text(encoding="utf-8")
    if path.suffix == ".py":
        nodes = ast.walk(ast.parse(text))
        yield from (node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str))
    elif path.suffix == ".cpp":
        for found in CPP_STRING.finditer(text):
            with suppress(SyntaxError):
                yield found["raw"] or ast.literal_eval(found["plain"] or '""')
    elif path.suffix == ".md":
        yield from (fenced or indented for fenced, indented in CODE_BLOCK.findall(text))
    else:
        yield text


def seed(target: Target, corpus: Path) -> None:
    corpus.mkdir(parents=True, exist_ok=True)
    for path in (path for pattern in target.sources.split() for path in ROOT.glob(pattern)):
        for text in texts_in(path):
            content = text.encode(errors="replace")[: target.longest]
            if re.search(target.mark, text):
                (corpus / hashlib.sha1(content).hexdigest()).write_bytes(content)


def build() -> None:
    if not (BUILD / "build.ninja").exists():
        subprocess.run([ROOT / "scripts/install-packages", "build", "fuzz"], check=True)
        subprocess.run(["cmake", "--preset", "fuzz"], cwd=ROOT, check=True)
    subprocess.run(["cmake", "--build", "--preset", "fuzz"], cwd=ROOT, check=True)


def fuzzing_flags(name: str, seconds: int) -> list[str]:
    target, folder = TARGETS[name], BUILD / "runs" / name
    seed(target, folder / "corpus")
    words = [(ROOT / f"fuzz/dictionaries/{each}.dict").read_text() for each in target.dictionaries.split()]
    (folder / "dictionary").write_text("".join(words))
    flags = [f"-max_total_time={seconds}", f"-max_len={target.longest}", f"-dict={folder}/dictionary", "-len_control=0"]
    return [*flags, f"-artifact_prefix={folder}/", "-print_funcs=0", "-print_final_stats=1", f"{folder}/corpus"]


def cpu_seconds() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=TARGETS)
    parser.add_argument("inputs", nargs="*", help="run only these files, such as a saved failure")
    parser.add_argument("--seconds", type=int, default=600)
    parser.add_argument("--no-build", action="store_true", help="use the program as it is, as when another run has it")
    options = parser.parse_args()
    if not options.no_build:
        build()
    flags = options.inputs or fuzzing_flags(options.target, options.seconds)
    # Debian's clang comes without llvm-symbolizer.
    environment = {"ASAN_OPTIONS": "allow_addr2line=1", **os.environ, "PODFIT_TARGET": options.target}
    started, cpu_before = time.monotonic(), cpu_seconds()
    status = subprocess.run(
        [BUILD / "fuzz/podfit_fuzz", "-timeout=60", *flags], env=environment, check=False
    ).returncode
    print(f"{options.target}: {time.monotonic() - started:.0f} s, {cpu_seconds() - cpu_before:.0f} s of CPU")
    return int(status != 0)


if __name__ == "__main__":
    sys.exit(main())
