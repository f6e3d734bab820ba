"""Controllers, and the constraints that make their pods hard to place."""

from __future__ import annotations

from generator import placement, policies
from generator.world import HARD, HOST, SOFT, STAGE_NAMESPACE, ZONE, World, named
from objects import Object, pod_spec

VERSIONS = {"ReplicationController": "v1", "Job": "batch/v1", "CronJob": "batch/v1"}


def workload(kind: str, name: str, replicas: int, cpu: int, namespace: str = STAGE_NAMESPACE) -> Object:
    resources = {"requests": {"cpu": f"{cpu}m", "memory": "128Mi"}}
    # A terminating pod stops counting against quota when its grace ends, which a slow recording must not reach.
    inner: Object = {"terminationGracePeriodSeconds": 3600}
    inner["containers"] = [{"name": "main", "image": "app:1", "resources": resources}]
    if kind == "Pod":
        return named("v1", kind, name, namespace, labels={"app": name}, spec=inner)
    spec: Object = {"template": {"metadata": {"labels": {"app": name}}, "spec": inner}}
    if kind in ("Job", "CronJob"):
        inner["restartPolicy"] = "Never"
        spec["parallelism"] = replicas
    else:
        spec["selector"] = {"app": name} if kind == "ReplicationController" else {"matchLabels": {"app": name}}
        if kind != "DaemonSet":
            spec["replicas"] = replicas
    if kind == "StatefulSet":
        spec["serviceName"] = name
    if kind == "CronJob":
        spec = {"schedule": "0 3 * * *", "jobTemplate": {"spec": spec}}
    return named(VERSIONS.get(kind, "apps/v1"), kind, name, namespace, spec=spec)


def main_container(obj: Object) -> Object:
    container: Object = pod_spec(obj)["containers"][0]
    return container


def set_cpu(obj: Object, cpu: int) -> None:
    main_container(obj)["resources"]["requests"]["cpu"] = f"{cpu}m"


def cpu_of(obj: Object) -> int:
    return int(main_container(obj)["resources"]["requests"]["cpu"].removesuffix("m"))


def pool(w: World) -> list[str]:
    return [node["metadata"]["name"] for node in w.nodes if node["metadata"]["labels"]["pool"] == "main"]


def keep_in_pool(obj: Object) -> None:
    """Filling only the pool leaves room for the earlier changes."""
    pod_spec(obj).update(nodeSelector={"pool": "main"}, tolerations=[{"operator": "Exists"}])


def cpu_for_slots(w: World, slots: int) -> int:
    """The largest request of which the pool holds that many."""
    free = [max(w.free_cpu[name], 0) for name in pool(w)]
    return next((cpu for cpu in range(8000, 50, -10) if sum(room // cpu for room in free) >= slots), 50)


def tighten(w: World, obj: Object, slots: int) -> None:
    keep_in_pool(obj)
    set_cpu(obj, cpu_for_slots(w, max(slots, 1)))


def quota_for(w: World, obj: Object, pods: int) -> Object:
    limits = [{"pods": str(pods)}, {"requests.cpu": f"{pods * cpu_of(obj)}m"}, {"memory": f"{pods * 128 + 64}Mi"}]
    return policies.quota("budget", STAGE_NAMESPACE, w.choice(limits))


def constrain(w: World, obj: Object, replicas: int) -> None:
    """Gives the workload at most one thing to run short of, with room for about as many pods as it has."""
    spec, own = pod_spec(obj), {"matchLabels": {"app": obj["metadata"]["name"]}}
    slots = max(replicas + w.choice([-1, 0, 0, 0, 0, 1, 1, 2]), 1)
    term: Object = {"labelSelector": own, "topologyKey": w.choice([HOST, HOST, HOST, ZONE])}
    if w.chance(0.6):
        spec["tolerations"] = [{"operator": "Exists"}]
    if len(w.schedulers) > 1:
        spec["schedulerName"] = w.choice(w.schedulers)
    match w.randrange(12):
        case 0 | 1 | 2:
            tighten(w, obj, slots)
        case 3 | 4 | 5:
            w.cluster.append(quota_for(w, obj, slots))
        case 6:
            by_revision = {"matchLabelKeys": ["pod-template-hash"]} if w.chance(0.3) else {}
            spec["affinity"] = {"podAntiAffinity": {HARD: [term | by_revision]}}
        case 7 | 8:
            spec["topologySpreadConstraints"] = [placement.spread(w, key, own) for key in w.some([HOST, ZONE])]
        case 9:
            main_container(obj)["ports"] = [{"containerPort": 80, "hostPort": 8443}]
        case 10:
            liked = {SOFT: [{"weight": w.randint(1, 100), "podAffinityTerm": term}]}
            choices: list[Object] = [
                {"podAffinity": {HARD: [term]}},
                {"podAffinity": liked},
                {"podAntiAffinity": liked},
            ]
            spec["affinity"] = w.choice(choices)


def new_workload(w: World) -> list[Object]:
    kind = w.choice(["Deployment", "ReplicaSet", "ReplicationController", "Job", "StatefulSet", "DaemonSet"])
    replicas = w.randint(2, 6)
    obj = workload(kind, "subject", replicas, w.choice([100, 300, 700]))
    if kind == "DaemonSet":
        set_cpu(obj, w.choice([100, 1500, 3300]))
        pod_spec(obj).update(w.choice([{}, {"hostNetwork": True}, {"nodeSelector": {"pool": "main"}}]))
        return [obj]
    constrain(w, obj, replicas - w.randrange(2))
    if kind == "Job" and w.chance(0.6):
        obj["spec"].update(completions=w.randint(1, 8), completionMode=w.choice(["Indexed", "NonIndexed"]))
    if kind == "StatefulSet" and w.chance(0.5):
        obj["spec"]["podManagementPolicy"] = "Parallel"
    if w.chance(0.2):
        w.cluster.append(policies.limit_range(w, STAGE_NAMESPACE))
    return [obj]
