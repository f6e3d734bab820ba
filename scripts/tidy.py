#!/usr/bin/env python3
"""Runs clang-tidy on every unit of a build: scripts/tidy.py BUILD_FOLDER."""

from __future__ import annotations

import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def check(entry: dict[str, str]) -> str:
    """What clang-tidy has to say; empty if the unit passes. It is given none of GCC's own flags."""
    flags = [word for word in shlex.split(entry["command"]) if word.startswith(("-D", "-I", "-std="))]
    command = ["clang-tidy-19", "--quiet", f"--config-file={ROOT / '.clang-tidy'}", entry["file"], "--", "-w", *flags]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    return "" if done.returncode == 0 else done.stdout or done.stderr


def main() -> int:
    units = json.loads((Path(sys.argv[1]) / "compile_commands.json").read_text())
    failed = False
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for complaints in pool.map(check, units):
            print(complaints, end="", flush=True)
            failed = failed or bool(complaints)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
