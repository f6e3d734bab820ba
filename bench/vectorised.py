#!/usr/bin/env python3
"""Fails unless GCC, at the release preset's -O2, vectorises each loop that is marked `// vectorised`."""

from __future__ import annotations

import re
import subprocess
import sys
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[1] / "src"


def scalar_loops(path: Path) -> list[str]:
    lines = path.read_text(encoding="utf-8").splitlines()
    marked = {number for number, line in enumerate(lines, 1) if line.endswith("// vectorised")}
    if not marked:
        return []
    command = ["g++", "-std=c++20", "-O2", "-fopt-info-vec-optimized", f"-I{SOURCE}", "-S", "-o", "-", str(path)]
    remarks = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    done = {int(number) for number in re.findall(rf"{re.escape(path.name)}:(\d+):\d+: optimized: loop vect", remarks)}
    print(f"{path.relative_to(SOURCE)}: {len(marked & done)} of {len(marked)} loops are vectorised")
    return [f"{path}:{number}: this loop is not vectorised" for number in sorted(marked - done)]


if __name__ == "__main__":
    sys.exit("\n".join(fault for path in sorted(SOURCE.rglob("*.cpp")) for fault in scalar_loops(path)) or 0)
