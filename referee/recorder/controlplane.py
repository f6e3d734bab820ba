"""A real Kubernetes control plane on loopback: no kubelets, no containers."""

from __future__ import annotations

import contextlib
import json
import os
import secrets
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from objects import Object
from recorder.api import Api, wait_until
from recorder.logs import ControllerLog, SchedulerLog

# The node lifecycle controller is left out: with no kubelets it would taint every node.
CONTROLLERS = (
    "deployment,replicaset,replicationcontroller,statefulset,daemonset,job,resourcequota,serviceaccount,"
    "persistentvolume-binder,ephemeral-volume,disruption,garbagecollector"
)
BACKOFF_SECONDS = 1
IDLE_SAMPLES = 3
SAMPLE_SECONDS = 0.04


def free_port() -> int:
    """Below the range that the kernel gives to clients, which would take it before the server listens."""
    while True:
        port = 10_000 + secrets.randbelow(22_000)
        with socket.socket() as probe, contextlib.suppress(OSError):
            probe.bind(("127.0.0.1", port))
            return port


def has_runnable_thread(pid: int) -> bool:
    for thread in os.listdir(f"/proc/{pid}/task"):
        with contextlib.suppress(OSError), open(f"/proc/{pid}/task/{thread}/stat", "rb", buffering=0) as stat:
            if stat.read(128).rpartition(b") ")[2][:1] in (b"R", b"D"):
                return True
    return False


def openssl(*args: str | Path) -> None:
    subprocess.run(["openssl", *args], capture_output=True, check=True)


def new_certificate(certificate: Path, key: Path, subject: str, *args: str | Path) -> None:
    new_key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes"]
    openssl("req", "-x509", *new_key, "-keyout", key, "-out", certificate, "-subj", subject, *args)


@dataclass(frozen=True)
class Audited:
    """One request, as the API server logged it on arrival."""

    verb: str  # get, list, watch, create, update, patch, delete or deletecollection
    uri: str
    user: str  # who logged in, even if the request impersonates another
    user_agent: str


class ControlPlane:
    """etcd, kube-apiserver, kube-controller-manager and kube-scheduler, found on PATH.

    Each of `users` has a token, and no rights until `grant` gives some. `audit` logs the requests of all but the
    admin and the control plane itself. `client_certificates` makes the server accept those of `issue_certificate`.
    """

    def __init__(
        self,
        scheduler_config: Object | None = None,
        admission_plugins: str = "",
        *,
        users: Sequence[str] = (),
        audit: bool = False,
        client_certificates: bool = False,
        more_controllers: Sequence[str] = (),
    ) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="controlplane-"))
        self.kubeconfig = self.folder / "kubeconfig"
        self.scheduler_log = SchedulerLog(self.folder / "kube-scheduler.log")
        self.controller_log = ControllerLog(self.folder / "kube-controller-manager.log")
        self._scheduler_config = scheduler_config or {}
        self._admission_plugins = admission_plugins
        self._controllers = ",".join([CONTROLLERS, *more_controllers])
        self._port, self._token = free_port(), secrets.token_hex(16)
        self.server = f"https://127.0.0.1:{self._port}"
        self.tokens = {"admin": self._token} | {user: secrets.token_hex(16) for user in users}
        self._audit, self._client_certificates = audit, client_certificates
        self._processes: dict[str, subprocess.Popen[bytes]] = {}
        self.api = Api(self._port, self._token, self.folder / "apiserver.crt")

    def __enter__(self) -> ControlPlane:
        try:
            self._start_etcd_and_api_server()
            self._start_controllers()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        for program in reversed(list(self._processes)):
            self._stop(program)
        shutil.rmtree(self.folder)

    @property
    def has_scheduler(self) -> bool:
        return "kube-scheduler" in self._processes

    def stop_scheduler(self) -> None:
        if self.has_scheduler:
            self._stop("kube-scheduler")

    def restart_scheduler(self) -> None:
        """A new scheduler has a whole cache from its first pod, and tries every Pending pod again."""
        self.stop_scheduler()
        config = self.folder / "scheduler.json"
        settings = {
            "apiVersion": "kubescheduler.config.k8s.io/v1",
            "kind": "KubeSchedulerConfiguration",
            "clientConnection": {"kubeconfig": str(self.kubeconfig), "qps": 5000, "burst": 5000},
            "leaderElection": {"leaderElect": False},
            "podMaxBackoffSeconds": BACKOFF_SECONDS,
        }
        config.write_text(json.dumps(self._scheduler_config | settings))
        starts = self.scheduler_log.read().starts
        self._spawn("kube-scheduler", f"--config={config}", "--secure-port=0", "--vmodule=schedule_one=10,server=3")
        wait_until("the scheduler", lambda: self._check_alive() and self.scheduler_log.read().starts > starts)

    def start_measured_scheduler(self, port: int) -> None:
        """For benchmarks: it logs no scores, and serves /metrics to anyone on this loopback port."""
        self._spawn(
            "kube-scheduler",
            f"--kubeconfig={self.kubeconfig}",
            "--leader-elect=false",
            "--kube-api-qps=5000",
            "--kube-api-burst=5000",
            "--bind-address=127.0.0.1",
            f"--secure-port={port}",
            f"--cert-dir={self.folder}",
            "--authorization-always-allow-paths=/metrics",
        )

    def wait_for_quiet(self) -> None:
        """Returns when no program has work in hand. One may still be waiting for a timer.

        A program that is starved of CPU writes nothing either, so its threads must also be seen asleep.
        """
        deadline = time.monotonic() + 300
        progress = self._progress()
        while True:
            idle = 0
            while idle < IDLE_SAMPLES:
                if time.monotonic() > deadline:
                    raise TimeoutError("the control plane never became quiet")
                time.sleep(SAMPLE_SECONDS)
                self._check_alive()
                idle += not any(has_runnable_thread(process.pid) for process in self._processes.values())
            earlier, progress = progress, self._progress()
            if earlier == progress:
                return

    def kubectl(self, *args: str, stdin: str = "") -> subprocess.CompletedProcess[str]:
        command = ["kubectl", f"--kubeconfig={self.kubeconfig}", f"--cache-dir={self.folder / 'cache'}", *args]
        return subprocess.run(command, input=stdin, capture_output=True, text=True, check=False)

    def write_kubeconfig(self, user: str, login: Object | None = None, namespace: str = "") -> Path:
        """`login` is the kubeconfig's `user` entry; by default, the token of `user`."""
        cluster = {"server": self.server, "certificate-authority": str(self.folder / "apiserver.crt")}
        context = {"cluster": "local", "user": user} | ({"namespace": namespace} if namespace else {})
        config = {
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": "local",
            "clusters": [{"name": "local", "cluster": cluster}],
            "users": [{"name": user, "user": {"token": self.tokens[user]} if login is None else login}],
            "contexts": [{"name": "local", "context": context}],
        }
        path = self.folder / f"kubeconfig-{user}-{secrets.token_hex(4)}"
        path.write_text(json.dumps(config))
        return path

    def issue_certificate(self, user: str, groups: Sequence[str] = ()) -> tuple[Path, Path]:
        """A client certificate and its key."""
        certificate, key = self.folder / f"user-{user}.crt", self.folder / f"user-{user}.key"
        subject = "".join(f"/O={group}" for group in groups) + f"/CN={user}"
        issuer: list[str | Path] = ["-CA", self.folder / "clients.crt", "-CAkey", self.folder / "clients.key"]
        usage = ["-addext", "extendedKeyUsage=clientAuth", "-addext", "basicConstraints=CA:FALSE"]
        new_certificate(certificate, key, subject, *issuer, *usage)
        return certificate, key

    def grant(self, user: str, role: str, namespace: str = "") -> None:
        """Binds a ClusterRole, everywhere or in one namespace, and returns once its first rule is in force."""
        group = "rbac.authorization.k8s.io"
        self.api.create(
            {
                "apiVersion": f"{group}/v1",
                "kind": "RoleBinding" if namespace else "ClusterRoleBinding",
                "metadata": {"name": f"{user}-{role}"} | ({"namespace": namespace} if namespace else {}),
                "roleRef": {"apiGroup": group, "kind": "ClusterRole", "name": role},
                "subjects": [{"apiGroup": group, "kind": "User", "name": user}],
            }
        )
        rule = self.api.call("GET", f"/apis/{group}/v1/clusterroles/{role}")["rules"][0]
        asked = {"namespace": namespace, "verb": rule["verbs"][0], "group": rule["apiGroups"][0]}
        asked |= {"resource": rule["resources"][0], "name": rule.get("resourceNames", [""])[0]}
        review: Object = {"spec": {"user": user, "resourceAttributes": asked}}
        reviews = "/apis/authorization.k8s.io/v1/subjectaccessreviews"
        wait_until(f"the rights of {user}", lambda: self.api.call("POST", reviews, review)["status"]["allowed"])

    def audited(self) -> list[Audited]:
        """In order of arrival. A request is logged before it is answered."""
        events = map(json.loads, (self.folder / "audit.log").read_text().splitlines())
        return [Audited(e["verb"], e["requestURI"], e["user"]["username"], e.get("userAgent", "")) for e in events]

    def _progress(self) -> tuple[str, int]:
        return self.api.revision(), self.scheduler_log.read().attempts

    def _check_alive(self) -> bool:
        for program, process in self._processes.items():
            if process.poll() is not None:
                raise RuntimeError(f"{program} ended: {(self.folder / f'{program}.log').read_text()[-600:]}")
        return True

    def _spawn(self, program: str, *args: str) -> None:
        # Collecting garbage less often saves much of the CPU time of a plane that lives for seconds.
        environment = os.environ | {"GOGC": "400"}
        with (self.folder / f"{program}.log").open("ab") as log:
            self._processes[program] = subprocess.Popen([program, *args], stdout=log, stderr=log, env=environment)

    def _stop(self, program: str) -> None:
        process = self._processes.pop(program)
        process.kill()
        process.wait()

    def _start_controllers(self) -> None:
        self._spawn(
            "kube-controller-manager",
            f"--kubeconfig={self.kubeconfig}",
            "--leader-elect=false",
            "--secure-port=0",
            "--kube-api-qps=5000",
            "--kube-api-burst=5000",
            f"--controllers={self._controllers}",
            "--pvclaimbinder-sync-period=1s",
            "--logging-format=json",
            "-v=3",  # the level at which every event is logged
        )
        account = "/api/v1/namespaces/default/serviceaccounts/default"
        wait_until("the controllers", lambda: self._check_alive() and self.api.call("GET", account))

    def _start_etcd_and_api_server(self) -> None:
        store, peer = (f"http://127.0.0.1:{free_port()}" for _ in range(2))
        self._spawn(
            "etcd",
            f"--data-dir={self.folder / 'etcd'}",
            f"--listen-client-urls={store}",
            f"--advertise-client-urls={store}",
            f"--listen-peer-urls={peer}",
            f"--initial-advertise-peer-urls={peer}",
            f"--initial-cluster=default={peer}",
            "--unsafe-no-fsync",
        )
        key = self.folder / "accounts.key"
        openssl("ecparam", "-name", "prime256v1", "-genkey", "-noout", "-out", key)
        others = "".join(f"{token},{user},{user}\n" for user, token in self.tokens.items() if user != "admin")
        (self.folder / "tokens.csv").write_text(f"{self._token},admin,admin,system:masters\n{others}")
        self._spawn(
            "kube-apiserver",
            f"--etcd-servers={store}",
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            "--endpoint-reconciler-type=none",
            f"--secure-port={self._port}",
            f"--cert-dir={self.folder}",
            f"--token-auth-file={self.folder / 'tokens.csv'}",
            "--authorization-mode=RBAC",
            "--allow-privileged=true",
            f"--service-account-key-file={key}",
            f"--service-account-signing-key-file={key}",
            "--service-account-issuer=https://127.0.0.1",
            "--service-cluster-ip-range=127.96.0.0/16",
            "--disable-admission-plugins=TaintNodesByCondition",
            *([f"--enable-admission-plugins={self._admission_plugins}"] if self._admission_plugins else []),
            *(self._prepare_audit() if self._audit else []),
            *(self._prepare_client_authority() if self._client_certificates else []),
        )
        self.write_kubeconfig("admin").rename(self.kubeconfig)
        wait_until("the API server", lambda: self._check_alive() and self.api.call("GET", "/readyz") == "ok")

    def _prepare_audit(self) -> list[str]:
        rules = [{"level": "None", "users": ["admin", "system:apiserver"]}, {"level": "Metadata"}]
        later = ["ResponseStarted", "ResponseComplete", "Panic"]
        policy = self.folder / "audit-policy.json"
        policy.write_text(
            json.dumps({"apiVersion": "audit.k8s.io/v1", "kind": "Policy", "omitStages": later, "rules": rules})
        )
        return [f"--audit-policy-file={policy}", f"--audit-log-path={self.folder / 'audit.log'}"]

    def _prepare_client_authority(self) -> list[str]:
        new_certificate(self.folder / "clients.crt", self.folder / "clients.key", "/CN=clients")
        return [f"--client-ca-file={self.folder / 'clients.crt'}"]
