#!/usr/bin/env python3
"""Write random cases: one cluster and up to 25 changes for each seed."""

from __future__ import annotations

import argparse
from pathlib import Path

from generator.case import write_case


def seeds(text: str) -> list[int]:
    """As in "7", "101-200" or "1-3,9"."""
    ranges = [[int(end) for end in part.split("-", 1)] for part in text.split(",")]
    if any(ends[0] > ends[-1] for ends in ranges):
        raise ValueError(text)
    return list(dict.fromkeys(seed for ends in ranges for seed in range(ends[0], ends[-1] + 1)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", metavar="FOLDER", type=Path)
    parser.add_argument("seeds", metavar="SEEDS", type=seeds, nargs="+", help="as in 7, 101-200 or 1-3,9")
    args = parser.parse_args()
    for group in args.seeds:
        for seed in group:
            write_case(args.folder, seed)


if __name__ == "__main__":
    main()
