"""Builders for manifests and snapshots, and a way to run the program that PODFIT names on them."""

import json
import os
import pathlib
import subprocess
import tempfile
import textwrap
import unittest

import schemas

PROGRAM = os.path.abspath(os.environ.get("PODFIT", pathlib.Path(__file__).parents[2] / "build/release/podfit"))
GPU = "nvidia.com/gpu"
HOST = "kubernetes.io/hostname"
ZONE = "topology.kubernetes.io/zone"
REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"


def make(api_version, kind, name, namespace=None, labels=None, annotations=None, **body):
    metadata = {"name": name, "namespace": namespace, "labels": labels, "annotations": annotations}
    return {"apiVersion": api_version, "kind": kind, "metadata": {k: v for k, v in metadata.items() if v}, **body}


def node(name="n1", cpu="4", labels=None, offers=None, **spec):
    room = {"cpu": cpu, "memory": "16Gi", "pods": "110", **(offers or {})}
    return make("v1", "Node", name, labels={HOST: name, **(labels or {})}, spec=spec, status={"allocatable": room})


def taint(key, value="", effect="NoSchedule"):
    return {"key": key, "value": value, "effect": effect}


def namespace(name="default", labels=None, annotations=None):
    return make("v1", "Namespace", name, labels=labels, annotations=annotations)


def priority_class(name, value, **fields):
    return make("scheduling.k8s.io/v1", "PriorityClass", name, value=value, **fields)


def basics():
    """What makes a snapshot whole."""
    return [
        namespace(),
        make("v1", "ServiceAccount", "default", "default"),
        priority_class("high", 1000),
        priority_class("low", 10),
    ]


def with_basics(cluster):
    """With those of the basics that it lacks."""
    given = {(each["kind"], each["metadata"]["name"]) for each in cluster}
    return [each for each in basics() if (each["kind"], each["metadata"]["name"]) not in given] + cluster


def quota(hard):
    return make("v1", "ResourceQuota", "budget", "default", spec={"hard": hard})


def limit_range(**entry):
    return make("v1", "LimitRange", "bounds", "default", spec={"limits": [{"type": "Container", **entry}]})


def pod_spec(cpu="1", image="app:1", gpus=0, ports=None, **fields):
    container = {"name": "app", "image": image, "resources": {"requests": {"cpu": cpu}} if cpu else {}}
    if gpus:
        container["resources"]["limits"] = {GPU: str(gpus)}
    if ports:
        container["ports"] = [{"containerPort": port, "hostPort": port} for port in ports]
    return {"containers": [container], **fields}


def pod(name="web", labels=None, **spec):
    return make("v1", "Pod", name, "default", labels, spec=pod_spec(**spec))


def workload(kind, name="web", spec=None, **pod_fields):
    labels = {"app": name}
    template = {"metadata": {"labels": labels}, "spec": pod_spec(**pod_fields)}
    body = {"selector": {"matchLabels": labels}, "template": template, **(spec or {})}
    return make("apps/v1", kind, name, "default", spec=body)


def deployment(name="web", replicas=1, spec=None, **pod_fields):
    count = {} if replicas is None else {"replicas": replicas}
    return workload("Deployment", name, {**count, **(spec or {})}, **pod_fields)


def stateful_set(name="db", replicas=1, spec=None, **pod_fields):
    return workload("StatefulSet", name, {"replicas": replicas, "serviceName": name, **(spec or {})}, **pod_fields)


def job(name="task", spec=None, **pod_fields):
    template = {"spec": pod_spec(restartPolicy="Never", **pod_fields)}
    return make("batch/v1", "Job", name, "default", spec={"template": template, **(spec or {})})


def cron_job(name="nightly", **pod_fields):
    spec = {"schedule": "0 3 * * *", "jobTemplate": {"spec": job(**pod_fields)["spec"]}}
    return make("batch/v1", "CronJob", name, "default", spec=spec)


def hpa(name="web", most=10, least=None, target=None, kind="Deployment", **spec):
    reference = {"apiVersion": "apps/v1", "kind": kind, "name": target or name}
    counts = {**({} if least is None else {"minReplicas": least}), "maxReplicas": most}
    body = {"scaleTargetRef": reference, **counts, **spec}
    return make("autoscaling/v2", "HorizontalPodAutoscaler", name, "default", spec=body)


def pod_rule(kind, app):
    """A required podAffinity or podAntiAffinity, by host."""
    return {kind: {REQUIRED: [{"labelSelector": {"matchLabels": {"app": app}}, "topologyKey": HOST}]}}


def annotated(manifest, annotations):
    return {**manifest, "metadata": {**manifest["metadata"], "annotations": annotations}}


def owned(child, kind, name):
    owner = {"apiVersion": "apps/v1", "kind": kind, "name": name, "uid": f"uid-{name}", "controller": True}
    return {**child, "metadata": {**child["metadata"], "ownerReferences": [owner]}}


def status(phase="Running", ready=True):
    return {"phase": phase, "conditions": [{"type": "Ready", "status": str(ready)}]}


def bound(manifest, node_name="n1"):
    """The pod as it is live: running on a node, or, with None, turned down by the scheduler."""
    if node_name:
        return {**manifest, "spec": {**manifest["spec"], "nodeName": node_name}, "status": status()}
    refusal = {"type": "PodScheduled", "status": "False", "reason": "Unschedulable", "message": "0/1 nodes"}
    return {**manifest, "status": {"phase": "Pending", "conditions": [refusal]}}


def live_deployment(manifest, node_names):
    """The Deployment, its ReplicaSet, and one pod for each of the nodes."""
    name, spec = manifest["metadata"]["name"], manifest["spec"]
    labels = {"app": name, "pod-template-hash": "old"}
    template = {**spec["template"], "metadata": {"labels": labels}}
    body = {"replicas": spec["replicas"], "selector": {"matchLabels": labels}, "template": template}
    replica_set = owned(make("apps/v1", "ReplicaSet", f"{name}-old", "default", labels, spec=body), "Deployment", name)
    pods = [
        bound(make("v1", "Pod", f"{name}-old-{index}", "default", labels, spec=template["spec"]), node_name)
        for index, node_name in enumerate(node_names)
    ]
    return [manifest, replica_set, *(owned(each, "ReplicaSet", f"{name}-old") for each in pods)]


def live_stateful_set(manifest, node_names):
    """The StatefulSet, and one pod for each of the nodes."""
    name = manifest["metadata"]["name"]
    labels = {"app": name, "controller-revision-hash": f"{name}-old"}
    pods = [
        bound(make("v1", "Pod", f"{name}-{index}", "default", labels, spec=manifest["spec"]["template"]["spec"]), each)
        for index, each in enumerate(node_names)
    ]
    revisions = {"currentRevision": f"{name}-old", "updateRevision": f"{name}-old"}
    return [{**manifest, "status": revisions}, *(owned(each, "StatefulSet", name) for each in pods)]


def to_text(content):
    if isinstance(content, str):
        return textwrap.dedent(content).lstrip("\n")
    if isinstance(content, list):
        content = {"apiVersion": "v1", "kind": "List", "items": content}
    return json.dumps(content, indent=1)


class Report:
    """One run's exit status, and its two reports."""

    def __init__(self, exit_status, text, data):
        self.status = exit_status
        self.text = text
        self.prose = " ".join(text.split())
        self.data = data
        self.findings = data["findings"]
        self.workloads = {each["name"]: each for each in data.get("workloads", [])}
        self.verdicts = {name: each["verdict"] for name, each in self.workloads.items()}
        self.rules = [each["rule"] for each in self.findings]

    @property
    def workload(self):
        (only,) = self.workloads.values()
        return only

    def finding(self, rule):
        found = [each for each in self.findings if each["rule"] == rule]
        if len(found) != 1:
            raise AssertionError(f"expected one {rule}, in:\n{self.text}")
        return found[0]


class CommandTest(unittest.TestCase):
    def setUp(self):
        self.folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.environment = {"PATH": os.defpath, "TERM": "xterm", "KUBECONFIG": str(self.folder / "kubeconfig")}
        # The builders' pods are not well made, so advice is off unless a test asks for it.
        self.write(".podfit.yaml", "version: 1\nsets: []\n")

    def write(self, name, content):
        """Writes YAML text, one object or a list of objects, and returns the name."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(to_text(content), encoding="utf-8")
        return name

    def podfit(self, *arguments, stdin="", stdout=subprocess.PIPE):
        done = subprocess.run(
            [PROGRAM, *arguments],
            input=stdin,
            stdout=stdout,
            stderr=subprocess.PIPE,
            cwd=self.folder,
            env=self.environment,
            encoding="utf-8",
            check=False,
        )
        schemas.assert_conforms(arguments, done, self.folder)
        return done

    def answer(self, *arguments, stdin=""):
        """The report of any command that has findings."""
        done = self.podfit(*arguments, "-o", "text", "-o", "json=report.json", stdin=stdin)
        self.assertIn(done.returncode, (0, 1), done.stderr)
        return Report(done.returncode, done.stdout, json.loads((self.folder / "report.json").read_bytes()))

    def report(self, *arguments, stdin=""):
        return self.answer("check", *arguments, "--no-fixes", stdin=stdin)

    def check(self, change, cluster=None, *flags, whole=True):
        """Checks a change against a cluster, to which `whole` adds the basics that it lacks."""
        if cluster is not None:
            flags = ("--cluster", self.write("cluster.json", with_basics(cluster) if whole else cluster), *flags)
        return self.report(self.write("change.yaml", change), *flags)

    def assert_cannot_run(self, done, *words):
        self.assertEqual((done.returncode, done.stdout), (2, ""), done.stderr)
        self.assert_says(done.stderr, *words)

    def assert_says(self, text, *words):
        for each in words:
            self.assertIn(each, text)

    def assert_counts(self, entry, verdict, desired, scheduled, pending):
        self.assertEqual(
            [entry[key] for key in ("verdict", "desired", "scheduled", "pending")],
            [verdict, desired, scheduled, pending],
        )

    def assert_points_at(self, finding, *starts):
        """The finding's line, from its column on, begins with one of `starts`."""
        location = finding["location"]
        line = (self.folder / location["file"]).read_text(encoding="utf-8").splitlines()[location["line"] - 1]
        self.assertTrue(line[location["column"] - 1 :].startswith(starts), f"{location} is in {line!r}")
