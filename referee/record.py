#!/usr/bin/env python3
"""Record what a real control plane does with each case folder.

Reads cluster.yaml and change*.yaml, and scheduler.yaml and admission-plugins.txt if they are there.
Writes snapshot.json and expected.json.
"""

from __future__ import annotations

import argparse
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from recorder.case import record

TRIES = 2  # planes that start together may pick the same port


def try_to_record(case: Path) -> bool:
    for tries_left in reversed(range(TRIES)):
        started = time.monotonic()
        try:
            record(case)
        except (RuntimeError, OSError, ValueError) as error:
            print(f"{'trying again' if tries_left else 'FAILED'} {case}: {error}", flush=True)
        else:
            print(f"recorded {case} in {time.monotonic() - started:.0f} s", flush=True)
            return True
    return False


def record_all(cases: list[Path], jobs: int) -> list[Path]:
    """Returns the cases that could not be recorded."""
    with ProcessPoolExecutor(jobs) as pool:
        return [case for case, done in zip(cases, pool.map(try_to_record, cases), strict=True) if not done]


def is_recorded(case: Path) -> bool:
    return (case / "expected.json").exists()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", metavar="CASE", type=Path, nargs="+")
    parser.add_argument("--jobs", type=int, default=1, help="control planes to run at once")
    parser.add_argument("--missing", action="store_true", help="skip cases that are recorded already")
    args = parser.parse_args()
    return 1 if record_all([c for c in args.cases if not (args.missing and is_recorded(c))], args.jobs) else 0


if __name__ == "__main__":
    sys.exit(main())
