"""An API server and a proxy on loopback, which record what they are asked and can be told to misbehave."""

import contextlib
import dataclasses
import functools
import gzip
import http.server
import json
import pathlib
import select
import socket
import ssl
import subprocess
import tempfile
import threading
import urllib.parse

from support import CommandTest, basics, node

TOKEN = "s3cr3t-t0ken"
# Each kind's plural, and whether it has a namespace. The other lists of these versions are empty.
KINDS = {
    "v1": {
        "Namespace": ("namespaces", False),
        "Node": ("nodes", False),
        "Pod": ("pods", True),
        "ServiceAccount": ("serviceaccounts", True),
        "LimitRange": ("limitranges", True),
        "ResourceQuota": ("resourcequotas", True),
    },
    "apps/v1": {"Deployment": ("deployments", True), "ReplicaSet": ("replicasets", True)},
    "scheduling.k8s.io/v1": {"PriorityClass": ("priorityclasses", False)},
}
KEYS = tempfile.TemporaryDirectory()


@functools.cache
def certificate(name, alternative="IP:127.0.0.1"):
    """The paths of a certificate that is its own authority, and of its key."""
    public, key = (pathlib.Path(KEYS.name) / f"{name}.{suffix}" for suffix in ("crt", "key"))
    command = ["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes"]
    command += ["-subj", f"/CN={name}", "-addext", f"subjectAltName={alternative}", "-out", public, "-keyout", key]
    subprocess.run(command, capture_output=True, check=True)
    return public, key


@dataclasses.dataclass
class Request:
    method: str
    path: str
    query: dict
    headers: http.client.HTTPMessage
    body: bytes
    client_port: int
    certificate_name: str | None


@dataclasses.dataclass
class Reply:
    body: dict | bytes
    status: int = 200
    headers: dict = dataclasses.field(default_factory=dict)
    cut: str | None = None  # Half is sent: "early" after the whole length is promised, "quietly" with no length.


def failure(status, message="refused", headers=None):
    body = {"apiVersion": "v1", "kind": "Status", "status": "Failure", "message": message, "code": status}
    return Reply(body, status, headers or {})


class LoopbackServer(http.server.ThreadingHTTPServer):
    def __init__(self, handler):
        super().__init__(("127.0.0.1", 0), handler)
        self.requests = []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def server_bind(self):
        """The inherited one looks up the host's name."""
        self.socket.bind(self.server_address)
        self.port = self.socket.getsockname()[1]


class Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with contextlib.suppress(OSError):  # A client may well refuse the certificate, or give up.
            super().handle()

    def log_message(self, *_):
        pass


class ApiHandler(Handler):
    def answer(self):
        url = urllib.parse.urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        peer = self.connection.getpeercert() if self.server.tls else None
        name = peer["subject"][0][0][1] if peer else None
        query = dict(urllib.parse.parse_qsl(url.query))
        request = Request(self.command, url.path, query, self.headers, body, self.client_address[1], name)
        self.server.requests.append(request)
        reply = self.server.intercept(request) or self.server.reply_to(request)

        content, headers = reply.body, dict(reply.headers)
        if isinstance(content, dict):
            content = json.dumps(content).encode()
            if "gzip" in self.headers.get("Accept-Encoding", ""):
                content, headers["Content-Encoding"] = gzip.compress(content), "gzip"
        if reply.cut != "quietly":
            headers["Content-Length"] = len(content)
        self.send_response(reply.status)
        for key, value in headers.items():
            self.send_header(key, value)
        self.end_headers()
        self.wfile.write(content[: len(content) // 2] if reply.cut else content)
        self.close_connection = bool(reply.cut)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = answer


class MockApi(LoopbackServer):
    """Serves `objects`. Where `intercept` returns a Reply for a Request, that is sent instead."""

    def __init__(self, objects=(), identity=("server",), prefix=""):
        """`identity` is the arguments of `certificate`, or None for plain HTTP."""
        super().__init__(ApiHandler)
        self.objects, self.prefix = list(objects), prefix
        self.page_size = None
        self.intercept = lambda _: None
        self.url = f"{'https' if identity else 'http'}://127.0.0.1:{self.port}{prefix}"
        self.tls = None
        if identity:
            self.authority, key = certificate(*identity)
            self.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            self.tls.load_cert_chain(self.authority, key)
            self.socket = self.tls.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)

    def accept_certificates(self, *names):
        self.tls.verify_mode = ssl.CERT_OPTIONAL
        for name in names:
            self.tls.load_verify_locations(certificate(name)[0])

    def asked_for(self, plural):
        return [each for each in self.requests if each.path.endswith(f"/{plural}")]

    def seen(self, header):
        """The distinct values of a header, in order."""
        return list(dict.fromkeys(each.headers[header] for each in self.requests))

    def reply_to(self, request):
        if request.path == f"{self.prefix}/version":
            return Reply({"major": "1", "minor": "34", "gitVersion": "v1.34.3"})
        for version, kinds in KINDS.items():
            root = self.prefix + ("/api/v1" if version == "v1" else f"/apis/{version}")
            if request.path == root:
                listed = [{"kind": kind, "name": name, "namespaced": inside} for kind, (name, inside) in kinds.items()]
                return Reply({"kind": "APIResourceList", "groupVersion": version, "resources": listed})
            if request.path.startswith(f"{root}/"):
                return self.reply_with_objects(request, version, request.path.removeprefix(f"{root}/").split("/"))
        return failure(404, "the server could not find the requested resource")

    def reply_with_objects(self, request, version, parts):
        if request.method == "POST":
            return Reply(json.loads(request.body), 201)
        namespace = parts[1] if len(parts) > 2 else None
        plural, *name = parts[2:] if namespace else parts
        kind = next((kind for kind, (each, _) in KINDS[version].items() if each == plural), "")
        found = [each for each in self.objects if each["kind"] == kind]
        found = [each for each in found if namespace in (None, each["metadata"].get("namespace"))]
        if name:
            named = [each for each in found if each["metadata"]["name"] == name[0]]
            return Reply(named[0]) if named else failure(404, f'{plural} "{name[0]}" not found')
        start = int(request.query.get("continue", "0").split()[0])
        end = start + (self.page_size or int(request.query.get("limit", len(found))))
        # The token is opaque, so it has characters that a query must escape.
        metadata = {"continue": f"{end} a&b=+/%", "remainingItemCount": len(found) - end} if end < len(found) else {}
        items = [{k: v for k, v in each.items() if k not in ("apiVersion", "kind")} for each in found[start:end]]
        return Reply({"kind": f"{kind}List", "apiVersion": version, "metadata": metadata, "items": items})


class ProxyHandler(Handler):
    def do_CONNECT(self):
        self.server.requests.append((self.path, self.headers))
        if self.server.status != 200:
            self.send_error(self.server.status)
            return
        self.close_connection = True
        with socket.create_connection(("127.0.0.1", self.server.target.port)) as server:
            self.send_response(200)
            self.end_headers()
            other = {server: self.connection, self.connection: server}
            while data := (source := select.select(list(other), [], [])[0][0]).recv(65536):
                other[source].sendall(data)


class MockProxy(LoopbackServer):
    """Whatever host it is asked for, it tunnels to `target`."""

    def __init__(self, target):
        super().__init__(ProxyHandler)
        self.target, self.status = target, 200
        self.address = f"127.0.0.1:{self.port}"


def kubeconfig(cluster, user, name="test", **context):
    return {
        "apiVersion": "v1",
        "kind": "Config",
        "current-context": name,
        "clusters": [{"name": name, "cluster": cluster}],
        "users": [{"name": name, "user": user}],
        "contexts": [{"name": name, "context": {"cluster": name, "user": name, **context}}],
    }


class LiveTest(CommandTest):
    """`self.api` serves a cluster of one node, and KUBECONFIG leads there with a token."""

    def setUp(self):
        super().setUp()
        self.api = self.serve()
        self.configure()

    def serve(self, **arguments):
        return self.enterContext(MockApi([*basics(), node()], **arguments))

    def cluster(self, api=None):
        api = api or self.api
        return {"server": api.url} | ({"certificate-authority": str(api.authority)} if api.tls else {})

    def configure(self, cluster=None, user=None):
        """`cluster` holds changes to the entry for `self.api`."""
        user = {"token": TOKEN} if user is None else user
        self.write("kubeconfig", kubeconfig(self.cluster() | (cluster or {}), user))

    def snapshot(self, *flags):
        """Whatever comes of it, nothing may show a secret, and in these tests each holds `s3cr3t`."""
        done = self.podfit("snapshot", "saved.json", *flags)
        saved = self.folder / "saved.json"
        self.assertNotIn("s3cr3t", done.stdout + done.stderr + (saved.read_text() if saved.exists() else ""))
        return done

    def saved(self, *flags, kind="Node"):
        """Takes a snapshot, and returns the names of one kind in it."""
        done = self.snapshot(*flags)
        self.assertEqual(done.returncode, 0, done.stderr)
        items = json.loads((self.folder / "saved.json").read_bytes())["items"]
        return [each["metadata"]["name"] for each in items if each["kind"] == kind]

    def assert_refused(self, *words, flags=()):
        (self.folder / "saved.json").unlink(missing_ok=True)
        self.assert_cannot_run(self.snapshot(*flags), *words)
        self.assertFalse((self.folder / "saved.json").exists())
