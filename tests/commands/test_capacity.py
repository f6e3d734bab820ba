"""podfit capacity: how full a cluster is, what it was measured to use, and how many more replicas fit."""

import collections
import json
import os
import pty
import random

from mock_api import LiveTest, Reply
from support import (
    GPU,
    REQUIRED,
    ZONE,
    CommandTest,
    basics,
    bound,
    cron_job,
    deployment,
    job,
    limit_range,
    live_deployment,
    live_stateful_set,
    make,
    node,
    pod,
    pod_rule,
    pod_spec,
    quota,
    stateful_set,
    taint,
    workload,
)

POOL = "eks.amazonaws.com/nodegroup"
GI = 1 << 30
HEADER = "NAME   CPU(cores)   CPU(%)   MEMORY(bytes)   MEMORY(%)\n"


def sized(requests, limits=None):
    return [{"name": "app", "image": "app:1", "resources": {"requests": requests, "limits": limits or {}}}]


def named(items):
    return {each["name"]: each for each in items}


def mixed_cluster():
    return [
        node("a1", labels={POOL: "general", ZONE: "a"}),
        node("b1", labels={POOL: "general", ZONE: "b"}),
        node("g1", "8", {POOL: "gpu", ZONE: "a"}, {GPU: "4"}, taints=[taint(GPU)]),
        node("g2", "8", {POOL: "gpu", ZONE: "b"}, {GPU: "4"}, taints=[taint(GPU)]),
        node("plain", "64", unschedulable=True),
        bound(pod("web", containers=sized({"cpu": "1500m", "memory": "2Gi"}, {"cpu": "6"})), "a1"),
        bound(pod("train", cpu="8", gpus=1), "g1"),
        bound(pod("done", cpu="3"), "b1") | {"status": {"phase": "Succeeded"}},
        bound(pod("waiting", cpu="20"), None),
        quota({"requests.cpu": "40"}),
    ]


class CapacityTest(CommandTest):
    def run_on(self, cluster, *flags, **streams):
        return self.podfit("capacity", "--cluster", self.write("cluster.json", basics() + cluster), *flags, **streams)

    def capacity(self, cluster, *flags, status=0):
        done = self.run_on(cluster, *flags, "-o", "text", "-o", "json=report.json")
        self.assertEqual(done.returncode, status, done.stderr + done.stdout)
        self.text = " ".join(done.stdout.split())
        return json.loads((self.folder / "report.json").read_bytes())


class HowFull(CapacityTest):
    def test_sums_by_pool_zone_and_node(self):
        report = self.capacity(mixed_cluster())
        pools = named(report["pools"])
        self.assertEqual(list(pools), ["general", "gpu", None])
        self.assertEqual(
            pools["general"]["resources"]["cpu"],
            {"allocatable": 8000, "requested": 1500, "limits": 6000, "free": 6500, "stranded": 0, "used": None},
        )
        self.assertEqual(named(report["zones"])["a"]["resources"]["pods"]["requested"], 2)
        self.assertEqual(named(report["nodes"])["b1"]["resources"]["pods"]["requested"], 0)
        self.assertEqual(report["pending"], {"pods": 1, "requests": {"cpu": 20000}})
        self.assertEqual([(each["used"], each["left"]) for each in report["quotas"]], [("29500m", "10500m")])
        self.assert_says(self.text, "general 2 cpu 1500m (18%) 6 (75%) 8 6500m", "(no pool) 1 (1 closed)")

    def test_pools_of_other_tools_and_of_the_settings(self):
        keys = ["alpha.eksctl.io/nodegroup-name", "kops.k8s.io/instancegroup", "team"]
        self.write(".podfit.yaml", "version: 1\npoolLabel: team\n")
        report = self.capacity([node(name, labels={key: name}) for name, key in zip("abc", keys, strict=True)])
        self.assertEqual(list(named(report["pools"])), ["a", "b", "c"])

    def test_closed_nodes_offer_no_room(self):
        down = node("down")
        down["status"]["conditions"] = [{"type": "Ready", "status": "Unknown"}]
        report = self.capacity([down, node("cordoned", unschedulable=True)])
        self.assertEqual((report["total"]["resources"]["cpu"]["free"], report["largestPods"]), (0, []))
        self.assert_says(self.text, "0/110 cordoned", "0/110 not ready")

    def test_largest_pod_and_stranded_room(self):
        report = self.capacity(mixed_cluster())
        self.assertEqual(
            [(each["by"], each["node"], each["taints"]) for each in report["largestPods"]],
            [
                ("cpu", "b1", []),
                ("cpu", "g2", [f"{GPU}:NoSchedule"]),
                ("memory", "b1", []),
                (GPU, "g2", [f"{GPU}:NoSchedule"]),
            ],
        )
        self.assertEqual(report["total"]["resources"][GPU]["stranded"], 3)
        self.assert_says(self.text, f"{GPU} 3 with no cpu left, on g1", f"on g2, if it tolerates {GPU}:NoSchedule")

    def test_a_large_cluster_shows_its_fullest_nodes(self):
        cluster = [node(f"n{index:03}") for index in range(100)] + [bound(pod(), "n077")]
        self.assertEqual(len(self.capacity(cluster)["nodes"]), 100)
        self.assert_says(self.text, "n077", "and 88 more")
        self.assertNotIn("n099", self.text)
        self.capacity(cluster, "--verbose")
        self.assertIn("n099", self.text)

    def test_choosing_nodes(self):
        report = self.capacity(mixed_cluster(), "--pool", "gpu", "--node", "a1")
        self.assertEqual(list(named(report["nodes"])), ["a1", "g1", "g2"])
        self.assert_cannot_run(self.run_on(mixed_cluster(), "--zone", "c"), 'no zone "c"', "a and b")

    def test_bars_are_for_a_terminal(self):
        cluster = [node(), bound(pod(cpu="2"))]
        self.assertNotIn("█", self.run_on(cluster).stdout)
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        self.addCleanup(os.close, theirs)
        self.run_on(cluster, stdout=theirs)
        self.assertIn("█████░░░░░ 2 (50%)".encode(), os.read(ours, 4096))

    def test_what_is_missing_is_not_free(self):
        self.assert_cannot_run(self.run_on([]), "no nodes")
        self.capacity([node()], "--fail-on-unknown", status=1)
        self.assert_says(self.text, "holds no pods", "if they are empty")


class Measured(CapacityTest):
    def used(self, content):
        (self.folder / "top.txt").write_bytes(content)
        report = self.capacity(mixed_cluster(), "--top", "top.txt")
        return [each["resources"]["cpu"]["used"] for each in report["nodes"][:2]]

    def test_every_form_of_kubectl_top(self):
        rows = "a1   250m   6%   1024Mi   6%\nb1   <unknown>   <unknown>   <unknown>   <unknown>\n"
        swap = HEADER.strip() + "  SWAP(bytes)  SWAP(%)\na1 250m 6% 1024Mi 6% <unknown> <unknown>\n"
        texts = [HEADER + rows, HEADER.replace("(%)", "%") + rows, rows, swap, rows.replace("\n", "\r")]
        windows = (HEADER + rows).replace("\n", "\r\n")
        for content in [*map(str.encode, texts), windows.encode("utf-8-sig"), windows.encode("utf-16")]:
            with self.subTest(content):
                self.assertEqual(self.used(content), [250, None])
                self.assert_says(self.text, "250m (6%) on 1 of 2 nodes", "not measured")

    def test_bad_lines_are_named(self):
        for content, words in {
            HEADER + "a1 lots 6% 1Gi 6%\n": ["top.txt:2", '"lots"'],
            HEADER + "a1 250m 6% 10": ["top.txt:2", "not a line"],
            "NAME CPU(cores) MEMORY(bytes)\nweb 1m 2Mi\n": ["top.txt:1", "kubectl top nodes"],
            "a1 1m 0% 1Gi 6%\na1 2m 0% 1Gi 6%\n": ["top.txt:2", "twice"],
            HEADER: ["top.txt", "no nodes"],
        }.items():
            with self.subTest(content):
                self.assert_cannot_run(self.run_on([node("a1")], "--top", self.write("top.txt", content)), *words)

    def test_the_file_is_not_overwritten(self):
        top = self.write("top.txt", "n1 1m 0% 1Gi 6%\n")
        self.assert_cannot_run(self.run_on([node()], "--top", top, "-o", f"json={top}"), "is an input")

    def test_node_metrics(self):
        usage = {"cpu": "1234567890n", "memory": "2097152Ki"}
        metrics = [make("metrics.k8s.io/v1beta1", "NodeMetrics", name, usage=usage) for name in ("a1", "gone")]
        general = self.capacity(mixed_cluster() + metrics)["pools"][0]
        self.assertEqual([general["resources"][each]["used"] for each in ("cpu", "memory")], [1235, 2 * GI])
        self.assertEqual(general["measuredNodes"], 1)
        self.assertIn("left out: gone", self.text)


class HowMany(CapacityTest):
    def fits(self, change, cluster, status=0):
        report = self.capacity(cluster, "--for", self.write("change.json", change), status=status)
        self.replicas = report["replicas"]
        self.rules = [each["rule"] for each in report["findings"]]
        return report["fits"]

    def test_a_generated_cluster(self):
        chance = random.Random(1)
        cluster, expected = [], collections.Counter()
        for index in range(200):
            cpu, memory, gpus = chance.choice([16, 64, 96]), chance.choice([64, 256, 512]), chance.choice([0, 2, 8])
            taken = chance.randrange(1, cpu)
            cluster.append(node(f"n{index}", str(cpu), offers={"memory": f"{memory}Gi", GPU: str(gpus)}))
            cluster.append(bound(pod(f"p{index}", cpu=str(taken)), f"n{index}"))
            expected[f"n{index}"] = min((cpu - taken) // 8, memory // 32, gpus)
        change = deployment(containers=sized({"cpu": "8", "memory": "32Gi"}, {GPU: "1"}))
        self.assertEqual(self.fits(change, cluster), expected.total())
        self.assertEqual({each["name"]: each["fits"] for each in self.replicas[0]["nodes"]}, +expected)
        self.assertIn("0/200 nodes are available", self.text)

    def test_only_a_live_workload_gets_more_and_each_is_counted_alone(self):
        self.fits([deployment("old"), deployment("new")], [node(), *live_deployment(deployment("old"), ["n1"])])
        self.assert_says(self.text, "default/old: room for 3 more", "3 more replicas of Deployment default/old")
        self.assert_says(self.text, "default/new: room for 3", "3 replicas of Deployment default/new")
        self.assert_says(self.text, "each is counted alone", "0 free of 4 cores")

    def test_one_note_says_that_the_nodes_are_empty(self):
        arguments = ("--for", self.write("web.json", deployment()), "--cluster", self.write("nodes.json", node()))
        notes = [line for line in self.podfit("capacity", *arguments).stdout.splitlines() if line.startswith("note")]
        self.assertEqual(["empty" in line for line in notes], [True, False])

    def test_every_kind_of_template(self):
        template = make("v1", "PodTemplate", "web", "default", template={"spec": pod_spec()})
        for change in (deployment(replicas=50), stateful_set(), job(), cron_job(), pod(), template):
            with self.subTest(change["kind"]):
                self.assertEqual(self.fits(change, [node(), bound(pod())]), 3)
                self.assertEqual(self.replicas[0]["message"], "0/1 nodes are available: 1 Insufficient cpu.")

    def test_pod_slots_bound_a_pod_that_requests_nothing(self):
        self.assertEqual(self.fits(deployment(cpu=None), [node(), bound(pod())]), 109)
        self.assertIn("Too many pods", self.text)

    def test_policies_beside_the_workload_count(self):
        self.assertEqual(self.fits([deployment(cpu=None), limit_range(max={"cpu": "2"})], [node()]), 2)

    def test_live_replicas_stay(self):
        nodes = [node(f"n{index}") for index in range(5)]
        web = deployment(replicas=2, affinity=pod_rule("podAntiAffinity", "web"))
        self.assertEqual(self.fits(web, nodes + live_deployment(web, ["n0", "n1"])), 3)
        self.assertEqual(self.replicas[0]["live"], 2)
        live = live_stateful_set(stateful_set(replicas=2), ["n0", "n0"])
        self.assertEqual(self.fits(stateful_set(cpu="2"), nodes + live), 9)

    def test_spread_counts_the_live_revision(self):
        rule = {"maxSkew": 1, "topologyKey": ZONE, "whenUnsatisfiable": "DoNotSchedule"}
        rule |= {"labelSelector": {"matchLabels": {"app": "web"}}}
        web = deployment(replicas=2, topologySpreadConstraints=[rule | {"matchLabelKeys": ["pod-template-hash"]}])
        nodes = [node("small", "2", {ZONE: "a"}), node("large", "64", {ZONE: "b"})]
        self.assertEqual(self.fits(web, nodes + live_deployment(web, ["small", "small"])), 3)

    def test_a_rule_on_one_ordinal(self):
        rule = pod_rule("podAntiAffinity", "db")
        rule["podAntiAffinity"][REQUIRED][0]["labelSelector"] = {"matchLabels": {"apps.kubernetes.io/pod-index": "2"}}
        self.assertEqual(self.fits(stateful_set(), [node(cpu="10"), bound(pod(affinity=rule))]), 2)

    def test_nothing_is_preempted(self):
        cluster = [node(), bound(pod("small", cpu="3", priority=10))]
        self.assertEqual(self.fits(deployment(priorityClassName="high"), cluster), 1)

    def test_a_quota_that_binds_first(self):
        self.assertEqual(self.fits(deployment(), [node(cpu="10"), bound(pod()), quota({"requests.cpu": "3"})]), 2)
        self.assertEqual([self.replicas[0][key] for key in ("limitedBy", "fitsWithoutQuota")], ["quota", 9])
        self.assert_says(self.text, "exceeded quota: budget", "they have room for 9")

    def test_claims_count_against_a_quota(self):
        wants = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "10Gi"}}}
        claim = {"metadata": {"name": "data"}, "spec": wants | {"storageClassName": "disk"}}
        disk = make("storage.k8s.io/v1", "StorageClass", "disk", provisioner="disk.example.com")
        cluster = [node(), disk, quota({"requests.storage": "25Gi"})]
        self.assertEqual(self.fits(stateful_set(spec={"volumeClaimTemplates": [claim]}), cluster), 2)
        self.assertEqual(self.replicas[0]["fitsWithoutQuota"], 4)

    def test_several_workloads_are_counted_alone(self):
        self.assertEqual(self.fits([deployment(cpu="2"), deployment("api"), deployment("big", cpu="5")], [node()]), 2)
        self.assertEqual([each["fits"] for each in self.replicas], [2, 4, 0])

    def test_what_kubernetes_refuses_is_a_finding(self):
        self.assertEqual(self.fits(deployment(), [node(), limit_range(min={"cpu": "2"})], status=1), 0)
        self.assertIn("pod-rejected", self.rules)
        self.assertEqual(self.fits(deployment(replicas=-1), [node()], status=1), 0)
        self.assertIn("invalid-object", self.rules)

    def test_what_cannot_be_counted(self):
        self.assertIsNone(self.fits(deployment(schedulerName="volcano"), [node(), bound(pod())]))
        self.assertEqual(self.rules, ["not-evaluated"])
        agent = self.write("agent.json", workload("DaemonSet"))
        self.assert_cannot_run(self.run_on([node()], "--for", agent), "replicas to count")
        self.assert_cannot_run(self.run_on([], "--for", self.write("web.json", pod())), "no nodes")


class Growing(CapacityTest):
    def test_a_pool_that_karpenter_can_grow(self):
        labels = {"karpenter.sh/nodepool": "default", "node.kubernetes.io/instance-type": "m5.xlarge", ZONE: "a"}
        reference = {"group": "karpenter.k8s.aws", "kind": "EC2NodeClass", "name": "default"}
        spec = {"template": {"spec": {"nodeClassRef": reference, "requirements": []}}, "limits": {"cpu": "40"}}
        cluster = [
            make("karpenter.sh/v1", "NodePool", "default", spec=spec),
            make("karpenter.k8s.aws/v1", "EC2NodeClass", "default", spec={}, status={"subnets": [{"zone": "a"}]}),
            node(labels=labels),
            bound(pod(cpu="2")),
        ]
        self.assertEqual(self.capacity(cluster)["pools"][0]["growsTo"]["cpu"], 40000)
        self.assertIn("default up to cpu 40 (5% requested)", self.text)
        self.assertEqual(self.capacity(cluster, "--for", self.write("web.json", deployment()))["fits"], 2)
        self.assertIn("Karpenter would add a node to the pool default", self.text)


class Live(LiveTest):
    def test_the_current_context_and_its_metrics_server(self):
        version = "metrics.k8s.io/v1beta1"
        metrics = make(version, "NodeMetrics", "n1", usage={"cpu": "1", "memory": "1Gi"})
        replies = {
            f"/apis/{version}": Reply({"resources": [{"kind": "NodeMetrics", "name": "nodes", "namespaced": False}]}),
            f"/apis/{version}/nodes": Reply({"kind": "List", "metadata": {}, "items": [metrics]}),
        }
        self.api.intercept = lambda request: replies.get(request.path)
        done = self.podfit("capacity", "-o", "json", "--fail-on-unknown")
        self.assertEqual(done.returncode, 0, done.stderr + done.stdout)
        self.assertEqual(json.loads(done.stdout)["total"]["resources"]["cpu"]["used"], 1000)
