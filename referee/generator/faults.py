"""Edits that each make an object invalid. A fault maps dotted paths to new values, and None removes a field."""

from __future__ import annotations

from generator.world import GPU, HARD, HOST, SOFT, ZONE, expression
from objects import Object

TERM = {"labelSelector": {"matchLabels": {"app": "web"}}, "topologyKey": HOST}
SPREAD = {"maxSkew": 1, "topologyKey": ZONE, "whenUnsatisfiable": "DoNotSchedule"}
PROBE = {"httpGet": {"port": 80}}
INIT = {"name": "init", "image": "init:1"}


def node_affinity(term: Object) -> Object:
    return {"affinity.nodeAffinity": {HARD: {"nodeSelectorTerms": [term]}}}


METADATA: list[Object] = [
    {"metadata.name": "Bad_Name"},
    {"metadata.name": "ends-with-"},
    {"metadata.labels": {"bad key": "x"}},
    {"metadata.labels": {"a/b/c": "x"}},
    {"metadata.labels": {"tier": "-front"}},
    {"metadata.labels": {"tier": "x" * 64}},
    {"metadata.annotations": {"bad key!": "x"}},
]

CONTAINER: list[Object] = [
    {"name": "Main"},
    {"name": None},
    {"image": None},
    {"imagePullPolicy": "Sometimes"},
    {"terminationMessagePolicy": "Log"},
    {"resources": {"requests": {"cpu": "2"}, "limits": {"cpu": "500m"}}},
    {"resources": {"requests": {"memory": "1.5Gi"}, "limits": {"memory": "1G"}}},
    {"resources": {"requests": {"cpu": "-1"}}},
    {"resources": {"limits": {GPU: "0.5"}}},
    {"resources": {"requests": {GPU: "1"}}},
    {"resources": {"requests": {GPU: "1"}, "limits": {GPU: "2"}}},
    {"resources": {"limits": {"gpu": "1"}}},
    {"resources": {"limits": {"hugepages-2Mi": "64Mi"}}},
    {"resources": {"limits": {"hugepages-2Mi": "3Mi", "cpu": "1"}}},
    {"resources": {"requests": {"hugepages-2Mi": "2Mi"}, "limits": {"hugepages-2Mi": "4Mi", "cpu": "1"}}},
    {"resources": {"claims": [{"name": "device"}]}},
    {"ports": [{"containerPort": 70000}]},
    {"ports": [{"name": "http"}]},
    {"ports": [{"containerPort": 80, "hostPort": 70000}]},
    {"ports": [{"containerPort": 80, "protocol": "tcp"}]},
    {"ports": [{"containerPort": 80, "name": "a-very-long-port-name"}]},
    {"ports": [{"containerPort": 80, "name": "HTTP"}]},
    {"ports": [{"containerPort": 80, "name": "http"}, {"containerPort": 81, "name": "http"}]},
    {"ports": [{"containerPort": 80, "hostPort": 80}, {"containerPort": 81, "hostPort": 80}]},
    {"env": [{"name": "A=B", "value": "x"}]},
    {"env": [{"value": "x"}]},
    {"env": [{"name": "A", "value": "x", "valueFrom": {"fieldRef": {"fieldPath": "metadata.name"}}}]},
    {"env": [{"name": "A", "valueFrom": {}}]},
    {"env": [{"name": "A", "valueFrom": {"fieldRef": {"fieldPath": "spec.nothing"}}}]},
    {"env": [{"name": "A", "valueFrom": {"secretKeyRef": {"name": "secret"}}}]},
    {"envFrom": [{"prefix": "A"}]},
    {"volumeMounts": [{"name": "absent", "mountPath": "/data"}]},
    {"livenessProbe": {"periodSeconds": 5}},
    {"livenessProbe": PROBE | {"successThreshold": 2}},
    {"readinessProbe": PROBE | {"tcpSocket": {"port": 80}}},
    {"readinessProbe": PROBE | {"timeoutSeconds": -1}},
    {"startupProbe": {"httpGet": {"port": 0}}},
    {"startupProbe": {"httpGet": {"port": 80, "scheme": "FTP"}}},
    {"lifecycle": {"preStop": {}}},
    {"securityContext": {"runAsUser": -1}},
    {"securityContext": {"privileged": True, "allowPrivilegeEscalation": False}},
    {"securityContext": {"seccompProfile": {"type": "Localhost"}}},
]

POD_SPEC: list[Object] = [
    {"containers": []},
    {"restartPolicy": "Sometimes"},
    {"dnsPolicy": "None"},
    {"dnsPolicy": "Cluster"},
    {"hostname": "Bad_Host"},
    {"serviceAccountName": "Bad_Account"},
    {"runtimeClassName": "Bad_Class"},
    {"activeDeadlineSeconds": 0},
    {"nodeSelector": {"disk": "not valid"}},
    {"hostPID": True, "shareProcessNamespace": True},
    {"hostNetwork": True, "containers.0.ports": [{"containerPort": 80, "hostPort": 81}]},
    {"securityContext": {"fsGroup": -1}},
    {"schedulingGates": [{"name": "wait"}, {"name": "wait"}]},
    {"resources": {"requests": {"cpu": "10m"}}},
    {"resources": {"limits": {GPU: "1"}}},
    {"initContainers": [INIT | {"name": "main"}]},
    {"initContainers": [INIT | {"readinessProbe": PROBE}]},
    {"volumes": [{"name": "data", "emptyDir": {}}, {"name": "data", "emptyDir": {}}]},
    {"volumes": [{"name": "Data_1", "emptyDir": {}}]},
    {"volumes": [{"name": "data", "emptyDir": {}, "hostPath": {"path": "/data"}}]},
    {"volumes": [{"name": "data", "persistentVolumeClaim": {}}]},
    {"volumes": [{"name": "data", "configMap": {}}]},
    {"volumes": [{"name": "data", "secret": {"secretName": "secret", "defaultMode": 644}}]},
    {"volumes": [{"name": "data", "hostPath": {"path": "/data", "type": "Folder"}}]},
    {"volumes": [{"name": "data", "ephemeral": {}}]},
    {"volumes": [{"name": "data"}], "containers.0.volumeMounts": [{"name": "data"}]},
    {"volumes": [{"name": "data"}], "containers.0.volumeMounts": [{"name": "data", "mountPath": "/a"}] * 2},
    {
        "volumes": [{"name": "data"}],
        "containers.0.volumeMounts": [{"name": "data", "mountPath": "/a", "subPath": "../b"}],
    },
    {"tolerations": [{"key": "spot", "operator": "Exists", "value": "yes"}]},
    {"tolerations": [{"value": "yes"}]},
    {"tolerations": [{"key": "spot", "operator": "In"}]},
    {"tolerations": [{"key": "spot", "effect": "NoRun"}]},
    {"tolerations": [{"key": "spot", "effect": "NoSchedule", "tolerationSeconds": 5}]},
    {"affinity.nodeAffinity": {HARD: {"nodeSelectorTerms": []}}},
    node_affinity({"matchExpressions": [expression("disk", "In")]}),
    node_affinity({"matchExpressions": [expression("disk", "Exists", "ssd")]}),
    node_affinity({"matchExpressions": [expression("disk", "Equals", "ssd")]}),
    node_affinity({"matchExpressions": [expression("generation", "Gt", "1", "2")]}),
    node_affinity({"matchFields": [expression("metadata.name", "In", "a", "b")]}),
    node_affinity({"matchFields": [expression("spec.name", "In", "a")]}),
    {"affinity.nodeAffinity": {SOFT: [{"weight": 0, "preference": {}}]}},
    {"affinity.podAntiAffinity": {HARD: [TERM | {"topologyKey": ""}]}},
    {"affinity.podAntiAffinity": {SOFT: [{"weight": 101, "podAffinityTerm": TERM}]}},
    {"affinity.podAffinity": {HARD: [TERM | {"labelSelector": {"matchExpressions": [expression("app", "In")]}}]}},
    {"affinity.podAffinity": {HARD: [TERM | {"namespaces": ["Bad_Namespace"]}]}},
    {"affinity.podAffinity": {HARD: [{"topologyKey": HOST, "matchLabelKeys": ["version"]}]}},
    {"topologySpreadConstraints": [SPREAD | {"maxSkew": 0}]},
    {"topologySpreadConstraints": [SPREAD | {"topologyKey": ""}]},
    {"topologySpreadConstraints": [SPREAD | {"whenUnsatisfiable": "Never"}]},
    {"topologySpreadConstraints": [SPREAD | {"whenUnsatisfiable": "ScheduleAnyway", "minDomains": 2}]},
    {"topologySpreadConstraints": [SPREAD | {"nodeTaintsPolicy": "Obey"}]},
    {"topologySpreadConstraints": [SPREAD, SPREAD]},
]

# The server stops at these while it decodes, so they come alone. They apply to a pod's spec.
UNREADABLE: list[Object] = [
    {"nodeselector": {"disk": "ssd"}},
    {"containers.0.resource": {}},
    {"containers.0.resources.request": {"cpu": "1"}},
    {"containers.0.ports": [{"containerPort": "80"}]},
    {"containers.0.env": [{"name": "DEBUG", "value": True}]},
    {"containers.0.command": "sleep 1"},
    {"containers.0.resources.limits": {"memory": "1GB"}},
    {"nodeSelector": {"generation": 5}},
    {"hostNetwork": "true"},
    {"tolerations": {"key": "spot"}},
]

LONG_RUNNING: list[Object] = [
    {"spec.template.metadata.labels": {"app": "other"}},
    {"spec.template.spec.restartPolicy": "Never"},
    {"spec.template.spec.activeDeadlineSeconds": 60},
    {"spec.minReadySeconds": -1},
]
SELECTING: list[Object] = [
    *LONG_RUNNING,
    {"spec.selector": None},
    {"spec.selector": {}},
    {"spec.selector.matchExpressions": [expression("tier", "In")]},
]
JOB: list[Object] = [
    {"template.spec.restartPolicy": None},
    {"template.spec.restartPolicy": "Always"},
    {"parallelism": -1},
    {"completions": -1},
    {"backoffLimit": -1},
    {"ttlSecondsAfterFinished": -1},
    {"completionMode": "Indexed"},
    {"completionMode": "Ordered"},
    {"backoffLimitPerIndex": 1},
]


def under(prefix: str, faults: list[Object]) -> list[Object]:
    return [{f"{prefix}.{path}": value for path, value in fault.items()} for fault in faults]


BY_KIND: dict[str, list[Object]] = {
    "Pod": [{"spec.containers.0.image": " app:1"}, {"spec.ephemeralContainers": [INIT]}],
    "Deployment": [
        *SELECTING,
        {"spec.replicas": -1},
        {"spec.revisionHistoryLimit": -1},
        {"spec.minReadySeconds": 30, "spec.progressDeadlineSeconds": 10},
        {"spec.strategy": {"type": "BlueGreen"}},
        {"spec.strategy": {"type": "Recreate", "rollingUpdate": {"maxSurge": 1}}},
        {"spec.strategy.rollingUpdate": {"maxSurge": 0, "maxUnavailable": 0}},
        {"spec.strategy.rollingUpdate": {"maxUnavailable": "150%"}},
        {"spec.strategy.rollingUpdate": {"maxSurge": "two"}},
    ],
    "ReplicaSet": [*SELECTING, {"spec.replicas": -1}],
    "ReplicationController": [*LONG_RUNNING, {"spec.replicas": -1}],
    "StatefulSet": [
        *SELECTING,
        {"metadata.name": "has.dot"},
        {"spec.replicas": -1},
        {"spec.podManagementPolicy": "Ordered"},
        {"spec.ordinals": {"start": -1}},
        {"spec.updateStrategy": {"type": "Recreate"}},
        {"spec.updateStrategy": {"type": "OnDelete", "rollingUpdate": {"partition": 1}}},
        {"spec.updateStrategy": {"rollingUpdate": {"partition": -1}}},
        {"spec.persistentVolumeClaimRetentionPolicy": {"whenDeleted": "Keep"}},
    ],
    "DaemonSet": [
        *SELECTING,
        {"spec.updateStrategy": {"type": "Recreate"}},
        {"spec.updateStrategy.rollingUpdate": {"maxSurge": 1, "maxUnavailable": 1}},
        {"spec.updateStrategy.rollingUpdate": {"maxSurge": 0, "maxUnavailable": 0}},
    ],
    "Job": [*under("spec", JOB), {"metadata.name": "j" * 64}],
    "CronJob": [
        *under("spec.jobTemplate.spec", JOB),
        {"metadata.name": "c" * 53},
        {"spec.schedule": None},
        {"spec.schedule": "every day"},
        {"spec.schedule": "61 * * * *"},
        {"spec.concurrencyPolicy": "Queue"},
        {"spec.timeZone": "Mars/Olympus"},
        {"spec.startingDeadlineSeconds": -1},
        {"spec.successfulJobsHistoryLimit": -1},
    ],
    "LimitRange": [
        {"spec.limits.0.type": "Node"},
        {"spec.limits.0.min": {"cpu": "4"}},
        {"spec.limits.0.default": {"cpu": "3"}},
        {"spec.limits.0.default": {"cpu": "500m"}, "spec.limits.0.defaultRequest": {"cpu": "1"}},
        {"spec.limits.0.maxLimitRequestRatio": {"cpu": "500m"}},
        {"spec.limits.0.min": {"cpu": "1"}, "spec.limits.0.maxLimitRequestRatio": {"cpu": "5"}},
        {"spec.limits.0.default": {GPU: "2"}, "spec.limits.0.defaultRequest": {GPU: "1"}},
        {"spec.limits.0.max": {"gpu": "1"}},
        {"spec.limits": [{"type": "Pod", "default": {"cpu": "1"}}]},
        {"spec.limits": [{"type": "PersistentVolumeClaim"}]},
        {"spec.limits": [{"type": "Container"}, {"type": "Container"}]},
    ],
    "ResourceQuota": [
        {"spec.hard": {"gpus": "1"}},
        {"spec.hard": {"pods": "-1"}},
        {"spec.hard": {"pods": "1500m"}},
        {"spec.scopes": ["BestEffort"], "spec.hard": {"cpu": "1"}},
        {"spec.scopes": ["Terminating", "NotTerminating"]},
        {"spec.scopes": ["Running"]},
        {"spec.scopeSelector.matchExpressions": [{"scopeName": "PriorityClass", "operator": "In"}]},
        {"spec.scopeSelector.matchExpressions": [{"scopeName": "Terminating", "operator": "DoesNotExist"}]},
    ],
    "PodDisruptionBudget": [
        {"spec.maxUnavailable": 1},
        {"spec.minAvailable": -1},
        {"spec.minAvailable": "120%"},
        {"spec.minAvailable": "half"},
        {"spec.unhealthyPodEvictionPolicy": "Always"},
        {"spec.selector.matchExpressions": [expression("tier", "Exists", "x")]},
    ],
    "PersistentVolumeClaim": [
        {"spec.accessModes": None},
        {"spec.accessModes": ["ReadWrite"]},
        {"spec.accessModes": ["ReadWriteOncePod", "ReadWriteOnce"]},
        {"spec.resources": None},
        {"spec.resources": {"requests": {"storage": "0"}}},
        {"spec.volumeMode": "Raw"},
        {"spec.storageClassName": "Bad_Class"},
    ],
}
