#!/usr/bin/env python3
"""Times the HTML report of a fleet in Chromium: bench/page.py [PODFIT]. docs/html-report.md has the figures."""

from __future__ import annotations

import statistics
import sys
import tempfile
from pathlib import Path

import inputs
from headless import start_browser
from timing import measure

TYPE = "target.value = '1'; target.dispatchEvent(new Event('input'))"
ACTIONS = {
    "switching the map to before": ("#nodes label:nth-child(2)", "target.click()"),
    "an arrow key on the map": (".pools", "target.dispatchEvent(new KeyboardEvent('keydown', {key: 'ArrowDown'}))"),
    "finding nodes": ("#nodes input", TYPE),
    "filtering findings": ("#findings input", TYPE),
}
# A task that is queued during a frame runs once that frame is painted.
UNTIL_PAINTED = "requestAnimationFrame(() => setTimeout(() => arguments[0](performance.now() - start)))"


def write_page(podfit: str, folder: Path) -> Path:
    cluster = inputs.write_snapshot(folder / "fleet.json", inputs.fleet_objects(5000, 150_000))
    stuck = inputs.deployment("stuck", "team-0", inputs.pod_spec("stuck", 1) | {"nodeSelector": {"disk": "ssd"}}, 3)
    change = inputs.write_change(folder / "change.yaml", [*inputs.deployments(10), stuck])
    for output in ("json", "html"):
        timing = measure([podfit, "check", change, "--cluster", cluster, "--no-fixes", "-o", output], runs=3)
        print(f"-o {output}: {timing.seconds:.2f} s, {len(timing.output) / 1e6:.1f} MB")
    (folder / "report.html").write_bytes(timing.output)
    return folder / "report.html"


def time_page(page: Path) -> None:
    times: dict[str, list[float]] = {name: [] for name in ("opening it", *ACTIONS)}
    browser = start_browser()
    try:
        for _ in range(5):
            browser.get(page.as_uri())
            times["opening it"].append(browser.execute_async_script(f"const start = 0; {UNTIL_PAINTED}"))
            for name, (selector, action) in ACTIONS.items():
                script = f"""const target = document.querySelector('{selector}');
                    target.scrollIntoView();
                    setTimeout(() => {{ const start = performance.now(); {action}; {UNTIL_PAINTED} }}, 400)"""
                times[name].append(browser.execute_async_script(script))
    finally:
        browser.quit()
    for name, each in times.items():
        print(f"{name}: {statistics.median(each):.0f} ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        time_page(write_page(sys.argv[1] if len(sys.argv) > 1 else "build/release/podfit", Path(scratch)))
