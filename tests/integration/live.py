"""What the tests of why and of dry runs share: builders, a mutating webhook, and a way to run the program."""

import base64
import contextlib
import http.server
import json
import os
import pathlib
import ssl
import subprocess
import tempfile
import threading
import unittest

from recorder.api import wait_until
from recorder.controlplane import new_certificate

ROOT = pathlib.Path(__file__).parents[2]
PROGRAM = os.path.abspath(os.environ.get("PODFIT", ROOT / "build/release/podfit"))
GPU = "nvidia.com/gpu"
SIDECAR_TOKEN = "planted-by-the-webhook"


def make(kind, name, namespace=None, api_version="v1", labels=None, **body):
    metadata = {"name": name, "namespace": namespace, "labels": labels}
    return {"apiVersion": api_version, "kind": kind, "metadata": {k: v for k, v in metadata.items() if v}, **body}


def node(name, cpu="2"):
    room = {"cpu": cpu, "memory": "8Gi", "pods": "110"}
    return make(
        "Node",
        name,
        labels={"kubernetes.io/hostname": name, "pool": "general"},
        status={"capacity": room, "allocatable": room},
    )


def pod_spec(cpu="10m", **fields):
    return {"containers": [{"name": "app", "image": "app:1", "resources": {"requests": {"cpu": cpu}}}], **fields}


def workload(name, namespace, kind="Deployment", replicas=1, labels=None, **fields):
    template = {"metadata": {"labels": {"app": name, **(labels or {})}}, "spec": pod_spec(**fields)}
    spec = {"selector": {"matchLabels": {"app": name}}, "template": template}
    return make(kind, name, namespace, "apps/v1", spec=spec | ({} if kind == "DaemonSet" else {"replicas": replicas}))


def review(pod):
    """Adds a sidecar with the CPU that the label `sidecar` names, and refuses a pod with the label `refuse`."""
    labels = pod["metadata"].get("labels", {})
    if "refuse" in labels:
        return {"allowed": False, "status": {"code": 403, "message": "no pods on a Friday"}}
    if "sidecar" not in labels:
        return {"allowed": True}
    proxy = {"name": "proxy", "image": "proxy:1", "resources": {"requests": {"cpu": labels["sidecar"]}}}
    token = [{"name": "TOKEN", "value": SIDECAR_TOKEN}]
    patch = [
        {"op": "add", "path": "/spec/containers/-", "value": proxy | {"env": token}},
        {"op": "add", "path": "/spec/containers/0/env", "value": token},
    ]
    return {"allowed": True, "patchType": "JSONPatch", "patch": base64.b64encode(json.dumps(patch).encode()).decode()}


class Reviewer(http.server.BaseHTTPRequestHandler):
    def do_POST(self):
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        response = review(asked["request"]["object"]) | {"uid": asked["request"]["uid"]}
        body = json.dumps({"apiVersion": asked["apiVersion"], "kind": asked["kind"], "response": response}).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def webhook(plane):
    """`inject.example.com`, for namespaces with the label mesh=on, and one more that is not for pods."""
    certificate, key = plane.folder / "webhook.crt", plane.folder / "webhook.key"
    new_certificate(certificate, key, "/CN=webhook", "-addext", "subjectAltName=IP:127.0.0.1")
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Reviewer) as server:
        server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = {"url": f"https://127.0.0.1:{server.server_port}/"}
        address["caBundle"] = base64.b64encode(certificate.read_bytes()).decode()
        common = {"clientConfig": address, "admissionReviewVersions": ["v1"], "sideEffects": "None"}
        rule = {"operations": ["CREATE"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["pods"]}
        hooks = [
            common
            | {"name": "inject.example.com", "rules": [rule], "namespaceSelector": {"matchLabels": {"mesh": "on"}}},
            common | {"name": "certs.example.com", "rules": [rule | {"resources": ["podtemplates"]}]},
        ]
        plane.api.create(
            make("MutatingWebhookConfiguration", "mesh", None, "admissionregistration.k8s.io/v1", webhooks=hooks)
        )
        plane.api.create(make("Namespace", "probe", labels={"mesh": "on"}))
        probe = json.dumps(make("Pod", "probe", "probe", labels={"refuse": "yes"}, spec=pod_spec()))
        wait_until(
            "the webhook", lambda: "Friday" in plane.kubectl("create", "--dry-run=server", "-f-", stdin=probe).stderr
        )
        try:
            yield
        finally:
            server.shutdown()


class Report:
    def __init__(self, done, data):
        self.status, self.text, self.progress, self.data = done.returncode, done.stdout, done.stderr, data
        self.prose = " ".join(self.text.split())
        self.workloads = {each["name"]: each for each in data["workloads"]}
        self.verdicts = {name: each["verdict"] for name, each in self.workloads.items()}
        self.rules = [each["rule"] for each in data["findings"]]

    def finding(self, rule):
        (only,) = (each for each in self.data["findings"] if each["rule"] == rule)
        return only


class LiveTest(unittest.TestCase):
    def setUp(self):
        self.folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / ".podfit.yaml").write_text("version: 1\nsets: []\n")

    def podfit(self, kubeconfig, *arguments, stdin=""):
        environment = {"PATH": os.defpath, "KUBECONFIG": str(kubeconfig)}
        return subprocess.run(
            [PROGRAM, *arguments], input=stdin, capture_output=True, text=True, cwd=self.folder, env=environment
        )

    def report(self, kubeconfig, *arguments, stdin=""):
        done = self.podfit(kubeconfig, *arguments, "-o", "text", "-o", "json=report.json", stdin=stdin)
        self.assertIn(done.returncode, (0, 1), done.stderr)
        return Report(done, json.loads((self.folder / "report.json").read_bytes()))

    def assert_says(self, text, *parts):
        for part in parts:
            self.assertIn(part, text)
