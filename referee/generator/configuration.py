"""How the control plane is set up: scheduler profiles and optional admission plugins."""

from __future__ import annotations

import json

from generator import placement
from generator.world import GPU, HARD, HOST, SLOT, SOFT, STAGE_NAMESPACE, ZONE, World, expression, named
from objects import Object

SCORERS = [
    "TaintToleration",
    "NodeAffinity",
    "NodeResourcesFit",
    "PodTopologySpread",
    "InterPodAffinity",
    "NodeResourcesBalancedAllocation",
    "ImageLocality",
]
DISPENSABLE = ["TaintToleration", "NodePorts", "PodTopologySpread", "InterPodAffinity", "ImageLocality", "VolumeZone"]


def scheduler_config(w: World) -> Object:
    if w.chance(0.5):
        w.schedulers.append("packer")
    profiles = [{"schedulerName": name, "plugins": plugins(w), "pluginConfig": arguments(w)} for name in w.schedulers]
    return {"apiVersion": "kubescheduler.config.k8s.io/v1", "kind": "KubeSchedulerConfiguration", "profiles": profiles}


def plugins(w: World) -> Object:
    weighted = [{"name": name, "weight": w.randint(1, 9)} for name in w.some(SCORERS, 3)]
    choices: list[Object] = [
        {},
        {"score": {"enabled": weighted}},
        {"multiPoint": {"enabled": weighted}},
        {"score": {"disabled": [{"name": name} for name in w.some(SCORERS)]}},
        {"score": {"disabled": [{"name": "*"}], "enabled": weighted}},
        {"multiPoint": {"disabled": [{"name": name} for name in w.some(DISPENSABLE)]}},
        {"filter": {"disabled": [{"name": w.choice(["TaintToleration", "NodeUnschedulable", "NodePorts"])}]}},
    ]
    return w.choice(choices)


def fit_arguments(w: World) -> Object:
    strategy: Object = {"type": w.choice(["LeastAllocated", "MostAllocated", "RequestedToCapacityRatio"])}
    if w.chance(0.6):
        names = w.some(["cpu", "memory", GPU, "ephemeral-storage"], 3)
        strategy["resources"] = [{"name": name, "weight": w.randint(1, 5)} for name in names]
    if strategy["type"] == "RequestedToCapacityRatio":
        points = sorted(w.sample(range(0, 101, 10), w.randint(2, 4)))
        strategy["requestedToCapacityRatio"] = {
            "shape": [{"utilization": u, "score": w.randint(0, 10)} for u in points]
        }
    ignored: list[Object] = [
        {},
        {},
        {"ignoredResources": [w.choice([GPU, SLOT])]},
        {"ignoredResourceGroups": ["nvidia.com"]},
    ]
    return {"scoringStrategy": strategy, **w.choice(ignored)}


def arguments(w: World) -> list[Object]:
    added: Object = {SOFT: [{"weight": w.randint(1, 100), "preference": placement.node_term(w)}]}
    if w.chance(0.5):
        added[HARD] = {"nodeSelectorTerms": [{"matchExpressions": [expression(ZONE, "NotIn", w.choice("abc"))]}]}
    constraints = [
        {
            "maxSkew": w.randint(1, 3),
            "topologyKey": key,
            "whenUnsatisfiable": w.choice(["DoNotSchedule", "ScheduleAnyway"]),
        }
        for key in w.sample([HOST, ZONE], w.randint(0, 2))
    ]
    balanced = [{"name": name, "weight": 1} for name in ("cpu", "memory", w.choice([GPU, "ephemeral-storage"]))]
    options: list[tuple[float, str, Object]] = [
        (0.75, "NodeResourcesFit", fit_arguments(w)),
        (0.3, "NodeAffinity", {"addedAffinity": added}),
        (0.35, "PodTopologySpread", {"defaultingType": "List", "defaultConstraints": constraints}),
        (0.15, "NodeResourcesBalancedAllocation", {"resources": balanced}),
        (
            0.35,
            "InterPodAffinity",
            {"hardPodAffinityWeight": w.choice([0, 10, 100]), "ignorePreferredTermsOfExistingPods": w.chance(0.3)},
        ),
    ]
    return [{"name": name, "args": args} for probability, name, args in options if w.chance(probability)]


def admission_plugins(w: World) -> list[str]:
    return sorted(w.some(["ExtendedResourceToleration", "PodNodeSelector", "PodTolerationRestriction"], 3))


def annotated_namespaces(w: World, enabled: list[str]) -> list[Object]:
    """Only for the plugins that are on: an annotation is evidence from which podfit may infer one."""
    found = []
    for name in ("tenant", w.choice(["limited", "plain", STAGE_NAMESPACE])):
        notes = {}
        if "PodNodeSelector" in enabled and w.chance(0.8):
            notes["node-selector"] = w.choice(["disk=ssd", "disk=hdd", "pool=main", "pool=main,disk=ssd"])
        if "PodTolerationRestriction" in enabled:
            default = [{"key": "dedicated", "operator": "Equal", "value": "ml", "effect": "NoSchedule"}]
            if w.chance(0.7):
                notes["defaultTolerations"] = json.dumps(default)
            if name == "tenant" and w.chance(0.6):
                keys = [f"node.kubernetes.io/{key}" for key in ("not-ready", "unreachable", "memory-pressure")]
                allowed = [*keys[: w.choice([2, 3, 3, 3])], "dedicated"]
                notes["tolerationsWhitelist"] = json.dumps([{"key": key, "operator": "Exists"} for key in allowed])
        annotations = {f"scheduler.alpha.kubernetes.io/{key}": value for key, value in notes.items()}
        found.append(named("v1", "Namespace", name, annotations=annotations))
    return found
