"""Argo Rollouts: each strategy at its peak, live ReplicaSets, and workloadRef."""

from support import (
    REQUIRED,
    CommandTest,
    bound,
    deployment,
    limit_range,
    live_deployment,
    make,
    node,
    owned,
    pod_spec,
    quota,
)
from test_base import GitTest

HASH = "rollouts-pod-template-hash"
ROUTED = {"trafficRouting": {"nginx": {"stableIngress": "web"}}, "stableService": "a", "canaryService": "b"}
BLUE_GREEN = {"blueGreen": {"activeService": "web"}}


def weights(*each):
    return [step for weight in each for step in ({"setWeight": weight}, {"pause": {}})]


def rollout(strategy=None, replicas=4, name="web", spec=None, **pod_fields):
    labels = {"app": name}
    template = {"metadata": {"labels": labels}, "spec": pod_spec(**pod_fields)}
    body = {"replicas": replicas, "selector": {"matchLabels": labels}, "template": template}
    body |= {"strategy": {"canary": {}} if strategy is None else strategy, **(spec or {})}
    return make(
        "argoproj.io/v1alpha1", "Rollout", name, "default", spec={k: v for k, v in body.items() if v is not None}
    )


def borrower(kind="Deployment", replicas=4, strategy=None, **reference):
    version = "v1" if kind == "PodTemplate" else "apps/v1"
    lender = {"apiVersion": version, "kind": kind, "name": "base", **reference}
    selector = {"matchLabels": {"app": "base"}}
    return rollout(strategy, replicas, spec={"template": None, "selector": selector, "workloadRef": lender})


def revision(template, revision_hash, node_names):
    """A ReplicaSet of the Rollout "web", and one pod for each of the nodes."""
    name, labels = f"web-{revision_hash}", {**template["metadata"]["labels"], HASH: revision_hash}
    body = {"replicas": len(node_names), "selector": {"matchLabels": labels}}
    body["template"] = {**template, "metadata": {"labels": labels}}
    pods = [
        owned(bound(make("v1", "Pod", f"{name}-{i}", "default", labels, spec=template["spec"]), at), "ReplicaSet", name)
        for i, at in enumerate(node_names)
    ]
    return [owned(make("apps/v1", "ReplicaSet", name, "default", labels, spec=body), "Rollout", "web"), *pods]


def live(manifest, template=None):
    spec = manifest["spec"]
    sets = revision(template or spec["template"], "old", ["n1"] * spec["replicas"])
    return [{**manifest, "status": {"stableRS": "old", "currentPodHash": "old"}}, *sets]


class Updates(CommandTest):
    def update(self, strategy, cpus, *more, replicas=4):
        cluster = [node(cpu=str(cpus)), *live(rollout(strategy, replicas)), *more]
        return self.check(rollout(strategy, replicas, image="app:2"), cluster)

    def assert_peak(self, strategy, peak, replicas=4):
        self.assert_counts(self.update(strategy, peak, replicas=replicas).workload, "runs", replicas, replicas, 0)
        short = self.update(strategy, peak - 1, replicas=replicas)
        self.assertEqual(short.workload["verdict"], "pending")
        return short

    def test_a_first_revision_skips_the_steps(self):
        strategy = {"canary": {**ROUTED, "steps": [{"setCanaryScale": {"replicas": 9}}]}}
        self.assert_counts(self.check(rollout(strategy), [node()]).workload, "runs", 4, 4, 0)

    def test_an_unchanged_one_makes_no_pod(self):
        self.assert_counts(
            self.check(rollout(BLUE_GREEN), [node(), *live(rollout(BLUE_GREEN))]).workload, "runs", 4, 0, 0
        )

    def test_scaling_is_no_update(self):
        cluster = [node(cpu="5"), *live(rollout(BLUE_GREEN))]
        self.assert_counts(self.check(rollout(BLUE_GREEN, 6), cluster).workload, "pending", 6, 1, 1)
        self.assertEqual(self.check(rollout(BLUE_GREEN, 2), cluster).workload["updatedPods"], 2)

    def test_a_basic_canary_needs_its_surge(self):
        short = self.assert_peak({"canary": {"maxSurge": 1, "maxUnavailable": 0, "steps": weights(25, 50)}}, 5)
        self.assert_says(short.prose, "The rollout (maxSurge 1, maxUnavailable 0", "4 old pods and 0 new pods")

    def test_a_basic_canary_that_may_lose_a_pod_needs_no_room(self):
        self.assert_counts(self.update({"canary": {"steps": weights(25, 75, 50)}}, 4).workload, "runs", 4, 4, 0)

    def test_a_step_may_need_one_pod_more_than_the_replicas(self):
        # 20% is one of five pods, however many may be unavailable.
        self.assert_peak({"canary": {"maxUnavailable": 2, "steps": weights(20)}}, 5)

    def test_a_routed_canary_doubles(self):
        short = self.assert_peak({"canary": {**ROUTED, "maxSurge": 1, "steps": weights(25, 50)}}, 8)
        self.assert_says(short.prose, "peaks at 4 old and 4 new pods", "4 old pods and 3 new pods")

    def test_set_canary_scale_may_go_beyond_that(self):
        self.assert_peak({"canary": {**ROUTED, "steps": [{"setCanaryScale": {"replicas": 6}}]}}, 10)

    def test_a_dynamic_stable_set_needs_its_largest_step(self):
        dynamic = {**ROUTED, "dynamicStableScale": True, "steps": weights(10, 40, 60, 80)}
        self.assert_peak({"canary": dynamic}, 13, replicas=10)
        self.assert_peak({"canary": {**dynamic, "minPodsPerReplicaSet": 5}}, 15, replicas=10)

    def test_blue_green_doubles_whatever_its_preview(self):
        self.assert_peak({"blueGreen": {"activeService": "web", "previewReplicaCount": 1}}, 8)

    def test_the_peak_counts_against_a_quota(self):
        report = self.update(BLUE_GREEN, 20, quota({"pods": "6"}))
        self.assertEqual((report.workload["verdict"], report.workload["updatedPods"]), ("rejected", 2))

    def test_anti_affinity_keeps_new_pods_from_the_stable_ones(self):
        strategy = {"blueGreen": {"activeService": "web", "antiAffinity": {REQUIRED: {}}}}
        self.assertIn("anti-affinity", self.update(strategy, 20).workload["message"])
        placed = self.update(strategy, 20, node("n2")).workload["placements"]
        self.assertEqual([each["node"] for each in placed], ["n2"] * 4)

    def test_ephemeral_labels_are_added_and_start_no_update(self):
        strategy = {
            "canary": {"canaryMetadata": {"labels": {"role": "new"}}, "stableMetadata": {"labels": {"role": "old"}}}
        }
        old = rollout(strategy)
        template = {**old["spec"]["template"], "metadata": {"labels": {"app": "web", "role": "old"}}}
        cluster = [node(), old, *live(old, template)[1:]]
        self.assertEqual(self.check(old, cluster).workload["scheduled"], 0)
        pod = self.check(rollout(strategy, image="app:2"), cluster, "--explain").workload["pod"]
        self.assertEqual(pod["metadata"]["labels"]["role"], "new")

    def test_a_snapshot_without_replica_sets_still_shows_the_pods(self):
        cluster = [node(), *(each for each in live(rollout(BLUE_GREEN)) if each["kind"] != "ReplicaSet")]
        self.assert_counts(self.check(rollout(BLUE_GREEN), cluster).workload, "runs", 4, 0, 0)
        self.assert_counts(self.check(rollout(BLUE_GREEN, image="app:2"), cluster).workload, "pending", 4, 0, 4)

    def test_a_paused_one_starts_no_update(self):
        change = rollout(BLUE_GREEN, spec={"paused": True}, image="app:2")
        self.assert_counts(self.check(change, [node(), *live(rollout(BLUE_GREEN))]).workload, "runs", 4, 0, 0)

    def test_pods_that_are_not_simulated_are_said(self):
        steps = [{"experiment": {"templates": [{"name": "a", "specRef": "canary"}]}}]
        report = self.update({"canary": {"steps": steps}}, 20)
        self.assertEqual(report.workload["verdict"], "runs")
        self.assert_says(report.prose, "an experiment of Rollout web")


class UnderWay(CommandTest):
    STRATEGY = {"canary": {**ROUTED, "steps": weights(25, 50)}}

    def cluster(self, canary_node, **status):
        old, new = rollout(self.STRATEGY), rollout(self.STRATEGY, image="app:2", cpu="1" if canary_node else "9")
        new["status"] = {"stableRS": "old", "currentPodHash": "new", "currentStepIndex": 1, **status}
        sets = live(old)[1:] + revision(new["spec"]["template"], "new", [canary_node])
        return {k: v for k, v in new.items() if k != "status"}, [node(cpu="5"), new, *sets]

    def test_a_live_pause_is_not_lifted(self):
        report = self.check(*self.cluster("n1", pauseConditions=[{"reason": "CanaryPauseStep"}]))
        self.assert_counts(report.workload, "runs", 4, 0, 0)

    def test_otherwise_it_goes_on(self):
        self.assert_counts(self.check(*self.cluster("n1")).workload, "pending", 4, 0, 1)

    def test_a_stuck_canary_is_only_a_warning_and_a_rollback_cures_it(self):
        change, cluster = self.cluster(None)
        self.assertEqual(self.check(change, cluster).finding("pod-pending")["severity"], "warning")
        self.assert_counts(self.check(rollout(self.STRATEGY), cluster).workload, "runs", 4, 0, 0)


class Specs(CommandTest):
    def test_the_controller_refuses_a_faulty_spec(self):
        faults = {
            "none": ({}, "Rollout has missing field '.spec.strategy.canary or .spec.strategy.blueGreen'"),
            "zero": ({"canary": {"maxSurge": 0, "maxUnavailable": "0%"}}, "both can not be zero"),
            "weight": ({"canary": {"steps": weights(101)}}, "steps[0].setWeight: Invalid value: 101"),
            "scale": ({"canary": {"steps": [{"setCanaryScale": {"weight": 5}}]}}, "requires TrafficRouting"),
        }
        change = [rollout(strategy, name=name) for name, (strategy, _) in faults.items()]
        change.append(rollout(name="labels", spec={"selector": {"matchLabels": {"app": "other"}}}))
        faults["labels"] = (None, "`selector` does not match template `labels`")
        for name, entry in self.check(change, [node()]).workloads.items():
            self.assertEqual(entry["verdict"], "rejected")
            self.assert_says(entry["message"], f'The Rollout "{name}" is invalid: ', faults[name][1])

    def test_a_misspelt_field_of_the_template_is_invalid(self):
        report = self.check(rollout(nodeSelectr={"a": "b"}), [node()])
        self.assert_says(report.workload["message"], 'unknown field "spec.template.spec.nodeSelectr"')
        self.assert_points_at(report.finding("invalid-object"), '"nodeSelectr"')

    def test_a_limit_range_is_blamed_through_it(self):
        report = self.check([limit_range(max={"nvidia.com/gpu": "1"}), rollout()], [node()])
        self.assert_points_at(report.finding("pod-pending"), '"nvidia.com/gpu"')


class WorkloadRef(CommandTest):
    def test_the_template_is_borrowed(self):
        report = self.check([borrower(), deployment("base", 0, cpu="2")], [node()])
        self.assert_counts(report.workloads["web"], "pending", 4, 2, 2)
        self.assert_points_at(report.finding("pod-pending"), '"cpu": "2"')
        template = make("v1", "PodTemplate", "base", "default", template=deployment("base")["spec"]["template"])
        self.assert_counts(self.check([borrower("PodTemplate"), template], [node()]).workload, "runs", 4, 4, 0)

    def test_the_lender_may_have_the_same_name(self):
        manifest = borrower()
        manifest["metadata"]["name"] = "base"
        report = self.check([deployment("base", 0), manifest], [node()])
        self.assertEqual((report.status, report.workloads["base"]["scheduled"]), (0, 4))

    def test_a_missing_lender_is_refused_only_if_the_snapshot_would_show_it(self):
        self.assertEqual(self.check(borrower(), [node()]).workload["verdict"], "unknown")
        self.assertIn('"base" not found', self.check(borrower(), [node(), deployment("other", 0)]).workload["message"])

    def test_only_a_gradual_migration_frees_room_in_time(self):
        cluster = [node(cpu="5"), *live_deployment(deployment("base", 4), ["n1"] * 4)]
        for when, verdict in {"never": "pending", "onsuccess": "pending", "progressively": "runs"}.items():
            self.assertEqual(self.check(borrower(scaleDown=when), cluster).workload["verdict"], verdict, when)

    def test_a_changed_lender_starts_the_update(self):
        old, new = deployment("base", 0), deployment("base", 0, image="app:2")
        manifest = borrower(strategy=BLUE_GREEN)
        cluster = [node(), old, *live(manifest, old["spec"]["template"])]
        self.assertEqual(self.check([new, manifest], cluster).verdicts, {"base": "runs", "web": "pending"})
        self.assertEqual(self.check([old, manifest], cluster).verdicts, {"base": "runs", "web": "runs"})
        alone = self.check(new, cluster)
        self.assert_counts(alone.workload, "pending", 4, 0, 4)
        self.assert_says(alone.prose, "Rollout web")
        self.assert_counts(self.check(new, [node(cpu="8"), *cluster[1:]]).workload, "runs", 4, 4, 0)
        with_pods = self.check(deployment("base", 1, image="app:2"), [node(cpu="8"), *cluster[1:]])
        self.assertEqual(with_pods.verdicts, {"base": "unknown"})
        self.assert_says(with_pods.prose, "Rollout default/web")
        self.assertEqual(self.check(old, cluster).verdicts, {"base": "runs"})


class BorrowedRelease(GitTest):
    def test_against_a_base(self):
        old = deployment("base", 0)
        cluster = self.cluster(old, *live(borrower(), old["spec"]["template"]))
        self.write("deploy/base.json", old)
        self.commit()
        self.write("deploy/base.json", deployment("base", 0, cpu="9"))
        report = self.report("deploy", "--base", "trunk", *cluster)
        self.assertEqual((report.status, report.verdicts), (1, {"base": "pending"}))
        self.assert_points_at(report.finding("pod-pending"), '"cpu": "9"')
