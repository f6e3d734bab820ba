"""Times a whole process."""

from __future__ import annotations

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Timing:
    seconds: float  # the median
    mebibytes: float  # the peak, which is never below that of the process that starts it
    output: bytes


def measure(command: Sequence[str | Path], runs: int = 5, variables: Mapping[str, str] | None = None) -> Timing:
    """Exit status 1 is an answer too. Any other failure ends the benchmark, since it would time nothing."""
    times, peak = [], 0
    with tempfile.TemporaryFile() as output:
        for _ in range(runs):
            output.seek(0)
            output.truncate()
            started = time.perf_counter()
            process = subprocess.Popen(command, stdout=output, env={**os.environ, **(variables or {})})
            _, status, usage = os.wait4(process.pid, 0)
            times.append(time.perf_counter() - started)
            process.returncode = os.waitstatus_to_exitcode(status)
            if process.returncode not in (0, 1):
                sys.exit(f"{' '.join(map(str, command))} ended with {process.returncode}")
            peak = max(peak, usage.ru_maxrss)
        output.seek(0)
        return Timing(statistics.median(times), peak / 1024, output.read())
