"""headroom-exceeded, and what happens at a HorizontalPodAutoscaler's maximum."""

import json

from support import CommandTest, bound, deployment, hpa, live_deployment, make, node, pod, pod_rule, quota

POOL = "eks.amazonaws.com/nodegroup"


def busy(cpu, node_name="n1"):
    return bound(pod(f"busy-{node_name}", cpu=cpu), node_name)


class Headroom(CommandTest):
    def test_a_rise_to_above_the_limit_warns(self):
        cluster = [node(cpu="10"), busy("7")]
        self.assertEqual(self.check([deployment(cpu="1")], cluster).rules, [])
        report = self.check([deployment(cpu="2")], cluster)
        found = report.finding("headroom-exceeded")
        self.assertEqual((report.status, found["severity"]), (0, "warning"))
        self.assertEqual(found["message"], "cpu requests of the cluster go from 70% to 90%, which is above 80%")
        self.assert_points_at(found, '"cpu": "2"')
        (entry,) = json.loads((self.folder / "report.json").read_bytes())["headroom"]
        self.assertEqual([entry[key] for key in ("before", "after", "peak", "total")], [7000, 9000, 9000, 10000])

    def test_a_pool_that_was_above_it_already(self):
        report = self.check([deployment(cpu="100m")], [node(cpu="10"), busy("9")])
        self.assertIn("from 90% to 91%", report.finding("headroom-exceeded")["message"])

    def test_each_pool_is_measured_by_itself(self):
        for label, settings in [(POOL, ""), ("team", "poolLabel: team\n")]:
            self.write(".podfit.yaml", "version: 1\nsets: []\n" + settings)
            cluster = [node("n1", "4", {label: "small"}), node("n2", "64", {label: "large"})]
            report = self.check([deployment(cpu="3500m", nodeSelector={label: "small"})], cluster)
            self.assertIn("pool small go from 0% to 88%", report.finding("headroom-exceeded")["message"])

    def test_the_gate(self):
        change, cluster = [deployment(cpu="2")], [node(cpu="10"), busy("7")]
        for limit, status, severity in [("50", 1, "error"), ("85%", 1, "error"), ("90", 0, "warning")]:
            report = self.check(change, cluster, "--max-utilization", limit)
            self.assertEqual((report.status, report.finding("headroom-exceeded")["severity"]), (status, severity))
        for wrong in ("0.8", "high", "250"):
            self.assert_cannot_run(self.podfit("check", "change.yaml", "--max-utilization", wrong), "--max-utilization")
        self.assertIn("--max-utilization was not checked", self.check(change, None, "--max-utilization", "80").text)

    def test_a_change_that_lowers_use_or_changes_nothing_never_fails(self):
        cluster = [node(cpu="10"), busy("5"), *live_deployment(deployment(replicas=2, cpu="2"), ["n1", "n1"])]
        for change in (
            deployment(replicas=2, cpu="2"),
            deployment(replicas=1, cpu="2"),
            deployment(replicas=2, cpu="1"),
        ):
            report = self.check([change], cluster, "--max-utilization", "50")
            self.assertEqual((report.status, report.rules), (0, []))

    def test_the_peak_of_a_rollout_counts(self):
        cluster = [node(cpu="10"), *live_deployment(deployment(replicas=2, cpu="3"), ["n1", "n1"])]
        report = self.check([deployment(replicas=2, cpu="3", image="app:2")], cluster)
        self.assertIn("stay at 60%, but reach 90% during the rollout", report.finding("headroom-exceeded")["message"])
        in_place = {"strategy": {"type": "Recreate", "rollingUpdate": None}}
        self.assertEqual(self.check([deployment(replicas=2, cpu="3", image="app:2", spec=in_place)], cluster).rules, [])

    def test_the_old_side_excuses_no_further_rise(self):
        self.write("old.json", [deployment(cpu="2")])
        for cpu, rules in [("2", []), ("2500m", ["headroom-exceeded"])]:
            self.assertEqual(
                self.check([deployment(cpu=cpu)], [node(cpu="10"), busy("7")], "--base", "old.json").rules, rules
            )


class HpaMaximum(CommandTest):
    def test_all_fit(self):
        report = self.check([deployment(), hpa(most=4)], [node()])
        self.assertEqual(
            (report.rules, report.workload["atMaximum"]), ([], {"replicas": 4, "running": 4, "verdict": "runs"})
        )
        self.assertIn("at its autoscaler's maximum of 4 all fit", report.prose)

    def test_keda_is_not_called_an_hpa(self):
        spec = {"scaleTargetRef": {"name": "web"}, "maxReplicaCount": 3}
        report = self.check(
            [deployment(), make("keda.sh/v1alpha1", "ScaledObject", "web", "default", spec=spec)], [node()]
        )
        self.assertIn("at its autoscaler's maximum of 3 all fit", report.prose)
        self.assertNotIn("HPA", report.text)

    def test_the_nodes_or_a_quota_stop_it(self):
        for extra, running, words in [([], 4, "Insufficient cpu"), ([quota({"pods": "3"})], 3, "exceeded quota")]:
            report = self.check([deployment(), hpa(most=10)], [node(), *extra])
            found = report.finding("hpa-maximum-unreachable")
            self.assertEqual((report.status, report.workload["verdict"]), (0, "runs"))
            self.assertIn(f"only {running} of 10 pods would run", found["message"])
            self.assertIn(words, found["kubernetesMessage"])
            self.assert_points_at(found, '"maxReplicas"')

    def test_live_replicas_repel_the_new_ones(self):
        live = live_deployment(deployment(affinity=pod_rule("podAntiAffinity", "web")), ["n1"])
        report = self.check([hpa(most=3)], [node("n1"), node("n2"), *live])
        self.assertIn("only 2 of 3 pods", report.finding("hpa-maximum-unreachable")["message"])
