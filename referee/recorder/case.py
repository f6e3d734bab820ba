"""Records one case folder."""

from __future__ import annotations

import json
from pathlib import Path

import casefiles
from objects import Object
from recorder.api import Api
from recorder.controlplane import ControlPlane
from recorder.driver import Driver
from recorder.loading import load_cluster
from recorder.observing import observe_and_undo, observe_last

SNAPSHOT_KINDS = (
    "namespaces,nodes,pods,serviceaccounts,services,limitranges,resourcequotas,priorityclasses,"
    "runtimeclasses,storageclasses,persistentvolumes,persistentvolumeclaims,csinodes,csidrivers,"
    "csistoragecapacities,volumeattachments,deployments,replicasets,replicationcontrollers,statefulsets,"
    "daemonsets,controllerrevisions,jobs,cronjobs,poddisruptionbudgets"
)


def pod_states(api: Api) -> list[tuple[str, str | None, str | None]]:
    return [
        (p["metadata"]["uid"], p["spec"].get("nodeName"), p["metadata"].get("deletionTimestamp")) for p in api.pods()
    ]


def record(case: Path) -> None:
    """Each change meets the same cluster, so only the last may leave a trace. Writes nothing if it fails."""
    config, plugins = case / "scheduler.yaml", case / "admission-plugins.txt"
    *earlier, last = sorted(case.glob("change*.yaml"))
    expected: Object = {}
    with ControlPlane(
        casefiles.read(config)[0] if config.exists() else None,
        plugins.read_text().strip() if plugins.exists() else "",
    ) as plane:
        driver = Driver(plane)
        load_cluster(plane, driver, casefiles.read(case / "cluster.yaml"))
        baseline = pod_states(plane.api)
        snapshot = json.loads(plane.kubectl("get", SNAPSHOT_KINDS, "-A", "-o", "json").stdout)
        for change in earlier:
            expected[change.name] = observe_and_undo(plane, change)
        if pod_states(plane.api) != baseline:
            raise RuntimeError("a change that is not the last left a trace")
        expected[last.name] = observe_last(plane, driver, last)

    (case / "snapshot.json").write_text(json.dumps(snapshot, separators=(",", ":")) + "\n")
    (case / "expected.json").write_text(json.dumps(expected, indent=1) + "\n")
