"""Who is evicted for whom, and what a kubelet refuses."""

from support import CommandTest, bound, deployment, live_deployment, node, pod, priority_class, taint

ON_FIRST = {"kubernetes.io/hostname": "n1"}


class Preemption(CommandTest):
    def preempt(self, *cluster):
        return self.check(deployment("vip", cpu="4", priorityClassName="high", nodeSelector=ON_FIRST), list(cluster))

    def test_a_victim_whose_replacement_finds_a_node(self):
        report = self.preempt(node(), node("n2"), *live_deployment(deployment(), ["n1"]))
        self.assertEqual((report.status, report.workload["preempts"]), (0, ["default/web-old-0"]))
        self.assertEqual(report.finding("preempts-pods")["severity"], "warning")
        self.assert_points_at(report.finding("preempts-pods"), '"priorityClassName"')
        self.assert_says(report.prose, "default/web-old-0", "replacement runs on n2")

    def test_a_victim_whose_replacement_finds_none(self):
        self.assertIn("replacement finds no node", self.preempt(node(), *live_deployment(deployment(), ["n1"])).prose)

    def test_a_victim_that_nothing_replaces(self):
        self.assertIn("no controller", self.preempt(node(), bound(pod())).prose)

    def test_a_class_that_never_preempts(self):
        polite = priority_class("high", 1000, preemptionPolicy="Never")
        self.assertEqual(self.preempt(node(), polite, bound(pod())).verdicts, {"vip": "pending"})

    def test_a_victim_that_is_in_the_change(self):
        change = [deployment(), deployment("vip", cpu="4", priorityClassName="high")]
        report = self.check(change, [node(), *live_deployment(deployment(), ["n1"])])
        self.assertEqual((report.status, report.verdicts), (1, {"web": "pending", "vip": "runs"}))

    def test_a_bystander_is_not_blamed(self):
        arriving = pod("vip", cpu="4", priority=1000, nodeSelector=ON_FIRST)
        report = self.check(deployment(), [node(), node("n2", cpu="8"), bound(pod("other")), arriving])
        self.assertEqual(report.workload["preempts"], [])


class Kubelet(CommandTest):
    def assert_refused(self, change, cluster, reason):
        report = self.check(change, cluster)
        self.assertEqual((report.status, report.verdicts), (1, {"web": "rejected"}))
        self.assertIn(reason, report.workload["message"])
        self.assert_points_at(report.finding("pod-rejected"), '"nodeName"')

    def test_resources(self):
        self.assert_refused(
            pod(cpu="2", nodeName="n1"),
            [node(), node("n2"), bound(pod("other", cpu="3"))],
            "OutOfcpu: Pod was rejected: Node didn't have enough resource: "
            "cpu, requested: 2000, used: 3000, capacity: 4000",
        )

    def test_node_affinity(self):
        self.assert_refused(pod(nodeName="n1", nodeSelector={"disk": "ssd"}), [node()], "NodeAffinity")

    def test_ports(self):
        self.assert_refused(deployment(replicas=2, nodeName="n1", ports=[80]), [node()], "NodePorts")

    def test_a_no_execute_taint(self):
        self.assert_refused(pod(nodeName="n1"), [node(taints=[taint("a", effect="NoExecute")])], "TaintToleration")

    def test_what_only_the_scheduler_minds(self):
        report = self.check(pod(nodeName="n1"), [node(unschedulable=True, taints=[taint("a")])])
        self.assertEqual(report.workload["placements"], [{"pod": "web", "node": "n1"}])

    def test_a_node_that_does_not_exist(self):
        report = self.check(pod(nodeName="gone"), [node()])
        self.assertEqual(report.status, 1)
        self.assertIn('"gone"', report.text)
