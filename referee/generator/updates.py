"""Last changes to a workload that is running already."""

from __future__ import annotations

from copy import deepcopy

from casefiles import staged
from generator import storage
from generator.workloads import constrain, cpu_for_slots, cpu_of, main_container, set_cpu, tighten, workload
from generator.world import STAGE_NAMESPACE, World, named
from objects import Object, pod_spec


def next_revision(w: World, old: Object) -> Object:
    new = deepcopy(old)
    main_container(new)["image"] = "app:2"
    match w.randrange(12):
        case 0 | 1:
            set_cpu(new, cpu_of(old) * w.choice([3, 4, 6]) // 2)
        case 2:
            set_cpu(new, cpu_of(old) // 2)
        case 3:
            pod_spec(new)["nodeSelector"] = {"disk": w.choice(["ssd", "hdd", "tape"])}
        case 4:
            pod_spec(new).pop("affinity", None)
            pod_spec(new).pop("tolerations", None)
        case 5 if w.chance(0.4):
            pod_spec(new)["serviceAccountName"] = "absent"
    return new


def start(w: World, old: Object, stuck_rate: float) -> None:
    """Puts the workload in the cluster, now and then halfway into a rollout that cannot end."""
    w.cluster.append(old)
    if w.chance(stuck_rate):
        broken = deepcopy(old)
        pod_spec(broken).update(w.choice([{"nodeSelector": {"disk": "tape"}}] * 2 + [{"serviceAccountName": "absent"}]))
        if old["kind"] == "DaemonSet":
            broken = deepcopy(old)
            set_cpu(broken, 9000)
        w.cluster.append(staged(broken))


def edit(w: World, old: Object) -> Object:
    """A new template, another size, both or neither. Size alone is changed on the revision that is live."""
    live = deepcopy(w.cluster[-1])
    live["metadata"].pop("annotations", None)
    new = next_revision(w, old) if w.chance(0.75) else live
    if "replicas" in new["spec"] and w.chance(0.7 if new is live else 0.15):
        new["spec"]["replicas"] = min(max(new["spec"]["replicas"] + w.choice([-3, -2, -1, 1, 2]), 0), 6)
    return new


def deployment_strategy(w: World) -> Object:
    if w.chance(0.15):
        return {"type": "Recreate"}
    surge = w.choice([0, 0, 1, 2, "10%", "50%", "100%"])
    unavailable = w.choice([1, 2, "10%", "34%", "50%"] + ([0, 0, "0%"] if surge else []))
    return {"type": "RollingUpdate", "rollingUpdate": {"maxSurge": surge, "maxUnavailable": unavailable}}


def deployment(w: World) -> list[Object]:
    replicas = w.randint(1, 6)
    old = workload("Deployment", "subject", replicas, w.choice([100, 300, 600]))
    constrain(w, old, replicas)
    if w.chance(0.7):
        old["spec"]["strategy"] = deployment_strategy(w)
    start(w, old, stuck_rate=0.15)
    new = edit(w, old)
    if w.chance(0.07):
        new["spec"]["paused"] = True
    if w.chance(0.12):
        new["spec"]["strategy"] = deployment_strategy(w)
    return [new]


def stateful_set(w: World) -> list[Object]:
    replicas = w.randint(2, 4)
    old = workload("StatefulSet", "subject", replicas, w.choice([100, 300, 600]))
    constrain(w, old, replicas)
    old["spec"]["podManagementPolicy"] = w.choice(["OrderedReady", "Parallel"])
    if w.chance(0.4):
        w.cluster.append(storage.storage_class("zonal", storage.DRIVER, "WaitForFirstConsumer"))
        old["spec"]["volumeClaimTemplates"] = [
            {"metadata": {"name": "data"}, "spec": storage.claim_spec("5Gi", "zonal")}
        ]
    start(w, old, stuck_rate=0.12)
    new = edit(w, old)
    if w.chance(0.25):
        new["spec"]["updateStrategy"] = {"rollingUpdate": {"partition": w.randint(1, replicas)}}
    elif w.chance(0.12):
        new["spec"]["updateStrategy"] = {"type": "OnDelete"}
    return [new]


def daemon_set(w: World) -> list[Object]:
    tightest = max(min(w.free_cpu.values()), 200)
    old = workload("DaemonSet", "subject", 0, w.choice([100, tightest * 2 // 5, tightest * 3 // 5]))
    if w.chance(0.5):
        pod_spec(old)["tolerations"] = [{"operator": "Exists"}]
    if w.chance(0.2):
        main_container(old)["ports"] = [{"containerPort": 80, "hostPort": 8443}]
    if w.chance(0.3):
        pod_spec(old)["nodeSelector"] = {"pool": "main"}
    amount = w.choice([1, 1, 2, "30%", "100%"])
    paces: list[Object] = [{"maxSurge": amount, "maxUnavailable": 0}, {"maxSurge": 0, "maxUnavailable": amount}]
    strategy: Object = {"type": "OnDelete"} if w.chance(0.08) else {"rollingUpdate": w.choice(paces)}
    old["spec"]["updateStrategy"] = strategy
    start(w, old, stuck_rate=0.1)
    new = edit(w, old)
    if w.chance(0.25):
        pod_spec(new)["nodeSelector"] = w.choice([{"pool": "spare"}, {"disk": "ssd"}, {"pool": "main"}])
    return [new]


def replica_set(w: World) -> list[Object]:
    """These controllers leave their pods alone when the template changes."""
    replicas = w.randint(2, 4)
    old = workload(w.choice(["ReplicaSet", "ReplicationController"]), "subject", replicas, 300)
    constrain(w, old, replicas)
    w.cluster.append(old)
    new = next_revision(w, old)
    new["spec"]["replicas"] += w.randint(-1, 2)
    return [new]


def immutable_field(w: World) -> list[Object]:
    kind = w.choice(["Deployment", "ReplicaSet", "DaemonSet", "StatefulSet", "StatefulSet", "Job"])
    old = workload(kind, "subject", 2, 100)
    w.cluster.append(old)
    new = deepcopy(old)
    spec = new["spec"]
    if kind == "Job" and w.chance(0.5):
        set_cpu(new, 200)
    elif kind == "Job":
        spec["completions"] = 7
    elif kind == "StatefulSet" and w.chance(0.75):
        claims = [{"metadata": {"name": "data"}, "spec": storage.claim_spec("1Gi", None)}]
        edits: list[Object] = [
            {"serviceName": "other"},
            {"podManagementPolicy": "Parallel"},
            {"volumeClaimTemplates": claims},
        ]
        spec.update(w.choice(edits))
    else:
        spec["selector"]["matchLabels"]["tier"] = spec["template"]["metadata"]["labels"]["tier"] = "back"
    return [new]


def contested_room(w: World) -> list[Object]:
    """The workload fills the pool, and pods that were Pending already wait for the room that it frees."""
    replicas = w.randint(2, 4)
    old = workload(w.choice(["Deployment", "Deployment", "StatefulSet"]), "subject", replicas, 0)
    tighten(w, old, replicas)
    if old["kind"] == "Deployment":
        old["spec"]["strategy"] = w.choice(
            [{"type": "Recreate"}, {"rollingUpdate": {"maxSurge": 0, "maxUnavailable": 1}}]
        )
    w.cluster.append(old)
    for index in range(w.randint(1, 2)):
        rival = workload("Pod", f"rival-{index}", 1, cpu_for_slots(w, replicas))
        tighten(w, rival, replicas)
        # Ranks differ, because the order within one is that of the last attempt, which no snapshot holds.
        if index or w.chance(0.4):
            rival["spec"]["priorityClassName"] = "polite"
        if not index or "priorityClassName" not in w.cluster[-1]["spec"]:
            w.cluster.append(staged(rival))
    if w.chance(0.3):
        w.cluster.append(
            named("v1", "ResourceQuota", "budget", STAGE_NAMESPACE, spec={"hard": {"pods": str(replicas + 1)}})
        )
    new = deepcopy(old)
    if w.chance(0.75):
        main_container(new)["image"] = "app:2"
    else:
        new["spec"]["replicas"] -= 1
    return [new]
