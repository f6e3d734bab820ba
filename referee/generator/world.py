"""The dice, the vocabulary and the case under construction, which every topic shares."""

from __future__ import annotations

import random
from collections.abc import Sequence
from typing import Any, TypeVar

from objects import Object

T = TypeVar("T")

HOST, ZONE, GPU = "kubernetes.io/hostname", "topology.kubernetes.io/zone", "nvidia.com/gpu"
SLOT = "example.com/slot"
HARD, SOFT = "requiredDuringSchedulingIgnoredDuringExecution", "preferredDuringSchedulingIgnoredDuringExecution"
APPS = ["web", "api", "db", "cache"]
NAMESPACES = ["plain", "limited", "quota", "secure", "tenant"]
STAGE_NAMESPACE = "apps"  # only the last change and what it needs live here
TAINTS = [(GPU, "true"), ("dedicated", "ml"), ("dedicated", "db"), ("spot", "")]


def named(version: str, kind: str, name: str, namespace: str = "", **rest: Any) -> Object:
    metadata: Object = {"name": name, **({"namespace": namespace} if namespace else {})}
    for key in ("labels", "annotations"):
        if value := rest.pop(key, None):
            metadata[key] = value
    return {"apiVersion": version, "kind": kind, "metadata": metadata, **rest}


def expression(key: str, operator: str, *values: str) -> Object:
    return {"key": key, "operator": operator, **({"values": list(values)} if values else {})}


class World(random.Random):
    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.cluster: list[Object] = []
        self.nodes: list[Object] = []
        self.free_cpu: dict[str, int] = {}  # millicores that the background pods leave on each node
        self.schedulers = ["default-scheduler"]
        self.claims: list[str] = []  # those in the namespace "plain", which any pod there may name
        self.single_change = False

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def some(self, items: Sequence[T], most: int = 2) -> list[T]:
        return self.sample(items, self.randint(1, min(most, len(items))))

    def node_names(self) -> list[str]:
        return [node["metadata"]["name"] for node in self.nodes]
