"""Starts headless Chromium, for the benchmark and the tests of the HTML report."""

from __future__ import annotations

import os
import shutil

from selenium.webdriver.chrome.options import Options
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.chrome.webdriver import WebDriver

DISABLED = ("quic", "background-networking", "component-update", "sync", "gpu", "dev-shm-usage")


def program(name: str) -> str:
    if not (path := shutil.which(name)):
        raise FileNotFoundError(f"{name} is not on PATH; scripts/install-packages browser installs it")
    return path


def start_browser() -> WebDriver:
    """It can look up no host, and it logs the console and each request."""
    options = Options()
    options.binary_location = program("chromium")
    flags = ["--headless", "--no-first-run", "--host-resolver-rules=MAP * ~NOTFOUND", "--window-size=1280,900"]
    flags += [f"--disable-{each}" for each in DISABLED]
    options.arguments.extend(flags + (["--no-sandbox"] if os.geteuid() == 0 else []))
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    return WebDriver(service=Service(program("chromedriver")), options=options)
