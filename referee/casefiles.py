"""Reads and writes the YAML in a case folder."""

from __future__ import annotations

import json
from pathlib import Path

import yaml

from objects import Object

# An object of cluster.yaml with this annotation is applied only once all before it has come to rest.
STAGE = "referee/stage"
AFTER_REST = "after-rest"
# The same, and the kubelets then do nothing until the snapshot is taken. The case may have only one change.
KUBELETS_HELD = "kubelets-held"


def read(path: Path) -> list[Object]:
    return [document for document in yaml.load_all(path.read_text(), yaml.CSafeLoader) if document]


def write(path: Path, objects: list[Object]) -> None:
    unshared = json.loads(json.dumps(objects))  # shared values would be written as anchors
    path.write_text(yaml.dump_all(unshared, Dumper=yaml.CSafeDumper, sort_keys=False))


def staged(obj: Object, stage: str = AFTER_REST) -> Object:
    return obj | {
        "metadata": obj["metadata"] | {"annotations": obj["metadata"].get("annotations", {}) | {STAGE: stage}}
    }
