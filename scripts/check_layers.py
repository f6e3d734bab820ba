#!/usr/bin/env python3
"""Fails if a folder of src/ includes one below it, or if a folder that must do no I/O includes a header for it."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# A folder may include only itself and those before it. docs/architecture.md gives each one's job.
LAYERS = [
    "base",
    "document",
    "model",
    "admission",
    "scheduler",
    "workload",
    "autoscaler",
    "simulation",
    "usage",
    "analysis",
    "rules",
    "remedy",
    "report",
    "source",
    "loadtest",
    "cli",
]
MAY_DO_IO = {"source", "loadtest", "cli"}
IO_HEADERS = {"cstdio", "fcntl.h", "filesystem", "fstream", "iostream", "unistd.h"}
INCLUDE = re.compile(r'\s*#\s*include\s*(?:"(?P<folder>[^"/]+)/|<(?P<system>[^>]+)>)')


def faults(root: Path) -> Iterator[str]:
    for path in sorted(root.rglob("*.[ch]pp")):
        layer = path.relative_to(root).parts[0]
        if layer not in LAYERS:
            yield f"{path}: {layer} is not in the list of layers"
            continue
        allowed = LAYERS[: LAYERS.index(layer) + 1]
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            if not (found := INCLUDE.match(line)):
                continue
            if found["folder"] and found["folder"] not in allowed:
                yield f"{path}:{number}: {layer} may not include {found['folder']}"
            if found["system"] in IO_HEADERS and layer not in MAY_DO_IO:
                yield f"{path}:{number}: {layer} does no I/O, but includes <{found['system']}>"


def main() -> int:
    found = list(faults(Path(sys.argv[1] if len(sys.argv) > 1 else "src")))
    for fault in found:
        print(fault)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
