"""The cluster that every change of a case meets."""

from __future__ import annotations

from generator import pods, policies, security, storage
from generator.world import APPS, GPU, HOST, NAMESPACES, SLOT, STAGE_NAMESPACE, TAINTS, ZONE, World, named
from objects import Object


def node(w: World, index: int) -> Object:
    """The first two are healthy and in the pool "main", so that every workload has somewhere to start."""
    name, healthy = f"node-{index}", index < 2
    labels = {HOST: name, "generation": str(w.randint(1, 6)), "pool": "main" if healthy or w.chance(0.3) else "spare"}
    if healthy or w.chance(0.85):
        labels[ZONE] = w.choice("abc")
    if w.chance(0.8):
        labels["disk"] = w.choice(["ssd", "hdd"])
    w.free_cpu[name] = w.choice([3920, 4000, 7910] + ([] if healthy else [1930]))
    size = {
        "cpu": f"{w.free_cpu[name]}m",
        "memory": w.choice(["7291996Ki", "8Gi", "15Gi"] + ([] if healthy else ["3388Mi"])),
        "ephemeral-storage": w.choice(["10Gi", "50Gi"]),
        "pods": w.choice(["17", "110", "110"] + ([] if healthy else ["4"])),
    }
    for resource, amounts in ((GPU, ["1", "4"]), (SLOT, ["1", "3"]), ("hugepages-2Mi", ["512Mi", "2Gi"])):
        if w.chance(0.35):
            size[resource] = w.choice(amounts)
    spec: Object = {"unschedulable": not healthy and w.chance(0.12)}
    if w.chance(0.25 if healthy else 0.5):
        effects = ["PreferNoSchedule"] + ([] if healthy else ["NoSchedule", "NoSchedule", "NoExecute"])
        spec["taints"] = [{"key": k, "value": v, "effect": w.choice(effects)} for k, v in dict(w.some(TAINTS)).items()]
    status: Object = {"capacity": size, "allocatable": size}
    if w.chance(0.5):
        # One size an image: the scheduler keeps that of whichever node it hears of first.
        sizes = {"web:1": 900, "api:1": 300, "db:1": 2400, "cache:latest": 600, "side:1": 40, "app:2": 1200}
        status["images"] = [{"names": [n], "sizeBytes": mb * 1_000_000} for n, mb in w.some(list(sizes.items()), 3)]
    return named("v1", "Node", name, labels=labels, spec=spec, status=status)


def service(name: str, namespace: str, selector: dict[str, str]) -> Object:
    return named("v1", "Service", name, namespace, spec={"selector": selector, "ports": [{"port": 80}]})


def build(w: World) -> None:
    """Policies come after the running pods, which therefore need not obey them."""
    w.nodes = [node(w, index) for index in range(w.randint(3, 7))]
    teams = {name: {"team": w.choice(["ml", "web"])} for name in [*NAMESPACES, STAGE_NAMESPACE]}
    w.cluster += [named("v1", "Namespace", name, labels=labels) for name, labels in teams.items()]
    w.cluster += [*policies.classes(w), *w.nodes, *storage.csi_nodes(w), *storage.existing_claims(w)]
    w.cluster.append(named("v1", "ServiceAccount", "robot", "plain"))
    w.cluster += [service(app, w.choice(["plain", "plain", "tenant"]), {"app": app}) for app in w.some(APPS, 4)]
    if w.chance(0.3):
        w.cluster.append(service("canary", "plain", {"version": "v2"}))
    w.cluster += [pods.running_pod(w, f"old-{i}", w.choice(w.node_names())) for i in range(3 * len(w.nodes))]
    w.cluster += [policies.limit_range(w, "limited"), policies.random_quota(w, "quota")]
    if w.chance(0.3):
        w.cluster.append(policies.limit_range(w, "quota"))
    w.cluster.append(named("v1", "Namespace", "secure", labels=security.namespace_labels(w)))
