"""The pages of the manual that need a cluster, Prometheus, kustomize or helm, with the real ones."""

import json
import pathlib
import sys
import time

import yaml
from live import ROOT, make, node, webhook, workload

from recorder.api import wait_until
from recorder.controlplane import ControlPlane
from recorder.driver import Driver
from recorder.loading import load_cluster

sys.path.append(str(pathlib.Path(__file__).parents[1] / "commands"))
import manual  # noqa: E402
import reader  # noqa: E402
from prometheus import Prometheus, series  # noqa: E402

ANYTHING = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
RULE_KIND = {
    "group": "monitoring.coreos.com",
    "scope": "Namespaced",
    "names": {"kind": "PrometheusRule", "plural": "prometheusrules"},
    "versions": [{"name": "v1", "served": True, "storage": True, "schema": ANYTHING}],
}


def cluster():
    """Two nodes with room, examples/phantom-gpu, and what the commands ask for by name."""
    nodes = [node("node-1"), node("node-2")]
    for each, zone in zip(nodes, ("zone-a", "zone-b"), strict=True):
        each["metadata"]["labels"] |= {"topology.kubernetes.io/zone": zone, "kops.k8s.io/instancegroup": "general"}
    example = [ROOT / "examples/phantom-gpu/deploy" / each for each in ("limits.yaml", "classifier.yaml")]
    rules = "prometheusrules.monitoring.coreos.com"
    return [
        *nodes,
        make("CustomResourceDefinition", rules, api_version="apiextensions.k8s.io/v1", spec=RULE_KIND),
        *(make("Namespace", each) for each in ("default", "ml", "monitoring", "shop")),
        *(yaml.safe_load(each.read_text()) for each in example),
        workload("web", "default"),
        make("ConfigMap", "cluster-autoscaler-status", "kube-system", data={"status": "nodeGroups: [{name: other}]"}),
    ]


class Commands(reader.ReaderTest):
    tools = reader.CLUSTER_TOOLS

    def start_cluster(self):
        plane = self.enterContext(ControlPlane(users=["auditor"]))
        load_cluster(plane, Driver(plane), cluster())
        self.enterContext(webhook(plane))
        plane.kubectl("apply", "-f", str(ROOT / "deploy/rbac/read-only.yaml")).check_returncode()
        plane.grant("auditor", "podfit-read-only")
        wait_until("the pod to be turned down", lambda: "Insufficient" in plane.kubectl("get", "po", "-Aojson").stdout)
        config = yaml.safe_load(pathlib.Path(plane.kubeconfig).read_text())
        config["contexts"].append(config["contexts"][0] | {"name": "prod"})
        for path in (pathlib.Path(self.environment["KUBECONFIG"]), self.repository / "ci.yaml"):
            path.write_text(json.dumps(config))

    def start_prometheus(self):
        samples = [(int(time.time()) - 60 * minutes, 4096) for minutes in range(30, 0, -1)]
        server = self.enterContext(Prometheus([series("DCGM_FI_DEV_FB_USED", samples, gpu="0", UUID="GPU-a")]))
        self.addresses = dict.fromkeys(("http://localhost:9090", "https://prometheus.example.com"), server.url)

    def test_they_do_as_shown(self):
        self.start_cluster()
        self.start_prometheus()
        for page in manual.pages():
            if any(map(reader.needs_more, page.blocks)):
                self.follow(page, page.blocks)
