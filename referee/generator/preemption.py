"""Last changes that outrank the pods in their way."""

from __future__ import annotations

from casefiles import KUBELETS_HELD, staged
from generator.workloads import cpu_for_slots, keep_in_pool, pool, tighten, workload
from generator.world import APPS, HARD, HOST, STAGE_NAMESPACE, World, named
from objects import Object, pod_spec


def budget(w: World, app: str, namespace: str) -> Object:
    rules: list[Object] = [{"minAvailable": w.choice([1, 2, "100%"])}, {"maxUnavailable": w.choice([0, 1, "50%"])}]
    # Only a whole minAvailable can be worked out for pods that have no controller.
    rule = w.choice(rules) if namespace == STAGE_NAMESPACE else {"minAvailable": w.randint(1, 3)}
    return named(
        "policy/v1", "PodDisruptionBudget", app, namespace, spec={"selector": {"matchLabels": {"app": app}}, **rule}
    )


def fill_pool(w: World) -> int:
    """With pods of one size that others may preempt. Returns that size."""
    slots = w.randint(3, 6)
    cpu = cpu_for_slots(w, slots)
    first = w.randint(1, slots - 1)
    for name, count in (("filler", first), ("batch", slots - first)):
        kind, rank = w.choice(["Pod", "Pod", "Deployment", "StatefulSet"]), w.choice(["low", "mid"])
        for index in range(count if kind == "Pod" else 1):
            obj = workload(kind, f"{name}-{index}" if kind == "Pod" else name, count, cpu)
            obj["metadata"]["labels"] = {"app": name}
            keep_in_pool(obj)
            pod_spec(obj)["priorityClassName"] = rank
            if kind != "Pod" and w.chance(0.4):
                del pod_spec(obj)["nodeSelector"]
            w.cluster.append(obj)
        if w.chance(0.4):
            rule = budget(w, name, STAGE_NAMESPACE if kind != "Pod" else "plain")
            rule["metadata"]["namespace"] = STAGE_NAMESPACE
            w.cluster.append(rule)
    if w.chance(0.4):
        w.cluster += [budget(w, app, "plain") for app in w.some(APPS)]
    return cpu


def preemptor(w: World) -> list[Object]:
    kind = w.choice(["Pod", "Pod", "Pod", "Deployment", "StatefulSet", "Job"])
    cpu = fill_pool(w)
    obj = workload(
        kind, "subject", w.randint(1, 3), min(cpu * w.choice([2, 2, 3, 4]) // 2, w.choice([3600, 3600, 3600, 7000]))
    )
    keep_in_pool(obj)
    spec = pod_spec(obj)
    spec["priorityClassName"] = w.choice(["high"] * 6 + ["mid", "mid", "polite"])
    if w.chance(0.2):
        term = {"labelSelector": {"matchLabels": {"app": w.choice(["filler", *APPS])}}, "topologyKey": HOST}
        spec["affinity"] = {"podAntiAffinity": {HARD: [term | {"namespaceSelector": {}}]}}
    return [obj]


def nominated(w: World) -> list[Object]:
    """The snapshot catches a preemptor waiting for its victim, and the change wants the same room."""
    w.single_change = True
    cpu = fill_pool(w)
    waiting = workload("Pod", "nominee", 1, cpu)
    keep_in_pool(waiting)
    waiting["spec"]["priorityClassName"] = "high"
    w.cluster.append(staged(waiting, KUBELETS_HELD))
    obj = workload("Pod", "subject", 1, 0)
    tighten(w, obj, len(pool(w)) * w.choice([1, 2, 4, 30]))
    obj["spec"]["priorityClassName"] = w.choice(["low", "polite", "high"])
    return [obj]
