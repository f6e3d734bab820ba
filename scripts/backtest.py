#!/usr/bin/env python3
"""Judges podfit's GPU memory recommendations on measurements of your own: scripts/backtest.py PODFIT USAGE.csv.

The file has the header timestamp,namespace,pod,gpu_memory_bytes, with times in Unix seconds. podfit recommends from one
half of its period and is judged on the other, beside the rule "peak and a margin".
"""

from __future__ import annotations

import csv
import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

FEWEST_SAMPLES = 100
MARGINS = (15, 30, 50)
Row = dict[str, str]
Pod = tuple[str, str]


def ask(program: str, rows: list[Row]) -> dict[Pod, tuple[float, float]]:
    """The peak and the recommendation of each pod."""
    with tempfile.TemporaryDirectory() as folder:
        usage, cluster = Path(folder, "usage.csv"), Path(folder, "cluster.json")
        cluster.write_text(json.dumps({"apiVersion": "v1", "kind": "Node", "metadata": {"name": "none"}}))
        with usage.open("w", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)
        command = [program, "gpu", "--cluster", str(cluster), "--usage", str(usage), "-o", "json"]
        done = subprocess.run(command, stdout=subprocess.PIPE, check=False)
    if not done.stdout:
        sys.exit(done.returncode)
    pods = json.loads(done.stdout)["pods"]
    return {(each["namespace"], each["name"]): (each["peakBytes"], each["recommendedBytes"] or 0) for each in pods}


def score(declared: dict[Pod, float], peaks: dict[Pod, float]) -> str:
    over = sum(peak > declared[pod] for pod, peak in peaks.items())
    return f"{over:4d} over, {sum(declared[pod] for pod in peaks) / sum(peaks.values()):.2f}x"


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    with open(sys.argv[2], newline="", encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    times = [float(row["timestamp"]) for row in rows]
    middle = (min(times) + max(times)) / 2
    halves = [
        [row for row, time in zip(rows, times, strict=True) if (time >= middle) == late] for late in (False, True)
    ]
    counts = [Counter((row["namespace"], row["pod"]) for row in half) for half in halves]
    judged = [pod for pod in counts[0] if all(each[pod] > FEWEST_SAMPLES for each in counts)]
    if not judged:
        sys.exit(f"no pod has over {FEWEST_SAMPLES} samples in each half")
    first, second = (ask(sys.argv[1], half) for half in halves)
    print(f"{len(judged)} pods; x is the memory declared, as a multiple of their true peaks")
    for direction, seen, unseen in (("forward", first, second), ("backward", second, first)):
        peaks = {pod: unseen[pod][0] for pod in judged}
        print(f"{direction:9} podfit      {score({pod: seen[pod][1] for pod in judged}, peaks)}")
        for margin in MARGINS:
            declared = {pod: seen[pod][0] * (1 + margin / 100) for pod in judged}
            print(f"{direction:9} peak + {margin}%  {score(declared, peaks)}")


if __name__ == "__main__":
    main()
