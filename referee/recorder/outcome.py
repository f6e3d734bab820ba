"""Turns what was observed of a change into its entry in expected.json."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from objects import Object, full_name, pod_spec
from recorder.driver import is_terminating, node_of, uids, unschedulable

# PodTolerationRestriction answers 500 where the other plugins forbid.
ADMISSION_REFUSAL = re.compile(r"is forbidden: |conflict with its namespace whitelist")
SCHEDULED_VOLUMES = {"persistentVolumeClaim", "ephemeral", "iscsi", "rbd", "gcePersistentDisk", "awsElasticBlockStore"}


@dataclass
class Observation:
    subject: Object  # the change's workload, or its only object
    error: str = ""  # what applying it said
    refusal: str = ""  # why its controller cannot create a pod, at rest
    before: list[Object] = field(default_factory=list)  # pods
    after: list[Object] = field(default_factory=list)
    old_spec: Object | None = None  # of the live workload
    new_spec: Object | None = None

    def owns(self, pod: Object) -> bool:
        """By name, so no other pod in a case may start with the workload's name and a dash."""
        if self.subject["kind"] == "Pod":
            return full_name(pod) == full_name(self.subject)
        return full_name(pod).startswith(f"{full_name(self.subject)}-")

    @property
    def made(self) -> list[Object]:
        old = uids(self.before)
        return [pod for pod in self.after if self.owns(pod) and pod["metadata"]["uid"] not in old]

    @property
    def victims(self) -> list[str]:
        left = uids(self.after)
        gone = [pod for pod in self.before if pod["metadata"]["uid"] not in left and not is_terminating(pod)]
        return sorted(full_name(pod) for pod in gone if not self.owns(pod))

    @property
    def starts_a_rollout(self) -> bool:
        old, new = self.old_spec, self.new_spec
        if not old or not new or self.subject["kind"] not in ("Deployment", "StatefulSet", "DaemonSet"):
            return False
        is_held = new.get("paused") or new.get("updateStrategy", {}).get("type") == "OnDelete"
        return old["template"] != new["template"] and not is_held

    @property
    def asks_for_nothing_new(self) -> bool:
        old, new = self.old_spec, self.new_spec
        if not old or not new or self.error or self.made:
            return False
        return old | {"replicas": 0} == new | {"replicas": 0} and not self.grows

    @property
    def grows(self) -> bool:
        return bool((self.new_spec or {}).get("replicas", 0) > (self.old_spec or {}).get("replicas", 0))


def admitted_fields(pod: Object) -> Object:
    spec = pod["spec"]
    containers = spec.get("initContainers", []) + spec["containers"]
    return {
        "resources": {c["name"]: c.get("resources", {}) for c in containers},
        "qosClass": pod["status"]["qosClass"],
        **{key: spec.get(key) for key in ("priority", "overhead", "nodeSelector", "tolerations")},
    }


def pending(pods: list[Object]) -> Object:
    """Pods of one workload may wait for different reasons, and generated names put them in no order."""
    messages = list(dict.fromkeys(map(unschedulable, pods)))
    return {"verdict": "pending", "message": messages[0]} | ({"otherMessages": messages[1:]} if messages[1:] else {})


def verdict(seen: Observation) -> Object:
    refusal = seen.error or seen.refusal
    preexisting = {"preexisting": True}
    if seen.error and not ADMISSION_REFUSAL.search(seen.error):
        return {"verdict": "invalid", "message": seen.error}
    if waiting := [pod for pod in seen.made if not node_of(pod)]:
        return pending(waiting)
    if waiting := [pod for pod in seen.after if seen.owns(pod) and not node_of(pod)]:
        holds_back_more = seen.grows and not seen.made
        is_old = seen.asks_for_nothing_new if refusal else not holds_back_more
        return pending(waiting) | (preexisting if is_old else {})
    if refusal:
        return {"verdict": "rejected", "message": refusal} | (preexisting if seen.asks_for_nothing_new else {})
    return {"verdict": "runs", "message": None}


def families(seen: Observation, outcome: Object) -> list[str]:
    if outcome["verdict"] == "invalid":
        return []
    volumes = pod_spec(seen.subject).get("volumes", [])
    uses_volumes = "volumeClaimTemplates" in seen.subject["spec"] or any(SCHEDULED_VOLUMES & set(v) for v in volumes)
    holds = {
        "update": seen.old_spec,
        "rollout": seen.starts_a_rollout,
        "volumes": uses_volumes,
        "preemption": outcome["preempts"],
    }
    return [family for family, applies in holds.items() if applies]


def describe(seen: Observation) -> Object:
    made = seen.made
    scheduled = sum(1 for pod in made if node_of(pod))
    outcome = {
        "kind": seen.subject["kind"],
        "name": full_name(seen.subject),
        **verdict(seen),
        "scheduled": scheduled,
        "pending": len(made) - scheduled,
        "preempts": seen.victims,
    }
    outcome["families"] = families(seen, outcome)
    admitted = [admitted_fields(pod) for pod in made]
    if admitted and all(one == admitted[0] for one in admitted):  # pods of two revisions have no "first"
        outcome["admitted"] = admitted[0]
    return outcome
