"""Finds or installs the programs of the control plane."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
from pathlib import Path

VERSION = "1.34.3"
PREFIX = Path(__file__).resolve().parents[2] / "build" / "control-plane"
VERSION_COMMANDS = [
    ["kube-apiserver", "--version"],
    ["kube-controller-manager", "--version"],
    ["kube-scheduler", "--version"],
    ["kubectl", "version", "--client"],
]


def has_right_version(command: list[str]) -> bool:
    if not shutil.which(command[0]):
        return False
    words = subprocess.run(command, capture_output=True, text=True, check=False).stdout.split()
    return f"v{VERSION}" in (word.split("-")[0] for word in words)


def is_on_path() -> bool:
    return bool(shutil.which("etcd")) and all(map(has_right_version, VERSION_COMMANDS))


def put_on_path() -> None:
    """Ends the program with advice if it cannot."""
    if not shutil.which("openssl"):
        sys.exit("The control plane needs openssl, which is not on PATH.")
    if is_on_path():
        return
    os.environ["PATH"] = f"{PREFIX / 'bin'}{os.pathsep}{os.environ['PATH']}"
    if is_on_path():
        return
    if not shutil.which("micromamba"):
        sys.exit(f"Install micromamba, or put etcd and the programs of Kubernetes {VERSION} on PATH.")
    print(f"installing Kubernetes {VERSION} in {PREFIX}", flush=True)
    packages = [f"kubernetes-server={VERSION}", f"kubernetes-client={VERSION}", "etcd"]
    create = ["micromamba", "create", "-q", "-y", "-p", str(PREFIX), "-c", "conda-forge", "--override-channels"]
    if subprocess.run([*create, *packages], check=False).returncode or not is_on_path():
        sys.exit(f"Could not install Kubernetes {VERSION}.")
