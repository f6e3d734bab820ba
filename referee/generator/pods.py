"""Bare pods: those that run already, and those that are the earlier changes."""

from __future__ import annotations

from generator import placement, security, storage
from generator.world import APPS, GPU, HOST, NAMESPACES, SLOT, ZONE, World, named
from objects import Object

CPUS = {"50m": 50, "100m": 100, "0.25": 250, "500m": 500, "1": 1000, "1500m": 1500, "2": 2000, "3": 3000}
MEMORIES = ["64Mi", "200M", "512Mi", "1Gi", "1.5Gi", "2e9", "4Gi", "7Gi"]


def resources(w: World, largest: int) -> Object:
    requests, limits = {}, {}
    for name, sizes in (("cpu", list(CPUS)), ("memory", MEMORIES)):
        at = w.randrange(largest)
        if w.chance(0.75):
            requests[name] = sizes[at]
        if w.chance(0.45):
            limits[name] = sizes[min(at + w.randrange(3), len(sizes) - 1)]
    return {"requests": requests, "limits": limits}


def pod(w: World, name: str, namespace: str, largest: int, rate: float) -> Object:
    app = w.choice(APPS)
    main: Object = {"name": "main", "image": w.choice([f"{app}:1"] * 3 + [app]), "resources": resources(w, largest)}
    if w.chance(0.15):
        main["ports"] = [placement.host_port(w)]
    spec: Object = {"containers": [main]}
    if affinity := placement.affinity(w, rate):
        spec["affinity"] = affinity
    return named("v1", "Pod", name, namespace, labels={"app": app, "version": w.choice(["v1", "v2"])}, spec=spec)


def running_pod(w: World, name: str, node: str) -> Object:
    made = pod(w, name, w.choice(["plain", "plain", *NAMESPACES]), largest=4, rate=0.07)
    spec = made["spec"]
    spec.update(nodeName=node, priorityClassName=w.choice(["low", "mid"]), terminationGracePeriodSeconds=3600)
    if made["metadata"]["namespace"] == "plain" and w.chance(0.5):
        spec["volumes"] = storage.existing_volumes(w, running=True)
    asked = spec["containers"][0]["resources"]
    w.free_cpu[node] -= CPUS.get((asked["limits"] | asked["requests"]).get("cpu"), 0)
    return made


def new_pod(w: World, name: str) -> Object:
    """Never outranks a running pod, unless it may not preempt."""
    namespace = "absent" if w.chance(0.01) else w.choices(NAMESPACES, weights=[45, 14, 14, 15, 12])[0]
    made = pod(w, name, namespace, largest=w.choice([4, 6, 8]), rate=0.15)
    spec = made["spec"]
    add_containers(w, spec)
    add_resources(w, spec)
    add_placement(w, spec)
    add_references(w, spec, namespace)
    if namespace == "plain" and w.chance(0.45):
        spec["volumes"] = storage.existing_volumes(w, running=False)
    if namespace in ("limited", "quota") and w.chance(0.6):
        declare_everything(w, spec)
    if namespace == "secure":
        security.vary(w, made)
    return made


def add_containers(w: World, spec: Object) -> None:
    if w.chance(0.25):
        spec["containers"].append({"name": "side", "image": "side:1", "resources": resources(w, 4)})
    for index in range(w.choice([0, 0, 0, 1, 3])):
        init: Object = {"name": f"init-{index}", "image": f"{w.choice(APPS)}:1", "resources": resources(w, 5)}
        if w.chance(0.4):
            init["restartPolicy"] = "Always"
        if w.chance(0.2):
            init["ports"] = [placement.host_port(w)]
        spec.setdefault("initContainers", []).append(init)


def add_resources(w: World, spec: Object) -> None:
    main = spec["containers"][0]["resources"]
    if w.chance(0.12):
        main["limits"][w.choice([GPU, GPU, SLOT])] = w.choice(["1", "1", "2"])
    if w.chance(0.1):
        main["requests"]["ephemeral-storage"] = w.choice(["1Gi", "20Gi"])
    if w.chance(0.06):
        main["limits"]["hugepages-2Mi"] = w.choice(["128Mi", "1Gi"])
    if w.chance(0.06):
        main.update(requests={}, limits={})
    if w.chance(0.1):
        whole: list[Object] = [
            {"requests": {"cpu": "2"}},
            {"limits": {"cpu": "3", "memory": "7Gi"}},
            {"requests": {"cpu": "1500m", "memory": "3Gi"}, "limits": {"cpu": "1500m", "memory": "3Gi"}},
            {"requests": {"memory": "4Gi"}, "limits": {"cpu": "4"}},
        ]
        spec["resources"] = w.choice(whole)


def declare_everything(w: World, spec: Object) -> None:
    """Gets a pod past the policies that ask for values, to those that weigh them."""
    for container in spec["containers"] + spec.get("initContainers", []):
        for name, sizes in (("cpu", list(CPUS)), ("memory", MEMORIES)):
            at = w.randint(1, 4)
            container["resources"]["requests"][name] = sizes[at]
            container["resources"]["limits"][name] = sizes[at + w.randrange(2)]


def add_placement(w: World, spec: Object) -> None:
    if w.chance(0.5):
        spec["tolerations"] = [placement.toleration(w) for _ in range(w.randint(1, 2))]
    if w.chance(0.13):
        spec["nodeSelector"] = {"disk": w.choice(["ssd", "hdd"])}
    if w.chance(0.3):
        keys = w.some([HOST, ZONE])
        spec["topologySpreadConstraints"] = [placement.spread(w, key, placement.selector(w)) for key in keys]
    if w.chance(0.015):
        spec["schedulingGates"] = [{"name": "example.com/approval"}]
    if len(w.schedulers) > 1:
        spec["schedulerName"] = w.choice(w.schedulers)


def add_references(w: World, spec: Object, namespace: str) -> None:
    if w.chance(0.12):
        spec["runtimeClassName"] = w.choice(["sandbox"] * 4 + ["pinned"] * 4 + ["absent"])
    if w.chance(0.4 if namespace == "quota" else 0.08):
        spec["priorityClassName"] = w.choice(["polite"] * 5 + ["scavenger"] * 4 + ["absent"])
    if w.chance(0.08 if namespace == "plain" else 0.01):
        spec["serviceAccountName"] = "robot"
    if namespace == "quota" and w.chance(0.3):
        spec["activeDeadlineSeconds"] = 3600
