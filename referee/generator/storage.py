"""Drivers, classes, volumes and claims, and the claims that a cluster starts with."""

from __future__ import annotations

from typing import Any

from generator.world import HOST, ZONE, World, expression, named
from objects import Object

DRIVER = "disk.example.com"
STATIC = "kubernetes.io/no-provisioner"


def storage_class(name: str, provisioner: str, mode: str, **rest: Any) -> Object:
    return named("storage.k8s.io/v1", "StorageClass", name, provisioner=provisioner, volumeBindingMode=mode, **rest)


def claim_spec(size: str, storage_class_name: str | None, mode: str = "ReadWriteOnce") -> Object:
    spec: Object = {"accessModes": [mode], "resources": {"requests": {"storage": size}}}
    return spec if storage_class_name is None else spec | {"storageClassName": storage_class_name}


def claim(name: str, namespace: str, spec: Object) -> Object:
    return named("v1", "PersistentVolumeClaim", name, namespace, spec=spec)


def volume(name: str, size: str, storage_class_name: str, mode: str, where: Object | None) -> Object:
    spec: Object = {"capacity": {"storage": size}, "accessModes": [mode], "storageClassName": storage_class_name}
    spec["csi"] = {"driver": DRIVER, "volumeHandle": name}
    if where:
        spec["nodeAffinity"] = {"required": {"nodeSelectorTerms": [{"matchExpressions": [where]}]}}
    return named("v1", "PersistentVolume", name, spec=spec)


def uses_claim(name: str) -> Object:
    return {"name": name, "persistentVolumeClaim": {"claimName": name}}


def csi_nodes(w: World) -> list[Object]:
    found = []
    keys: list[str] = w.choice([[ZONE], [ZONE], [HOST], []])
    for node in w.nodes:
        name, labels = node["metadata"]["name"], node["metadata"]["labels"]
        driver: Object = {"name": DRIVER, "nodeID": name, "topologyKeys": [key for key in keys if key in labels]}
        if w.chance(0.6):
            driver["allocatable"] = {"count": w.randint(1, 3)}
        if w.chance(0.9):
            found.append(named("storage.k8s.io/v1", "CSINode", name, spec={"drivers": [driver]}))
    return found


def existing_claims(w: World) -> list[Object]:
    """Bound ones, and one that never will be. A pod that names them changes nothing that lasts."""
    found = []
    for index in range(6):
        name = f"data-{index}"
        mode = w.choice(["ReadWriteOnce", "ReadWriteOnce", "ReadWriteMany", "ReadWriteOncePod"])
        places = [None, None, expression(ZONE, "In", *w.some("abc")), expression(HOST, "In", *w.some(w.node_names()))]
        disk = volume(name, f"{101 + index}Gi", "", mode, w.choice(places))
        disk["spec"]["claimRef"] = {"namespace": "plain", "name": name}
        if w.chance(0.25):
            key = w.choice([ZONE, ZONE, "failure-domain.beta.kubernetes.io/zone"])
            disk["metadata"]["labels"] = {key: "__".join(w.some("abc"))}
        found += [disk, claim(name, "plain", claim_spec("1Gi", "", mode) | {"volumeName": name})]
        w.claims.append(name)
    return [*found, claim("unbound", "plain", claim_spec("900Gi", ""))]


def existing_volumes(w: World, running: bool) -> list[Object]:
    if w.chance(0.2):
        shared = {"readOnly": w.chance(0.4)}
        disks: list[Object] = [
            {"iscsi": {"targetPortal": "192.0.2.9:3260", "iqn": "iqn.2001-04.com.example:one", "lun": 0, **shared}},
            {"rbd": {"monitors": ["192.0.2.9:6789"], "image": "one", **shared}},
        ]
        return [{"name": "inline", **w.choice(disks[:1] * 2 + disks)}]
    names = w.some(w.claims, w.choice([1, 1, 3]))
    if not running and w.chance(0.12):
        names.append(w.choice(["unbound", "absent"]))
    return [uses_claim(name) for name in names]
