"""Snapshots that are partial, split, written by hand or broken."""

from support import (
    CommandTest,
    basics,
    bound,
    deployment,
    live_deployment,
    node,
    owned,
    pod,
    quota,
    status,
    to_text,
)


class Partial(CommandTest):
    def test_named_objects_are_assumed_with_one_note(self):
        change = [deployment(name, serviceAccountName="robot", priorityClassName="gold") for name in ("a", "b")]
        change[0]["metadata"]["namespace"] = "shop"
        report = self.check(change, [node()], whole=False)
        self.assertEqual(report.verdicts, {"a": "runs", "b": "runs"})
        self.assertEqual(report.finding("partial-snapshot")["severity"], "note")
        self.assertEqual(report.text.count("kubectl get"), 1)
        self.assertIn("kubectl get namespaces,nodes,", report.text)

    def test_a_whole_snapshot_assumes_nothing(self):
        report = self.check(deployment(serviceAccountName="robot"), [node(), bound(pod("other"))])
        self.assertEqual(report.verdicts, {"web": "rejected"})
        self.assertNotIn("partial-snapshot", report.rules)

    def test_a_snapshot_of_nodes_alone_says_that_they_are_taken_to_be_empty(self):
        message = self.check(deployment(), [node()], whole=False).finding("partial-snapshot")["message"]
        self.assertRegex(message, r"\b[Pp]ods\b")

    def test_without_the_live_deployment_a_rollout_is_no_certain_failure(self):
        live = [each for each in live_deployment(deployment(cpu="3"), ["n1"]) if each["kind"] == "Pod"]
        self.assertEqual(self.check(deployment(cpu="3"), [node(), *live], whole=False).status, 0)

    def test_a_rollout_is_found_without_replica_sets(self):
        live = [each for each in live_deployment(deployment(cpu="3"), ["n1"]) if each["kind"] != "ReplicaSet"]
        self.assertEqual(self.check(deployment(cpu="3"), [node(), *live]).verdicts, {"web": "runs"})
        self.assertEqual(self.check(deployment(cpu="3", image="app:2"), [node(), *live]).verdicts, {"web": "pending"})


class Files(CommandTest):
    def check_files(self, change, *snapshots):
        flags = [f"--cluster={self.write(f'part{index}', each)}" for index, each in enumerate(snapshots)]
        return self.report(self.write("change.json", change), *flags)

    def test_pods_may_come_before_their_nodes(self):
        report = self.check_files(deployment(replicas=2), [bound(pod("other", cpu="3"))], [node()], basics())
        self.assert_counts(report.workload, "pending", 2, 1, 1)

    def test_overlapping_files_count_nothing_twice(self):
        part = [node(), bound(pod("other", cpu="2"))]
        self.assert_counts(self.check_files(deployment(replicas=3), part, part).workload, "pending", 3, 2, 1)

    def test_written_by_hand(self):
        snapshot = """
            apiVersion: v1
            kind: Node
            metadata: {name: n1}
            status:
              allocatable: {cpu: 4, memory: 8Gi, pods: 110}
            ---
            apiVersion: v1
            kind: Pod
            metadata: {name: other}
            spec:
              nodeName: n1
              containers:
              - {name: app, image: app, resources: {limits: {cpu: 2.5}}}
        """
        self.assert_counts(self.check_files(deployment(replicas=2), snapshot).workload, "pending", 2, 1, 1)

    def test_allocatable_defaults_to_capacity(self):
        host = node()
        host["status"] = {"capacity": host["status"]["allocatable"]}
        self.assertEqual(self.check(deployment(), [host]).verdicts, {"web": "runs"})

    def test_a_pod_written_by_hand_has_the_priority_of_its_class(self):
        cluster = [node(), bound(pod("vital", cpu="4", priorityClassName="high"))]
        report = self.check(deployment(priorityClassName="low"), cluster)
        self.assertEqual((report.workload["verdict"], report.workload["preempts"]), ("pending", []))

    def test_a_quota_with_no_status_counts_the_live_pods(self):
        cluster = [node(), quota({"requests.cpu": "2"}), bound(pod("other"))]
        self.assert_counts(self.check(deployment(replicas=2), cluster).workload, "rejected", 2, 1, 0)

    def test_broken_snapshots_stop_the_run(self):
        change = self.write("change.json", deployment())
        broken = {
            "empty": "",
            "cut": to_text([node(), node("n2")])[:-40],
            "quantity": [node(cpu="four")],
            "refusal": "error: You must be logged in to the server (Unauthorized)\n",
        }
        for name, content in broken.items():
            with self.subTest(name):
                self.assert_cannot_run(self.podfit("check", change, "--cluster", self.write(name, content)), name)


class LivePods(CommandTest):
    def test_finished_pods_hold_nothing(self):
        done = [{**bound(pod(each.lower(), cpu="4")), "status": status(each)} for each in ("Succeeded", "Failed")]
        report = self.check(deployment(cpu="4"), [node(), quota({"pods": "1"}), *done])
        self.assertEqual(report.verdicts, {"web": "runs"})

    def test_an_unready_pod_holds_its_room(self):
        crashing = {**bound(pod("other", cpu="4")), "status": status(ready=False)}
        self.assertEqual(self.check(deployment(), [node(), crashing]).verdicts, {"web": "pending"})

    def test_a_pending_pod_holds_no_room(self):
        self.assertEqual(self.check(deployment(), [node(), bound(pod("big", cpu="9"), None)]).verdicts, {"web": "runs"})

    def test_a_nominated_node_is_respected(self):
        waiting = owned(bound(pod("vip", cpu="4", priority=1000), None), "ReplicaSet", "vip")
        waiting["status"]["nominatedNodeName"] = "n1"
        self.assertEqual(self.check(deployment(), [node(), waiting]).verdicts, {"web": "pending"})

    def test_a_terminating_pod_frees_its_room(self):
        leaving = bound(pod("old", cpu="4"))
        leaving["metadata"]["deletionTimestamp"] = "2024-02-01T00:00:00Z"
        self.assertEqual(self.check(deployment(), [node(), leaving]).verdicts, {"web": "runs"})
