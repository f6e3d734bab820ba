"""Pod Security: a namespace's level, and pods that break each check."""

from __future__ import annotations

from generator.world import World
from objects import Object

VERSIONS = ["latest", "v1.0", "v1.7", "v1.18", "v1.21", "v1.22", "v1.24", "v1.26", "v1.28", "v1.30", "v1.31", "v1.33"]
SYSCTLS = [
    "kernel.msgmax",
    "kernel.shm_rmid_forced",
    "net.ipv4.ip_local_reserved_ports",
    "net.ipv4.tcp_keepalive_time",
    "net.ipv4.tcp_rmem",
]
SHARED_CONTEXTS: list[Object] = [
    {"runAsUser": 0},
    {"runAsUser": 1000},
    {"runAsNonRoot": False},
    {"seccompProfile": {"type": "Unconfined"}},
    {"seccompProfile": {"type": "Localhost", "localhostProfile": "audit.json"}},
    {"appArmorProfile": {"type": "Unconfined"}},
    {"seLinuxOptions": {"type": "spc_t"}},
    {"seLinuxOptions": {"type": "container_engine_t"}},
    {"seLinuxOptions": {"user": "root", "role": "admin"}},
]
CONTAINER_CONTEXTS: list[Object] = [
    {"privileged": True, "allowPrivilegeEscalation": True},
    {"allowPrivilegeEscalation": True},
    {"capabilities": {"add": ["SYS_ADMIN", "NET_RAW"], "drop": ["ALL"]}},
    {"capabilities": {"add": ["NET_BIND_SERVICE"], "drop": ["ALL"]}},
    {"capabilities": {"add": ["CHOWN"]}},
]
VOLUMES: list[Object] = [
    {"hostPath": {"path": "/var/log"}},
    {"nfs": {"server": "files.example", "path": "/"}},
    {"emptyDir": {}},
    {"configMap": {"name": "settings"}},
]


def namespace_labels(w: World) -> dict[str, str]:
    labels = {"pod-security.kubernetes.io/enforce": w.choice(["baseline", "restricted"])}
    if w.chance(0.5):
        labels["pod-security.kubernetes.io/enforce-version"] = w.choice(VERSIONS)
    if w.chance(0.2):
        labels["pod-security.kubernetes.io/warn"] = "restricted"
    return labels


def vary(w: World, pod: Object) -> None:
    """Most pods start out fit for the restricted level, so that one check at a time decides."""
    spec = pod["spec"]
    containers = spec["containers"] + spec.get("initContainers", [])
    if w.chance(0.9):
        shared = {"runAsNonRoot": True, "seccompProfile": {"type": "RuntimeDefault"}}
        on_pod = w.chance(0.7)
        spec["securityContext"] = dict(shared) if on_pod else {}
        for container in containers:
            own = {"allowPrivilegeEscalation": False, "capabilities": {"drop": ["ALL"]}}
            container["securityContext"] = own | ({} if on_pod else shared)
    for index in range(w.choice([0, 0, 1, 1, 1, 3])):
        loosen(w, pod, w.choice(containers), index)


def loosen(w: World, pod: Object, container: Object, index: int) -> None:
    spec = pod["spec"]
    outer, inner = spec.setdefault("securityContext", {}), container.setdefault("securityContext", {})
    match w.randrange(14):
        case 0:
            spec[w.choice(["hostPID", "hostIPC", "hostNetwork"])] = True
        case 1 | 2:
            outer.update(w.choice(SHARED_CONTEXTS))
        case 3 | 4:
            inner.update(w.choice(SHARED_CONTEXTS))
        case 5 | 6:
            inner.update(w.choice(CONTAINER_CONTEXTS))
        case 7:
            outer["sysctls"] = [{"name": name, "value": "1"} for name in w.some(SYSCTLS)]
        case 8:
            spec.setdefault("volumes", []).append({"name": f"extra-{index}", **w.choice(VOLUMES)})
        case 9:
            container["ports"] = [{"containerPort": 7000 + index, "hostPort": 7000 + index}]
        case 10:
            spec["containers"][0][w.choice(["livenessProbe", "readinessProbe"])] = {
                w.choice(["httpGet", "tcpSocket"]): {"host": "probe.example", "port": 80}
            }
        case 11:
            spec["hostUsers"] = False
            inner.update(w.choice([{"procMount": "Unmasked"}, {"runAsUser": 0}]))
        case 12:
            key = f"container.apparmor.security.beta.kubernetes.io/{container['name']}"
            pod["metadata"].setdefault("annotations", {})[key] = w.choice(["unconfined", "runtime/default"])
        case _:
            spec["hostNetwork"] = True
            outer["windowsOptions"] = {"hostProcess": True}
