"""podfit gpu, and what check says of the cards that a change lands on."""

import json
import pathlib

from support import GPU, CommandTest, basics, bound, deployment, live_deployment, node, owned, pod, quota, taint

EXAMPLE = pathlib.Path(__file__).parents[2] / "examples/shared-gpus"
MEMORY = "example.com/gpu-memory"
GIB = 1 << 30
EXCEEDS = "gpu-memory-exceeds-card"
POOL = "karpenter.sh/nodepool"


def card_labels(cards, pool):
    return {f"{GPU}.count": str(cards), f"{GPU}.memory": "16384", POOL: pool}


def pooled(name="g1", cards=2, pool="t4", **spec):
    return node(name, "32", card_labels(cards, pool), {MEMORY: str(16384 * cards)}, **spec)


def sliced(name="g1", cards=1, pool="t4", strategy="time-slicing", **spec):
    labels = {**card_labels(cards, pool), f"{GPU}.sharing-strategy": strategy, f"{GPU}.replicas": "8"}
    return node(name, "32", labels, {GPU: str(8 * cards)}, **spec)


def whole(name="g1", **spec):
    return node(name, "32", card_labels(2, "whole"), {GPU: "2"}, **spec)


def container_of(manifest):
    return manifest["spec"].get("template", manifest)["spec"]["containers"][0]


def declaring(manifest, gibibytes):
    container_of(manifest)["resources"]["limits"] = {MEMORY: str(gibibytes * 1024)}
    return manifest


def running(name, gibibytes, nodes):
    return live_deployment(declaring(deployment(name, len(nodes)), gibibytes), nodes)


def vllm(name, node_name, share=None):
    manifest = pod(name, gpus=1, image="vllm/vllm-openai:v0.11.0")
    container_of(manifest)["args"] = ["--model=m", *([f"--gpu-memory-utilization={share}"] if share else [])]
    return bound(manifest, node_name)


class GpuTest(CommandTest):
    def gpu(self, cluster, *flags):
        snapshot = self.write("cluster.json", basics() + cluster)
        report = self.answer("gpu", "--cluster", snapshot, *flags)
        report.nodes = {each["name"]: each for each in report.data["nodes"]}
        return report

    def severities(self, report, rule):
        return [each["severity"] for each in report.findings if each["rule"] == rule]


class Ledger(GpuTest):
    def test_a_cluster_with_no_gpu_says_so(self):
        report = self.gpu([node(), bound(pod())])
        self.assertEqual((report.status, report.text, report.nodes), (0, "the cluster has no GPU\n", {}))

    def test_a_snapshot_with_no_nodes_is_no_answer(self):
        self.assert_cannot_run(self.podfit("gpu", "--cluster", self.write("c.json", basics())), "no nodes")

    def test_guarded_whole_cards_are_quiet(self):
        cluster = [node(), whole(taints=[taint(GPU)]), quota({f"requests.{GPU}": "2"}), bound(pod(gpus=1), "g1")]
        report = self.gpu(cluster)
        self.assertEqual((report.status, report.findings, report.nodes["g1"]["memory"]), (0, [], "exclusive"))
        self.assertLessEqual(len(report.text.splitlines()), 4)

    def test_no_assignment_fits(self):
        report = self.gpu([pooled(), *running("web", 10, ["g1"] * 3)])
        finding = report.finding(EXCEEDS)
        self.assertEqual((report.status, finding["severity"], finding["object"]["name"]), (1, "error", "web"))
        self.assert_says(finding["message"], "no assignment fits", "20Gi", "16Gi")
        self.assertIn("NIST SP 800-53 SI-13", finding["controls"])
        ledger = report.nodes["g1"]
        self.assertEqual((ledger["fits"], ledger["assignment"], ledger["memory"]), ("never", "possible", "advisory"))
        self.assertEqual(sorted(card["headroomBytes"] for card in ledger["cards"]), [-4 * GIB, 6 * GIB])

    def test_some_assignments_fit(self):
        report = self.gpu([pooled(), *running("web", 10, ["g1"] * 2)])
        self.assertEqual((report.status, self.severities(report, EXCEEDS)), (0, []))
        self.assertIn("some assignments", report.finding("gpu-memory-may-exceed-card")["message"])

    def test_a_pod_that_is_larger_than_a_card(self):
        report = self.gpu([pooled(), *running("web", 20, ["g1"])])
        self.assertIn("declares 20Gi, and the largest card of g1 holds 16Gi", report.finding(EXCEEDS)["message"])

    def test_one_cause_on_many_nodes_is_one_finding(self):
        names = [f"g{index}" for index in range(200)]
        cluster = [pooled(name, pool="ab"[index % 2]) for index, name in enumerate(names)]
        cluster += running("web", 10, names * 3)
        report = self.gpu(cluster)
        self.assertIn("199 more nodes", report.finding(EXCEEDS)["message"])
        self.assertEqual(report.rules.count("gpu-memory-not-enforced"), 2)
        self.assertLess(len(report.text.splitlines()), 120)
        self.assertEqual(self.gpu(cluster, "-v").text.count("one possible assignment"), 200)

    def test_headroom_and_density_follow_their_thresholds(self):
        cluster = [pooled(cards=1), *running("web", 3, ["g1"] * 5)]
        report = self.gpu(cluster)
        self.assertIn("94%", report.finding("gpu-headroom")["message"])
        self.assertIn("5 tenants", report.finding("gpu-density")["message"])
        self.write(".podfit.yaml", "version: 1\nrules:\n  gpu-headroom: {percent: 95}\n  gpu-density: {tenants: 5}\n")
        self.assertFalse({"gpu-headroom", "gpu-density"} & set(self.gpu(cluster).rules))

    def test_density_must_hold_for_every_assignment(self):
        nodes = [sliced("g1", cards=2, pool="a"), sliced("g2", cards=2, pool="b")]
        report = self.gpu([*nodes, *live_deployment(deployment("web", 17, gpus=1), ["g1"] * 8 + ["g2"] * 9)])
        self.assertIn("g2 has 5 tenants or more, for every assignment", report.finding("gpu-density")["message"])

    def test_mps_is_enforced_and_a_full_card_is_no_fault(self):
        report = self.gpu([sliced(strategy="mps"), *live_deployment(deployment("web", 8, gpus=1), ["g1"] * 8)])
        self.assertEqual(report.nodes["g1"]["memory"], "enforced")
        self.assertEqual(sorted(report.rules), ["gpu-density", "gpu-quota-missing"])

    def test_the_blast_radius_names_the_services_that_are_wholly_on_a_card(self):
        cluster = [pooled("g1", 1), pooled("g2", 1), *running("a", 2, ["g1"] * 2), *running("b", 2, ["g1", "g2"])]
        report = self.gpu(cluster, "--node", "g1")
        (card,) = report.nodes["g1"]["cards"]
        radius = [(each["name"], each["pods"], each["replicas"], each["losesService"]) for each in card["blastRadius"]]
        self.assertEqual((list(report.nodes), radius), (["g1"], [("a", 2, 2, True), ("b", 1, 2, False)]))
        self.assertIn("every replica is here: Deployment default/a\n", report.text)

    def test_hami_has_a_recorded_assignment_and_quota_keys_of_its_own(self):
        host = node("g1", offers={GPU: "20"})
        cards = "".join(f"GPU-{name},10,16384,100,NVIDIA-T4,0,true:" for name in "ab")
        host["metadata"]["annotations"] = {"hami.io/node-nvidia-register": cards}
        pods = [bound(pod(name, gpus=1), "g1") for name in ("one", "two")]
        for each in pods:
            container_of(each)["resources"]["limits"]["nvidia.com/gpumem"] = "7168"
            each["metadata"]["annotations"] = {"hami.io/vgpu-devices-allocated": "GPU-b,NVIDIA,7168,0:;"}
        report = self.gpu([host, *pods, quota({"limits.nvidia.com/gpumem": "20000"})])
        self.assertEqual((report.nodes["g1"]["assignment"], report.rules), ("recorded", ["gpu-headroom"]))
        self.assertIn("card GPU-b of g1 has 88%", report.text)

    def test_a_scheme_that_is_not_modelled_is_said(self):
        cluster = [node("g1", offers={"amd.com/gpu": "1"}), bound(pod(), "g1")]
        report = self.gpu(cluster, "--fail-on-unknown")
        self.assertEqual((report.status, report.rules), (1, ["not-evaluated"]))


class Tenants(GpuTest):
    def test_serving_beside_training(self):
        tune = owned(bound(pod("tune-1", gpus=1, restartPolicy="Never"), "g1"), "Job", "tune")
        pods = [tune, *live_deployment(deployment(gpus=1), ["g1"])]
        report = self.gpu([sliced(), *pods])
        self.assertNotIn("some assignments", report.finding("gpu-serving-with-training")["message"])
        self.assertEqual((report.rules.count("gpu-memory-undeclared"), report.status), (2, 0))
        self.assertIn("gpu-no-priority-order", report.rules)
        tune["spec"]["priority"] = -1
        report = self.gpu([sliced(cards=2), *pods])
        self.assertIn("for some assignments", report.finding("gpu-serving-with-training")["message"])
        self.assertNotIn("gpu-no-priority-order", report.rules)

    def test_vllm_shares(self):
        rows = [
            (1, [None, None], ["error"]),
            (1, [0.1, 0.2, 0.7], []),
            (2, [0.6, 0.6], ["warning"]),
            (2, [0.6, 0.6, 0.6], ["error"]),
            (2, [0.6, 0.6, 0.4, 0.4], ["warning"]),
        ]
        for cards, shares, expected in rows:
            with self.subTest(cards=cards, shares=shares):
                servers = [vllm(f"v{index}", "g1", share) for index, share in enumerate(shares)]
                report = self.gpu([sliced(cards=cards), *servers])
                self.assertEqual(self.severities(report, "gpu-vllm-overcommitted"), expected)
                self.assertNotIn("gpu-memory-undeclared", report.rules)

    def test_vllm_leaves_too_little_for_what_a_neighbour_declares(self):
        card = sliced()
        card["status"]["allocatable"][MEMORY] = "16384"
        for share, expected in ((0.75, []), (0.8, ["warning"])):
            report = self.gpu([card, vllm("v", "g1", share), *running("web", 4, ["g1"])])
            self.assertEqual(self.severities(report, "gpu-vllm-overcommitted"), expected)

    def test_two_slots_are_not_two_cards(self):
        report = self.gpu([sliced(), bound(pod(gpus=2), "g1")])
        self.assertIn("are not 2 cards", report.finding("gpu-several-slots")["message"])


class Guards(GpuTest):
    def test_a_node_with_no_taint(self):
        soft = whole(taints=[taint(GPU, effect="PreferNoSchedule")])
        agent = owned(bound(pod("agent"), "g1"), "DaemonSet", "agent")
        self.assertEqual(self.severities(self.gpu([node(), soft, agent]), "gpu-node-untainted"), ["note"])
        report = self.gpu([node(), soft, agent, bound(pod(), "g1")])
        self.assertEqual(report.finding("gpu-node-untainted")["severity"], "warning")
        self.assertIn("There now: default/web.", report.text)

    def test_the_notes_of_several_pools_share_a_line(self):
        self.assertIn("pool a and pool b: no taint", self.gpu([node(), sliced(pool="a"), sliced("g2", pool="b")]).text)

    def test_only_a_requests_key_is_a_quota(self):
        for key, expected in (("cpu", ["note"]), (f"limits.{GPU}", ["warning"]), (f"requests.{GPU}", [])):
            with self.subTest(key):
                report = self.gpu([whole(), bound(pod(gpus=1), "g1"), quota({key: "2"})])
                self.assertEqual(self.severities(report, "gpu-quota-missing"), expected)


class Flags(GpuTest):
    CLUSTER = (pooled(), pooled("g2", pool="idle"), *running("web", 10, ["g1"] * 3))

    def test_choosing_nodes(self):
        self.assertEqual(self.gpu([*self.CLUSTER], "--pool", "idle").status, 0)
        self.assertEqual(list(self.gpu([*self.CLUSTER], "-n", "default").nodes), ["g1"])
        self.assertIn("no pod of namespace other has a GPU", self.gpu([*self.CLUSTER], "-n", "other").text)
        self.assert_cannot_run(self.podfit("gpu", "--cluster", "cluster.json", "--node", "g9"), '"g9"', "g1 and g2")

    def test_a_baseline_accepts_what_is_there(self):
        self.assertEqual(self.gpu([*self.CLUSTER], "--write-baseline", "accepted.json").status, 0)
        self.assertEqual(self.gpu([*self.CLUSTER], "--baseline", "accepted.json").findings, [])

    def test_an_ignore_holds_and_check_does_not_call_it_unused(self):
        self.write(
            ".podfit.yaml", f"version: 1\nsets: []\nignores:\n- {{rules: [{EXCEEDS}], name: web, reason: known}}\n"
        )
        self.assertEqual(self.gpu([*self.CLUSTER]).status, 0)
        self.assertEqual(self.check([deployment("other")], [node()]).rules, [])

    def test_rules_show_their_controls(self):
        self.assertIn("NIST SP 800-190", " ".join(self.podfit("rules", "gpu-memory-not-enforced").stdout.split()))


class Check(GpuTest):
    def advise(self):
        self.write(".podfit.yaml", "version: 1\n")

    def gpu_rules(self, report):
        return sorted(rule for rule in report.rules if rule.startswith("gpu-"))

    def test_pods_that_run_and_do_not_fit_the_cards(self):
        report = self.check([declaring(deployment(replicas=3), 10)], [pooled()])
        self.assertEqual((report.status, report.workload["verdict"], report.rules), (1, "runs", [EXCEEDS]))
        self.assert_points_at(report.finding(EXCEEDS), f'"{MEMORY}"')

    def test_two_replicas_get_only_advice(self):
        self.advise()
        report = self.check([declaring(deployment(replicas=2), 10)], [node(), pooled()])
        self.assertEqual(self.gpu_rules(report), ["gpu-memory-may-exceed-card", "gpu-memory-not-enforced"])
        self.assertEqual(report.status, 0)

    def test_a_whole_card_adds_nothing(self):
        self.advise()
        self.assertEqual(self.gpu_rules(self.check([deployment(gpus=1)], [node(), whole()])), [])

    def test_the_newcomer_is_charged_and_other_nodes_are_left_alone(self):
        cluster = [pooled(), pooled("g2"), *running("a", 10, ["g1"] * 2), *running("b", 10, ["g2"] * 3)]
        finding = self.check([declaring(deployment("new"), 7)], cluster).finding(EXCEEDS)
        self.assertEqual((finding["severity"], finding["object"]["name"]), ("error", "new"))
        self.assertNotIn("g2", json.dumps(finding))

    def test_what_was_so_before_is_a_warning_unless_the_change_adds_to_it(self):
        cluster = [pooled(), *running("web", 9, ["g1"] * 3)]
        replace = {"strategy": {"type": "Recreate"}}
        for gibibytes, expected in ((9, "warning"), (10, "error")):
            change = declaring(deployment(replicas=3, spec=replace, image="app:2"), gibibytes)
            self.assertEqual(self.severities(self.check([change], cluster), EXCEEDS), [expected])

    def test_a_base_does_not_hide_a_worse_overflow(self):
        self.write("old.yaml", [declaring(deployment(replicas=3), 9)])
        for gibibytes, expected in ((9, []), (10, ["error"])):
            report = self.check([declaring(deployment(replicas=3), gibibytes)], [pooled()], "--base", "old.yaml")
            self.assertEqual(self.severities(report, EXCEEDS), expected)

    def test_a_pod_that_is_too_large_is_offered_the_cards_size(self):
        self.check([declaring(deployment(), 20)], [pooled()])
        arguments = ("change.yaml", "--cluster", "cluster.json")
        (finding,) = json.loads(self.podfit("check", *arguments, "-o", "json").stdout)["findings"]
        (fix,) = finding["fixes"]
        self.assertEqual((fix["safety"], fix["verified"]), ("unsafe", True))
        self.assertEqual(self.podfit("fix", *arguments, "--write", "--unsafe").returncode, 0)
        (written,) = json.loads((self.folder / "change.yaml").read_bytes())["items"]
        self.assertEqual(container_of(written)["resources"]["limits"], {MEMORY: "16384"})
