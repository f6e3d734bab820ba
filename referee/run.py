#!/usr/bin/env python3
"""Measure how often podfit agrees with a real Kubernetes control plane.

Installs the control plane if need be, generates a case for each seed, records it and compares.
Exit status 0 only if every case is recorded and every change agrees.
"""

from __future__ import annotations

import argparse
import os
import shutil
import sys
from pathlib import Path

from comparison.results import Result, check_cases, print_results
from generate import seeds
from generator.case import write_case
from record import is_recorded, record_all
from recorder import install

# Where Kubernetes races with itself, any outcome that it can give agrees, so it gets more chances to give podfit's.
FURTHER_RECORDINGS = 2


def disagreeing(results: list[Result]) -> list[Path]:
    return sorted({result.change.parent for result in results if result.differences})


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("podfit", metavar="PODFIT")
    parser.add_argument("--seeds", type=seeds, default="101-200", help="as in 7, 1-3,9 or 101-200 (the default)")
    parser.add_argument("--folder", type=Path, default=install.PREFIX.with_name("referee"), help="keeps the cases")
    parser.add_argument("--jobs", type=int, default=min(2 * (os.cpu_count() or 1), 8), help="planes to run at once")
    args = parser.parse_args()
    if not shutil.which(args.podfit):
        parser.error(f"{args.podfit} is not a program")
    if args.jobs < 1:
        parser.error("--jobs must be at least 1")

    install.put_on_path()
    cases = [write_case(args.folder, seed) for seed in args.seeds]
    unrecorded = record_all([case for case in cases if not is_recorded(case)], args.jobs)
    results = check_cases(args.podfit, [case for case in cases if case not in unrecorded])
    doubted = disagreeing(results)
    for _ in range(FURTHER_RECORDINGS):
        again = disagreeing(results)
        record_all(again, args.jobs)  # a failure leaves the recording that disagrees
        results = [result for result in results if result.change.parent not in again] + check_cases(args.podfit, again)

    all_agree = print_results(results)
    settled = [case.name for case in doubted if case not in disagreeing(results)]
    print(f"{len(doubted)} of {len(cases)} cases were recorded again, and {len(settled)} then agreed", *settled)
    if unrecorded:
        print(f"{len(unrecorded)} cases could not be recorded:", *(case.name for case in unrecorded))
    return 0 if all_agree and not unrecorded else 1


if __name__ == "__main__":
    sys.exit(main())
