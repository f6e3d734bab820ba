"""Updates to running workloads: where they stick, and whom to blame."""

from support import (
    CommandTest,
    bound,
    deployment,
    limit_range,
    live_deployment,
    live_stateful_set,
    node,
    owned,
    pod,
    quota,
    stateful_set,
    status,
    taint,
    workload,
)


def rolling(surge, unavailable):
    return {"strategy": {"rollingUpdate": {"maxSurge": surge, "maxUnavailable": unavailable}}}


def partition(ordinal):
    return {"updateStrategy": {"type": "RollingUpdate", "rollingUpdate": {"partition": ordinal}}}


class Deployments(CommandTest):
    def setUp(self):
        super().setUp()
        self.live = live_deployment(deployment(replicas=3), ["n1"] * 3)

    def test_no_room_for_the_surge(self):
        report = self.check(deployment(replicas=3, image="app:2"), [node(cpu="3"), *self.live])
        self.assert_counts(report.workload, "pending", 3, 0, 1)
        self.assert_says(report.prose, "3 old pods", "0 new pods", "maxSurge 1", "maxUnavailable 0")

    def test_stuck_half_way(self):
        report = self.check(deployment(replicas=3, cpu="2"), [node(cpu="5"), *self.live])
        self.assert_counts(report.workload, "pending", 3, 1, 1)
        self.assert_says(report.prose, "2 old pods", "1 new pod ")

    def test_no_quota_for_the_surge(self):
        report = self.check(deployment(replicas=3, image="app:2"), [node(), quota({"pods": "3"}), *self.live])
        self.assertEqual((report.status, report.verdicts), (1, {"web": "rejected"}))
        self.assert_says(report.prose, "3 old pods", "exceeded quota: budget")

    def test_strategies_that_need_no_spare_room(self):
        for spec in (rolling(0, 1), {"strategy": {"type": "Recreate"}}):
            report = self.check(deployment(replicas=3, spec=spec, image="app:2"), [node(cpu="3"), *self.live])
            self.assert_counts(report.workload, "runs", 3, 3, 0)

    def test_paused(self):
        report = self.check(deployment(replicas=3, spec={"paused": True}, cpu="9"), [node(), *self.live])
        self.assertEqual((report.status, report.workload["scheduled"]), (0, 0))
        self.assertIn("paused", report.text)

    def test_unready_old_pods_make_way_for_their_cure(self):
        for each in self.live[2:]:
            each["status"] = status(ready=False)
        report = self.check(deployment(replicas=3, image="app:2"), [node(), *self.live])
        self.assert_counts(report.workload, "runs", 3, 3, 0)


class StatefulSets(CommandTest):
    def setUp(self):
        super().setUp()
        self.live = live_stateful_set(stateful_set(replicas=3), ["n1"] * 3)

    def test_stuck_half_way(self):
        report = self.check(stateful_set(replicas=3, cpu="2"), [node(), *self.live])
        self.assert_says(report.prose, "1 old pod ", "1 new pod ", "db-1")

    def test_partition(self):
        report = self.check(stateful_set(replicas=3, spec=partition(2), cpu="2"), [node(), *self.live])
        self.assertEqual(report.workload["placements"], [{"pod": "db-2", "node": "n1"}])
        self.assertIn("2 old pods", report.text)

    def test_a_crashing_pod_holds_up_an_ordered_update(self):
        self.live[1]["status"] = status(ready=False)
        report = self.check(stateful_set(replicas=3, image="app:2"), [node(), *self.live])
        self.assertEqual(report.verdicts, {"db": "unknown"})
        self.assertIn("db-0", report.finding("not-evaluated")["message"])

    def test_a_pod_that_cannot_pull_its_image_holds_up_an_ordered_update(self):
        waiting = {"name": "app", "ready": False, "state": {"waiting": {"reason": "ImagePullBackOff"}}}
        self.live[1]["status"] = {**status("Pending", ready=False), "containerStatuses": [waiting]}
        report = self.check(stateful_set(replicas=3, image="app:2"), [node(), *self.live])
        self.assertEqual(report.verdicts, {"db": "unknown"})


class DaemonSets(CommandTest):
    def test_a_dead_node_is_not_taken_to_start_pods(self):
        old = workload("DaemonSet", tolerations=[{"operator": "Exists"}])
        lost = owned(bound(pod("web-old", {"app": "web"})), "DaemonSet", "web")
        lost["status"] = status(ready=False)
        dead = node(
            taints=[taint("node.kubernetes.io/unreachable", effect=each) for each in ("NoSchedule", "NoExecute")]
        )
        dead["status"]["conditions"] = [{"type": "Ready", "status": "Unknown"}]
        change = workload("DaemonSet", image="app:2", tolerations=[{"operator": "Exists"}])
        self.assertEqual(self.check(change, [dead, old, lost]).verdicts, {"web": "unknown"})


class Blame(CommandTest):
    def assert_severity(self, report, rule, severity):
        self.assertEqual((report.finding(rule)["severity"], report.status), (severity, int(severity == "error")))

    def test_a_failure_that_was_there_before_is_a_warning(self):
        web = deployment(replicas=2, cpu="3")
        self.assert_severity(self.check(web, [node(), *live_deployment(web, ["n1", None])]), "pod-pending", "warning")

    def test_a_refusal_that_was_there_before_is_a_warning(self):
        cluster = [node(), quota({"pods": "1"}), *live_deployment(deployment(replicas=2), ["n1"])]
        self.assert_severity(self.check(deployment(replicas=2), cluster), "pod-rejected", "warning")
        self.assert_severity(self.check(deployment(replicas=3), cluster), "pod-rejected", "error")

    def test_adding_to_a_failure_is_an_error(self):
        cluster = [node(), *live_deployment(deployment(replicas=2, cpu="3"), ["n1", None])]
        self.assert_severity(self.check(deployment(replicas=3, cpu="3"), cluster), "pod-pending", "error")

    def test_scaling_up_behind_a_pending_pod_is_an_error(self):
        cluster = [node(), *live_stateful_set(stateful_set(replicas=2, cpu="3"), ["n1", None])]
        self.assert_severity(self.check(stateful_set(replicas=9, cpu="3"), cluster), "pod-pending", "error")

    def test_the_cure_passes(self):
        cluster = [node(), *live_deployment(deployment(cpu="9"), [None])]
        report = self.check(deployment(), cluster)
        self.assertEqual((report.status, report.verdicts), (0, {"web": "runs"}))

    def test_resuming_a_rollout_that_is_refused_is_an_error(self):
        live = live_deployment(deployment(), ["n1"])
        live[0] = deployment(spec={"paused": True}, image="app:2")
        report = self.check(deployment(spec={"paused": False}, image="app:2"), [node(), quota({"pods": "1"}), *live])
        self.assert_severity(report, "pod-rejected", "error")

    def test_lowering_a_partition_that_loses_a_pod_is_an_error(self):
        live = live_stateful_set(stateful_set(replicas=2, cpu="2"), ["n1"] * 2)
        revisions = {"currentRevision": "db-old", "updateRevision": "db-new"}
        live[0] = {**stateful_set(replicas=2, spec=partition(2)), "status": revisions}
        report = self.check(stateful_set(replicas=2, spec=partition(0)), [node(), limit_range(min={"cpu": "2"}), *live])
        self.assert_severity(report, "pod-rejected", "error")
