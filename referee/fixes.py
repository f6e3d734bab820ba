#!/usr/bin/env python3
"""Check podfit's fixes on a real control plane, found on PATH.

Each failing change below the folders is given to `podfit fix --write --unsafe`. If that edits it, the edited change is
recorded on the case's own cluster, and must run. Exit status 0 only if all such do.
"""

from __future__ import annotations

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from comparison.results import command
from record import record_all

CLUSTER_FILES = ["cluster.yaml", "snapshot.json", "scheduler.yaml", "admission-plugins.txt"]
FAILURE_RULES = ["pod-pending", "pod-rejected", "invalid-object"]


def failing_changes(folders: list[Path]) -> list[Path]:
    recordings = sorted(path for folder in folders for path in folder.rglob("expected.json"))
    return [
        recording.with_name(name)
        for recording in recordings
        for name, expected in json.loads(recording.read_text()).items()
        if expected["verdict"] != "runs"
    ]


def fixed_copy(podfit: str, change: Path, scratch: Path) -> Path | None:
    """A case that holds only this change, fixed. None if podfit has no fix for its file alone."""
    case = scratch / f"{change.parent.name}-{change.stem}"
    case.mkdir()
    for name in CLUSTER_FILES:
        if change.with_name(name).exists():
            shutil.copyfile(change.with_name(name), case / name)
    copy = Path(shutil.copyfile(change, case / "change.yaml"))
    _, _, *arguments = command(podfit, copy)
    rules = [word for rule in FAILURE_RULES for word in ("--rule", rule)]
    run = subprocess.run([podfit, "fix", *arguments, *rules, "--write", "--unsafe"], capture_output=True, check=False)
    fixes = json.loads(run.stdout)["repair"]["fixes"]
    return case if fixes and not any(fix["commands"] for fix in fixes) else None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("podfit", metavar="PODFIT")
    parser.add_argument("folders", metavar="FOLDER", type=Path, nargs="+")
    parser.add_argument("--jobs", type=int, default=4, help="planes to run at once")
    args = parser.parse_args()

    changes = failing_changes(args.folders)
    with tempfile.TemporaryDirectory() as scratch:
        cases = [case for change in changes if (case := fixed_copy(args.podfit, change, Path(scratch)))]
        unrecorded = record_all(cases, args.jobs)
        running = 0
        for case in cases:
            if case in unrecorded:
                continue
            outcome = json.loads((case / "expected.json").read_text())["change.yaml"]
            running += outcome["verdict"] == "runs"
            if outcome["verdict"] != "runs":
                print(f"{case.name}: fixed, and still {outcome['verdict']}: {outcome['message']}")
    print(f"{len(cases)} of {len(changes)} failing changes got a fix in their files, and {running} of those run")
    return 0 if 0 < running == len(cases) else 1


if __name__ == "__main__":
    sys.exit(main())
