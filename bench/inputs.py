"""The clusters and changes that the benchmarks run on."""

from __future__ import annotations

import csv
import json
import random
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import yaml

Object = dict[str, Any]

HOST, ZONE, GPU = "kubernetes.io/hostname", "topology.kubernetes.io/zone", "nvidia.com/gpu"
TRACE_NODES, TRACE_TASKS = "openb_node_list_all_node.csv", "openb_pod_list_gpuspec33.csv"


def node(name: str, labels: Object, size: Object) -> Object:
    size = size | {"pods": "110"}
    metadata = {"name": name, "labels": {HOST: name, **labels}}
    return {"apiVersion": "v1", "kind": "Node", "metadata": metadata, "status": {"capacity": size, "allocatable": size}}


def made_up_rows(name: str) -> Iterator[dict[str, str]]:
    """Rows with the trace's columns, for those who do not have it."""
    dice = random.Random(1)
    for index in range(1523 if name == TRACE_NODES else 8000):
        if name == TRACE_NODES:
            cards, model = dice.choice([(0, ""), (2, "T4"), (2, "P100"), (8, "G2"), (8, "G2")])
            size = {"cpu_milli": 96000, "memory_mib": 393216, "gpu": cards}
            yield {"sn": f"node-{index:04}", "model": model} | {key: str(value) for key, value in size.items()}
        else:
            size = {"cpu_milli": 1000 * dice.randint(1, 12), "memory_mib": 4096 * dice.randint(1, 8), "num_gpu": 1}
            wanted = dice.choice(["", "", "", "", "T4", "G2|P100"])
            yield {"name": f"task-{index:04}", "gpu_spec": wanted} | {key: str(value) for key, value in size.items()}


def trace_rows(folder: Path | None, name: str) -> list[dict[str, str]]:
    if folder is None:
        return list(made_up_rows(name))
    with (folder / name).open() as rows:
        return list(csv.DictReader(rows))


def trace_nodes(folder: Path | None) -> Iterator[Object]:
    for row in trace_rows(folder, TRACE_NODES):
        size = {"cpu": f"{row['cpu_milli']}m", "memory": f"{row['memory_mib']}Mi", GPU: row["gpu"]}
        yield node(row["sn"], {f"{GPU}.product": row["model"]} if row["model"] else {}, size)


def trace_pods(folder: Path | None) -> Iterator[Object]:
    """A task that shares a GPU in the trace takes a whole one here."""
    for row in trace_rows(folder, TRACE_TASKS):
        size = {"cpu": f"{row['cpu_milli']}m", "memory": f"{row['memory_mib']}Mi", GPU: row["num_gpu"]}
        spec: Object = {"containers": [{"name": "main", "image": "task:1", "resources": {"limits": size}}]}
        if row["gpu_spec"]:
            models = {"key": f"{GPU}.product", "operator": "In", "values": row["gpu_spec"].split("|")}
            terms = {"nodeSelectorTerms": [{"matchExpressions": [models]}]}
            spec["affinity"] = {"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": terms}}
        metadata = {"name": row["name"], "namespace": "default"}
        yield {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec}


def pod_spec(app: str, index: int) -> Object:
    """Every fifth application keeps its replicas apart, and every third spreads them over zones."""
    probe = {"httpGet": {"path": "/healthz", "port": 8080, "scheme": "HTTP"}, "periodSeconds": 10}
    container = {
        "name": "main",
        "image": f"registry.example/{app}:1.{index % 9}",
        "env": [{"name": f"SETTING_{n}", "value": f"{app}-value-{n}"} for n in range(24)],
        "ports": [{"containerPort": 8080, "name": "http", "protocol": "TCP"}],
        "readinessProbe": probe,
        "livenessProbe": probe,
        "resources": {"requests": {"cpu": f"{100 * (1 + index % 9)}m", "memory": f"{256 * (1 + index % 11)}Mi"}},
    }
    spec: Object = {"containers": [container]}
    selector = {"matchLabels": {"app": app}}
    if index % 5 == 0:
        apart = [{"labelSelector": selector, "topologyKey": HOST}]
        spec["affinity"] = {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": apart}}
    if index % 3 == 0:
        rule = {"maxSkew": 1, "topologyKey": ZONE, "whenUnsatisfiable": "DoNotSchedule", "labelSelector": selector}
        spec["topologySpreadConstraints"] = [rule]
    return spec


def fleet_objects(nodes: int, pods: int) -> Iterator[Object]:
    for index in range(50):
        yield {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": f"team-{index}"}}
    for index in range(nodes):
        labels = {ZONE: f"zone-{index % 3}", "karpenter.sh/nodepool": f"pool-{index % 8}"}
        yield node(f"node-{index}", labels, {"cpu": "31850m", "memory": "120Gi"})
    stamp = "2026-01-01T00:00:00Z"
    steps = ("PodReadyToStartContainers", "Initialized", "Ready", "ContainersReady", "PodScheduled")
    conditions = [{"type": step, "status": "True", "lastTransitionTime": stamp} for step in steps]
    for index in range(pods):
        group = index // 30
        app = f"running-{group}"
        owner = {"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": f"{app}-5d8f", "controller": True}
        metadata = {
            "name": f"{app}-5d8f-{index}",
            "namespace": f"team-{group % 50}",
            "uid": f"{index:08x}-0000-4000-8000-000000000000",
            "labels": {"app": app, "pod-template-hash": "5d8f"},
            "annotations": {"checksum/config": f"{group:064x}"},
            "ownerReferences": [owner | {"uid": f"{group:08x}-0000-4000-8000-000000000001"}],
        }
        state = {"name": "main", "containerID": f"containerd://{index:064x}", "ready": True, "restartCount": 0}
        status = {"phase": "Running", "startTime": stamp, "conditions": conditions, "containerStatuses": [state]}
        spec = pod_spec(app, group) | {"nodeName": f"node-{index % nodes}"}
        yield {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec, "status": status}


def deployment(app: str, namespace: str, spec: Object, replicas: int) -> Object:
    template = {"metadata": {"labels": {"app": app}}, "spec": spec}
    body = {"replicas": replicas, "selector": {"matchLabels": {"app": app}}, "template": template}
    metadata = {"name": app, "namespace": namespace}
    return {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": metadata, "spec": body}


def deployments(replicas: int) -> Iterator[Object]:
    for index in range(200):
        yield deployment(f"new-{index}", f"team-{index % 50}", pod_spec(f"new-{index}", index), replicas)


def services_and_settings(count: int) -> Iterator[Object]:
    """A Deployment, its Service and its ConfigMap in turn, a hundred manifests to a namespace."""
    for index in range(count):
        app = f"app-{index // 3}"
        metadata = {"name": app, "namespace": f"team-{index // 99}"}
        if index % 3 == 0:
            yield deployment(app, metadata["namespace"], pod_spec(app, index // 3), 2)
        elif index % 3 == 1:
            spec = {"selector": {"app": app}, "ports": [{"port": 80, "targetPort": "http"}]}
            yield {"apiVersion": "v1", "kind": "Service", "metadata": metadata, "spec": spec}
        else:
            yield {"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": {"level": "info"}}


def write_snapshot(path: Path, cluster: Iterable[Object]) -> Path:
    """One object to a line, which parse_floor.cpp relies on."""
    with path.open("w") as out:
        out.write('{"apiVersion":"v1","items":[\n')
        for index, item in enumerate(cluster):
            out.write((",\n" if index else "") + json.dumps(item, separators=(",", ":")))
        out.write('\n],"kind":"List"}\n')
    return path


def write_change(path: Path, change: Iterable[Object]) -> Path:
    unshared = json.loads(json.dumps(list(change)))  # so that the YAML holds no aliases
    path.write_text(yaml.dump_all(unshared, Dumper=yaml.CSafeDumper, sort_keys=False))
    return path
