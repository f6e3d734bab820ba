"""Brings a control plane to the state that cluster.yaml describes."""

from __future__ import annotations

import json

from casefiles import KUBELETS_HELD, STAGE
from objects import WORKLOAD_KINDS, Object
from recorder.api import ApiError, wait_until
from recorder.controlplane import ControlPlane
from recorder.driver import Driver


def load_cluster(plane: ControlPlane, driver: Driver, objects: list[Object]) -> None:
    def come_to_rest() -> None:
        if not plane.has_scheduler:
            wait_until("claims to be bound", lambda: named_volumes_are_bound(plane))
            plane.restart_scheduler()
        driver.run_freely()

    held, caches_are_stale = False, False
    for obj in objects:
        if stage := obj["metadata"].get("annotations", {}).pop(STAGE, None):
            come_to_rest()
            held = stage == KUBELETS_HELD
        is_workload = obj["kind"] in WORKLOAD_KINDS
        # Admission reads its policies from caches, and a new quota is counted, once, from a cache of pods.
        if (is_workload and caches_are_stale) or obj["kind"] == "ResourceQuota":
            plane.wait_for_quiet()
        caches_are_stale = not is_workload
        try:
            put(plane, obj)
        except ApiError as error:
            raise RuntimeError(f"cluster.yaml: {error}") from error
    if held:
        driver.settle()
    else:
        come_to_rest()


def put(plane: ControlPlane, obj: Object) -> None:
    """Naming a namespace or a controller again updates it, which lets a policy arrive after its pods."""
    api = plane.api
    if obj["kind"] == "Namespace":
        if not api.call_if_present("PATCH", api.path(obj), obj):
            api.create(obj)
        wait_until("a default service account", lambda: api.call("GET", f"{api.path(obj)}/serviceaccounts/default"))
    elif obj["kind"] in WORKLOAD_KINDS - {"Pod"}:
        applied = plane.kubectl("apply", "--validate=false", "-f", "-", stdin=json.dumps(obj))
        if applied.returncode:
            raise RuntimeError(f"cluster.yaml: {applied.stderr}")
    else:
        api.create(obj)
    if obj["kind"] == "ResourceQuota":
        wait_until("quota usage", lambda: is_counted(api.call("GET", api.path(obj))))


def is_counted(quota: Object) -> bool:
    return "hard" in quota["status"]


def named_volumes_are_bound(plane: ControlPlane) -> bool:
    claims = plane.api.items("/api/v1/persistentvolumeclaims")
    return all(claim["status"]["phase"] == "Bound" for claim in claims if "volumeName" in claim["spec"])
