"""Where podfit's report on one change departs from the recording."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any

from comparison.messages import missing_phrases
from objects import WORKLOAD_KINDS, Object

RULES = {"invalid": "invalid-object", "pending": "pod-pending", "rejected": "pod-rejected"}
BEYOND_KUBERNETES = {"gpu-memory-exceeds-card"}  # errors in a change that Kubernetes itself lets run


def differences(expected: Object, report: Object, status: int) -> Iterator[str]:
    if expected["kind"] in WORKLOAD_KINDS:
        for got in report["workloads"]:
            if (got["kind"], f"{got['namespace']}/{got['name']}") == (expected["kind"], expected["name"]):
                yield from workload_differences(expected, got)
                break
        else:
            yield f"{expected['kind']} {expected['name']} is not in the report"
    else:
        invalid = [finding for finding in report["findings"] if finding["rule"] == RULES["invalid"]]
        yield from message_differences(expected, "\n".join(found.get("kubernetesMessage") or "" for found in invalid))
    yield from gate_differences(expected, report["findings"], status)


def workload_differences(expected: Object, got: Object) -> Iterator[str]:
    for field in ("verdict", "scheduled", "pending"):
        if got.get(field) != expected[field]:
            yield f"{field}: expected {expected[field]!r}, got {got.get(field)!r}"
    yield from message_differences(expected, got.get("message") or "")
    yield from placement_differences(expected, got)
    if "admitted" in expected:
        yield from admitted_differences(expected["admitted"], got.get("pod") or {})
    if sorted(got.get("preempts", [])) != expected.get("preempts", []):
        yield f"preempts: expected {expected.get('preempts', [])}, got {got.get('preempts')}"


def message_differences(expected: Object, got: str) -> Iterator[str]:
    if not expected["message"]:
        if got:
            yield f"message: expected none, got {got!r}"
        return
    messages = [expected["message"], *expected.get("otherMessages", [])]
    for phrase in min((missing_phrases(expected["verdict"], message, got) for message in messages), key=len):
        yield f"message lacks {phrase!r}: {got!r}"


def placement_differences(expected: Object, got: Object) -> Iterator[str]:
    placed = sorted(placement["node"] for placement in got.get("placements", []))
    if len(placed) != expected["scheduled"] or placed != expected.get("placed", placed):
        yield f"placements: expected {expected.get('placed', expected['scheduled'])}, got {placed}"
    if "node" in expected:
        scores = expected["scores"]
        best = [node for node in scores if scores[node] == max(scores.values())] or [expected["node"]]
        if len(placed) != 1 or placed[0] not in best:
            yield f"node: expected one of {best}, got {placed}"
        if scores and got.get("scores") != scores:
            yield f"scores: expected {scores}, got {got.get('scores')}"


def without_empty(value: Any) -> Any:
    if isinstance(value, dict):
        kept = {key: without_empty(item) for key, item in value.items()}
        return {key: item for key, item in kept.items() if item not in (None, "", {}, [])}
    if isinstance(value, list):
        return sorted(map(without_empty, value), key=lambda item: json.dumps(item, sort_keys=True))
    return value


def admitted_differences(expected: Object, pod: Object) -> Iterator[str]:
    spec = pod.get("spec", {})
    containers = spec.get("initContainers", []) + spec.get("containers", [])
    found = spec | {
        "resources": {c["name"]: c.get("resources", {}) for c in containers},
        "qosClass": pod.get("status", {}).get("qosClass"),
    }
    for field, value in expected.items():
        if field == "nodeSelector":  # an empty value there is a real constraint
            want, got = {field: value or {}}, {field: found.get(field) or {}}
        else:
            want, got = without_empty({field: value}), without_empty({field: found.get(field)})
        if want != got:
            yield f"admitted pod: expected {want}, got {got}"


def gate_differences(expected: Object, findings: list[Object], status: int) -> Iterator[str]:
    """A failure that the change causes must fail the run, and nothing else may."""
    errors = {finding["rule"] for finding in findings if finding["severity"] == "error"}
    if expected["verdict"] == "runs" or expected.get("preexisting"):
        if false_errors := errors - BEYOND_KUBERNETES:
            yield f"false errors: {sorted(false_errors)}"
    elif RULES[expected["verdict"]] not in errors:
        yield f"no {RULES[expected['verdict']]} error"
    if status != bool(errors):
        yield f"exit status {status} with {len(errors)} kinds of error"
