#!/usr/bin/env python3
"""Shrink a change on which podfit disagrees with Kubernetes to a small recorded case."""

from __future__ import annotations

import argparse
import re
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import casefiles
from comparison.results import check_cases
from objects import Object, namespace_of
from recorder import install
from recorder.case import record

SETTINGS = ("scheduler.yaml", "admission-plugins.txt")


def symptoms(podfit: str, case: Path) -> set[str]:
    """The fields that differ. Holding on to one keeps the search from drifting to another disagreement."""
    (result,) = check_cases(podfit, [case])
    return {re.split(r"[:'\"]", line)[0] for line in result.differences}


def remove_chunks(objects: list[Object], still_disagrees: Callable[[list[Object]], bool]) -> None:
    """Delta debugging: tries without each half, then each quarter, down to each single object."""
    size = len(objects)
    while size > 1:
        size = (size + 1) // 2
        # From the end, since objects depend on earlier ones.
        for start in reversed(range(0, len(objects), size)):
            rest = objects[:start] + objects[start + size :]
            if still_disagrees(rest):
                objects = rest


class Shrinker:
    """The folder `out` always holds the smallest disagreeing case so far."""

    def __init__(self, podfit: str, change: Path, out: Path, trials: int) -> None:
        self._podfit, self._change, self._out, self._trials_left = podfit, change, out, trials
        self._symptoms: set[str] = set()
        self.objects = casefiles.read(change.with_name("cluster.yaml"))

    def attempt(self, objects: list[Object]) -> bool:
        if not self._trials_left or not has_its_references(objects):
            return False
        self._trials_left -= 1
        with tempfile.TemporaryDirectory() as folder:
            trial = Path(folder)
            casefiles.write(trial / "cluster.yaml", objects)
            shutil.copyfile(self._change, trial / "change.yaml")
            for setting in filter(Path.exists, map(self._change.with_name, SETTINGS)):
                shutil.copyfile(setting, trial / setting.name)
            try:
                record(trial)
            except (RuntimeError, OSError, ValueError):
                return False
            found = symptoms(self._podfit, trial)
            self._symptoms = self._symptoms or found
            if not found & self._symptoms:
                return False
            self._out.mkdir(parents=True, exist_ok=True)
            for file in trial.iterdir():
                shutil.copyfile(file, self._out / file.name)
        self.objects = objects
        print(f"{len(objects)} objects still disagree; {self._trials_left} trials left", flush=True)
        return True


def has_its_references(objects: list[Object]) -> bool:
    """Saves trials on clusters that cannot be loaded, or that no real cluster resembles."""
    present = {(obj["kind"], obj["metadata"]["name"]) for obj in objects}
    present |= {("Namespace", "default"), ("Namespace", "kube-system")}
    for obj in objects:
        spec = obj.get("spec", {})
        needs = {
            "Namespace": namespace_of(obj),
            "Node": spec.get("nodeName"),
            "PriorityClass": spec.get("priorityClassName"),
            "PersistentVolume": spec.get("volumeName"),
        }
        if any(name and (kind, name) not in present for kind, name in needs.items()):
            return False
    return any(kind == "Node" for kind, _ in present)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("podfit", metavar="PODFIT")
    parser.add_argument("case", metavar="CASE", type=Path)
    parser.add_argument("change", metavar="CHANGE", type=Path, help="as in change-07.yaml")
    parser.add_argument("out", metavar="OUT", type=Path, help="a new folder")
    parser.add_argument("--trials", type=int, default=60, help="the most recordings to make (default 60)")
    args = parser.parse_args()
    change = args.case / args.change.name
    if not shutil.which(args.podfit):
        parser.error(f"{args.podfit} is not a program")
    if not change.is_file():
        parser.error(f"{change} does not exist")
    if args.out.exists():
        parser.error(f"{args.out} exists already")

    install.put_on_path()
    shrinker = Shrinker(args.podfit, change, args.out, args.trials)
    if not shrinker.attempt(shrinker.objects):
        print("Recorded alone, this change agrees or cannot be recorded.")
        return 1
    remove_chunks(shrinker.objects, shrinker.attempt)
    print(f"{args.out} has {len(shrinker.objects)} objects")
    return 0


if __name__ == "__main__":
    sys.exit(main())
