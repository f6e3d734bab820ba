"""Last changes whose pods need volumes that are not bound yet."""

from __future__ import annotations

from generator import policies
from generator.storage import DRIVER, STATIC, claim, claim_spec, storage_class, uses_claim, volume
from generator.workloads import workload
from generator.world import HOST, STAGE_NAMESPACE, ZONE, World, expression, named
from objects import Object, pod_spec

CLASS = "fast"
LATE = "WaitForFirstConsumer"


def static_volumes(w: World) -> list[Object]:
    """Of distinct sizes, since the choice between equal volumes follows the order of a cache."""
    found = []
    for index, size in enumerate(w.sample(range(4, 40), w.randint(2, 5))):
        where = w.choice(
            [expression(HOST, "In", w.choice(w.node_names()))] * 3 + [expression(ZONE, "In", w.choice("abc"))]
        )
        disk = volume(f"local-{index}", f"{size}Gi", CLASS, w.choice(["ReadWriteOnce"] * 7 + ["ReadOnlyMany"]), where)
        disk["metadata"]["labels"] = {"grade": w.choice(["gold", "gold", "tin"])}
        found.append(disk)
    return found


def capacities(w: World) -> list[Object]:
    found = [named("storage.k8s.io/v1", "CSIDriver", DRIVER, spec={"storageCapacity": w.chance(0.85)})]
    for zone in w.some("abc", 3):
        room: Object = {"capacity": w.choice(["4Gi", "15Gi", "100Gi"]), "nodeTopology": {"matchLabels": {ZONE: zone}}}
        if w.chance(0.3):
            room["maximumVolumeSize"] = w.choice(["6Gi", "50Gi"])
        found.append(named("storage.k8s.io/v1", "CSIStorageCapacity", zone, "default", storageClassName=CLASS, **room))
    return found


def supply(w: World, is_default: bool) -> list[Object]:
    provisioner, mode = w.choice([(STATIC, LATE)] * 3 + [(DRIVER, LATE)] * 4 + [(DRIVER, "Immediate")] * 2)
    annotations = {"storageclass.kubernetes.io/is-default-class": "true"} if is_default else {}
    found = [storage_class(CLASS, provisioner, mode, annotations=annotations)]
    if provisioner == DRIVER and w.chance(0.5):
        found[0]["allowedTopologies"] = [{"matchLabelExpressions": [{"key": ZONE, "values": w.some("abc")}]}]
    if provisioner == STATIC or (mode == LATE and w.chance(0.25)):
        found += static_volumes(w)
    if (provisioner, mode) == (DRIVER, LATE) and w.chance(0.45):
        found += capacities(w)
    return found


def storage_policy(w: World) -> Object:
    if w.chance(0.3):
        limit = {"type": "PersistentVolumeClaim", "min": {"storage": "2Gi"}, "max": {"storage": "8Gi"}}
        return named("v1", "LimitRange", "sizes", STAGE_NAMESPACE, spec={"limits": [limit]})
    prefix = w.choice(["", f"{CLASS}.storageclass.storage.k8s.io/"])
    key, value = w.choice([("requests.storage", "12Gi"), ("persistentvolumeclaims", str(w.randint(1, 2)))])
    return policies.quota("storage", STAGE_NAMESPACE, {prefix + key: value})


def unbound_claims(w: World) -> list[Object]:
    is_default = w.chance(0.4)
    w.cluster += supply(w, is_default)
    has_policy = w.chance(0.25)
    if has_policy:
        w.cluster.append(storage_policy(w))
    class_name = None if w.chance(0.7 if is_default else 0.05) else w.choice([CLASS] * 19 + ["absent"])
    wanted = claim_spec(w.choice(["1Gi", "5Gi", "5Gi", "10Gi", "20Gi"]), class_name)
    kind = w.choice(["StatefulSet", "StatefulSet", "Pod", "Pod", "Deployment"])
    obj = workload(kind, "subject", w.randint(2, 4), w.choice([100, 900]))
    spec, claims = pod_spec(obj), []
    if w.chance(0.6):
        spec["tolerations"] = [{"operator": "Exists"}]
    if w.chance(0.2):
        spec["nodeSelector"] = {"pool": "main"}
    if kind == "StatefulSet":
        obj["spec"]["volumeClaimTemplates"] = [{"metadata": {"name": "data"}, "spec": wanted}]
        obj["spec"]["podManagementPolicy"] = "Parallel" if not has_policy and w.chance(0.3) else "OrderedReady"
    elif w.chance(0.4):
        spec["volumes"] = [{"name": "scratch", "ephemeral": {"volumeClaimTemplate": {"spec": wanted}}}]
    else:
        claims = [claim("first", STAGE_NAMESPACE, wanted)]
        if kind == "Pod" and w.chance(0.4):
            claims.append(claim("second", STAGE_NAMESPACE, claim_spec("3Gi", class_name)))
        spec["volumes"] = [uses_claim(one["metadata"]["name"]) for one in claims]
        if kind == "Deployment":  # pods that share a claim race for it while it is being bound
            obj["spec"]["replicas"] = 1
        if not has_policy and w.chance(0.4):
            w.cluster += claims
            claims = []
    return [*claims, obj]
