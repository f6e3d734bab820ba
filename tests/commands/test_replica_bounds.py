"""The bounds that an autoscaler holds a workload to, whatever the load."""

from support import CommandTest, annotated, basics, deployment, hpa, live_deployment, make, node, quota, stateful_set


def scaled_object(annotations=None, **spec):
    body = {"scaleTargetRef": {"name": "web"}, **spec}
    return make("keda.sh/v1alpha1", "ScaledObject", "web", "default", annotations=annotations, spec=body)


class ReplicaBounds(CommandTest):
    def desired(self, change, *live):
        return self.check(change, [node(cpu="64"), *live]).workload["desired"]

    def test_the_count_is_brought_within_the_bounds(self):
        for replicas, desired in [(None, 2), (1, 2), (3, 3), (9, 4), (0, 0)]:
            self.assertEqual(self.desired([deployment(replicas=replicas), hpa(least=2, most=4)]), desired)
            self.assertEqual(self.desired([deployment(replicas=replicas)], hpa(least=2, most=4)), desired)
        self.assertEqual(self.desired([stateful_set(), hpa(least=2, most=4, target="db", kind="StatefulSet")]), 2)

    def test_an_hpa_that_is_invalid_or_for_something_else_does_nothing(self):
        for each in (
            hpa(least=5, most=4),
            hpa(least=2, most=4, target="api"),
            hpa(least=2, most=4, kind="StatefulSet"),
            hpa(least=2, most=4, scaleTargetRef={"apiVersion": "example.com/v1", "kind": "Deployment", "name": "web"}),
        ):
            self.assertEqual(self.desired([deployment(), each]), 1)

    def test_a_minimum_that_does_not_fit_fails(self):
        report = self.check([deployment(replicas=None, cpu="3"), hpa(least=2, most=4)], [node()])
        self.assert_counts(report.workload, "pending", 2, 1, 1)
        self.assertEqual((report.status, report.rules), (1, ["pod-pending"]))
        self.assert_says(report.text, "HorizontalPodAutoscaler default/web scales it to 2 replicas", '"minReplicas": 2')
        report = self.check([deployment(), hpa(least=2, most=4)], [node(), quota({"pods": "1"})])
        self.assert_says(report.text, "1 of 2 pods can be created", "scales it to 2 replicas")

    def test_a_count_below_the_minimum_leaves_a_live_workload_as_it_is(self):
        live = live_deployment(deployment(replicas=2), ["n1", "n1"])
        self.assertIn("2 of 2 pods, unchanged", self.check([deployment(), hpa(least=2, most=2)], [node(), *live]).text)

    def test_an_hpa_of_a_later_wave_raises_the_count_but_spares_no_pod(self):
        later = annotated(hpa(least=2, most=4), {"argocd.argoproj.io/sync-wave": "1"})
        self.assertEqual([self.desired([deployment(replicas=each), later]) for each in (1, 9)], [2, 9])

    def test_a_minimum_that_is_raised_alone(self):
        cluster = [node(), *live_deployment(deployment(), ["n1"])]
        report = self.check([hpa(least=6, most=8)], cluster)
        self.assertEqual(report.status, 1)
        self.assert_points_at(report.finding("hpa-maximum-unreachable"), '"minReplicas"')
        self.assert_says(report.text, "only 4 of 6 pods will run", "lower the minimum to 4")
        report = self.check([hpa(least=4, most=8)], cluster)
        self.assertEqual(report.status, 0)
        self.assertIn("lower maxReplicas to 4", report.text)

    def test_keda(self):
        for replicas, each, desired in [
            (1, scaled_object(minReplicaCount=3), 3),
            (0, scaled_object(minReplicaCount=3), 3),
            (0, scaled_object(minReplicaCount=3, idleReplicaCount=0), 0),
            (0, scaled_object(), 0),
            (9, scaled_object(maxReplicaCount=5), 5),
            (1, scaled_object({"autoscaling.keda.sh/paused": "true"}, minReplicaCount=3), 1),
        ]:
            self.assertEqual(self.desired([deployment(replicas=replicas), each]), desired)

    def test_an_outage_meets_the_minimum(self):
        cluster = self.write("cluster.json", [*basics(), node("n1"), node("n2")])
        for change, has_downtime in [([deployment()], True), ([deployment(), hpa(least=2, most=4)], False)]:
            done = self.podfit("outage", self.write("change.json", change), "--cluster", cluster)
            self.assertEqual((done.returncode, "outage-downtime" in done.stdout), (0, has_downtime), done.stderr)
