"""Stands in for the kubelets, and so decides when the cluster moves."""

from __future__ import annotations

import time
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

from objects import Object, full_name
from recorder.api import pod_path
from recorder.controlplane import BACKOFF_SECONDS, ControlPlane
from recorder.logs import Controller
from recorder.provisioner import provision

JOB_BATCH_SECONDS = 1.2


def node_of(pod: Object) -> str:
    return str(pod["spec"].get("nodeName", ""))


def is_terminating(pod: Object) -> bool:
    return "deletionTimestamp" in pod["metadata"]


def unschedulable(pod: Object) -> str | None:
    for condition in pod["status"].get("conditions", []):
        if condition["type"] == "PodScheduled" and condition["status"] == "False":
            return str(condition["message"])
    return None


def uids(pods: list[Object]) -> set[str]:
    return {pod["metadata"]["uid"] for pod in pods}


class Driver:
    def __init__(self, plane: ControlPlane) -> None:
        self._plane, self._api = plane, plane.api
        self._clock = datetime(2025, 1, 1, tzinfo=UTC)
        self._woken_among: set[str] = set()

    def settle(self) -> list[Object]:
        """Waits until the controllers, the scheduler and the provisioner have done all they can. Returns the pods."""
        deadline = time.monotonic() + 300
        while time.monotonic() < deadline:
            self._plane.wait_for_quiet()
            pods = self._api.pods()
            if not (provision(self._api) or self._is_deciding(pods) or self._wake_those_over_quota(pods)):
                return pods
        raise TimeoutError("the pods never settled")

    def run_freely(self) -> None:
        """Runs to rest as fast as may be, for when the way there does not matter."""
        while True:
            pods = self.settle()
            terminating, starting = list(filter(is_terminating, pods)), self._starting(pods)
            if not terminating and not starting:
                return
            for pod in terminating:
                self._api.delete_pod_now(pod)
            for pod in starting:
                self._mark_ready(pod)

    def run_in_lockstep(self) -> list[Object]:
        """Runs to rest in the order that podfit simulates, one step each time that all has settled.

        A step finishes the first terminating pod by name or, if there is none, starts the earliest-bound pod.
        """
        while True:
            pods = self.settle()
            if terminating := list(filter(is_terminating, pods)):
                self._outwait_backoff(pods)
                self._api.delete_pod_now(min(terminating, key=lambda pod: full_name(pod).split("/")))
            elif starting := self._starting(pods):
                self._mark_ready(starting[0])
            else:
                return pods

    def fresh_refusals(self) -> dict[Controller, str]:
        """Has every controller that was ever refused try again. One that got past its failure is left out."""
        self._wake(self._plane.controller_log.take_refusals())
        return self._plane.controller_log.refusals()

    def _starting(self, pods: list[Object]) -> list[Object]:
        decided = self._plane.scheduler_log.read().last_attempt
        found = [pod for pod in pods if node_of(pod) and pod["status"]["phase"] == "Pending"]
        return sorted((pod for pod in found if not is_terminating(pod)), key=lambda p: decided.get(full_name(p), 0))

    def _is_deciding(self, pods: list[Object]) -> bool:
        """The scheduler sleeps between its checks on volumes that are being bound."""
        in_flight = self._plane.scheduler_log.read().in_flight
        return any(full_name(pod) in in_flight or not unschedulable(pod) for pod in pods if not node_of(pod))

    def _outwait_backoff(self, pods: list[Object]) -> None:
        """Rivals for freed room are tried in queue order only if none is still backing off."""
        waiting = [pod["metadata"] for pod in pods if not node_of(pod)]
        if len({meta.get("ownerReferences", [meta])[0]["uid"] for meta in waiting}) > 1:
            # The scheduler rounds the end of a backoff to a whole second.
            over = self._plane.scheduler_log.read().last_attempt_time + BACKOFF_SECONDS + 1
            time.sleep(max(0.0, over - time.monotonic()))

    def _wake_those_over_quota(self, pods: list[Object]) -> bool:
        """A refused controller backs off for minutes, and nothing tells it that quota was freed."""
        refused = [who for who, message in self._plane.controller_log.refusals().items() if "quota" in message]
        if not refused or uids(pods) == self._woken_among:
            return False
        self._woken_among = uids(pods)
        self._wake(refused)
        return True

    def _wake(self, controllers: Iterable[Controller]) -> None:
        kinds = set()
        for who in sorted(controllers):
            metadata = {"namespace": who.namespace, "name": who.name}
            path = self._api.path({"apiVersion": who.version, "kind": who.kind, "metadata": metadata})
            self._api.call_if_present("PATCH", path, {"metadata": {"annotations": {"referee/woken": str(time.time())}}})
            kinds.add(who.kind)
        if kinds:
            self._plane.wait_for_quiet()
        if "Job" in kinds:
            time.sleep(JOB_BATCH_SECONDS)
            self._plane.wait_for_quiet()

    def _mark_ready(self, pod: Object) -> None:
        # Distinct start times make the scheduler's choice of victims repeatable.
        self._clock += timedelta(seconds=1)
        conditions = [{"type": name, "status": "True"} for name in ("PodScheduled", "Ready")]
        status = {"phase": "Running", "startTime": f"{self._clock:%FT%TZ}", "conditions": conditions}
        self._api.call_if_present("PATCH", f"{pod_path(pod)}/status", {"status": status})
