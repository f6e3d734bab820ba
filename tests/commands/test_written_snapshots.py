"""What goes wrong when a snapshot is written by hand."""

import json
import pathlib

from support import HOST, REQUIRED, CommandTest, bound, deployment, make, node, pod, pod_rule, workload

ROOT = pathlib.Path(__file__).parents[2]
OS = "kubernetes.io/os"
NODE = "apiVersion: v1\nkind: Node\nmetadata: {name: n1}\n"
ROOM = "status: {allocatable: {cpu: 4, memory: 8Gi, pods: 110}}\n"


def stamped(manifest):
    return {**manifest, "metadata": {**manifest["metadata"], "uid": "1"}}


class Slips(CommandTest):
    def run_on(self, snapshot):
        return self.podfit("check", self.write("web.json", deployment()), "--cluster", self.write("c.yaml", snapshot))

    def test_a_sure_slip_stops_the_run_at_its_line(self):
        for rest, *words in [
            ("status:\n  allocateable: {cpu: 4}\n", "c.yaml:5:3", 'Node "n1"', 'did you mean "allocatable"?'),
            (ROOM + "taints: [{key: a, effect: NoSchedule}]\n", "c.yaml:5:1", '"taints" belongs under spec'),
            (ROOM + "labels: {a: b}\n", "c.yaml:5:1", '"labels" belongs under metadata'),
            (ROOM + "spec:\n  taints: {key: a, effect: NoSchedule}\n", "c.yaml:6:3", "write a list"),
            (ROOM + "spec:\n  taints:\n  - {key: a, effect: Noschedule}\n", "c.yaml:7:", 'did you mean "NoSchedule"?'),
            (ROOM + "spec:\n  taints:\n  - {key: a}\n", "c.yaml:7:", '"spec.taints[0].effect" is missing'),
            (ROOM + "spec: {unschedulable: 'true'}\n", "c.yaml:5:8", "without quotes"),
        ]:
            self.assert_cannot_run(self.run_on(NODE + rest), *words)

    def test_other_kinds_are_read_as_closely(self):
        self.assert_cannot_run(self.run_on([node(), pod(nodename="n1")]), 'Pod "web"', 'did you mean "nodeName"?')

    def test_a_pipe_names_the_object_s_line(self):
        done = self.podfit("check", self.write("web.json", deployment()), "--cluster", "-", stdin=NODE + "stats: {}\n")
        self.assert_cannot_run(done, ":1:1", 'did you mean "status"?')

    def test_a_field_that_may_be_newer_is_said_once(self):
        report = self.check([deployment()], [node("n1", quantumLink=True), node("n2", quantumLink=True)])
        self.assertEqual((report.status, report.verdicts), (0, {"web": "runs"}))
        self.assert_says(report.finding("unknown-snapshot-field")["message"], "cluster.json:", '"spec.quantumLink"')

    def test_what_a_server_has_stored_is_trusted(self):
        cluster = [stamped(node(taint=1, quantumLink=True)), stamped(bound(pod("old", nodeNames=["n1"])))]
        self.assertEqual(self.check([deployment()], cluster).rules, [])
        self.assert_cannot_run(self.run_on([{**stamped(node()), "taints": [{"key": "a"}]}]), "belongs under spec")

    def test_numbers_need_no_quotes(self):
        self.assertEqual(self.run_on(NODE.replace("n1", "n1, labels: {cards: 2}") + ROOM).returncode, 0)


class IncompleteNodes(CommandTest):
    def offer(self, change, *nodes):
        cluster = self.write("cluster.json", list(nodes))
        arguments = ("--cluster", cluster, "-o", "text", "-o", "json=report.json")
        text = self.podfit("check", self.write("change.json", change), *arguments).stdout
        findings = json.loads((self.folder / "report.json").read_bytes())["findings"]
        return " ".join(text.split()), [each for each in findings if each["rule"] == "pod-pending"]

    def test_what_every_kubelet_sets_is_asked_for_once_and_no_fix_is_offered(self):
        bare = make("v1", "Node", "n1", status={"allocatable": {"cpu": "4", "pods": "110"}})
        podless = make("v1", "Node", "n1", status={"allocatable": {"cpu": "4"}})
        on_linux = {"nodeSelectorTerms": [{"matchExpressions": [{"key": OS, "operator": "In", "values": ["linux"]}]}]}
        for fields, only, addition in [
            ({}, podless, '`pods: "110"` to status.allocatable'),
            ({"nodeSelector": {OS: "linux"}}, bare, f"`{OS}: linux` to metadata.labels"),
            ({"affinity": {"nodeAffinity": {REQUIRED: on_linux}}}, bare, f"`{OS}: linux`"),
            ({"affinity": pod_rule("podAffinity", "a")}, bare, f"`{HOST}: <its name>`"),
        ]:
            text, pending = self.offer([deployment(name, **fields) for name in "abc"], only)
            self.assertEqual([each["fixes"] for each in pending], [[], [], []])
            self.assertEqual((text.count("error[pod-pending]"), text.count(addition)), (1, 1), text)

    def test_nodes_that_have_it_are_not_blamed(self):
        terms = [{"matchExpressions": [{"key": key, "operator": "Exists"}]} for key in (OS, "beta." + OS)]
        either = {"nodeAffinity": {REQUIRED: {"nodeSelectorTerms": terms}}}
        for change in (deployment(nodeSelector={OS: "windows"}), deployment(cpu="5", affinity=either)):
            text, pending = self.offer([change], node(labels={OS: "linux"}))
            self.assertEqual((len(pending), "every kubelet" in text), (1, False))

    def test_a_daemon_set_that_matches_no_node(self):
        for selector, severity in [({"disk": "ssd"}, "note"), ({OS: "linux"}, "warning")]:
            report = self.check([workload("DaemonSet", nodeSelector=selector)], [node()])
            self.assert_counts(report.workload, "runs", 0, 0, 0)
            self.assertEqual(report.finding("daemonset-matches-no-node")["severity"], severity)
        self.assertIn(f"`{OS}: linux`", report.prose)
        self.assertEqual(self.check([workload("DaemonSet")], [node()]).rules, [])

    def test_a_snapshot_with_no_nodes_says_so(self):
        report = self.check([deployment()], [deployment("other")], whole=False)
        self.assertIn("the snapshot has no nodes", report.finding("not-evaluated")["message"])

    def test_the_examples_take_pods_for_linux(self):
        change = self.write(
            "web.json", deployment(cpu="10m", nodeSelector={OS: "linux", "kubernetes.io/arch": "amd64"})
        )
        for path in [*ROOT.glob("examples/*/snapshot.*"), *ROOT.glob("examples/gitops/clusters/*")]:
            self.assertNotIn("needs label", self.report(change, "--cluster", str(path)).text)
