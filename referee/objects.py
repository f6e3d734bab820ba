"""Kubernetes objects as plain dictionaries."""

from __future__ import annotations

from typing import Any

Object = dict[str, Any]

WORKLOAD_KINDS = frozenset(
    {"Pod", "Deployment", "ReplicaSet", "ReplicationController", "StatefulSet", "DaemonSet", "Job", "CronJob"}
)


def namespace_of(obj: Object) -> str:
    return str(obj["metadata"].get("namespace", "default"))


def full_name(obj: Object) -> str:
    return f"{namespace_of(obj)}/{obj['metadata']['name']}"


def pod_spec(workload: Object) -> Object:
    """The workload's own dictionary, so that changing it changes the workload."""
    spec: Object = workload["spec"]
    if workload["kind"] == "CronJob":
        spec = spec["jobTemplate"]["spec"]
    if workload["kind"] != "Pod":
        spec = spec["template"]["spec"]
    return spec
