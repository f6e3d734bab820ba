"""What the scheduler and the controllers say that they did."""

from __future__ import annotations

import json
import re
import time
from dataclasses import dataclass
from pathlib import Path

SCHEDULER_LINE = re.compile(r'\] "([^"]+)".*? pod="([^"]+)"(?: node="([^"]+)")?(?: score=(\d+))?')
FAILURES = ("Unable to schedule pod", "Error scheduling pod")


class Tail:
    def __init__(self, path: Path) -> None:
        self._path, self._offset = path, 0

    def new_lines(self) -> list[str]:
        if not self._path.exists():
            return []
        with self._path.open("rb") as log:
            log.seek(self._offset)
            text = log.read()
        whole = text[: text.rfind(b"\n") + 1]
        self._offset += len(whole)
        return whole.decode(errors="replace").splitlines()


class SchedulerLog:
    """Attempts are numbered in the order of decision. Binding is concurrent, so its own order means nothing."""

    def __init__(self, path: Path) -> None:
        self._tail = Tail(path)
        self.starts = 0
        self.attempts = 0
        self.last_attempt_time = 0.0
        self.last_attempt: dict[str, int] = {}
        self.in_flight: set[str] = set()
        self.scores: dict[str, dict[str, int]] = {}  # of a pod's last attempt; empty if one node was feasible
        self._bound: dict[int, str] = {}

    def read(self) -> SchedulerLog:
        for line in self._tail.new_lines():
            if '"Handlers synced"' in line:
                self.starts += 1
            elif found := SCHEDULER_LINE.search(line):
                self._note(*found.groups())
        return self

    def bindings_after(self, attempt: int) -> list[str]:
        return [node for number, node in sorted(self._bound.items()) if number > attempt]

    def _note(self, what: str, pod: str, node: str, score: str) -> None:
        if what == "Attempting to schedule pod":
            self.attempts += 1
            self.last_attempt[pod], self.scores[pod] = self.attempts, {}
            self.last_attempt_time = time.monotonic()
            self.in_flight.add(pod)
        elif what.endswith("final score for pod"):
            self.scores[pod][node] = int(score)
        elif what == "Successfully bound pod to node":
            self._bound[self.last_attempt[pod]] = node
            self.in_flight.discard(pod)
        elif what.startswith(FAILURES):
            self.in_flight.discard(pod)


@dataclass(frozen=True, order=True)
class Controller:
    version: str
    kind: str
    namespace: str
    name: str


class ControllerLog:
    """Event objects go stale behind the spam filter. The log has every one."""

    def __init__(self, path: Path) -> None:
        self._tail = Tail(path)
        self._refusals: dict[Controller, str] = {}

    def refusals(self) -> dict[Controller, str]:
        """The last failure to create a pod or a claim, of each controller that has had one."""
        for line in self._tail.new_lines():
            if '"reason":"FailedCreate"' in line:
                event = json.loads(line)
                who = Controller(event["apiVersion"], event["kind"], **event["object"])
                self._refusals[who] = event["message"]
        return dict(self._refusals)

    def take_refusals(self) -> dict[Controller, str]:
        """The same, and forgets them."""
        found = self.refusals()
        self._refusals.clear()
        return found
