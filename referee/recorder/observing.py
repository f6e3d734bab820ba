"""Applies one change, and watches what comes of it."""

from __future__ import annotations

import threading
from pathlib import Path

import casefiles
from objects import WORKLOAD_KINDS, Object, full_name
from recorder.api import Api, ApiError, wait_until
from recorder.controlplane import ControlPlane
from recorder.driver import Driver, is_terminating, node_of, uids, unschedulable
from recorder.logs import Controller
from recorder.outcome import ADMISSION_REFUSAL, Observation, describe


class Deletions:
    """The order in which some pods begin terminating, from now on."""

    def __init__(self, api: Api, pods: list[Object]) -> None:
        self.names: list[str] = []
        self._alive = uids([pod for pod in pods if not is_terminating(pod)])
        threading.Thread(target=self._follow, args=(api, api.revision()), daemon=True).start()

    def _follow(self, api: Api, revision: str) -> None:
        for event in api.watch("/api/v1/pods", revision):
            pod = event["object"]
            if pod["metadata"].get("uid") in self._alive and (event["type"] == "DELETED" or is_terminating(pod)):
                self._alive.remove(pod["metadata"]["uid"])
                self.names.append(full_name(pod))


def subject_of(objects: list[Object]) -> Object:
    (subject,) = [obj for obj in objects if obj["kind"] in WORKLOAD_KINDS] or objects
    return subject


def placement(plane: ControlPlane, seen: Observation) -> Object:
    bound = [pod for pod in seen.made if node_of(pod)]
    if seen.subject["kind"] != "Pod" or not bound:
        return {}
    scores = plane.scheduler_log.read().scores.get(full_name(bound[0]), {})
    return {"node": node_of(bound[0]), "scores": dict(sorted(scores.items()))}


def observe_and_undo(plane: ControlPlane, change: Path) -> Object:
    """For a change that is one new Pod, or one object that is refused. Leaves the cluster as it was.

    The text is posted without kubectl, whose start would cost more than all the rest.
    """
    api = plane.api
    (subject,) = casefiles.read(change)
    seen = Observation(subject)
    usage = quota_usage(api)
    try:
        api.call("POST", f"{api.collection(subject)}?fieldValidation=Strict", change.read_text())
    except ApiError as error:
        seen.error = str(error)
        if error.code not in (400, 404, 422) and not ADMISSION_REFUSAL.search(seen.error):
            raise
        return describe(seen)
    if subject["kind"] != "Pod":
        raise RuntimeError(f"{change.name} is accepted, and is neither a Pod nor the last change")

    def is_decided() -> bool:
        seen.after = [api.call("GET", api.path(subject))]
        return bool(node_of(seen.after[0]) or unschedulable(seen.after[0]))

    wait_until("the scheduler's decision", is_decided)
    outcome = describe(seen) | placement(plane, seen)
    if quota_usage(api) != usage:
        plane.wait_for_quiet()  # the quota controller gives back only a charge that it has seen
    api.delete_pod_now(subject)
    wait_until("quota to be given back", lambda: quota_usage(api) == usage)
    plane.wait_for_quiet()
    return outcome


def quota_usage(api: Api) -> list[Object]:
    return [quota["status"] for quota in api.items("/api/v1/resourcequotas")]


def observe_last(plane: ControlPlane, driver: Driver, change: Path) -> Object:
    """For any change: applies it with kubectl, and runs the cluster to rest."""
    api, log = plane.api, plane.scheduler_log
    objects = casefiles.read(change)
    seen = Observation(subject_of(objects), before=api.pods())
    seen.old_spec = live_spec(api, seen.subject)
    deletions, first_attempt = Deletions(api, seen.before), log.read().attempts

    applied = plane.kubectl("apply", "-f", str(change))
    if applied.returncode:
        seen.error = applied.stderr.replace(str(change), change.name).strip()
    elif seen.subject["kind"] not in WORKLOAD_KINDS - {"CronJob"}:
        raise RuntimeError(f"{change.name} is accepted, and makes no pods")
    seen.after = driver.run_in_lockstep()
    if any(seen.owns(pod) and not node_of(pod) for pod in seen.after):
        plane.restart_scheduler()  # so that the messages describe the final state
        seen.after = driver.run_in_lockstep()
    seen.refusal = own_refusal(api, seen.subject, driver.fresh_refusals())
    if uids(api.pods()) != uids(seen.after):
        raise RuntimeError("the cluster moved after it had come to rest")
    seen.new_spec = live_spec(api, seen.subject)

    outcome = describe(seen) | placement(plane, seen)
    bindings = log.read().bindings_after(first_attempt)
    is_plain_pod = seen.subject["kind"] == "Pod" and len(objects) == 1
    if not is_plain_pod or deletions.names or len(bindings) > outcome["scheduled"]:
        placed = sorted(filter(None, map(node_of, seen.made)))
        outcome |= {"bindings": bindings, "deletions": list(deletions.names), "placed": placed}
    return outcome


def live_spec(api: Api, subject: Object) -> Object | None:
    if subject["kind"] not in WORKLOAD_KINDS:
        return None
    try:
        return dict(api.call("GET", api.path(subject))["spec"])
    except (ApiError, KeyError):  # it does not exist, or its API version does not
        return None


def own_refusal(api: Api, workload: Object, refusals: dict[Controller, str]) -> str:
    """For a Deployment, that of its newest ReplicaSet that has one."""
    namespace, name = full_name(workload).split("/")
    kind, names = workload["kind"], [name]
    if kind == "Deployment" and refusals:
        sets = [found["metadata"] for found in api.items(f"/apis/apps/v1/namespaces/{namespace}/replicasets")]
        sets = [meta for meta in sets if any(owner["name"] == name for owner in meta.get("ownerReferences", []))]
        sets.sort(key=lambda meta: -int(meta["annotations"]["deployment.kubernetes.io/revision"]))
        kind, names = "ReplicaSet", [meta["name"] for meta in sets]
    own = {who.name: message for who, message in refusals.items() if (who.kind, who.namespace) == (kind, namespace)}
    return next((own[name] for name in names if name in own), "")
