"""podfit outage: node and zone loss, drains and upgrades."""

import json
import pathlib

from support import (
    HOST,
    ZONE,
    CommandTest,
    annotated,
    basics,
    bound,
    deployment,
    job,
    limit_range,
    live_deployment,
    live_stateful_set,
    make,
    node,
    owned,
    pod,
    pod_rule,
    quota,
    stateful_set,
    status,
)

ROOT = pathlib.Path(__file__).parents[2]
POOL = "eks.amazonaws.com/nodegroup"
APART = pod_rule("podAntiAffinity", "web")


def nodes(count, cpu="4"):
    return [node(f"n{n}", cpu, {ZONE: "ab"[n % 2], POOL: "main"}) for n in range(1, count + 1)]


def web(*places, **fields):
    return live_deployment(deployment(replicas=len(places), **fields), places)


def budget(name="guard", **spec):
    return make("policy/v1", "PodDisruptionBudget", name, "default", spec={"selector": {}, **spec})


class OutageTest(CommandTest):
    def outage(self, cluster, *flags, fixes=False):
        path = cluster if isinstance(cluster, str) else self.write("cluster.json", basics() + cluster)
        flags += ("--enable-admission-plugins=none",) + (() if fixes else ("--no-fixes",))
        report = self.answer("outage", "--cluster", path, *flags)
        report.scenarios = report.data["scenarios"]
        report.verdict = report.scenarios[0]["verdict"]
        report.fates = {each["name"]: each["fate"] for each in report.scenarios[0]["workloads"]}
        return report


class Scenarios(OutageTest):
    def test_the_third_replica_cannot_come_back(self):
        report = self.outage(str(ROOT / "tests/cases/advanced/rollout-deadlock/snapshot.json"), fixes=True)
        finding = report.finding("outage-unrecoverable")
        self.assertEqual(report.status, 1)
        self.assert_says(report.prose, "1 of 3 pods cannot come back", "node-2 and node node-3", "0/3 nodes")
        self.assertTrue(finding["fixes"][0]["verified"])
        self.assertTrue(report.workload["blockers"])

    def test_all_is_well_in_one_line(self):
        agent = owned(bound(pod("agent", cpu="0")), "DaemonSet", "agent")
        mirror = owned(bound(pod("etcd", cpu="0")), "Node", "n1")
        report = self.outage([*nodes(4), *web("n1", "n2"), agent, mirror])
        self.assertEqual((report.status, report.text), (0, "every pod comes back in each of 6 scenarios\n"))

    def test_the_worst_comes_first(self):
        report = self.outage(nodes(4, "1") + web("n1", "n2", "n3", "n4"))
        self.assertEqual([each["missing"] for each in report.scenarios], [2, 2, 1, 1, 1, 1])
        self.assertIn("2 of 4 pods cannot come back after the loss of zone a", report.findings[0]["message"])
        self.assertEqual(report.rules, ["outage-unrecoverable"])

    def test_names_make_one_scenario(self):
        report = self.outage(nodes(4) + web("n1", "n4"), "--zone", "b", "--node", "n2", "--node", "n1")
        self.assertEqual([each["nodes"] for each in report.scenarios], [["n1", "n2", "n3"]])

    def test_what_cannot_be_asked(self):
        path = self.write("cluster.json", nodes(2) + web("n1"))
        for flags, words in [
            (["--pool", "mian"], 'did you mean "main"'),
            (["--node", "other"], "n1 and n2"),
            (["--drain", "--deleted"], "excludes"),
            (["--surge", "2"], "--upgrade"),
        ]:
            self.assert_cannot_run(self.podfit("outage", "--cluster", path, *flags), words)
        self.assert_cannot_run(self.podfit("outage", "--cluster", self.write("a.json", nodes(2))), "no pods")
        self.assert_cannot_run(self.podfit("outage", "--cluster", self.write("b.json", basics())), "no nodes")

    def test_a_change_goes_first_and_gets_the_fix(self):
        change = self.write("change.yaml", deployment(replicas=2, affinity=APART))
        report = self.outage(nodes(2), change, "--node", "n1", "--deleted", fixes=True)
        finding = report.finding("outage-unrecoverable")
        self.assertEqual(finding["location"]["file"], "change.yaml")
        self.assertTrue(finding["fixes"])
        self.assertTrue(all(fix["verified"] for fix in finding["fixes"]))

    def test_an_earlier_failure_is_not_the_outages(self):
        stuck = live_deployment(deployment("big", cpu="9"), [None])
        self.assertEqual(self.outage(nodes(3) + web("n1", "n2") + stuck).rules, [])

    def test_hidden_kinds_are_never_safe(self):
        record = json.loads((ROOT / "tests/formats/snapshot-v1.json").read_bytes())["items"][0]
        record = {**record, "forbidden": {"ResourceQuota": []}}
        path = self.write("hidden.json", [record, *basics(), *nodes(2), *web("n1", "n2")])
        report = self.outage(path, "--fail-on-unknown")
        self.assertEqual((report.status, {each["verdict"] for each in report.scenarios}), (1, {"unknown"}))


class NodeLoss(OutageTest):
    def lose(self, cluster, *flags, **options):
        return self.outage(cluster, "--node", "n1", *flags, **options)

    def test_a_failed_node_counts_for_spread_and_a_deleted_one_does_not(self):
        rule = {"maxSkew": 1, "topologyKey": HOST, "whenUnsatisfiable": "DoNotSchedule"}
        spread = [{**rule, "labelSelector": {"matchLabels": {"app": "web"}}}]
        cluster = nodes(2) + web("n1", "n2", topologySpreadConstraints=spread)
        self.assertEqual(self.lose(cluster).fates, {"web": "pending"})
        self.assertEqual(self.lose(cluster, "--deleted").rules, [])

    def test_a_deleted_node_is_in_no_message(self):
        report = self.lose(nodes(2, "1") + web("n1", "n2"), "--deleted")
        self.assertEqual(report.workload["message"], "0/1 nodes are available: 1 Insufficient cpu.")
        self.assertEqual([each["nodes"] for each in report.workload["blockers"]], [["n2"]])
        alone = self.lose(nodes(1) + web("n1"), "--deleted", fixes=True)
        self.assertEqual(alone.workload["message"], "no nodes available to schedule pods")

    def test_a_stateful_set_waits_for_the_node_to_be_deleted(self):
        cluster = nodes(2) + live_stateful_set(stateful_set(replicas=2), ["n1", "n2"])
        self.assertEqual(self.lose(cluster).fates, {"db": "not-replaced"})
        self.assertEqual(self.lose(cluster, "--deleted").rules, [])

    def test_bare_pods_and_local_volumes_are_lost(self):
        term = {"matchExpressions": [{"key": HOST, "operator": "In", "values": ["n1"]}]}
        local = {"local": {"path": "/d"}, "nodeAffinity": {"required": {"nodeSelectorTerms": [term]}}}
        done = {"pv.kubernetes.io/bind-completed": "yes"}
        storage = [
            make("v1", "PersistentVolume", "disk", spec=local),
            make("v1", "PersistentVolumeClaim", "data", "default", None, done, spec={"volumeName": "disk"}),
        ]
        volumes = [{"name": "data", "persistentVolumeClaim": {"claimName": "data"}}]
        report = self.lose([*nodes(2), *storage, *web("n1", volumes=volumes), bound(pod("bare"))], "--deleted")
        self.assertEqual(report.fates, {"web": "pending", "bare": "lost"})
        self.assert_says(report.prose, "No other node can reach the volume disk", "no ready replica")

    def test_only_a_toleration_with_no_end_keeps_a_pod(self):
        ever = {"key": "node.kubernetes.io/unreachable", "operator": "Exists", "effect": "NoExecute"}
        self.assertEqual(self.lose(nodes(2) + web("n1", "n2", tolerations=[ever])).fates, {"web": "not-evicted"})
        self.assertEqual(self.lose(nodes(2) + web("n1", "n2", tolerations=[ever | {"tolerationSeconds": 9}])).rules, [])

    def test_a_terminating_pod_keeps_only_its_place_in_an_object_count(self):
        cluster = nodes(2) + web("n1", "n2")
        self.assertEqual(self.lose([*cluster, quota({"pods": "2", "requests.cpu": "2"})]).rules, [])
        self.assertEqual(self.lose([*cluster, quota({"count/pods": "2"})]).fates, {"web": "rejected"})

    def test_a_replacement_meets_todays_admission_and_a_copy_does_not(self):
        cluster = [*nodes(2), limit_range(max={"cpu": "500m"})]
        self.assertEqual(self.lose(cluster + web("n1", "n2"), fixes=True).fates, {"web": "rejected"})
        self.assertEqual(self.lose(cluster + web("n1", "n2")[2:]).rules, [])

    def test_a_copy_may_stay_pending(self):
        report = self.lose(nodes(2, "1") + web("n1", "n2")[2:], fixes=True)
        self.assertIn("Insufficient cpu", report.finding("outage-unrecoverable")["kubernetesMessage"])

    def test_jobs(self):
        running = owned(bound(pod("task-a")), "Job", "task")
        for spec, fates in [
            ({}, {}),
            ({"podReplacementPolicy": "Failed"}, {"task": "not-replaced"}),
            ({"backoffLimit": 0}, {"task": "job-fails"}),
        ]:
            self.assertEqual(self.lose([*nodes(2), job(spec=spec), running]).fates, fates)

    def test_a_pod_that_a_replacement_preempts_is_harmed_too(self):
        batch = live_deployment(deployment("batch"), ["n2"])
        report = self.lose(nodes(2, "1") + web("n1", priorityClassName="high") + batch)
        self.assertEqual(report.fates, {"batch": "pending", "web": "recovers"})

    def test_downtime_is_a_warning(self):
        report = self.lose(nodes(2) + web("n1", "n1"))
        self.assertEqual((report.status, report.rules), (0, ["outage-downtime"]))

    def test_another_scheduler_is_not_evaluated(self):
        report = self.lose(nodes(2) + web("n1", "n2", schedulerName="volcano"))
        self.assertEqual((report.verdict, report.rules), ("unknown", ["not-evaluated"]))

    def test_workloads_with_one_reason_share_a_note(self):
        cluster = nodes(3)
        for name, place in [("a", "n1"), ("b", "n1"), ("c", "n2"), ("d", "n3")]:
            cluster += live_deployment(deployment(name, 2, cpu="100m", schedulerName="volcano"), [place, place])
        report = self.outage(cluster)
        notes = [each for each in report.findings if each["rule"] == "not-evaluated"]
        self.assertEqual(sorted(each["object"]["name"] for each in notes), ["a", "b", "c", "d"])
        self.assertEqual(report.text.count("[not-evaluated]"), 1, report.text)
        self.assert_says(report.prose, "and 2 more: in an outage,", "volcano")


class Autoscalers(OutageTest):
    def lose(self, *flags):
        pool = make("karpenter.sh/v1", "NodePool", "spare", spec={"template": {"spec": {"requirements": []}}})
        return self.outage([*nodes(2), *web("n1", "n2", affinity=APART), pool], "--node", "n1", *flags)

    def test_a_new_node_brings_the_pod_back(self):
        report = self.lose("--instance-types", str(ROOT / "tests/formats/instance-types-v1.yaml"))
        self.assertEqual((report.verdict, report.rules), ("scales-up", []))

    def test_no_new_node_starts_in_a_zone_that_is_lost(self):
        zones = {"key": ZONE, "operator": "In", "values": ["a", "b"]}
        pool = make("karpenter.sh/v1", "NodePool", "spare", spec={"template": {"spec": {"requirements": [zones]}}})
        group = "eks.amazonaws.com/nodegroup"
        cluster = [node(name, labels={ZONE: zone, group: "all"}) for name, zone in [("n1", "a"), ("n2", "b")]]
        cluster += web("n1", nodeSelector={ZONE: "a"})
        types = ("--instance-types", str(ROOT / "tests/formats/instance-types-v1.yaml"))
        for settings, objects in [("", [pool]), ("clusterAutoscaler: {nodeGroups: [{name: all, maxSize: 9}]}", [])]:
            self.write(".podfit.yaml", f"version: 1\nsets: []\n{settings}\n")
            self.assertEqual(self.outage(cluster + objects, "--node", "n1", *types).verdict, "scales-up")
            self.assertEqual(self.outage(cluster + objects, "--zone", "a", *types).verdict, "unrecoverable")

    def test_unknown_shapes_are_not_evaluated(self):
        report = self.lose()
        self.assertEqual((report.verdict, report.rules), ("unknown", ["not-evaluated"]))


class Drains(OutageTest):
    def drain(self, cluster):
        return self.outage(cluster, "--drain", "--node", "n1")

    def test_a_budget_paces_a_drain(self):
        cluster = nodes(2) + web("n1", "n1", "n1")
        self.assertEqual(self.drain(cluster).rules, ["outage-downtime"])
        self.assertEqual(self.drain([*cluster, budget(maxUnavailable=1)]).rules, [])

    def test_a_budget_counts_in_a_snapshot_with_no_replica_sets(self):
        owner, _, *pods = web("n1", "n2")
        for objects in ([owner, *pods], pods):
            self.assertEqual(self.drain([*nodes(2), *objects, budget(maxUnavailable=1)]).rules, [])
            self.assertEqual(self.drain([*nodes(2), *objects, budget(maxUnavailable=0)]).rules, ["drain-blocked"])

    def test_a_change_that_cannot_run_fails(self):
        report = self.outage(nodes(2), self.write("web.json", deployment(cpu="9")))
        self.assertEqual((report.status, report.rules), (1, ["pod-pending"]))

    def test_a_budget_blocks(self):
        report = self.drain([*nodes(2), *web("n1", "n2"), budget(minAvailable=2)])
        self.assertEqual((report.status, report.finding("drain-blocked")["object"]["name"]), (1, "guard"))

    def test_a_pending_replacement_uses_the_budget_up(self):
        report = self.drain([*nodes(2, "2"), *web("n1", "n1", "n2", "n2"), budget(maxUnavailable=1)])
        self.assertEqual(sorted(report.rules), ["drain-blocked", "outage-unrecoverable"])

    def test_two_budgets_and_a_bare_pod(self):
        budgets = [budget(name, maxUnavailable=1) for name in "ab"]
        report = self.drain([*nodes(2), *web("n1", "n2"), *budgets, bound(pod("bare"))])
        self.assert_says(report.prose, "more than one PodDisruptionBudget", "Pod default/bare blocks")

    def test_pods_that_are_not_ready(self):
        cluster = nodes(2) + web("n2", "n1")
        cluster[-1]["status"] = status(ready=False)
        for spec, rules in [
            ({"minAvailable": 1}, []),
            ({"minAvailable": 2}, ["drain-blocked"]),
            ({"minAvailable": 2, "unhealthyPodEvictionPolicy": "AlwaysAllow"}, []),
        ]:
            self.assertEqual(self.drain([*cluster, budget(**spec)]).rules, rules)

    def test_an_upgrade_of_a_full_pool_needs_its_surge(self):
        cluster = [*nodes(2, "2"), *web("n1", "n1", "n2", "n2"), budget(maxUnavailable=1)]
        for surge in ("1", "2"):
            self.assertEqual(self.outage(cluster, "--upgrade", "main", "--surge", surge).rules, [])
        self.assertIn("drain-blocked", self.outage(cluster, "--upgrade", "main", "--surge", "0").rules)

    def test_only_an_upgrade_honours_annotations(self):
        for key, value in [
            ("karpenter.sh/do-not-disrupt", "true"),
            ("cluster-autoscaler.kubernetes.io/safe-to-evict", "false"),
        ]:
            cluster = nodes(2) + web("n2", "n1")
            cluster[-1] = annotated(cluster[-1], {key: value})
            self.assertIn(key, self.outage(cluster, "--upgrade", "main").finding("drain-blocked")["message"])
            self.assertEqual(self.drain(cluster).rules, [])
        cluster = [annotated(nodes(1)[0], {"karpenter.sh/do-not-disrupt": "true"}), *web("n1")]
        self.assertEqual(self.outage(cluster, "--upgrade", "main").finding("drain-blocked")["object"]["kind"], "Node")
