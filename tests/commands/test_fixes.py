"""The fixes that `podfit check` offers."""

import json
import re
import shlex

from support import (
    GPU,
    HOST,
    REQUIRED,
    ZONE,
    CommandTest,
    Report,
    bound,
    cron_job,
    deployment,
    job,
    limit_range,
    live_deployment,
    namespace,
    node,
    pod,
    pod_rule,
    quota,
    taint,
    with_basics,
)

APART = pod_rule("podAntiAffinity", "web")
RESTRICTED = namespace(labels={"pod-security.kubernetes.io/enforce": "restricted"})


def sized(name="web", replicas=1, **resources):
    container = {"name": "app", "image": "app:1", "resources": resources}
    return deployment(name, replicas, containers=[container])


def pod_spec_of(manifest):
    return manifest["spec"].get("jobTemplate", manifest)["spec"]["template"]["spec"]


def resources_of(manifest):
    return pod_spec_of(manifest)["containers"][0]["resources"]


def after_diff(text, diff):
    lines, shift = text.splitlines(), 0
    for start, body in re.findall(r"^@@ -(\d+)[^\n]*\n((?:[-+ \\][^\n]*\n)*)", diff, re.MULTILINE):
        old, new = ([each[1:] for each in body.splitlines() if each[0] in kept] for kept in ("- ", "+ "))
        at = int(start) - 1 + shift
        if lines[at : at + len(old)] != old:
            raise AssertionError(f"this diff does not apply:\n{diff}")
        lines[at : at + len(old)] = new
        shift += len(new) - len(old)
    return "\n".join(lines)


class FixesTest(CommandTest):
    def offer(self, change, cluster=None, name="web"):
        """The fixes for one workload. Each that only edits the file must do what it promises."""
        self.flags = []
        if cluster is not None:
            self.flags = ["--cluster", self.write("cluster.json", with_basics(cluster))]
        self.write("change.json", change)
        done = self.podfit("check", "change.json", *self.flags, "-o", "text", "-o", "json=offer.json")
        self.assertIn(done.returncode, (0, 1), done.stderr)
        self.offered = Report(done.returncode, done.stdout, json.loads((self.folder / "offer.json").read_bytes()))
        findings = [each for each in self.offered.findings if each["object"] and each["object"]["name"] == name]
        fixes = [fix for finding in findings for fix in finding["fixes"]]
        self.assertLessEqual(len(fixes), 3)
        for fix in fixes:
            self.assertEqual(bool(fix["risk"]), fix["safety"] == "unsafe", fix)
            if fix["verified"] and fix["diff"] and not fix["commands"] and not re.search(r"\d+ node", fix["title"]):
                self.assert_cures(fix, name)
        return fixes

    def assert_cures(self, fix, name):
        after = self.report(self.write("fixed.json", self.edited(fix)), *self.flags)
        self.assertEqual(after.verdicts[name], "runs", fix["title"])
        self.assertEqual(after.workloads[name]["preempts"], [], fix["title"])
        for other, verdict in self.offered.verdicts.items():
            if verdict == "runs":
                self.assertEqual(after.verdicts[other], "runs", f"{other} stops after: {fix['title']}")

    def edited(self, fix):
        document = json.loads(after_diff((self.folder / "change.json").read_text(encoding="utf-8"), fix["diff"]))
        return document.get("items", document)

    def pick(self, fixes, *words):
        found = [each for each in fixes if all(word in each["title"] for word in words)]
        self.assertTrue(found, f"no fix says {words}, in:\n{self.offered.text}")
        return found[0]

    def assert_none_says(self, fixes, word):
        self.assertEqual([each["title"] for each in fixes if word in each["title"]], [])


class InjectedGpu(FixesTest):
    def test_the_entry_gives_way_to_a_quota(self):
        fix = self.offer([limit_range(max={GPU: "1", "cpu": "2"}), deployment()], [node()])[0]
        self.assertEqual((fix["safety"], fix["verified"]), ("safe", True))
        by_kind = {each["kind"]: each for each in self.edited(fix)}
        self.assertEqual(by_kind["LimitRange"], limit_range(max={"cpu": "2"}))
        self.assertEqual(list(by_kind["ResourceQuota"]["spec"]["hard"]), [f"requests.{GPU}"])
        self.assertEqual(by_kind["Deployment"], deployment())

    def test_nobody_is_told_to_buy_gpus(self):
        fixes = self.offer([limit_range(max={GPU: "1"}), deployment(replicas=2)], [node(offers={GPU: "1"})])
        self.assertEqual([each["safety"] for each in fixes], ["safe"])

    def test_a_range_in_the_cluster_gets_a_command_and_a_manifest(self):
        entry = {GPU: "1"}
        fix = self.offer(deployment(), [node(), limit_range(max=entry, default=entry, defaultRequest=entry)])[0]
        self.assertEqual((fix["verified"], fix["diff"]), (True, None))
        words = shlex.split(fix["commands"][0])
        self.assertEqual(words[:2], ["kubectl", "patch"])
        self.assertEqual([each["op"] for each in json.loads(words[-1])], ["remove"] * 3)
        self.assert_says(fix["manifest"], "kind: ResourceQuota", f"requests.{GPU}")
        self.assert_says(self.offered.text, fix["commands"][0])

    def stuck(self, node_name):
        _, *rest = live_deployment(deployment(), [node_name])
        rest[-1]["spec"] = {**rest[-1]["spec"], "containers": pod(gpus=1)["spec"]["containers"]}
        rest[-1]["spec"]["containers"][0]["resources"]["requests"][GPU] = "1"
        return [deployment(), limit_range(max={GPU: "1"}), *rest]

    def test_pending_pods_are_made_again(self):
        fix = self.offer([limit_range(max={GPU: "1"}), deployment()], [node(), *self.stuck(None)])[0]
        self.assertTrue(fix["verified"])
        self.assertRegex(fix["commands"][-1], "kubectl (delete .*web-old-0|rollout restart .*web)")

    def test_running_pods_are_made_again(self):
        cluster = [node(offers={GPU: "1"}), *self.stuck("n1")]
        fix = self.offer([limit_range(max={GPU: "1"}), deployment()], cluster)[0]
        self.assertRegex(fix["commands"][-1], "kubectl (delete .*web-old-0|rollout restart .*web)")

    def test_the_safe_quota_leaves_gpu_workloads_room_to_roll_out(self):
        trainer = sized("trainer", requests={GPU: "2"}, limits={GPU: "2"})
        cluster = [node(offers={GPU: "8"}), *live_deployment(trainer, ["n1"])]
        fix = self.offer([limit_range(default={GPU: "1"}), deployment()], cluster)[0]
        update = deployment("trainer", cpu=None, gpus=2, image="app:2")
        self.assertEqual(self.check([*self.edited(fix), update], cluster).verdicts["trainer"], "runs")

    def test_the_safe_quota_is_stated_and_leaves_every_gpu_within_reach(self):
        cluster = [node(), *(node(name, offers={GPU: "2"}, taints=[taint("gpu")]) for name in ("g1", "g2"))]
        fix = self.offer([limit_range(max={GPU: "1"}), deployment()], cluster)[0]
        self.assertIn("cap the whole namespace at 4 with a ResourceQuota", fix["title"])
        trainer = deployment("trainer", 4, gpus=1, tolerations=[{"operator": "Exists"}])
        self.assertEqual(self.check([*self.edited(fix), trainer], cluster).verdicts["trainer"], "runs")

    def test_the_safe_quota_counts_pods_that_wait_for_a_gpu(self):
        trainer = sized("trainer", 3, requests={GPU: "1"}, limits={GPU: "1"})
        cluster = [node(offers={GPU: "1"}), *live_deployment(trainer, ["n1", None, None])]
        added = self.edited(self.offer([limit_range(max={GPU: "1"}), deployment()], cluster)[0])
        (hard,) = [each["spec"]["hard"] for each in added if each["kind"] == "ResourceQuota"]
        self.assertGreaterEqual(int(hard[f"requests.{GPU}"]), 3)


class TooLarge(FixesTest):
    def test_the_largest_round_request(self):
        for free, wanted in (("3930m", "3750m"), ("2", "2"), ("940m", "900m")):
            with self.subTest(free):
                fix = self.pick(self.offer(deployment(cpu="4"), [node(cpu=free)]), "lower")
                self.assertEqual(fix["safety"], "unsafe")
                self.assertEqual(resources_of(self.edited(fix)), {"requests": {"cpu": wanted}})

    def test_all_replicas_fit(self):
        fix = self.pick(self.offer(deployment(replicas=4, cpu="2"), [node()]), "lower")
        self.assertEqual(resources_of(self.edited(fix)), {"requests": {"cpu": "1"}})

    def test_an_equal_limit_stays_equal(self):
        both = {"memory": "20Gi"}
        fix = self.pick(self.offer(sized(requests=both, limits=both), [node()]), "lower")
        self.assertEqual(resources_of(self.edited(fix)), {"requests": {"memory": "16Gi"}, "limits": {"memory": "16Gi"}})
        self.assertIn("OOM", fix["risk"])

    def test_a_higher_limit_is_left(self):
        fix = self.pick(self.offer(sized(requests={"cpu": "6"}, limits={"cpu": "8"}), [node()]), "lower")
        self.assertEqual(resources_of(self.edited(fix)), {"requests": {"cpu": "4"}, "limits": {"cpu": "8"}})

    def test_gpus_go_down_on_both_sides(self):
        both = {GPU: "4"}
        fix = self.pick(self.offer(sized(requests=both, limits=both), [node(offers={GPU: "2"})]), "lower")
        self.assertEqual(resources_of(self.edited(fix)), {"requests": {GPU: "2"}, "limits": {GPU: "2"}})

    def test_the_largest_on_any_node(self):
        cluster = [node("n1", "2"), node("n2", "2"), node("n3", "6")]
        fix = self.pick(self.offer(deployment(cpu="8"), cluster), "lower")
        self.assertEqual(resources_of(self.edited(fix)), {"requests": {"cpu": "6"}})

    def test_only_the_resource_that_has_to_go_down(self):
        cluster = [node("n1", "1"), node("n2", "8", offers={"memory": "15Gi"})]
        fixes = self.offer(sized(requests={"cpu": "8", "memory": "16Gi"}), cluster)
        self.pick(fixes, "memory", "15Gi")


class Placement(FixesTest):
    def test_anti_affinity_becomes_preferred(self):
        fix = self.offer(deployment(replicas=2, affinity=APART), [node()])[0]
        rules = pod_spec_of(self.edited(fix))["affinity"]["podAntiAffinity"]
        (preferred,) = rules.pop("preferredDuringSchedulingIgnoredDuringExecution")
        self.assertEqual((preferred["podAffinityTerm"], rules), (APART["podAntiAffinity"][REQUIRED][0], {}))
        self.assertEqual(fix["safety"], "unsafe")

    def test_spread_becomes_schedule_anyway(self):
        rule = {"maxSkew": 1, "topologyKey": HOST, "labelSelector": {"matchLabels": {"app": "web"}}}
        hard = {**rule, "whenUnsatisfiable": "DoNotSchedule", "minDomains": 3}
        fix = self.offer(deployment(replicas=2, topologySpreadConstraints=[hard]), [node()])[0]
        self.assertEqual(
            pod_spec_of(self.edited(fix))["topologySpreadConstraints"],
            [{**rule, "whenUnsatisfiable": "ScheduleAnyway"}],
        )
        self.assertEqual(fix["safety"], "unsafe")

    def test_the_narrowest_toleration(self):
        taints = [taint("team", "ml"), taint("soft", effect="PreferNoSchedule")]
        (fix,) = self.offer(deployment(), [node(taints=taints)])
        self.assertEqual(pod_spec_of(self.edited(fix))["tolerations"], [{**taint("team", "ml"), "operator": "Equal"}])
        self.assertEqual(fix["safety"], "unsafe")

    def test_no_toleration_for_a_node_in_trouble(self):
        for spec in (
            {"taints": [taint("node.kubernetes.io/not-ready")]},
            {"taints": [taint("team"), taint("node.kubernetes.io/unreachable")]},
            {"taints": [taint("node.kubernetes.io/unschedulable")], "unschedulable": True},
            {"taints": [taint("team")], "unschedulable": True},
        ):
            with self.subTest(spec):
                self.assert_none_says(self.offer(deployment(), [node(**spec)]), "tolerat")

    def test_a_near_miss(self):
        for selector in ({"disk": "sdd"}, {"disk": "SSD"}, {"disks": "ssd"}):
            with self.subTest(selector):
                fix = self.offer(deployment(nodeSelector=selector), [node(labels={"disk": "ssd"})])[0]
                self.assertEqual(pod_spec_of(self.edited(fix))["nodeSelector"], {"disk": "ssd"})

    def test_no_guess_without_a_near_miss(self):
        self.assertEqual(self.offer(deployment(nodeSelector={"accelerator": "tpu"}), [node()]), [])

    def test_a_rollout_deadlock(self):
        old = live_deployment(deployment(replicas=2, affinity=APART), ["n1", "n2"])
        fixes = self.offer(deployment(replicas=2, affinity=APART, image="app:2"), [node(), node("n2"), *old])
        self.assertEqual(
            self.edited(fixes[0])["spec"]["strategy"]["rollingUpdate"], {"maxSurge": 0, "maxUnavailable": 1}
        )
        self.assert_none_says(fixes, "preferred")


class Policies(FixesTest):
    def test_both_sides_of_a_quota(self):
        fixes = self.offer([quota({"requests.cpu": "2"}), deployment(replicas=4)], [node()])
        self.assertEqual(resources_of(self.edited(self.pick(fixes, "lower"))[1]), {"requests": {"cpu": "500m"}})
        self.assertEqual(self.edited(self.pick(fixes, "raise"))[0], quota({"requests.cpu": "4"}))

    def test_a_quota_in_the_cluster_gets_a_command(self):
        fix = self.pick(self.offer(deployment(replicas=3), [node(), quota({"pods": "1"})]), "raise")
        (patch,) = json.loads(shlex.split(fix["commands"][0])[-1])
        self.assertEqual((patch["path"], patch["value"], fix["diff"]), ("/spec/hard/pods", "3", None))

    def test_a_quota_that_an_earlier_workload_shares(self):
        change = [quota({"pods": "2"}), deployment("first"), deployment(replicas=2)]
        self.assertEqual(self.edited(self.pick(self.offer(change, [node()]), "raise"))[0], quota({"pods": "3"}))

    def test_a_quota_is_raised_by_enough_for_what_comes_later(self):
        change = [quota({"requests.cpu": "2"}), deployment(cpu="3"), deployment("later")]
        fix = self.pick(self.offer(change, [node()]), "raise")
        self.assertEqual(self.edited(fix)[0], quota({"requests.cpu": "4"}))

    def test_a_value_that_a_quota_requires(self):
        fix = self.offer(deployment(), [node(), quota({"limits.cpu": "4"})])[0]
        self.assertEqual(resources_of(self.edited(fix))["limits"], {"cpu": "1"})

    def test_both_sides_of_a_max(self):
        both = {"cpu": "3"}
        fixes = self.offer([limit_range(max={"cpu": "2"}), sized(requests=both, limits=both)], [node()])
        self.assertEqual(
            resources_of(self.edited(self.pick(fixes, "lower"))[1]), {"requests": {"cpu": "2"}, "limits": {"cpu": "2"}}
        )
        self.assertEqual(self.edited(self.pick(fixes, "raise"))[0]["spec"]["limits"][0]["max"], both)

    def test_a_higher_max_does_not_raise_the_default_of_others(self):
        fix = self.pick(self.offer([limit_range(max={"cpu": "1"}), sized(limits={"cpu": "3"})], [node()]), "raise")
        after = self.check([*self.edited(fix), deployment("other", cpu=None)], [node()])
        self.assertEqual(after.verdicts["other"], "runs")

    def test_both_sides_of_a_min(self):
        both = {"cpu": "100m"}
        fixes = self.offer([limit_range(min={"cpu": "1"}), sized(requests=both, limits=both)], [node()])
        self.assertEqual(
            resources_of(self.edited(self.pick(fixes, "raise"))[1]), {"requests": {"cpu": "1"}, "limits": {"cpu": "1"}}
        )
        self.assertEqual(self.edited(self.pick(fixes, "lower"))[0], limit_range(min=both, defaultRequest={"cpu": "1"}))

    def test_both_sides_of_a_ratio(self):
        change = [limit_range(maxLimitRequestRatio={"cpu": "2"}), sized(requests={"cpu": "1"}, limits={"cpu": "4"})]
        fixes = self.offer(change, [node()])
        self.assertEqual(resources_of(self.edited(self.pick(fixes, "request of"))[1])["requests"], {"cpu": "2"})
        self.assertEqual(self.edited(self.pick(fixes, "LimitRange"))[0], limit_range(maxLimitRequestRatio={"cpu": "4"}))

    def test_both_sides_of_a_max_for_the_pod(self):
        containers = [{"name": name, "image": "app:1", "resources": {"limits": {"cpu": "2"}}} for name in "ab"]
        fixes = self.offer([limit_range(type="Pod", max={"cpu": "3"}), deployment(containers=containers)], [node()])
        self.pick(fixes, "raise", "to 4")
        self.pick(fixes, "lower", "1500m")

    def test_a_limit_that_a_range_requires(self):
        for entry in ({"maxLimitRequestRatio": {"cpu": "2"}}, {"type": "Pod", "max": {"cpu": "2"}}):
            with self.subTest(entry):
                fix = self.pick(self.offer(deployment(), [node(), limit_range(**entry)]), "limit")
                self.assertIn("cpu", resources_of(self.edited(fix))["limits"])

    def test_a_request_above_the_default_limit(self):
        fix = self.offer(deployment(cpu="2"), [node(), limit_range(default={"cpu": "1"})])[0]
        self.assertEqual(resources_of(self.edited(fix))["limits"], {"cpu": "2"})

    def test_the_missing_security_context(self):
        (fix,) = self.offer(deployment(initContainers=[{"name": "init", "image": "init:1"}]), [node(), RESTRICTED])
        self.assertEqual((fix["safety"], fix["verified"]), ("unsafe", True))
        self.assertIn("root", fix["risk"])

    def test_another_user_than_root(self):
        (fix,) = self.offer(deployment(securityContext={"runAsUser": 0}), [node(), RESTRICTED])
        self.assertEqual(fix["safety"], "unsafe")
        self.assertNotEqual(pod_spec_of(self.edited(fix))["securityContext"].get("runAsUser"), 0)

    def test_restart_policy(self):
        for manifest in (job("web"), cron_job("web")):
            with self.subTest(manifest["kind"]):
                del pod_spec_of(manifest)["restartPolicy"]
                (fix,) = self.offer(manifest, [node()])
                self.assertEqual((fix["safety"], pod_spec_of(self.edited(fix))["restartPolicy"]), ("safe", "OnFailure"))


class MoreNodes(FixesTest):
    def test_how_many_of_which_pool(self):
        cluster = [node(labels={"cloud.google.com/gke-nodepool": "general"})]
        fix = self.pick(self.offer(deployment(replicas=5, cpu="2"), cluster), "add 2 nodes", "general")
        self.assertEqual((fix["verified"], fix["diff"]), (True, None))

    def test_a_pool_whose_nodes_are_large_enough(self):
        pool = "cloud.google.com/gke-nodepool"
        cluster = [node("n1", "2", {pool: "small"}), node("n2", "8", {pool: "large"}), bound(pod("old", cpu="7"), "n2")]
        self.pick(self.offer(deployment(cpu="4"), cluster), "add 1 node", "large")

    def test_new_nodes_keep_a_spread_over_zones(self):
        rule = {"maxSkew": 1, "topologyKey": ZONE, "labelSelector": {"matchLabels": {"app": "web"}}}
        spread = [{**rule, "whenUnsatisfiable": "DoNotSchedule"}]
        cluster = [node("n1", labels={ZONE: "a"}), node("n2", labels={ZONE: "b"})]
        self.pick(self.offer(deployment(replicas=4, cpu="4", topologySpreadConstraints=spread), cluster), "add 2 nodes")

    def test_a_dedicated_pool(self):
        fix = self.pick(self.offer(deployment(replicas=2, cpu="32"), [node()]), "pool of 2 nodes", "32 cpu")
        ((key, value),) = pod_spec_of(self.edited(fix))["nodeSelector"].items()
        self.assertIn(f"{key}={value}", fix["title"])


class Search(FixesTest):
    def test_two_causes_get_one_fix(self):
        cluster = [node(), bound(pod("old", {"app": "web"}, cpu="3500m"))]
        self.pick(self.offer(deployment(affinity=APART), cluster), "preferred", "lower")

    def test_three_causes_get_one_fix(self):
        cluster = [node(labels={"disk": "ssd"}, taints=[taint("team")])]
        self.pick(self.offer(deployment(cpu="5", nodeSelector={"disk": "sdd"}), cluster), "tolerate", "ssd", "lower")

    def test_causes_in_validation_admission_and_scheduling(self):
        manifest = job("web", cpu="5")
        del pod_spec_of(manifest)["restartPolicy"]
        self.pick(self.offer(manifest, [node(), RESTRICTED]), "OnFailure", "security context", "lower")

    def test_no_fix_holds_a_smaller_one(self):
        fixes = self.offer(deployment(cpu="5"), [node(), node("n2", "8", taints=[taint("team")])])
        self.assertEqual([each["title"] for each in fixes if "tolerate" in each["title"]], ["tolerate team:NoSchedule"])

    def test_at_most_three_and_the_least_invasive_first(self):
        tainted = [node(f"t{each}", "8", taints=[taint(f"team-{each}")]) for each in range(3)]
        fixes = self.offer(deployment(replicas=2, cpu="3"), [node(), *tainted])
        self.assertEqual(len(fixes), 3)
        self.assertTrue(all(each["diff"] for each in fixes))

    def test_the_control_plane_comes_last(self):
        cluster = [node("a", taints=[taint("node-role.kubernetes.io/control-plane")]), node(taints=[taint("team")])]
        self.assertIn("team", self.offer(deployment(), cluster)[0]["title"])

    def test_a_later_workload_keeps_its_room(self):
        fix = self.pick(self.offer([deployment(cpu="5"), deployment("later", cpu="2")], [node()]), "lower")
        self.assertEqual(resources_of(self.edited(fix)[0]), {"requests": {"cpu": "2"}})

    def test_no_pod_is_preempted(self):
        cluster = [node(taints=[taint("team")]), bound(pod("old", cpu="4"))]
        fixes = self.offer(deployment(priorityClassName="high"), cluster)
        self.assertNotIn("tolerate team:NoSchedule", [each["title"] for each in fixes])

    def test_what_was_tried(self):
        cluster = [node(taints=[taint("team")]), bound(pod("old", cpu="4"))]
        self.assertEqual(self.offer(deployment(priorityClassName="high"), cluster), [])
        self.assert_says(self.offered.prose, "tried", "tolerate team", "preempts")

    def test_without_a_cluster_nothing_is_verified(self):
        (fix,) = self.offer([RESTRICTED, deployment()])
        self.assertFalse(fix["verified"])
        self.assert_says(self.offered.prose, "not verified")

    def test_the_text_shows_diff_result_and_risk(self):
        fix = self.offer(deployment(cpu="5"), [node()])[0]
        self.assert_says(self.offered.prose, fix["title"], fix["risk"], "1 of 1 pods run", '"cpu": "4"')

    def test_no_fixes(self):
        report = self.check(deployment(cpu="5"), [node()])
        self.assertEqual((report.status, report.finding("pod-pending")["fixes"]), (1, []))
        self.assertNotIn("simulated", report.text)

    def test_many_failing_workloads(self):
        self.offer([deployment(f"w{each}", cpu="5") for each in range(100)], [node()], "w99")
        self.assertEqual([bool(each["fixes"]) for each in self.offered.findings], [True] * 100)

    def test_a_fix_among_many_holds_in_the_order_of_the_change(self):
        others = [deployment(f"w{each}", nodeSelector={"accelerator": "tpu"}) for each in range(60)]
        change = [deployment(cpu="5"), deployment("later", cpu="4"), *others]
        self.assertTrue(self.offer(change, [node(), node("n2", "2")]))
