"""Objects that the API server refuses."""

from __future__ import annotations

from copy import deepcopy
from typing import Any

from generator import faults, policies, storage
from generator.workloads import workload
from generator.world import World, named
from objects import WORKLOAD_KINDS, Object

POD_SPEC_PATHS = {"Pod": "spec", "CronJob": "spec.jobTemplate.spec.template.spec"}


def valid_object(kind: str, name: str) -> Object:
    match kind:
        case "LimitRange":
            return named("v1", kind, name, "plain", spec={"limits": [{"type": "Container", "max": {"cpu": "2"}}]})
        case "ResourceQuota":
            return policies.quota(name, "plain", {"pods": "10"})
        case "PodDisruptionBudget":
            spec = {"minAvailable": 1, "selector": {"matchLabels": {"app": "web"}}}
            return named("policy/v1", kind, name, "plain", spec=spec)
        case "PersistentVolumeClaim":
            return storage.claim(name, "plain", storage.claim_spec("1Gi", None))
    return workload(kind, name, 2, 100, "plain")


def apply(obj: Object, fault: Object) -> None:
    for path, value in fault.items():
        *steps, last = path.split(".")
        at: Any = obj
        for step in steps:
            at = at[int(step)] if step.isdigit() else at.setdefault(step, {})
        if value is None:
            at.pop(last, None)
        else:
            at[last] = deepcopy(value)


def overlap(one: Object, other: Object) -> bool:
    """Such faults might undo each other."""
    return any(a.startswith(b) or b.startswith(a) for a in one for b in other)


def fault_groups(kind: str) -> list[list[Object]]:
    if kind not in WORKLOAD_KINDS:
        return [faults.BY_KIND[kind]]
    path = POD_SPEC_PATHS.get(kind, "spec.template.spec")
    inner = faults.under(path, faults.POD_SPEC) + faults.under(f"{path}.containers.0", faults.CONTAINER)
    if kind == "StatefulSet":  # its controller adds volumes and a host name, so the server checks less of them
        inner = [fault for fault in inner if not any("volume" in key or "hostname" in key for key in fault)]
    return [faults.METADATA, *[faults.BY_KIND[kind]] * (1 if kind == "Pod" else 3), *[inner] * 6]


def invalid_object(w: World, name: str) -> Object:
    kind = w.choice(sorted(WORKLOAD_KINDS) * 2 + ["Deployment"] * 2 + sorted(faults.BY_KIND.keys() - WORKLOAD_KINDS))
    obj = valid_object(kind, name)
    if kind in WORKLOAD_KINDS and w.chance(0.1):
        apply(obj, w.choice(faults.under(POD_SPEC_PATHS.get(kind, "spec.template.spec"), faults.UNREADABLE)))
        return obj
    first, second = (w.choice(w.choice(fault_groups(kind))) for _ in range(2))
    apply(obj, first)
    if w.chance(0.4) and not overlap(first, second):
        apply(obj, second)
    return obj
