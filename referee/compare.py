#!/usr/bin/env python3
"""Hold podfit's predictions against every recorded case below the folders. Exit status 0 only if all agree."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from comparison.results import check_cases, print_results


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("podfit", metavar="PODFIT")
    parser.add_argument("folders", metavar="FOLDER", type=Path, nargs="+")
    args = parser.parse_args()
    cases: set[Path] = set()
    for folder in args.folders:
        found = [path.parent for path in folder.rglob("expected.json")]
        if not found:
            parser.error(f"no recorded case in {folder}")
        cases.update(found)
    return 0 if print_results(check_cases(args.podfit, sorted(cases))) else 1


if __name__ == "__main__":
    sys.exit(main())
