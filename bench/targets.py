#!/usr/bin/env python3
"""Times podfit beside its yardsticks. docs/performance.md has the figures, and what each benchmark needs."""

from __future__ import annotations

import argparse
import json
import re
import ssl
import subprocess
import sys
import tempfile
import time
import urllib.request
from itertools import islice
from pathlib import Path
from typing import Any

import inputs
from timing import measure

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "referee"))
from recorder.api import wait_until  # noqa: E402
from recorder.controlplane import ControlPlane, free_port  # noqa: E402

Options = argparse.Namespace


def scheduler_seconds(objects: list[inputs.Object], pods: int) -> float:
    """Only the time that kube-scheduler reports for its own algorithm, with its logging off."""
    with ControlPlane() as plane:
        for each in objects:
            plane.api.create(each)
        port = free_port()
        plane.start_measured_scheduler(port)

        def metric(name: str) -> float:
            trust = ssl.create_default_context(cafile=plane.folder / "kube-scheduler.crt")
            with urllib.request.urlopen(f"https://127.0.0.1:{port}/metrics", context=trust) as reply:
                found = re.search(rf"(?m)^scheduler_scheduling_algorithm_{name} (\S+)", reply.read().decode())
            return float(found[1]) if found else 0.0

        def has_finished() -> bool:
            time.sleep(0.5)
            return metric("duration_seconds_count") >= pods

        wait_until("the scheduler", has_finished, seconds=600)
        return metric("duration_seconds_sum") * pods / metric("duration_seconds_count")


def scheduler(options: Options, folder: Path) -> None:
    nodes, pods = list(inputs.trace_nodes(options.trace)), list(islice(inputs.trace_pods(options.trace), 3000))
    change, snapshot = inputs.write_change(folder / "c.yaml", pods), inputs.write_snapshot(folder / "s.json", nodes)
    ours = measure([options.podfit, "check", change, "--cluster", snapshot, "--no-fixes", "-o", "json"], runs=11)
    if sum(each["scheduled"] + each["pending"] for each in json.loads(ours.output)["workloads"]) != len(pods):
        sys.exit("podfit did not decide every pod")
    theirs = scheduler_seconds(nodes + pods, len(pods))
    print(
        f"3,000 pods: podfit {ours.seconds:.3f} s, kube-scheduler {theirs:.1f} s, {theirs / ours.seconds:.0f}× faster"
    )


def fleet(options: Options, folder: Path) -> None:
    floor = folder / "parse_floor"
    subprocess.run(["c++", "-O2", "-std=c++20", ROOT / "bench/parse_floor.cpp", "-lsimdjson", "-o", floor], check=True)
    checks = []
    for nodes in (500, 5000):
        snapshot = inputs.write_snapshot(folder / "s.json", inputs.fleet_objects(nodes, 30 * nodes))
        change = inputs.write_change(folder / "c.yaml", inputs.deployments(nodes // 100))
        checks.append(measure([options.podfit, "check", change, "--cluster", snapshot]))
    tenth, whole = checks
    parse = measure([floor, snapshot]).seconds
    print(f"parsing alone: {parse:.2f} s")
    print(f"check: {whole.seconds:.2f} s and {whole.mebibytes:.0f} MiB, {whole.seconds / parse:.1f}× the parse")
    print(f"check of a tenth: {tenth.seconds:.3f} s, so the whole takes {whole.seconds / tenth.seconds:.1f}×")
    outage = measure([options.podfit, "outage", "--cluster", snapshot], runs=3)
    print(f"outage: {outage.seconds:.2f} s and {outage.mebibytes:.0f} MiB, {outage.seconds / parse:.1f}× the parse")


def capacity(options: Options, folder: Path) -> None:
    nodes = list(inputs.trace_nodes(options.trace))
    limits = {"cpu": "4", "memory": "16Gi", inputs.GPU: "1"}
    container: inputs.Object = {"name": "main", "image": "task:1", "resources": {"limits": limits, "requests": limits}}
    # cluster-capacity validates its pod before it has given these two fields their defaults.
    spec = {"containers": [{**container, "imagePullPolicy": "IfNotPresent"}], "terminationGracePeriodSeconds": 30}
    pod = {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "task", "namespace": "default"}, "spec": spec}
    change, snapshot = inputs.write_change(folder / "c.yaml", [pod]), inputs.write_snapshot(folder / "s.json", nodes)
    ours = measure([options.podfit, "capacity", "--for", change, "--cluster", snapshot, "-o", "json"], runs=11)
    fits = json.loads(ours.output)["fits"]
    print(f"capacity: {fits} replicas in {ours.seconds:.3f} s")
    if options.cluster_capacity:
        with ControlPlane() as plane:
            for each in nodes:
                plane.api.create(each)
            theirs = measure([options.cluster_capacity, "--kubeconfig", plane.kubeconfig, "--podspec", change], runs=1)
        if theirs.output.split()[-1:] != [str(fits).encode()]:
            sys.exit(f"cluster-capacity did not give the same count: {theirs.output[-300:]!r}")
        print(f"cluster-capacity: {theirs.seconds:.1f} s; podfit is {theirs.seconds / ours.seconds:.0f}× faster")


def write_schemas(folder: Path) -> None:
    """Stand-alone schemas of the kinds in the manifests, from a real API server."""
    with ControlPlane() as plane:
        definitions = plane.api.call("GET", "/openapi/v2")["definitions"]

    def expanded(schema: Any) -> Any:
        if not isinstance(schema, dict):
            return schema
        if schema.get("format") == "int-or-string":
            return {"oneOf": [{"type": "string"}, {"type": "integer"}]}
        if "$ref" in schema:
            return expanded(definitions[schema["$ref"].rpartition("/")[2]])
        return {key: expanded(value) for key, value in schema.items()}

    for name in ("apps.v1.Deployment", "core.v1.Service", "core.v1.ConfigMap"):
        path = folder / f"{name.rpartition('.')[2].lower()}.json"
        path.write_text(json.dumps(expanded(definitions[f"io.k8s.api.{name}"])))


def manifests(options: Options, folder: Path) -> None:
    files = folder / "manifests"
    files.mkdir()
    for index, each in enumerate(inputs.services_and_settings(10_000)):
        inputs.write_change(files / f"{index}.yaml", [each])
    ours = measure([options.podfit, "check", files])
    print(f"10,000 manifests: podfit {ours.seconds:.2f} s")
    if options.kubeconform:
        write_schemas(folder)
        theirs = measure(
            [options.kubeconform, "-summary", "-schema-location", folder / "{{.ResourceKind}}.json", files]
        )
        if b"Valid: 10000," not in theirs.output:
            sys.exit(f"kubeconform did not accept them all: {theirs.output[-300:]!r}")
        print(f"kubeconform: {theirs.seconds:.2f} s; podfit is {theirs.seconds / ours.seconds:.1f}× as fast")


def example(options: Options, _: Path) -> None:
    home = ROOT / "examples/phantom-gpu"
    ours = measure([options.podfit, "check", home / "deploy", "--cluster", home / "snapshot.json"], runs=21)
    print(f"the example: {ours.seconds * 1000:.0f} ms")


def main() -> None:
    benchmarks = {each.__name__: each for each in (scheduler, fleet, capacity, manifests, example)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("benchmarks", nargs="+", choices=benchmarks)
    parser.add_argument("--podfit", type=Path, default=ROOT / "build/release/podfit")
    parser.add_argument("--trace", type=Path, help=f"the folder of {inputs.TRACE_NODES}; by default rows are made up")
    parser.add_argument("--cluster-capacity", type=Path, help="that program, to compare with")
    parser.add_argument("--kubeconform", type=Path, help="that program, to compare with")
    options = parser.parse_args()
    for name in options.benchmarks:
        with tempfile.TemporaryDirectory() as folder:
            benchmarks[name](options, Path(folder))


if __name__ == "__main__":
    main()
