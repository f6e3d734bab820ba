#!/usr/bin/env python3
"""Runs clang-tidy on every C++ file of a build: scripts/tidy.py BUILD_FOLDER.

Nearly all of clang-tidy's time on one file goes to the standard library's headers. So files whose private names do not
clash are checked together as one unit. A unit that does not compile is checked again in halves.
"""

from __future__ import annotations

import functools
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
MOST_FILES = 14
DECLARATION = re.compile(
    r"^(?:(?:class|struct|enum class|enum|using|namespace) (\w+)(?= [{:=]| final)"
    r"|[A-Za-z\[][^=({\n]*?[ &*](\w+)(?:\[\w*\])? ?[({=])",
    re.MULTILINE,
)


def names_in(text: str) -> set[str]:
    """What is declared at the start of a line, which is where clang-format puts the members of a namespace."""
    return {first or second for first, second in DECLARATION.findall(text)}


@functools.cache
def headers_of(path: Path) -> frozenset[Path]:
    written = re.findall(r'^#include "(.+)"', path.read_text(), re.MULTILINE)
    direct = {place for name in written for top in ("src", "tests") if (place := ROOT / top / name).exists()}
    return frozenset(direct).union(*map(headers_of, direct))


@functools.cache
def public_names(header: Path) -> frozenset[str]:
    return frozenset(names_in(header.read_text()))


@dataclass
class Unit:
    flags: tuple[str, ...]
    files: list[Path] = field(default_factory=list)
    private: set[str] = field(default_factory=set)
    public: set[str] = field(default_factory=set)

    @classmethod
    def of(cls, path: Path, flags: tuple[str, ...]) -> Unit:
        unnamed = re.findall(r"^namespace \{$(.*?)^\}  // namespace$", path.read_text(), re.MULTILINE | re.DOTALL)
        public = {name for header in headers_of(path) for name in public_names(header)}
        return cls(flags, [path], names_in("".join(unnamed)), public)

    def take(self, other: Unit) -> bool:
        clashes = (
            other.private & (self.private | self.public - other.public) or self.private & other.public - self.public
        )
        if clashes or self.flags != other.flags or len(self.files) == MOST_FILES:
            return False
        self.files += other.files
        self.private |= other.private
        self.public |= other.public
        return True


def units_of(build: Path) -> list[Unit]:
    units: list[Unit] = []
    for entry in sorted(json.loads((build / "compile_commands.json").read_text()), key=lambda each: str(each["file"])):
        words = shlex.split(entry["command"])
        flags = tuple(word for word in words if word.startswith(("-D", "-I", "-std=")))
        alone = Unit.of(Path(entry["file"]), flags)
        if not any(unit.take(alone) for unit in units):
            units.append(alone)
    return units


def check(files: list[Path], flags: tuple[str, ...]) -> str:
    """What clang-tidy has to say; empty if the files pass."""
    with tempfile.NamedTemporaryFile("w", suffix=".cpp") as unit:
        unit.writelines(f'#include "{path}"  // NOLINT(bugprone-suspicious-include)\n' for path in files)
        unit.flush()
        command = ["clang-tidy-19", "--quiet", f"--config-file={ROOT / '.clang-tidy'}", unit.name, "--", "-w", *flags]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
    if len(files) > 1 and "[clang-diagnostic-error]" in done.stdout:
        half = len(files) // 2
        return check(files[:half], flags) + check(files[half:], flags)
    return "" if done.returncode == 0 else done.stdout or done.stderr


def main() -> int:
    units = units_of(Path(sys.argv[1]))
    print(f"{sum(len(unit.files) for unit in units)} files in {len(units)} units", flush=True)
    failed = False
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for complaints in pool.map(lambda unit: check(unit.files, unit.flags), units):
            print(complaints, end="", flush=True)
            failed = failed or bool(complaints)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
