"""What is not modelled never reads as healthy."""

from support import CommandTest, bound, deployment, job, limit_range, make, node, pod, quota, workload


class Unknown(CommandTest):
    def assert_unknown(self, report, *words):
        self.assertEqual((report.status, report.workload["verdict"]), (0, "unknown"))
        self.assertEqual(report.workload["placements"], [])
        self.assert_says(report.finding("not-evaluated")["message"], *words)

    def test_no_nodes(self):
        for change in (deployment(), workload("DaemonSet"), job(), pod(nodeName="n1")):
            self.assert_unknown(self.check(change), "no nodes")
        self.assert_unknown(self.check(deployment(), []), "no nodes")

    def test_admission_needs_no_nodes(self):
        self.assertEqual(self.check([deployment(replicas=2), quota({"pods": "1"})]).verdicts, {"web": "rejected"})
        self.assertEqual(self.check([workload("DaemonSet"), limit_range(min={"cpu": "2"})]).status, 1)

    def test_a_daemon_set_over_its_quota_needs_no_nodes(self):
        report = self.check([workload("DaemonSet", cpu=None), quota({"requests.cpu": "1"})])
        self.assertEqual(report.verdicts, {"web": "rejected"})

    def test_another_scheduler(self):
        self.assert_unknown(self.check(deployment(schedulerName="volcano"), [node()]), "volcano")

    def test_kueue(self):
        queued = job()
        queued["metadata"]["labels"] = {"kueue.x-k8s.io/queue-name": "research"}
        self.assert_unknown(self.check(queued, [node()]), "Kueue")
        queued["spec"]["suspend"] = True
        self.assert_unknown(self.check(queued, [node()]), "Kueue")

    def test_a_job_that_another_controller_manages(self):
        self.assert_unknown(self.check(job(spec={"managedBy": "example.com/other"}), [node()]), "example.com/other")

    def test_a_device_claim(self):
        claims = [{"name": "gpu", "resourceClaimTemplateName": "one-gpu"}]
        self.assert_unknown(self.check(deployment(resourceClaims=claims), [node()]), "resourceClaims")

    def test_a_kind_that_may_make_pods(self):
        report = self.check(make("example.com/v1", "Database", "orders", spec={"replicas": 3}), [node()])
        self.assert_unknown(report, "Database")
        self.assertEqual(report.workload["kind"], "Database")

    def test_a_custom_kind_with_a_built_in_name(self):
        self.assert_unknown(self.check({**job(), "apiVersion": "batch.volcano.sh/v1alpha1"}, [node()]), "volcano")

    def test_a_kind_that_makes_none(self):
        report = self.check(make("monitoring.coreos.com/v1", "ServiceMonitor", "web"), [node()], "--fail-on-unknown")
        self.assertEqual((report.status, report.workloads), (0, {}))

    def test_a_claim_that_a_partial_snapshot_may_hide(self):
        volumes = [{"name": "data", "persistentVolumeClaim": {"claimName": "data"}}]
        self.assert_unknown(self.check(deployment(volumes=volumes), [node()], whole=False), "PersistentVolumeClaim")

    def test_a_priority_that_the_snapshot_does_not_give(self):
        cluster = [node(), bound(pod("other", cpu="4"))]
        self.assert_unknown(self.check(deployment(priorityClassName="gold"), cluster, whole=False), "PriorityClass")

    def test_the_summary_leads_with_unknowns(self):
        change = [deployment("a"), deployment("b", cpu="9"), deployment("c", schedulerName="volcano")]
        self.assertRegex(self.check(change, [node()]).text.splitlines()[-1], r"^1 unknown\b")
