"""Logins, paging and a lost server, on a real API server."""

import json
import os
import select
import socket
import subprocess
import tempfile
import threading
import unittest
from pathlib import Path

from recorder.controlplane import ControlPlane

PODFIT = os.environ["PODFIT"]
POD_COUNT = 520


class DyingRelay:
    """Passes bytes to and from a server. Once `is_time` holds, it passes half of the next piece, and is gone."""

    def __init__(self, port, is_time):
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"https://127.0.0.1:{self.listener.getsockname()[1]}"
        threading.Thread(target=self.relay, args=(port, is_time), daemon=True).start()

    def relay(self, port, is_time):
        with self.listener:
            client = self.listener.accept()[0]
        with client, socket.create_connection(("127.0.0.1", port)) as server:
            other = {client: server, server: client}
            while data := (source := select.select(list(other), [], [])[0][0]).recv(65536):
                if source is server and is_time():
                    client.sendall(data[: len(data) // 2])
                    return
                other[source].sendall(data)


class ClientTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        plane = ControlPlane(users=["ann", "pat", "ops"], audit=True, client_certificates=True)
        cls.plane = cls.enterClassContext(plane)
        for name, verbs, resource in ("reader", ["get", "list"], "*"), ("impersonator", ["impersonate"], "users"):
            rules = [{"apiGroups": ["*"], "resources": [resource], "verbs": verbs}]
            role = {"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "ClusterRole", "metadata": {"name": name}}
            plane.api.create(role | {"rules": rules})
        for user, role in ("ann", "reader"), ("pat", "reader"), ("cat", "reader"), ("ops", "impersonator"):
            plane.grant(user, role)
        spec = {"containers": [{"name": "app", "image": "app:1"}]}
        for index in range(POD_COUNT):
            metadata = {"name": f"p{index}", "namespace": "default"}
            plane.api.create({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec})

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.file = self.folder / "saved.json"
        self.earlier = len(self.plane.audited())

    def audited(self):
        return self.plane.audited()[self.earlier :]

    def snapshot(self, kubeconfig, *flags):
        command = [PODFIT, "snapshot", self.file, "--kubeconfig", kubeconfig, *flags]
        environment = {"PATH": os.defpath}
        return subprocess.run(command, capture_output=True, text=True, cwd=self.folder, env=environment, check=False)

    def assert_reads_all(self, user, kubeconfig, *flags):
        done = self.snapshot(kubeconfig, *flags)
        self.assertEqual(done.returncode, 0, done.stderr)
        names = [
            each["metadata"]["name"] for each in json.loads(self.file.read_bytes())["items"] if each["kind"] == "Pod"
        ]
        self.assertCountEqual(names, [f"p{index}" for index in range(POD_COUNT)])
        self.assertEqual({(each.user, each.verb) for each in self.audited()}, {(user, "get"), (user, "list")})

    def test_a_token_and_paging(self):
        self.assert_reads_all("ann", self.plane.write_kubeconfig("ann"))
        first, second = [each.uri for each in self.audited() if each.uri.startswith("/api/v1/pods?")]
        self.assertIn("limit=500", first)
        self.assertTrue(second.startswith(f"{first}&continue="), second)

    def test_a_client_certificate(self):
        certificate, key = self.plane.issue_certificate("cat")
        login = {"client-certificate": certificate.name, "client-key": key.name}
        self.assert_reads_all("cat", self.plane.write_kubeconfig("cat", login))

    def plugin_printing(self, status):
        version = "client.authentication.k8s.io/v1"
        answer = self.folder / "answer"
        answer.write_text(json.dumps({"apiVersion": version, "kind": "ExecCredential", "status": status}))
        return {"exec": {"apiVersion": version, "command": "cat", "args": [str(answer)], "interactiveMode": "Never"}}

    def test_a_plugin_that_gives_a_token(self):
        login = self.plugin_printing({"token": self.plane.tokens["pat"]})
        self.assert_reads_all("pat", self.plane.write_kubeconfig("pat", login))

    def test_a_plugin_that_gives_a_certificate(self):
        certificate, key = self.plane.issue_certificate("cat")
        login = self.plugin_printing(
            {"clientCertificateData": certificate.read_text(), "clientKeyData": key.read_text()}
        )
        self.assert_reads_all("cat", self.plane.write_kubeconfig("cat", login))

    def test_a_wrong_token(self):
        done = self.snapshot(self.plane.write_kubeconfig("ann", {"token": "not-the-token"}))
        self.assertEqual((done.returncode, self.file.exists()), (2, False))
        self.assertIn("the login was refused", done.stderr)
        self.assertNotIn("not-the-token", done.stderr)

    def test_impersonation(self):
        self.assert_reads_all("ops", self.plane.write_kubeconfig("ops"), "--as", "ann")
        done = self.snapshot(self.plane.write_kubeconfig("pat"), "--as", "ann")
        self.assertEqual(done.returncode, 2)
        self.assertIn('User "pat" cannot impersonate', done.stderr)

    def test_a_server_that_stops_in_the_middle_of_a_list(self):
        for has_older in False, True:
            with self.subTest(has_older=has_older):
                if has_older:
                    self.assertEqual(self.snapshot(self.plane.kubeconfig).returncode, 0)
                files = [self.file.read_bytes()] if has_older else []
                self.earlier = len(self.plane.audited())
                port = int(self.plane.server.rpartition(":")[2])
                relay = DyingRelay(port, lambda: any("continue=" in each.uri for each in self.audited()))
                kubeconfig = self.plane.write_kubeconfig("ann")
                kubeconfig.write_text(kubeconfig.read_text().replace(self.plane.server, relay.url))
                done = self.snapshot(kubeconfig)
                self.assertEqual(done.returncode, 2, done.stderr)
                self.assertIn("cannot list pods", done.stderr)
                self.assertEqual([each.read_bytes() for each in self.folder.iterdir()], files)
