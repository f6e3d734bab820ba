"""No command passes a control character from its input to a terminal."""

import json

from support import (
    GPU,
    ZONE,
    CommandTest,
    basics,
    bound,
    deployment,
    limit_range,
    live_deployment,
    live_stateful_set,
    make,
    node,
    pod,
    quota,
    stateful_set,
    taint,
)

ODD = "\x1b[2J\x07\r\x9b"
FREE_TEXT = ("name", "namespace", "nodeName", "message", "reason", "key", "value", "image", "manager", "serviceName")


def spoiled(tree, key=None, kept=()):
    """With control characters after each name and label, so that they still refer to each other."""
    if isinstance(tree, list):
        return [spoiled(each, key, kept) for each in tree]
    if isinstance(tree, dict):
        is_free = key in ("labels", "matchLabels", "nodeSelector")
        return {name: spoiled(each, "name" if is_free else name, kept) for name, each in tree.items()}
    return tree + ODD if isinstance(tree, str) and key in FREE_TEXT and tree not in kept else tree


def cluster():
    labels = {ZONE: "a", "karpenter.sh/nodepool": "main", "nvidia.com/gpu.product": "A10G-SHARED"}
    target = {"kind": "Pod", "namespace": "default", "name": "stuck"}
    budget = {"minAvailable": 2, "selector": {"matchLabels": {"app": "web"}}}
    return [
        *basics(),
        node(labels=labels, offers={GPU: "4", f"example.com/fpga{ODD}": "1"}),
        node("n2", taints=[taint("dedicated", "batch")]),
        quota({"pods": "20", f"requests.example.com/fpga{ODD}": "1"}),
        limit_range(default={"memory": "1Gi"}, max={GPU: "1"}),
        *live_deployment(deployment(replicas=2, gpus=1), ["n1", "n1"]),
        *live_stateful_set(stateful_set(), ["n1"]),
        bound(pod("stuck", cpu="9", nodeSelector={"disk": "ssd"}), None),
        make("v1", "Event", "seen", "default", involvedObject=target, type="Warning", reason="Failed", message="no"),
        make("policy/v1", "PodDisruptionBudget", "web", "default", spec=budget),
    ]


class ControlCharacters(CommandTest):
    def assert_clean(self, *arguments):
        with self.subTest(arguments):
            done = self.podfit(*arguments)
            self.assertNotRegex(done.stdout + done.stderr, "[\x1b\x07\x9b]")
        return done

    def test_in_the_cluster_and_in_file_names(self):
        self.write(".podfit.yaml", "version: 1\n")
        change = self.write(f"web{ODD}.json", [deployment(replicas=3, cpu="2"), spoiled(pod("odd"))])
        usage = self.write(
            f"use{ODD}.csv", f'timestamp,namespace,pod,gpu_memory_bytes\n1740830400,"a{ODD}","b{ODD}",9\n'
        )
        commands = [
            ("check", change, "--explain"),
            ("fix", change, "--unsafe", "-o", "json"),
            ("fix", change, "--unsafe", "--rule", "pod-pending"),
            ("why", "-A"),
            ("drift", change),
            ("capacity",),
            ("capacity", "--for", change),
            ("outage",),
            ("outage", "--drain"),
            ("gpu", "--usage", usage),
            ("guardrails",),
            ("guardrails", "--out", f"out{ODD}", "--overwrite"),
        ]
        for kept in ((), ("default", "web", "app")):
            snapshot = self.write(
                f"cluster{ODD}.json",
                json.dumps({"apiVersion": "v1", "kind": "List", "items": spoiled(cluster(), kept=kept)}),
            )
            for command in commands:
                done = self.assert_clean(*command, "--cluster", snapshot, "-v")
                self.assertIn(done.returncode, (0, 1), done.stderr)

    def test_in_arguments(self):
        snapshot = ("--cluster", self.write("cluster.json", [*basics(), node()]))
        for command in [
            (ODD,),
            ("check", f"--{ODD}"),
            ("rules", ODD),
            ("why", ODD, *snapshot),
            ("why", "-n", ODD, *snapshot),
            ("outage", "--node", ODD, *snapshot),
            ("gpu", "-n", ODD, *snapshot),
            ("capacity", "-n", ODD, *snapshot),
            ("guardrails", "-n", ODD, *snapshot),
            ("snapshot", "out", "--context", ODD),
            ("loadtest", "--preset", ODD),
        ]:
            self.assert_clean(*command)
