"""Stands in for the external provisioner of every CSI driver."""

from __future__ import annotations

from objects import Object, namespace_of
from recorder.api import Api

REQUESTED = "volume.kubernetes.io/storage-provisioner"
SELECTED_NODE = "volume.kubernetes.io/selected-node"


def provision(api: Api) -> bool:
    """Makes a volume for each claim that the volume controller has handed over. True if it made any."""
    made = False
    for claim in api.items("/api/v1/persistentvolumeclaims"):
        driver = claim["metadata"].get("annotations", {}).get(REQUESTED)
        if not driver or driver == "kubernetes.io/no-provisioner" or claim["spec"].get("volumeName"):
            continue
        name = f"pvc-{claim['metadata']['uid']}"
        if not api.call_if_present("GET", f"/api/v1/persistentvolumes/{name}"):
            api.create(volume(name, claim, driver, topology(api, claim, driver)))
            made = True
    return made


def topology(api: Api, claim: Object, driver: str) -> list[dict[str, list[str]]]:
    """Alternatives, each the values that some labels may have. Empty if every node will do."""
    node = claim["metadata"]["annotations"].get(SELECTED_NODE)
    if not node:
        storage_class = api.call("GET", f"/apis/storage.k8s.io/v1/storageclasses/{claim['spec']['storageClassName']}")
        terms = storage_class.get("allowedTopologies", [])
        return [{rule["key"]: rule["values"] for rule in term["matchLabelExpressions"]} for term in terms]
    labels = api.call("GET", f"/api/v1/nodes/{node}")["metadata"].get("labels", {})
    drivers = api.call_if_present("GET", f"/apis/storage.k8s.io/v1/csinodes/{node}").get("spec", {}).get("drivers")
    keys = [key for entry in drivers or [] if entry["name"] == driver for key in entry.get("topologyKeys") or []]
    values = {key: [labels[key]] for key in keys if key in labels}
    return [values] if values else []


def volume(name: str, claim: Object, driver: str, allowed: list[dict[str, list[str]]]) -> Object:
    owner = claim["metadata"]
    spec = {
        "capacity": {"storage": claim["spec"]["resources"]["requests"]["storage"]},
        "csi": {"driver": driver, "volumeHandle": name},
        "claimRef": {"namespace": namespace_of(claim), "name": owner["name"], "uid": owner["uid"]},
        **{key: claim["spec"][key] for key in ("accessModes", "storageClassName", "volumeMode")},
    }
    if allowed:
        terms = [[{"key": key, "operator": "In", "values": values} for key, values in one.items()] for one in allowed]
        spec["nodeAffinity"] = {"required": {"nodeSelectorTerms": [{"matchExpressions": term} for term in terms]}}
    return {"apiVersion": "v1", "kind": "PersistentVolume", "metadata": {"name": name}, "spec": spec}
