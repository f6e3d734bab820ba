"""Cluster Autoscaler, providers that make nodes unseen, and what why makes of autoscalers."""

import pathlib

from mock_api import LiveTest, Reply
from support import (
    GPU,
    ZONE,
    CommandTest,
    basics,
    bound,
    deployment,
    limit_range,
    live_deployment,
    make,
    node,
    owned,
    pod,
    pod_rule,
    priority_class,
    taint,
    workload,
)

GROUP = "eks.amazonaws.com/nodegroup"
COMPUTE = "eks.amazonaws.com/compute-type"
GPU_TEMPLATE = {"resources": {"cpu": 4, "memory": "16Gi", GPU: 1}}


def eks(pool):
    return f"eks-{pool}-1ac5f2d0-3b7e-4c11-9d2a-0123456789ab"


def member(pool, name=None, cpu="4", **fields):
    return node(name or f"{pool}-1", cpu, {GROUP: pool}, **fields)


def group(name, size, most, health="Healthy", scale_up="NoActivity"):
    return f"""- name: {name}
  health:
    status: {health}
    nodeCounts:
      registered:
        total: {size}
    minSize: 0
    maxSize: {most}
  scaleUp:
    status: {scale_up}
"""


def status_map(text):
    return make("v1", "ConfigMap", "cluster-autoscaler-status", "kube-system", data={"status": text})


def status(*groups):
    return status_map("autoscalerStatus: Running\nnodeGroups:\n" + "".join(groups))


def general(most=5, **state):
    return [member("general"), status(group(eks("general"), 1, most, **state))]


class GroupTest(CommandTest):
    def settings(self, *groups, **more):
        section = {"nodeGroups": list(groups), **more}
        self.write(".podfit.yaml", {"version": 1, "sets": [], "clusterAutoscaler": section})

    def assert_adds(self, report, **counts):
        added = {each["pool"]: each["count"] for each in report.workload["scaleUps"]}
        self.assertEqual((report.workload["verdict"], added), ("scales-up", counts), report.text)

    def assert_refused(self, report, reasons):
        self.assertEqual(report.workload["verdict"], "pending", report.text)
        messages = [each["message"] for each in report.workload["autoscalerRefusals"]]
        self.assertEqual(messages, ["pod didn't trigger scale-up: " + reasons])


class Growth(GroupTest):
    def test_pods_are_packed_beside_daemon_sets(self):
        change = deployment(replicas=6, cpu="2")
        self.assert_adds(self.check(change, general()), general=2)
        self.assert_adds(self.check(change, [*general(), workload("DaemonSet", "agent", cpu="100m")]), general=4)
        elsewhere = workload("DaemonSet", "agent", cpu="100m", nodeSelector={"disk": "ssd"})
        self.assert_adds(self.check(change, [*general(), elsewhere]), general=2)

    def test_live_pods_stand_for_a_daemon_set_that_the_snapshot_lacks(self):
        agent = owned(bound(pod("agent-x", cpu="100m"), "general-1"), "DaemonSet", "agent")
        self.assert_adds(self.check(deployment(replicas=4, cpu="2"), [*general(), agent]), general=3)

    def test_the_least_wasteful_group_grows_and_then_the_next(self):
        def cluster(most):
            groups = status(group(eks("large"), 1, 5), group(eks("small"), 1, most))
            return [member("large", cpu="16", unschedulable=True), member("small", unschedulable=True), groups]

        self.assert_adds(self.check(deployment(cpu="3"), cluster(5)), small=1)
        self.assert_adds(self.check(deployment(replicas=5, cpu="3"), cluster(5)), large=1)
        self.assert_adds(self.check(deployment(replicas=6, cpu="4"), cluster(2)), small=1, large=2)

    def test_anti_affinity_by_host_gives_a_node_for_each_replica(self):
        change = deployment(replicas=1000, cpu="10m", affinity=pod_rule("podAntiAffinity", "web"))
        self.assert_adds(self.check(change, general(2000)), general=999)

    def test_each_group_says_why_it_does_not_grow(self):
        nodes = [member("a"), member("b", cpu="8", unschedulable=True), member("c"), member("d")]
        groups = status(
            group(eks("a"), 1, 5),
            group(eks("b"), 1, 1),
            group(eks("c"), 1, 5, scale_up="Backoff"),
            group(eks("d"), 1, 5, health="Unhealthy"),
        )
        report = self.check(deployment(cpu="6"), [*nodes, groups])
        self.assert_refused(
            report,
            "1 Insufficient cpu, 1 in backoff after failed scale-up, 1 max node group size reached, "
            "1 not ready for scale-up",
        )
        self.assert_says(report.prose, "group b it is at its maximum of 1 node", "maximum size of the node group b")

    def test_a_group_stops_at_its_maximum(self):
        report = self.check(deployment(replicas=5, cpu="3"), general(3))
        self.assert_counts(report.workload, "pending", 5, 3, 2)
        self.assert_refused(report, "1 max node group size reached")

    def test_a_template_keeps_only_lasting_taints(self):
        groups = status(group(eks("a"), 1, 5))
        leaving = member("a", taints=[taint("ToBeDeletedByClusterAutoscaler", "1")])
        self.assert_adds(self.check(deployment(), [leaving, groups]), a=1)
        report = self.check(deployment(), [member("a", taints=[taint("team", "ml")]), groups])
        self.assert_refused(report, "1 node(s) had untolerated taint(s)")

    def test_expendable_pods_and_missing_claims_get_no_node(self):
        cluster = [*general(), priority_class("spare", -11), priority_class("least", -10)]

        def verdict(**fields):
            return self.check(deployment(replicas=2, cpu="3", **fields), cluster).workload["verdict"]

        self.assertEqual(verdict(priorityClassName="spare"), "pending")
        self.assertEqual(verdict(priorityClassName="least"), "scales-up")
        self.assertEqual(verdict(volumes=[{"name": "v", "persistentVolumeClaim": {"claimName": "no"}}]), "pending")

    def test_the_text_status_of_older_versions(self):
        text = """Cluster-autoscaler status at 2024-01-01 10:00:00 +0000 UTC:
Cluster-wide:
  Health:      Healthy (ready=1 unready=0 registered=1 longUnregistered=0)

NodeGroups:
  Name:        aks-main-12345678-vmss
  Health:      Healthy (ready=1 unready=0 registered=1 longUnregistered=0 cloudProviderTarget=1 (minSize=1, maxSize=2))
  ScaleUp:     NoActivity (ready=1 cloudProviderTarget=1)
"""
        cluster = [node(labels={"agentpool": "main"}), status_map(text)]
        self.assert_adds(self.check(deployment(replicas=2, cpu="3"), cluster), main=1)
        self.assert_refused(self.check(deployment(replicas=3, cpu="3"), cluster), "1 max node group size reached")

    def test_a_gke_pool_has_a_group_in_each_zone(self):
        url = "https://www.googleapis.com/compute/v1/projects/p/zones/{}/instanceGroups/gke-prod-eu-main-{}-grp"
        cluster = [
            node("gke-prod-eu-main-1a2b-x", labels={"cloud.google.com/gke-nodepool": "main", ZONE: "a"}),
            status(group(url.format("a", "1a2b"), 1, 1), group(url.format("b", "3c4d"), 0, 2)),
        ]
        self.assert_adds(self.check(deployment(nodeSelector={ZONE: "b"}), cluster), main=1)
        self.assert_refused(
            self.check(deployment(replicas=2, cpu="3", nodeSelector={ZONE: "a"}), cluster),
            "1 max node group size reached, 1 node(s) didn't match Pod's node affinity/selector",
        )

    def test_spread_over_zones_grows_each(self):
        spread = {"maxSkew": 1, "topologyKey": ZONE, "whenUnsatisfiable": "DoNotSchedule"}
        spread["labelSelector"] = {"matchLabels": {"app": "web"}}
        nodes = [node(zone, labels={GROUP: "general", ZONE: zone}) for zone in "abc"]
        change = deployment(replicas=12, cpu="2", topologySpreadConstraints=[spread])
        self.assert_adds(self.check(change, [*nodes, status(group(eks("general"), 3, 9))]), general=3)

    def test_no_node_starts_in_a_zone_that_is_lost(self):
        def cluster(*lost):
            down = [taint("node.kubernetes.io/unreachable")]
            nodes = [node(name, labels={GROUP: "b", ZONE: "b"}, taints=down) for name in lost]
            return [node(labels={ZONE: "a"}), *nodes, status(group(eks("b"), len(lost), 9))]

        change = deployment(nodeSelector={ZONE: "b"})
        self.assert_adds(self.check(change, cluster("b1")), b=1)
        self.assert_refused(self.check(change, cluster("b1", "b2")), "1 not ready for scale-up")

    def test_headroom_is_measured_against_the_maximum(self):
        self.assertIn("headroom-exceeded", self.check(deployment(cpu="3600m"), general(1)).rules)
        self.assertNotIn("headroom-exceeded", self.check(deployment(cpu="3600m"), general(2)).rules)

    def test_what_cannot_be_seen_is_unknown(self):
        running = bound(pod("scaler", cpu="10m", image="registry.example.com/cluster-autoscaler:v1.34.1"))
        untold = status(group("asg-1", 1, 5), group("asg-2", 1, 5))
        for cluster, words in (
            ([node(), running], "it shows no status"),
            ([node(), status_map("{ not: [yaml")], "it shows no status"),
            ([node(), status(group(eks("spare"), 0, 5))], "the node group spare is empty"),
            ([node(), node("n2"), untold], "cannot tell which nodes"),
        ):
            with self.subTest(words):
                report = self.check(deployment(replicas=3, cpu="3"), cluster)
                self.assertEqual(report.workload["verdict"], "unknown")
                self.assertIn(words, report.prose)
        self.assertEqual(self.check(deployment(cpu="5"), [node(), node("n2"), untold]).workload["verdict"], "pending")


class Settings(GroupTest):
    def test_they_win_over_the_status_and_need_none(self):
        self.settings({"name": "general", "maxSize": 3})
        self.assert_adds(self.check(deployment(replicas=3, cpu="3"), general(1)), general=2)
        self.assert_adds(self.check(deployment(replicas=3, cpu="3"), [member("general")]), general=2)

    def test_an_empty_group_grows_from_its_template(self):
        self.settings({"name": "gpu", "maxSize": 2, "template": GPU_TEMPLATE})
        change = deployment(replicas=2, gpus=1, nodeSelector={GROUP: "gpu"})
        self.assert_adds(self.check(change, general()), gpu=2)

    def test_a_gpu_group_with_no_template_is_flagged_only_for_gpu_pods(self):
        rule = "node-group-without-template"
        cluster = [member("general"), status(group(eks("general"), 1, 5), group(eks("gpu"), 0, 4))]
        self.assertIn("no known template", self.check(deployment(gpus=1), cluster).finding(rule)["message"])
        self.assertNotIn(rule, self.check(deployment(cpu="9"), cluster).rules)
        self.settings({"name": "gpu", "template": {"resources": {"cpu": 4, "memory": "16Gi"}}})
        report = self.check(deployment(gpus=1), cluster)
        self.assert_refused(report, f"2 Insufficient {GPU}")
        self.assertIn(rule, report.rules)
        self.settings({"name": "gpu", "template": GPU_TEMPLATE})
        self.assertNotIn(rule, self.check(deployment(gpus=1), cluster).rules)

    def test_a_time_out_that_is_too_short(self):
        rule = "node-provision-timeout"
        slow = {"name": "gpu", "maxSize": 2, "template": GPU_TEMPLATE, "provisionTime": "12m"}
        self.settings(slow, maxNodeProvisionTime="10m")
        self.assertIn("gives up after 10m", self.check(deployment(gpus=1), general()).finding(rule)["message"])
        self.assertNotIn(rule, self.check(deployment(), general()).rules)
        self.settings(slow)
        self.assertNotIn(rule, self.check(deployment(gpus=1), general()).rules)

    def test_faults_name_their_line(self):
        for written, words in (
            ("{maxSize: 2}", "needs a name"),
            ("{name: a, maxsize: 2}", 'did you mean "maxSize"'),
            ("{name: a, maxSize: -1}", "a number of nodes"),
            ("{name: a, minSize: 3, maxSize: 2}", "minSize is above maxSize"),
            ("{name: a, provisionTime: 10}", "a duration"),
            ("{name: a, template: {resources: {cpu: 4}}}", "cpu and memory"),
            ("{name: a, template: {resources: {cpu: 4, memory: 1GB}}}", "a quantity"),
            ("{name: a, template: {resources: {cpu: 4, memory: 1Gi, gpu: 1}}}", 'unknown resource "gpu"'),
            ("{name: a, template: {taints: [{key: a}]}}", "a key and an effect"),
            ("{name: first}", "already"),
        ):
            with self.subTest(written):
                self.write(
                    ".podfit.yaml", f"version: 1\nclusterAutoscaler:\n  nodeGroups:\n  - name: first\n  - {written}\n"
                )
                done = self.podfit("check", self.write("change.yaml", deployment()))
                self.assert_cannot_run(done, ".podfit.yaml:5:", words)


class Serverless(GroupTest):
    def test_no_pod_is_pending(self):
        for name, only in (
            ("Fargate", node(labels={COMPUTE: "fargate"})),
            ("EKS Auto Mode", node(labels={COMPUTE: "auto"})),
            ("GKE Autopilot", node("gk3-prod-pool-1-1a2b-x")),
        ):
            with self.subTest(name):
                report = self.check(deployment(cpu="8"), [only])
                self.assertEqual(report.workload["verdict"], "unknown")
                self.assertIn(name + " might add one", report.prose)

    def test_fargate_serves_only_its_namespaces_and_its_nodes_take_no_other_pod(self):
        nodes = [node(cpu="1"), node("fargate-1", labels={COMPUTE: "fargate"})]
        self.assertEqual(self.check(deployment(cpu="2"), nodes).workload["verdict"], "pending")
        there = bound(pod("other", cpu="10m"), "fargate-1")
        self.assertEqual(self.check(deployment(cpu="2"), [*nodes, there]).workload["verdict"], "unknown")


def event(reason, message, minute):
    about = {"kind": "Pod", "name": "web-old-1", "namespace": "default"}
    fields = {"reason": reason, "message": message, "lastTimestamp": f"2025-01-01T10:0{minute}:00Z"}
    return make("v1", "Event", f"web.{minute}", "default", involvedObject=about, **fields)


def node_claim(pool, kind, state, reason):
    conditions = [{"type": kind, "status": state, "reason": reason, "message": "so says the cloud"}]
    labels = {"karpenter.sh/nodepool": pool}
    return make("karpenter.sh/v1", "NodeClaim", f"{pool}-x", labels=labels, status={"conditions": conditions})


class Why(GroupTest):
    def why(self, cluster, live=None, flags=()):
        live = live or live_deployment(deployment(replicas=2, cpu="3"), ["general-1", None])
        self.write("cluster.json", basics() + cluster + live)
        report = self.answer("why", "--cluster", "cluster.json", *flags)
        self.causes = [each["cause"] for each in report.data["causes"]]
        return report

    def test_a_pod_that_waits_for_a_node_is_no_error(self):
        report = self.why(general())
        self.assert_adds(report, general=1)
        self.assertEqual((report.status, report.finding("scales-up")["severity"]), (0, "note"))
        self.assertIn("until Cluster Autoscaler adds 1 node to pool general", report.prose)
        self.assert_adds(
            self.why(general(), [bound(pod("a", cpu="3"), "general-1"), bound(pod(cpu="3"), None)]), general=1
        )

    def test_a_refusal_stands_with_the_blockers_and_a_doubt_is_unknown(self):
        self.assert_refused(self.why(general(1)), "1 max node group size reached")
        report = self.why([member("general"), status(group(eks("spare"), 0, 5))])
        self.assertEqual((report.status, report.workload["verdict"]), (0, "unknown"))

    def test_the_autoscalers_last_event_has_the_last_word(self):
        refusal = "pod didn't trigger scale-up: 1 max cluster cpu limit reached"
        no, yes = event("NotTriggerScaleUp", refusal, 2), "TriggeredScaleUp"
        report = self.why([*general(), no, event(yes, "pod triggered scale-up", 1)])
        self.assertEqual((report.status, report.workload["verdict"]), (1, "pending"))
        self.assert_says(report.prose, "podfit expects that Cluster Autoscaler adds 1 node", refusal)
        self.assertNotIn("pods run once", report.prose)
        self.assert_adds(self.why([*general(), no, event(yes, "pod triggered scale-up", 3)]), general=1)
        karpenter = event("FailedScheduling", "Failed to schedule pod, no instance type has the required offering", 1)
        self.assertEqual(self.why([*general(), karpenter]).workload["verdict"], "pending")

    def test_a_failing_node_claim_of_the_pool_overrides(self):
        report = self.why([*general(), node_claim("general", "Launched", "False", "InsufficientCapacity")])
        self.assertEqual(report.workload["verdict"], "pending")
        self.assertIn("Launched is False (InsufficientCapacity): so says the cloud", report.prose)
        self.assert_adds(self.why([*general(), node_claim("other", "Launched", "False", "LaunchFailed")]), general=1)
        self.assert_adds(
            self.why([*general(), node_claim("general", "Registered", "Unknown", "NodeNotFound")]), general=1
        )

    def assert_blames_the_limit_range(self, cluster, *flags):
        owner, replica_set, waiting = live_deployment(deployment(), [None])
        resources = {"requests": {"cpu": "1", GPU: "1"}, "limits": {GPU: "1"}}
        waiting["spec"] = {"containers": [{"name": "app", "image": "app:1", "resources": resources}]}
        report = self.why([*cluster, limit_range(default={GPU: "1"})], [owner, replica_set, waiting], flags)
        self.assertEqual((report.status, report.workload["verdict"]), (1, "pending"))
        self.assertEqual(self.causes, ["LimitRange default/bounds"])
        self.assertIn("for a device that it does not use", report.prose)
        self.assertIn(f"remove {GPU} from LimitRange", report.finding("pod-pending")["fixes"][0]["title"])

    def test_an_injected_gpu_stays_an_error_though_a_gpu_group_can_grow(self):
        self.settings({"name": "gpu", "maxSize": 2, "template": GPU_TEMPLATE})
        self.assert_blames_the_limit_range(general())

    def test_and_though_an_empty_gpu_node_pool_can(self):
        needs = [{"key": "node.kubernetes.io/instance-type", "operator": "In", "values": ["g5.xlarge"]}]
        spec = {"template": {"spec": {"requirements": needs}}}
        types = pathlib.Path(__file__).parents[1] / "formats/instance-types-v1.yaml"
        cluster = [node(), make("karpenter.sh/v1", "NodePool", "gpu", spec=spec)]
        self.assert_blames_the_limit_range(cluster, "--instance-types", str(types))


class Live(LiveTest):
    def setUp(self):
        super().setUp()
        error = "    backoffInfo:\n      errorCode: Quota\n      errorMessage: 'account\n\n        s3cr3t is full'\n"
        self.status = status(group("spare", 0, 2, scale_up="Backoff") + error, group("asg", 1, 2))

    def assert_grows_once(self, *flags):
        report = self.report(self.write("change.json", deployment(replicas=3, cpu="3")), *flags)
        self.assert_counts(report.workload, "pending", 3, 2, 1)
        self.assert_says(report.prose, "after a failed scale-up (Quota)", "its maximum of 2 nodes")

    def test_a_snapshot_keeps_the_status_but_for_the_clouds_words(self):
        listed = Reply({"kind": "List", "metadata": {}, "items": [self.status]})
        self.api.intercept = lambda request: listed if request.path == "/api/v1/configmaps" else None
        self.assertEqual(self.saved(kind="ConfigMap"), ["cluster-autoscaler-status"])
        self.assert_grows_once("--cluster", "saved.json")

    def test_a_live_check_asks_for_the_status_by_its_name(self):
        path = "/api/v1/namespaces/kube-system/configmaps/cluster-autoscaler-status"
        self.api.intercept = lambda request: Reply(self.status) if request.path == path else None
        self.assert_grows_once("--live")
