"""A client for one API server on loopback."""

from __future__ import annotations

import http.client
import json
import ssl
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from objects import Object, namespace_of


class ApiError(RuntimeError):
    """The API server refused a request."""

    def __init__(self, code: int, text: str) -> None:
        super().__init__(json.loads(text).get("message", text) if text.startswith("{") else text)
        self.code = code


def wait_until(what: str, done: Callable[[], object], seconds: float = 300) -> None:
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        try:
            if done():
                return
        except (OSError, ApiError):
            pass
        time.sleep(0.05)
    raise TimeoutError(f"gave up waiting for {what}")


class Api:
    def __init__(self, port: int, token: str, certificate: Path) -> None:
        self._port, self._certificate = port, certificate
        self._headers = {"Authorization": f"Bearer {token}"}
        self._connection: http.client.HTTPSConnection | None = None
        self._resources: dict[str, dict[str, Object]] = {}

    def call(self, method: str, path: str, body: Object | str | None = None) -> Any:
        """A body that is a string is YAML, which the server reads with the same library as kubectl."""
        kind = "merge-patch+json" if method == "PATCH" else "yaml" if isinstance(body, str) else "json"
        payload = json.dumps(body) if isinstance(body, dict) else body
        try:
            self._connection = self._connection or self._connect()
            headers = self._headers | {"Content-Type": f"application/{kind}"}
            self._connection.request(method, path, payload.encode() if payload else None, headers)
            reply = self._connection.getresponse()
            text = reply.read().decode()
        except OSError:
            self._connection = None
            raise
        if reply.status >= 300:
            raise ApiError(reply.status, text)
        return json.loads(text) if text.startswith("{") else text

    def call_if_present(self, method: str, path: str, body: Object | None = None) -> Object:
        """Empty if the object does not exist."""
        try:
            return dict(self.call(method, path, body))
        except ApiError as error:
            if error.code != 404:
                raise
            return {}

    def items(self, path: str) -> list[Object]:
        return list(self.call("GET", path)["items"])

    def pods(self) -> list[Object]:
        return self.items("/api/v1/pods")

    def revision(self) -> str:
        """Grows with every write to any object."""
        return str(self.call("GET", "/api/v1/podtemplates?limit=1")["metadata"]["resourceVersion"])

    def create(self, obj: Object) -> None:
        self.call("POST", self.collection(obj), obj)

    def delete_pod_now(self, pod: Object) -> None:
        self.call_if_present("DELETE", f"{pod_path(pod)}?gracePeriodSeconds=0")

    def watch(self, path: str, revision: str) -> Iterator[Object]:
        """Events after the revision, on a connection of their own, until the server ends."""
        connection = self._connect()
        try:
            connection.request("GET", f"{path}?watch=1&resourceVersion={revision}", None, self._headers)
            yield from map(json.loads, connection.getresponse())
        except (OSError, ValueError, http.client.HTTPException):
            return
        finally:
            connection.close()

    def path(self, obj: Object) -> str:
        return f"{self.collection(obj)}/{obj['metadata']['name']}"

    def collection(self, obj: Object) -> str:
        version = obj["apiVersion"]
        root = "/api/v1" if version == "v1" else f"/apis/{version}"
        if version not in self._resources:
            listed = self.call("GET", root)["resources"]
            self._resources[version] = {r["kind"]: r for r in listed if "/" not in r["name"]}
        resource = self._resources[version][obj["kind"]]
        if resource["namespaced"]:
            root += f"/namespaces/{namespace_of(obj)}"
        return f"{root}/{resource['name']}"

    def _connect(self) -> http.client.HTTPSConnection:
        trust = ssl.create_default_context(cafile=self._certificate)
        return http.client.HTTPSConnection("127.0.0.1", self._port, context=trust)


def pod_path(pod: Object) -> str:
    return f"/api/v1/namespaces/{namespace_of(pod)}/pods/{pod['metadata']['name']}"
