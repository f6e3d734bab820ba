"""The order in which a change applies, its merge with live objects, and how its workloads compete."""

import json

from support import (
    CommandTest,
    bound,
    cron_job,
    deployment,
    job,
    limit_range,
    live_deployment,
    make,
    namespace,
    node,
    pod,
    pod_rule,
    priority_class,
    quota,
    stateful_set,
    workload,
)


def with_last_applied(manifest):
    annotations = {"kubectl.kubernetes.io/last-applied-configuration": json.dumps(manifest)}
    return {**manifest, "metadata": {**manifest["metadata"], "annotations": annotations}}


class Order(CommandTest):
    def test_what_a_workload_needs_may_follow_it(self):
        web = deployment(serviceAccountName="robot", priorityClassName="gold")
        web["metadata"]["namespace"] = "shop"
        change = [web, make("v1", "ServiceAccount", "robot", "shop"), priority_class("gold", 5), namespace("shop")]
        self.assertEqual(self.check(change, [node()]).verdicts, {"web": "runs"})

    def test_what_restricts_a_workload_may_follow_it(self):
        for policy in (quota({"requests.cpu": "1"}), limit_range(min={"cpu": "3"})):
            self.assertEqual(self.check([deployment(cpu="2"), policy], [node()]).verdicts, {"web": "rejected"})

    def test_a_missing_namespace_fails(self):
        web = deployment()
        web["metadata"]["namespace"] = "shop"
        report = self.check(web, [node()])
        self.assertEqual(report.status, 1)
        self.assertIn('namespaces "shop" not found', report.workload["message"])


class Merge(CommandTest):
    def test_an_omitted_field_keeps_its_live_value(self):
        report = self.check(deployment(replicas=None), [node(), *live_deployment(deployment(replicas=3), ["n1"] * 3)])
        self.assert_counts(report.workload, "runs", 3, 0, 0)

    def test_a_field_that_was_last_applied_is_removed(self):
        live = live_deployment(with_last_applied(deployment(replicas=3)), ["n1"] * 3)
        self.assert_counts(self.check(deployment(replicas=None), [node(), *live]).workload, "runs", 1, 0, 0)

    def test_a_selector_set_by_somebody_else_still_blocks(self):
        old = deployment(nodeSelector={"disk": "ssd"})
        for live, verdict in ((old, "pending"), (with_last_applied(old), "runs")):
            report = self.check(deployment(image="app:2"), [node(), *live_deployment(live, ["n1"])])
            self.assertEqual(report.verdicts, {"web": verdict})

    def test_a_null_is_dropped_as_apply_drops_it(self):
        web = pod()
        web["spec"]["containers"][0]["resources"]["requests"] = {"cpu": None}
        admitted = self.check(web, None, "--explain").workload["pod"]
        self.assertNotIn("requests", admitted["spec"]["containers"][0].get("resources", {}))

    def test_an_immutable_field(self):
        report = self.check(job(image="app:2"), [node(), job()])
        self.assertEqual(report.verdicts, {"task": "invalid"})
        self.assertIn("field is immutable", report.workload["message"])

    def test_an_unchanged_bare_pod(self):
        self.assert_counts(self.check(pod(cpu="3"), [node(), bound(pod(cpu="3"))]).workload, "runs", 1, 0, 0)


class Competition(CommandTest):
    def test_equals_go_in_input_order(self):
        report = self.check([deployment("z", cpu="3"), deployment("a", cpu="3")], [node()])
        self.assertEqual(report.verdicts, {"z": "runs", "a": "pending"})

    def test_priority_goes_first_and_need_not_preempt(self):
        report = self.check([deployment("a", cpu="3"), deployment("b", cpu="3", priorityClassName="high")], [node()])
        self.assertEqual(report.verdicts, {"a": "pending", "b": "runs"})
        self.assertNotIn("preempts-pods", report.rules)

    def test_quota_is_shared(self):
        report = self.check([deployment("a", 2), deployment("b", 2)], [node(), quota({"pods": "3"})])
        self.assert_counts(report.workloads["a"], "runs", 2, 2, 0)
        self.assert_counts(report.workloads["b"], "rejected", 2, 1, 0)

    def test_a_later_workload_frees_room_or_quota(self):
        live = live_deployment(deployment("old", 4), ["n1"] * 4)
        for cluster in ([node()], [node(cpu="64"), quota({"pods": "4"})]):
            report = self.check([deployment("new", 2), deployment("old", 2)], cluster + live)
            self.assert_counts(report.workloads["new"], "runs", 2, 2, 0)

    def test_a_later_workload_satisfies_an_affinity(self):
        report = self.check([deployment(affinity=pod_rule("podAffinity", "cache")), deployment("cache")], [node()])
        self.assertEqual(report.verdicts, {"web": "runs", "cache": "runs"})

    def test_a_pod_that_was_pending_takes_freed_room_first(self):
        cluster = [node(), *live_deployment(deployment("old", 2, cpu="2"), ["n1"] * 2), bound(pod(cpu="2"), None)]
        report = self.check([deployment("new", cpu="2"), deployment("old", 1, cpu="2")], cluster)
        self.assertEqual(report.verdicts, {"new": "pending", "old": "runs"})


class Jobs(CommandTest):
    def test_cron_jobs_hold_no_room(self):
        report = self.check([cron_job("a", cpu="3"), cron_job("b", cpu="3"), deployment()], [node()])
        self.assertEqual(set(report.verdicts.values()), {"runs"})
        self.assertEqual(report.workloads["a"]["kind"], "CronJob")

    def test_a_cron_job_that_cannot_run(self):
        self.assert_counts(self.check(cron_job(cpu="5"), [node()]).workload, "pending", 1, 0, 1)

    def test_a_cron_job_evicts_nothing_from_under_the_others(self):
        report = self.check([cron_job(cpu="4", priorityClassName="high"), deployment(cpu="4")], [node()])
        self.assertEqual(report.verdicts, {"nightly": "runs", "web": "runs"})

    def test_a_suspended_job_makes_no_pods(self):
        report = self.check([job(spec={"suspend": True}, cpu="4"), deployment(cpu="4")], [node()])
        self.assertEqual((report.status, report.workloads["task"]["placements"]), (0, []))

    def test_completions_cap_parallelism(self):
        report = self.check(job(spec={"parallelism": 9, "completions": 2}), [node()])
        self.assert_counts(report.workload, "runs", 2, 2, 0)


class Sizes(CommandTest):
    def test_the_largest_replica_count(self):
        most = 2**31 - 1
        self.assert_counts(self.check(deployment(replicas=most), [node()]).workload, "pending", most, 4, most - 4)

    def test_an_ordered_set_stops_at_its_first_pending_pod(self):
        self.assert_counts(self.check(stateful_set(replicas=10**9), [node()]).workload, "pending", 10**9, 4, 1)

    def test_a_daemon_set_follows_the_nodes(self):
        report = self.check(workload("DaemonSet"), [node(), node("n2", cpu="500m"), node("n3", unschedulable=True)])
        self.assert_counts(report.workload, "pending", 3, 2, 1)
        self.assertEqual([each["nodes"] for each in report.workload["blockers"]], [["n2"]])
