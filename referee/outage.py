#!/usr/bin/env python3
"""Compare podfit outage with a real control plane, on a generated cluster for each seed.

Drains go through the eviction API, and the pods of a failed node are evicted by the real taint eviction controller.
For each workload, the two must agree on how many pods do not come back, and on how many block the drain.
Exit status 0 only if every seed agrees.
"""

from __future__ import annotations

import argparse
import contextlib
import json
import random
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from generate import seeds
from objects import Object, full_name, namespace_of
from recorder import install
from recorder.api import ApiError, pod_path, wait_until
from recorder.controlplane import ControlPlane
from recorder.driver import JOB_BATCH_SECONDS, Driver, is_terminating, node_of
from recorder.loading import put

HOST, ZONE = "kubernetes.io/hostname", "topology.kubernetes.io/zone"
UNREACHABLE = "node.kubernetes.io/unreachable"
GRACE_SECONDS = 1
MODES: dict[str, list[str]] = {"failure": [], "drain": ["--drain"], "deletion": ["--deleted"]}


@dataclass
class Case:
    """Each workload has a namespace to itself, and only one asks for CPU, so that no race decides who gets room."""

    mode: str
    nodes: list[Object]
    lost: list[str]
    objects: list[Object] = field(default_factory=list)
    unready: list[str] = field(default_factory=list)  # the namespaces in which one pod is not ready


@dataclass
class Harm:
    """Counts of pods, by namespace."""

    missing: Counter[str]
    blocking: Counter[str]


def make(api_version: str, kind: str, name: str, namespace: str = "", **body: object) -> Object:
    metadata = {"name": name} | ({"namespace": namespace} if namespace else {})
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata, **body}


def pod_spec(rng: random.Random, cpu: str) -> Object:
    selector = {"matchLabels": {"app": "app"}}
    # The default toleration of five minutes is cut short, unless the pod is to stay for ever.
    toleration: Object = {"key": UNREACHABLE, "operator": "Exists", "effect": "NoExecute"}
    spec: Object = {
        "containers": [{"name": "app", "image": "app:1", "resources": {"requests": {"cpu": cpu}}}],
        "terminationGracePeriodSeconds": GRACE_SECONDS,
        "tolerations": [toleration | ({} if rng.random() < 0.1 else {"tolerationSeconds": 0})],
    }
    key = rng.choice([HOST, ZONE])
    placement = rng.choice(["free", "free", "apart", "spread", "spread", "zone"])
    if placement == "apart":
        terms = [{"labelSelector": selector, "topologyKey": key}]
        spec["affinity"] = {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": terms}}
    elif placement == "spread":
        rule = {"labelSelector": selector, "topologyKey": key, "maxSkew": 1, "whenUnsatisfiable": "DoNotSchedule"}
        spec["topologySpreadConstraints"] = [rule | {"nodeTaintsPolicy": rng.choice(["Ignore", "Honor"])}]
    elif placement == "zone":
        spec["nodeSelector"] = {ZONE: "z0"}
    return spec


def workload(rng: random.Random, namespace: str, replicas: int, cpu: str) -> Object:
    kind = rng.choice(["Deployment"] * 5 + ["StatefulSet"] * 3 + ["Job", "Pod"])
    labels = {"app": "app"}
    template: Object = {"metadata": {"labels": labels}, "spec": pod_spec(rng, cpu)}
    if kind == "Pod":
        pod = make("v1", kind, "app", namespace, spec=template["spec"])
        pod["metadata"]["labels"] = labels
        return pod
    if kind == "Job":
        template["spec"]["restartPolicy"] = "Never"
        # One that replaces a pod at once backs off for ten seconds first, so only the other policy is generated.
        rule = {"action": "Ignore", "onPodConditions": [{"type": "DisruptionTarget"}]}
        job = {"parallelism": replicas, "template": template, "podFailurePolicy": {"rules": [rule]}}
        return make("batch/v1", kind, "app", namespace, spec=job)
    spec: Object = {"replicas": replicas, "selector": {"matchLabels": labels}, "template": template}
    if kind == "StatefulSet":
        spec |= {"serviceName": "app", "podManagementPolicy": rng.choice(["OrderedReady", "Parallel"])}
    return make("apps/v1", kind, "app", namespace, spec=spec)


def budget(rng: random.Random, name: str, namespace: str, replicas: int) -> Object:
    bounds: list[Object] = [{"minAvailable": count} for count in (replicas, replicas - 1, 1, "50%", "100%")]
    bounds += [{"maxUnavailable": count} for count in (0, 1, 1, 2, "30%")]
    policy = rng.choice(["IfHealthyBudget", "AlwaysAllow"])
    spec = rng.choice(bounds) | {"selector": {"matchLabels": {"app": "app"}}, "unhealthyPodEvictionPolicy": policy}
    return make("policy/v1", "PodDisruptionBudget", name, namespace, spec=spec)


def generate(seed: int) -> Case:
    rng = random.Random(seed)
    nodes = []
    zones = rng.randint(2, 3)
    for index in range(rng.randint(3, 5)):
        room = {"cpu": str(rng.randint(1, 2)), "memory": "16Gi", "pods": "110"}
        node = make("v1", "Node", f"s{seed}-n{index}", status={"allocatable": room, "capacity": room})
        node["metadata"]["labels"] = {HOST: node["metadata"]["name"], ZONE: f"z{index % zones}"}
        nodes.append(node)
    lost = sorted(node["metadata"]["name"] for node in rng.sample(nodes, rng.choice([1, 1, 2])))
    case = Case(list(MODES)[seed % len(MODES)], nodes, lost)
    for index in range(5):
        namespace, replicas = f"s{seed}-w{index}", rng.randint(1, 5)
        subject = workload(rng, namespace, replicas, "1" if index == 0 else "0")
        if subject["kind"] == "Job" and case.mode != "failure":
            continue
        case.objects += [make("v1", "Namespace", namespace), subject]
        if rng.random() < 0.2:
            hard = {rng.choice(["pods", "count/pods"]): str(replicas)}
            case.objects.insert(-1, make("v1", "ResourceQuota", "quota", namespace, spec={"hard": hard}))
        if case.mode == "drain":
            count = rng.choice([0, 1, 1, 1, 1, 1, 2])
            case.objects += [budget(rng, f"budget-{each}", namespace, replicas) for each in range(count)]
            case.unready += [namespace] if rng.random() < 0.3 else []
    return case


class Stage:
    """Plays one case on a control plane, standing in for the kubelets and the node lifecycle controller."""

    def __init__(self, plane: ControlPlane, case: Case) -> None:
        self._plane, self._api, self._case = plane, plane.api, case
        self._driver = Driver(plane)
        self._down: list[str] = []
        self._has_jobs = any(obj["kind"] == "Job" for obj in case.objects)

    def build(self) -> None:
        for node in self._case.nodes:
            self._api.create(node)
        for obj in self._case.objects:
            put(self._plane, obj) if obj["kind"] in ("Namespace", "ResourceQuota") else self._api.create(obj)
        pods = self._come_to_rest()
        for namespace in self._case.unready:
            for pod in [pod for pod in pods if namespace_of(pod) == namespace and node_of(pod)][:1]:
                self._set_ready(pod, False)
        self._come_to_rest()

    def predict(self, podfit: str) -> Harm:
        nodes = [f"--node={name}" for name in self._case.lost]
        flags = [f"--kubeconfig={self._plane.kubeconfig}", "--no-fixes", "--output=json", *MODES[self._case.mode]]
        done = subprocess.run([podfit, "outage", *nodes, *flags], capture_output=True, text=True, check=False)
        if done.returncode not in (0, 1):
            raise RuntimeError(done.stderr)
        (scenario,) = json.loads(done.stdout)["scenarios"]
        missing = Counter({each["namespace"]: each["missing"] for each in scenario["workloads"]})
        return Harm(+missing, Counter(pod.split("/")[0] for each in scenario["blockedBy"] for pod in each["pods"]))

    def observe(self) -> Harm:
        before = self._running()
        blocking = {"failure": self._fail, "drain": self._drain, "deletion": self._delete}[self._case.mode]()
        return Harm(before - self._running(), Counter(map(namespace_of, blocking)))

    def clear(self) -> None:
        for obj in self._case.objects + self._case.nodes:
            if obj["kind"] != "Namespace":
                self._api.call_if_present("DELETE", f"{self._api.path(obj)}?propagationPolicy=Background")

        def is_empty() -> bool:
            self._plane.wait_for_quiet()
            pods = self._api.pods()
            for pod in pods:
                self._api.call_if_present("PATCH", pod_path(pod), {"metadata": {"finalizers": None}})
                self._api.delete_pod_now(pod)
            return not pods

        wait_until("the pods to go", is_empty)
        self._plane.controller_log.take_refusals()

    def _running(self) -> Counter[str]:
        placed = [pod for pod in self._api.pods() if node_of(pod) and node_of(pod) not in self._down]
        return Counter(namespace_of(pod) for pod in placed if not is_terminating(pod))

    def _displaced(self) -> list[Object]:
        return sorted((pod for pod in self._api.pods() if node_of(pod) in self._case.lost), key=full_name)

    def _set_ready(self, pod: Object, is_ready: bool) -> None:
        status = {"phase": "Running", "conditions": [{"type": "Ready", "status": str(is_ready)}]}
        self._api.call_if_present("PATCH", f"{pod_path(pod)}/status", {"status": status})

    def _come_to_rest(self) -> list[Object]:
        while True:
            time.sleep(JOB_BATCH_SECONDS if self._has_jobs else 0)
            pods = self._driver.settle()
            served = [pod for pod in pods if node_of(pod) and node_of(pod) not in self._down]
            moving = [pod for pod in served if is_terminating(pod) or pod["status"]["phase"] == "Pending"]
            if not moving:
                return pods
            for pod in moving:
                self._api.delete_pod_now(pod) if is_terminating(pod) else self._set_ready(pod, True)

    @contextlib.contextmanager
    def _at_once(self) -> Iterator[None]:
        """Holds the scheduler, which could otherwise place one replacement before the next pod is evicted."""
        self._plane.stop_scheduler()
        yield
        self._plane.wait_for_quiet()
        self._plane.restart_scheduler()

    def _patch_lost(self, spec: Object) -> None:
        for name in self._case.lost:
            self._api.call("PATCH", f"/api/v1/nodes/{name}", {"spec": spec})

    def _fail(self) -> list[Object]:
        self._down = self._case.lost
        taints = [{"key": UNREACHABLE, "effect": effect} for effect in ("NoSchedule", "NoExecute")]
        self._patch_lost({"taints": taints[:1]})
        for pod in self._displaced():
            self._set_ready(pod, False)
        with self._at_once():
            self._patch_lost({"taints": taints})
        self._come_to_rest()
        if quotas := [obj for obj in self._case.objects if obj["kind"] == "ResourceQuota"]:
            # A new limit makes the quota controller count again now, as it would by itself within five minutes.
            time.sleep(GRACE_SECONDS + 1)
            for quota in quotas:
                self._api.call("PATCH", self._api.path(quota), {"spec": {"hard": {"services": "9"}}})
            self._plane.wait_for_quiet()
            self._driver.fresh_refusals()
            self._come_to_rest()
        return []

    def _delete(self) -> list[Object]:
        self._down = self._case.lost
        for name in self._case.lost:
            self._api.call("DELETE", f"/api/v1/nodes/{name}")
        self._plane.wait_for_quiet()
        for pod in self._displaced():  # as the pod garbage collector does, after a minute
            self._api.delete_pod_now(pod)
        self._come_to_rest()
        return []

    def _drain(self) -> list[Object]:
        cordon = {"key": "node.kubernetes.io/unschedulable", "effect": "NoSchedule"}
        self._patch_lost({"unschedulable": True, "taints": [cordon]})
        self._plane.wait_for_quiet()
        left = self._displaced()
        while left:
            with self._at_once():
                refused = [pod for pod in left if not self._evict(pod)]
            if len(refused) == len(left):
                break
            left = refused
            self._come_to_rest()
        return left

    def _evict(self, pod: Object) -> bool:
        if "ownerReferences" not in pod["metadata"]:  # kubectl drain does not ask
            return False
        eviction = make("policy/v1", "Eviction", pod["metadata"]["name"], namespace_of(pod))
        try:
            self._api.call("POST", f"{pod_path(pod)}/eviction", eviction)
        except ApiError as error:
            if error.code not in (429, 500):
                raise
            return False
        return True


def control_plane() -> ControlPlane:
    return ControlPlane(more_controllers=["taint-eviction-controller"])


def compare(plane: ControlPlane, podfit: str, seed: int) -> tuple[Harm, Harm]:
    """What podfit predicts, and what happens."""
    if not plane.has_scheduler:
        plane.restart_scheduler()
    stage = Stage(plane, generate(seed))
    try:
        stage.build()
        return stage.predict(podfit), stage.observe()
    finally:
        stage.clear()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("podfit", metavar="PODFIT")
    parser.add_argument("--seeds", type=seeds, default="1-30", help="as in 7, 1-3,9 or 1-30 (the default)")
    args = parser.parse_args()
    install.put_on_path()
    agreed = 0
    with control_plane() as plane:
        for seed in args.seeds:
            predicted, real = compare(plane, args.podfit, seed)
            agreed += predicted == real
            counts = f"{real.missing.total()} missing, {real.blocking.total()} blocking"
            verdict = f"agrees ({counts})" if predicted == real else f"podfit: {predicted}\n  Kubernetes: {real}"
            print(f"seed {seed}, {generate(seed).mode}: {verdict}", flush=True)
    print(f"{agreed} of {len(args.seeds)} seeds agree")
    return 0 if agreed == len(args.seeds) else 1


if __name__ == "__main__":
    sys.exit(main())
