"""The parts of a pod that say where it may go."""

from __future__ import annotations

from generator.world import APPS, HARD, HOST, NAMESPACES, SOFT, TAINTS, ZONE, World, expression
from objects import Object


def selector(w: World) -> Object:
    if w.chance(0.6):
        return {"matchLabels": {"app": w.choice(APPS)}}
    return {"matchExpressions": [expression("app", w.choice(["In", "In", "NotIn"]), *w.some(APPS))]}


def pod_term(w: World) -> Object:
    term: Object = {"labelSelector": selector(w), "topologyKey": w.choice([HOST, HOST, ZONE])}
    if w.chance(0.2):
        term["namespaces"] = w.some(NAMESPACES)
    elif w.chance(0.3):
        term["namespaceSelector"] = w.choice([{}, {"matchLabels": {"team": "ml"}}])
    if w.chance(0.15):
        term[w.choice(["matchLabelKeys", "mismatchLabelKeys"])] = ["version"]
    return term


def node_term(w: World) -> Object:
    choices = [
        expression(ZONE, w.choice(["In", "NotIn"]), *w.some("abc")),
        expression("disk", w.choice(["Exists", "DoesNotExist"])),
        expression("generation", w.choice(["Gt", "Lt"]), str(w.randint(2, 5))),
    ]
    if w.chance(0.25):
        by_name = {
            "matchFields": [expression("metadata.name", w.choice(["In", "In", "NotIn"]), w.choice(w.node_names()))]
        }
        return by_name | ({"matchExpressions": w.some(choices, 1)} if w.chance(0.3) else {})
    return {"matchExpressions": w.some(choices)}


def affinity(w: World, rate: float) -> Object:
    found: Object = {}
    for kind, often in (("podAffinity", 0.5), ("podAntiAffinity", 0.9)):
        if w.chance(rate * often):
            found.setdefault(kind, {})[HARD] = [pod_term(w) for _ in range(w.choice([1, 1, 1, 2]))]
        if w.chance(rate * 1.3):
            found.setdefault(kind, {})[SOFT] = [{"weight": w.randint(1, 100), "podAffinityTerm": pod_term(w)}]
    if w.chance(rate):
        terms = [node_term(w) for _ in range(w.randint(1, 2))]
        found.setdefault("nodeAffinity", {})[HARD] = {"nodeSelectorTerms": terms}
    if w.chance(rate * 1.3):
        liked = [{"weight": w.randint(1, 100), "preference": node_term(w)} for _ in range(2)]
        found.setdefault("nodeAffinity", {})[SOFT] = liked
    return found


def spread(w: World, key: str, among: Object) -> Object:
    when = w.choice(["DoNotSchedule", "ScheduleAnyway"])
    rule: Object = {"maxSkew": w.randint(1, 2), "topologyKey": key, "whenUnsatisfiable": when, "labelSelector": among}
    if when == "DoNotSchedule" and w.chance(0.3):
        rule["minDomains"] = w.randint(2, 5)
    for policy in ("nodeAffinityPolicy", "nodeTaintsPolicy"):
        if w.chance(0.25):
            rule[policy] = w.choice(["Honor", "Ignore"])
    if w.chance(0.25):
        rule["matchLabelKeys"] = [w.choice(["version", "pod-template-hash"])]
    return rule


def toleration(w: World) -> Object:
    key, value = w.choice(TAINTS)
    choices: list[Object] = [
        {"key": key, "value": value},
        {"key": key, "operator": "Exists"},
        {"key": key, "value": value, "effect": "NoSchedule"},
        {"key": "node.kubernetes.io/not-ready", "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 60},
        {"operator": "Exists", "effect": "NoSchedule"},
        {"operator": "Exists"},
    ]
    return w.choice(choices)


def host_port(w: World) -> Object:
    port: Object = {"containerPort": 80, "hostPort": w.choice([8080, 8080, 9090])}
    if w.chance(0.3):
        port["protocol"] = w.choice(["TCP", "UDP"])
    if w.chance(0.4):
        port["hostIP"] = w.choice(["0.0.0.0", "192.0.2.1", "192.0.2.2"])
    return port
