#!/usr/bin/env python3
"""Looks for costs that grow faster than the input: times each command at a usual size, and at ten times that."""

from __future__ import annotations

import argparse
import copy
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import inputs
from inputs import GPU, ZONE, Object
from timing import measure

CHECK, NO_FIXES = "check CHANGE --cluster CLUSTER", "check CHANGE --cluster CLUSTER --no-fixes -o json"
OF_CLUSTER = [f"{name} --cluster CLUSTER" for name in ("why -A", "capacity", "outage", "gpu", "guardrails")]
OF_CHANGE = [CHECK, "check CHANGE", "fix CHANGE --cluster CLUSTER", "drift CHANGE --cluster CLUSTER"]


def make(api_version: str, kind: str, name: str, namespace: str = "", **body: object) -> Object:
    metadata = {"name": name} | ({"namespace": namespace} if namespace else {})
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata, **body}


def owner(of: Object) -> list[Object]:
    return [{"apiVersion": of["apiVersion"], "kind": of["kind"], "name": of["metadata"]["name"], "controller": True}]


def spec_of(app: str, index: int) -> Object:
    spec = inputs.pod_spec(app, index)
    del spec["containers"][0]["env"]
    return spec


@dataclass
class Case:
    commands: list[str]
    nodes: int
    cluster: list[Object] = field(default_factory=list)
    change: list[Object] = field(default_factory=list)
    usage: list[str] = field(default_factory=list)
    bound: int = 0

    def objects(self) -> Iterator[Object]:
        for index in range(self.nodes):
            labels = {ZONE: f"zone-{index % 3}", "karpenter.sh/nodepool": f"pool-{index % 8}"}
            labels |= {f"{GPU}.count": "1", f"{GPU}.replicas": "4", f"{GPU}.memory": "16384"}
            yield inputs.node(f"node-{index}", labels, {"cpu": "32", "memory": "120Gi", GPU: "4"})
        yield make("scheduling.k8s.io/v1", "PriorityClass", "high", value=1000)
        for name in sorted({each["metadata"].get("namespace", "default") for each in self.cluster + self.change}):
            yield make("v1", "Namespace", name)
            yield make("v1", "ServiceAccount", "default", name)
        yield from self.cluster

    def add_live(self, app: str, namespace: str, spec: Object, replicas: int, is_stuck: bool = False) -> None:
        """A Deployment with its pods, Service and budget, and a change that gives it another image."""
        deployment = inputs.deployment(app, namespace, spec, replicas)
        labels = {"app": app, "pod-template-hash": "5d8f"}
        template = {"metadata": {"labels": labels}, "spec": spec}
        body = {"replicas": replicas, "selector": {"matchLabels": labels}, "template": template}
        replica_set = make("apps/v1", "ReplicaSet", f"{app}-5d8f", namespace, spec=body)
        replica_set["metadata"]["ownerReferences"] = owner(deployment)
        service = make("v1", "Service", app, namespace, spec={"selector": {"app": app}, "ports": [{"port": 8080}]})
        rule = {"maxUnavailable": 1, "selector": {"matchLabels": {"app": app}}}
        budget = make("policy/v1", "PodDisruptionBudget", app, namespace, spec=rule)
        self.cluster += [deployment, replica_set, service, budget]
        for index in range(replicas):
            self.bound += 1
            placed = {} if is_stuck else {"nodeName": f"node-{self.bound % self.nodes}"}
            pod = make("v1", "Pod", f"{app}-5d8f-{index}", namespace, spec=spec | placed)
            pod["metadata"] |= {"labels": labels, "ownerReferences": owner(replica_set)}
            self.cluster.append(pod)
        updated = copy.deepcopy(deployment)
        updated["spec"]["template"]["spec"]["containers"][0]["image"] += "-next"
        self.change += [updated, service, budget]


def many_namespaces(scale: int) -> Case:
    case = Case(OF_CHANGE + OF_CLUSTER + ["outage --cluster CLUSTER --drain"], 100 * scale)
    for index in range(300 * scale):
        case.add_live("web", f"team-{index}", spec_of("web", index), 4)
        case.cluster.append(make("v1", "ResourceQuota", "all", f"team-{index}", spec={"hard": {"pods": "100"}}))
    return case


def many_selectors(scale: int) -> Case:
    case = Case(OF_CHANGE + OF_CLUSTER + ["outage --cluster CLUSTER --drain"], 100 * scale)
    for index in range(300 * scale):
        case.add_live(f"app-{index}", "default", spec_of(f"app-{index}", index), 4)
    return case


def huge_rollout(scale: int) -> Case:
    others = ["outage --cluster CLUSTER --upgrade pool-1", "capacity --for CHANGE --cluster CLUSTER"]
    case = Case(OF_CHANGE + OF_CLUSTER + others, 100 * scale)
    case.add_live("web", "default", spec_of("web", 3), 1000 * scale)
    return case


def huge_workloads(scale: int) -> Case:
    case = Case([CHECK], 200 * scale)
    for kind in ("Deployment", "StatefulSet", "DaemonSet"):
        workload = inputs.deployment(kind.lower(), "default", spec_of(kind.lower(), 1), 1000 * scale)
        workload["kind"] = kind
        if kind == "DaemonSet":
            del workload["spec"]["replicas"]
        case.change.append(workload)
    return case


def many_failures(scale: int) -> Case:
    case = Case([CHECK, NO_FIXES, "fix CHANGE --cluster CLUSTER", OF_CLUSTER[0]], 100)
    for index in range(200 * scale):
        spec = spec_of(f"app-{index}", 1) | {"nodeSelector": {"disk": f"kind-{index % 7}"}}
        case.add_live(f"app-{index}", f"team-{index % 20}", spec, 2, is_stuck=True)
    return case


def long_series(scale: int) -> Case:
    case = Case(["gpu --cluster CLUSTER --usage USAGE"], 10)
    spec = spec_of("model", 1)
    spec["containers"][0]["resources"]["limits"] = {GPU: "1"}
    case.add_live("model", "default", spec, 20)
    case.usage = [
        f"{1_767_225_600 + 30 * step},default,model-5d8f-{pod},{2**30 + (step * 7919 + pod) % 1000 * 2**20}"
        for step in range(5000 * scale)
        for pod in range(20)
    ]
    return case


CASES: list[Callable[[int], Case]] = [
    many_namespaces,
    many_selectors,
    huge_rollout,
    huge_workloads,
    many_failures,
    long_series,
]


def write(case: Case, folder: Path) -> dict[str, Path]:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "usage.csv").write_text("\n".join(["timestamp,namespace,pod,gpu_memory_bytes", *case.usage, ""]))
    return {
        "CLUSTER": inputs.write_snapshot(folder / "cluster.json", case.objects()),
        "CHANGE": inputs.write_change(folder / "change.yaml", case.change),
        "USAGE": folder / "usage.csv",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", help=", ".join(each.__name__ for each in CASES))
    parser.add_argument("--podfit", type=Path, default=Path(__file__).resolve().parents[1] / "build/release/podfit")
    options = parser.parse_args()
    if unknown := set(options.cases) - {each.__name__ for each in CASES}:
        sys.exit(f"there is no case {min(unknown)}")
    for build in CASES:
        if options.cases and build.__name__ not in options.cases:
            continue
        with tempfile.TemporaryDirectory() as folder:
            sizes = [write(build(scale), Path(folder, str(scale))) for scale in (1, 10)]
            for command in build(1).commands:
                lines = [[options.podfit, *(files.get(word, word) for word in command.split())] for files in sizes]
                usual, large = (measure(line, runs=1).seconds for line in lines)
                print(f"{build.__name__:16}{command:52}{usual:7.2f} s{large:8.2f} s{large / usual:6.0f}×", flush=True)


if __name__ == "__main__":
    main()
