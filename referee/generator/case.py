"""Puts the topics together into one case folder."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

import casefiles
from generator import cluster, configuration, invalid, pods, preemption, updates, volumes, workloads
from generator.world import World
from objects import Object

EARLIER_CHANGES = 24
INVALID_CHANGES = 4

# Each adds what it needs to the cluster, and returns the last change. Any 20 seeds in a row go through them all.
Scenario = Callable[[World], list[Object]]
SCENARIOS: list[Scenario] = [
    updates.deployment,
    preemption.preemptor,
    volumes.unbound_claims,
    updates.stateful_set,
    updates.deployment,
    workloads.new_workload,
    updates.daemon_set,
    preemption.preemptor,
    updates.deployment,
    volumes.unbound_claims,
    updates.contested_room,
    updates.deployment,
    updates.stateful_set,
    preemption.preemptor,
    volumes.unbound_claims,
    updates.daemon_set,
    updates.deployment,
    workloads.new_workload,
    lambda w: w.choice([updates.immutable_field, updates.immutable_field, updates.replica_set])(w),
    lambda w: w.choice([preemption.nominated, preemption.nominated, volumes.unbound_claims])(w),
]


def write_case(folder: Path, seed: int) -> Path:
    """Leaves a case that is recorded as it is, since its files must stay those that were recorded."""
    case = folder / f"random-{seed}"
    if (case / "expected.json").exists():
        return case
    case.mkdir(parents=True, exist_ok=True)
    w = World(seed)
    cluster.build(w)
    if w.chance(0.25):
        casefiles.write(case / "scheduler.yaml", [configuration.scheduler_config(w)])
    if w.chance(0.25):
        enabled = configuration.admission_plugins(w)
        (case / "admission-plugins.txt").write_text(",".join(enabled) + "\n")
        w.cluster += configuration.annotated_namespaces(w, enabled)
    last = SCENARIOS[seed % len(SCENARIOS)](w)
    casefiles.write(case / "cluster.yaml", w.cluster)

    makers = [pods.new_pod] * (EARLIER_CHANGES - INVALID_CHANGES) + [invalid.invalid_object] * INVALID_CHANGES
    earlier = [] if w.single_change else [[make(w, f"new-{index}")] for index, make in enumerate(makers)]
    for index, change in enumerate([*earlier, last]):
        casefiles.write(case / f"change-{index:02}.yaml", change)
    return case
