"""Classes, LimitRanges and quotas."""

from __future__ import annotations

from typing import Any

from generator.world import GPU, SLOT, World, named
from objects import Object


def priority_class(name: str, value: int, **rest: Any) -> Object:
    return named("scheduling.k8s.io/v1", "PriorityClass", name, value=value, **rest)


def classes(w: World) -> list[Object]:
    found = [priority_class(name, value) for name, value in (("scavenger", -5), ("low", 10), ("mid", 100))]
    found += [priority_class("high", 1000), priority_class("polite", 500, preemptionPolicy="Never")]
    if w.chance(0.3):
        found.append(priority_class("usual", 5, globalDefault=True))
    overhead = {"podFixed": {"cpu": "250m", "memory": "120Mi"}}
    scheduling = {"nodeSelector": {"disk": "ssd"}, "tolerations": [{"key": "dedicated", "operator": "Exists"}]}
    return [
        *found,
        named("node.k8s.io/v1", "RuntimeClass", "sandbox", handler="sandbox", overhead=overhead),
        named("node.k8s.io/v1", "RuntimeClass", "pinned", handler="pinned", scheduling=scheduling),
    ]


def limit_range(w: World, namespace: str) -> Object:
    ceilings = [{"cpu": "2", "memory": "4Gi"}, {"cpu": "3", GPU: "1"}, {"memory": "8Gi"}, {"ephemeral-storage": "5Gi"}]
    options = {
        "max": w.choice(ceilings),
        "min": w.choice([{"cpu": "100m"}, {"memory": "100Mi"}]),
        "default": w.choice([{"cpu": "500m", "memory": "1Gi"}, {"cpu": "2", "memory": "4Gi"}]),
        "defaultRequest": {"cpu": "200m", "memory": "256Mi"},
        "maxLimitRequestRatio": w.choice([{"cpu": "10"}, {"memory": "2500m"}]),
    }
    limits: list[Object] = [{"type": "Container", **dict(w.some(list(options.items()), 4))}]
    if w.chance(0.3):
        whole = {"max": {"memory": "6Gi"}, "min": {"cpu": "200m"}, "maxLimitRequestRatio": {"cpu": "4"}}
        limits.append({"type": "Pod", **dict(w.some(list(whole.items())))})
    return named("v1", "LimitRange", "limits", namespace, spec={"limits": limits})


def quota(name: str, namespace: str, hard: dict[str, str], **scope: object) -> Object:
    return named("v1", "ResourceQuota", name, namespace, spec={"hard": hard, **scope})


def random_quota(w: World, namespace: str) -> Object:
    """One a namespace: which of two exceeded quotas is named depends on the order of a cache."""
    counts = {"pods": w.choice(["0", "2", "6"])}
    compute = counts | {"requests.cpu": "3", "limits.cpu": "5", "limits.memory": "9Gi", "memory": "6Gi", "cpu": "2"}
    others = {
        "count/pods": w.choice(["2", "8"]),
        "requests.ephemeral-storage": "10Gi",
        "hugepages-2Mi": "256Mi",
        f"requests.{GPU}": "1",
        f"requests.{SLOT}": "1",
        f"limits.{GPU}": "0",
    }
    hard = dict(w.some(list(compute.items())))
    match w.randrange(6):
        case 0:
            scope = w.choice(["BestEffort", "NotBestEffort", "Terminating", "NotTerminating"])
            return quota("quota", namespace, counts if scope == "BestEffort" else hard, scopes=[scope])
        case 1 | 2:
            rules: list[Object] = [
                {"scopeName": "PriorityClass", "operator": "In", "values": ["polite", "low"]},
                {"scopeName": "PriorityClass", "operator": "NotIn", "values": ["polite"]},
                {"scopeName": "PriorityClass", "operator": w.choice(["Exists", "DoesNotExist"])},
                {"scopeName": w.choice(["CrossNamespacePodAffinity", "NotTerminating"]), "operator": "Exists"},
            ]
            return quota("quota", namespace, hard, scopeSelector={"matchExpressions": [w.choice(rules)]})
        case _:
            return quota("quota", namespace, dict(w.some(list((compute | others).items()), 4)))
