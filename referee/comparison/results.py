"""Runs podfit on recorded changes, and counts the results."""

from __future__ import annotations

import json
import os
import subprocess
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from comparison.differences import differences
from objects import Object


@dataclass(frozen=True)
class Result:
    change: Path
    expected: Object
    differences: list[str]


def command(podfit: str, change: Path) -> list[str]:
    found = [
        podfit,
        "check",
        str(change),
        "--cluster",
        str(change.with_name("snapshot.json")),
        "--explain",
        "-o",
        "json",
    ]
    if (config := change.with_name("scheduler.yaml")).exists():
        found += ["--scheduler-config", str(config)]
    if (plugins := change.with_name("admission-plugins.txt")).exists():
        found += ["--enable-admission-plugins", plugins.read_text().strip()]
    return found


def check(podfit: str, change: Path, expected: Object) -> Result:
    arguments = command(podfit, change)
    with tempfile.NamedTemporaryFile("w", suffix=".json") as ties:
        if "bindings" in expected:
            json.dump({key: expected[key] for key in ("bindings", "deletions")}, ties)
            ties.flush()
            arguments += ["--tie-breaks", ties.name]
        try:
            run = subprocess.run(arguments, capture_output=True, text=True, timeout=60, check=False)
        except (OSError, subprocess.TimeoutExpired) as error:
            return Result(change, expected, [f"no report: {error}"])
    try:
        report = json.loads(run.stdout)
    except ValueError:
        report = None
    if not isinstance(report, dict) or not {"workloads", "findings"} <= report.keys():
        return Result(change, expected, [f"no report: exit status {run.returncode}: {run.stderr.strip()[:400]}"])
    return Result(change, expected, list(differences(expected, report, run.returncode)))


def check_cases(podfit: str, cases: list[Path]) -> list[Result]:
    recorded = [
        (case / name, expected)
        for case in cases
        for name, expected in json.loads((case / "expected.json").read_text()).items()
    ]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(lambda one: check(podfit, *one), recorded))


def print_results(results: list[Result]) -> bool:
    """True if there are some, and all agree. A change counts once by its verdict, and once in each family."""
    total, agreed = Counter[str](), Counter[str]()
    for result in results:
        for line in result.differences:
            print(f"{result.change.parent.name}/{result.change.name}: {line}")
        groups = [f"verdict {result.expected['verdict']}", *result.expected.get("families", [])]
        total.update(groups)
        agreed.update([] if result.differences else groups)
    for group in sorted(total):
        print(f"  {group:<18}{agreed[group]:>6} of {total[group]}")
    good = sum(not result.differences for result in results)
    print(f"{good} of {len(results)} changes agree with Kubernetes")
    return 0 < good == len(results)
