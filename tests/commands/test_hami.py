"""HAMi's webhook and scheduler, and the kubelet's refusal of more than one shared slot."""

import json

from support import (
    GPU,
    CommandTest,
    basics,
    bound,
    deployment,
    job,
    live_deployment,
    make,
    namespace,
    node,
    pod,
    quota,
    stateful_set,
)

MEMORY, PERCENTAGE, CORES = "nvidia.com/gpumem", "nvidia.com/gpumem-percentage", "nvidia.com/gpucores"
REGISTER = "hami.io/node-nvidia-register"
DENIED = 'admission webhook "vgpu.hami.io" denied the request: '


def card(name, **fields):
    return {"id": name, "count": 10, "devmem": 16384, "devcore": 100, "type": "NVIDIA-T4", "health": True, **fields}


def annotated(manifest, annotations):
    manifest["metadata"].setdefault("annotations", {}).update(annotations)
    return manifest


def hami_node(name="g1", cards=None, cpu="64"):
    cards = [card(f"{name}-a"), card(f"{name}-b")] if cards is None else cards
    text = cards if isinstance(cards, str) else json.dumps(cards)
    return annotated(node(name, cpu, offers={GPU: "20"}), {REGISTER: text})


def asking(manifest, limits, annotations=None, **container):
    template = manifest["spec"].get("template", manifest)
    first = template["spec"]["containers"][0]
    first["resources"]["limits"] = {key: str(amount) for key, amount in limits.items()}
    first.update(container)
    if annotations:
        annotated(template, annotations)
    return manifest


def tenant(name, card_id, memory, cores=0, **spec):
    live = asking(pod(name, schedulerName="hami-scheduler", **spec), {GPU: 1, MEMORY: memory, CORES: cores})
    record = {"hami.io/vgpu-devices-allocated": f"{card_id},NVIDIA,{memory},{cores}:;"}
    return bound(annotated(live, record), card_id.split("-")[0])


def webhook(**selectors):
    rules = [{"apiGroups": [""], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": ["pods"]}]
    entry = {"name": "vgpu.hami.io", "rules": rules, **selectors}
    return make("admissionregistration.k8s.io/v1", "MutatingWebhookConfiguration", "hami-webhook", webhooks=[entry])


def nodes_of(workload):
    return [each["node"] for each in workload["placements"]]


class FitTest(CommandTest):
    def test_three_pods_that_fit_the_node_do_not_fit_its_two_cards(self):
        report = self.check(asking(deployment(replicas=3), {MEMORY: 10240}), [hami_node(), node(), webhook()])
        self.assert_counts(report.workload, "pending", 3, 2, 1)
        self.assertEqual(
            report.workload["message"], "0/2 nodes are available: 1 2/2 CardInsufficientMemory, 1 node unregistered."
        )
        self.assert_says(report.prose, "needs 10Gi on one card; the emptiest, g1-a, has 6Gi free of 16Gi")
        self.assert_points_at(report.finding("pod-pending"), f'"{MEMORY}"')
        self.assertEqual(report.rules, ["pod-pending"])
        self.assertNotIn("No node offers", report.prose)

    def test_each_test_of_a_card_gives_its_own_reason(self):
        unstated = {key: value for key, value in card("g1-a").items() if key != "health"}
        small, some = {MEMORY: 1000}, [card("g1-a")]
        for reason, cards, tenants, limits, annotations in [
            ("1/1 CardNotHealth", [unstated], [], small, {}),
            ("1/1 CardTypeMismatch", some, [], small, {"nvidia.com/use-gputype": "A100,V100"}),
            ("1/1 CardTypeMismatch", some, [], small, {"nvidia.com/nouse-gputype": "t4"}),
            ("1/1 CardUuidMismatch", some, [], small, {"nvidia.com/nouse-gpuuuid": "g1-a"}),
            ("1/1 CardTimeSlicingExhausted", [card("g1-a", count=1)], [(1, 0)], small, {}),
            ("1/1 CardInsufficientMemory", some, [(8193, 0)], {PERCENTAGE: 50}, {}),
            ("1/1 CardInsufficientMemory", some, [(1, 0)], {GPU: 1}, {}),
            ("1/1 CardInsufficientCore", some, [(1, 60)], {**small, CORES: 50}, {}),
            ("1/1 ExclusiveDeviceAllocateConflict", some, [(1, 0)], {**small, CORES: 100}, {}),
            ("1/1 CardComputeUnitsExhausted", some, [(1, 100)], small, {}),
            ("NodeInsufficientDevice", some, [], {**small, GPU: 2}, {}),
            (
                "1/2 AllocatedCardsInsufficientRequest, 1/2 CardInsufficientMemory",
                None,
                [(16000, 0)],
                {**small, GPU: 2},
                {},
            ),
            (
                "1/2 AllocatedCardsInsufficientRequest, 1/2 NumaNotFit",
                [card("g1-a"), card("g1-b", numa=1)],
                [],
                {**small, GPU: 2},
                {"nvidia.com/numa-bind": "true"},
            ),
        ]:
            with self.subTest(reason):
                cluster = [hami_node(cards=cards), *(tenant("old", "g1-a", *each) for each in tenants)]
                report = self.check(asking(pod(), limits, annotations), cluster)
                self.assertEqual(report.workload["message"], f"0/1 nodes are available: 1 {reason}.")

    def test_reads_the_older_annotation_and_names_one_that_is_broken(self):
        cordoned = annotated(hami_node("g3", [card("g3-a")]), {"hami.io/device-cordon": "x, g3-a"})
        cluster = [hami_node(cards="a,10,8000,100,NVIDIA-T4,0,true:"), hami_node("g2", "a,10,lots:"), cordoned]
        report = self.check(asking(deployment(replicas=3), {MEMORY: 4000}), cluster)
        self.assert_counts(report.workload, "pending", 3, 2, 1)
        self.assert_says(report.prose, "card 0 has 3 fields, not 7 or 9", "1 1/1 CardCordoned")

    def test_packs_nodes_and_spreads_cards_unless_the_pod_says_otherwise(self):
        cluster = [hami_node(), hami_node("g2"), tenant("old", "g2-a", 1000)]
        for annotations, expected in [({}, ["g2", "g2"]), ({"hami.io/node-scheduler-policy": "spread"}, ["g1", "g1"])]:
            report = self.check(asking(deployment(replicas=2), {MEMORY: 500}, annotations), cluster)
            self.assertEqual(nodes_of(report.workload), expected)
        for policy, verdict in [("spread", "pending"), ("binpack", "runs")]:
            small = asking(deployment("a", 2), {MEMORY: 4000}, {"hami.io/gpu-scheduler-policy": policy})
            report = self.check([small, asking(deployment("b"), {GPU: 1})], [hami_node()])
            self.assertEqual(report.verdicts, {"a": "runs", "b": verdict})

    def test_an_init_container_gives_its_memory_back(self):
        setup = {"name": "setup", "image": "setup:1", "resources": {"limits": {MEMORY: "10000"}}}
        change = asking(deployment(replicas=2, initContainers=[setup]), {MEMORY: 9000})
        self.assert_counts(self.check(change, [hami_node(cards=[card("a")])]).workload, "pending", 2, 1, 1)
        self.assertEqual(self.check(change, [hami_node()]).workload["verdict"], "runs")

    def test_a_rollout_needs_the_card_that_its_old_pod_frees(self):
        for strategy, verdict in [("RollingUpdate", "pending"), ("Recreate", "runs")]:
            fields = {"spec": {"strategy": {"type": strategy}}}
            live = live_deployment(asking(deployment(**fields), {GPU: 1, MEMORY: 10000}), ["g1"])
            annotated(live[-1], {"hami.io/vgpu-devices-allocated": "a,NVIDIA,10000,0:;"})
            change = asking(deployment(image="app:2", **fields), {GPU: 1, MEMORY: 10000})
            self.assertEqual(self.check(change, [hami_node(cards=[card("a")]), *live]).workload["verdict"], verdict)

    def test_preempts_for_cpu_and_never_for_a_card(self):
        change = asking(pod(priorityClassName="high"), {MEMORY: 10000})
        for cpu, verdict in [("1", "runs"), ("8", "pending")]:
            cluster = [hami_node(cards=[card("g1-a")], cpu=cpu), tenant("old", "g1-a", 10000)]
            self.assertEqual(self.check(change, cluster).workload["verdict"], verdict)

    def test_calls_out_memory_that_is_written_in_bytes(self):
        self.write(".podfit.yaml", "version: 1\n")
        change = [asking(pod("four"), {MEMORY: "4Gi"}), asking(pod("one"), {MEMORY: "1Gi"})]
        report = self.check(change, [hami_node()])
        self.assertEqual(report.verdicts, {"four": "unknown", "one": "pending"})
        self.assert_says(report.prose, "4Gi means 4294967296 MiB; write 4096", "1Gi means 1073741824 MiB; write 1024")
        self.assertIn("suspicious-quantity", report.rules)

    def test_does_not_guess_at_what_it_does_not_model(self):
        change = [asking(pod("mig"), {MEMORY: 1000}), asking(pod("npu"), {"huawei.com/Ascend910B": 1})]
        report = self.check(change, [hami_node(cards=[card("a", mode="mig")])])
        self.assertEqual(report.verdicts, {"mig": "unknown", "npu": "unknown"})

    def test_a_cluster_without_hami_lacks_its_resources(self):
        change = [asking(pod(), {MEMORY: 1000}), pod("named", schedulerName="hami-scheduler")]
        report = self.check(change, [node(offers={GPU: "2"})])
        self.assertEqual(report.verdicts, {"web": "pending", "named": "unknown"})
        self.assertIn(f"Insufficient {MEMORY}", report.workloads["web"]["message"])


class WebhookTest(CommandTest):
    def test_denials(self):
        change = [
            asking(pod("root"), {GPU: 1}, securityContext={"privileged": True}),
            asking(pod("pinned", nodeName="g1"), {GPU: 1}),
            asking(pod("greedy"), {PERCENTAGE: 150}),
        ]
        self.assertEqual(
            {name: each["message"] for name, each in self.check(change, [hami_node()]).workloads.items()},
            {
                "root": DENIED + "container app is privileged",
                "pinned": DENIED + "pod has node assigned",
                "greedy": f"{DENIED}invalid {PERCENTAGE} value 150 in container app: "
                "must be an integer between 0 and 100",
            },
        )

    def test_skips(self):
        ignore = {"hami.io/webhook": "ignore"}
        opted_out = {"matchExpressions": [{"key": "hami.io/webhook", "operator": "NotIn", "values": ["ignore"]}]}
        for labels, more in [
            (ignore, []),
            ({}, [namespace(labels=ignore)]),
            (ignore, [webhook(objectSelector=opted_out)]),
        ]:
            report = self.check(asking(pod(labels=labels), {MEMORY: 1000}), [hami_node(), *more])
            self.assertIn(f"Insufficient {MEMORY}", report.workload["message"])
        report = self.check(asking(pod(schedulerName="volcano"), {GPU: 1}), [hami_node()])
        self.assertEqual(report.workload["verdict"], "unknown")

    def test_its_quota_counts_what_is_assigned(self):
        cluster = [hami_node(), quota({f"limits.{MEMORY}": "10000"}), tenant("old", "g1-a", 4000)]
        report = self.check(asking(pod(), {GPU: 2, MEMORY: 3001}), cluster)
        self.assertEqual(report.workload["message"], DENIED + "exceeding resource quota")
        self.assert_says(report.prose, "needs 6002, and 6000 of 10k is left")
        report = self.check(asking(deployment(replicas=3), {MEMORY: 3000}), cluster)
        self.assert_counts(report.workload, "pending", 3, 2, 1)
        self.assertIn("2/2 ResourceQuotaNotFit", report.workload["message"])


class QuestionsTest(CommandTest):
    def ask(self, cluster, *arguments):
        done = self.podfit(*arguments, "--cluster", self.write("cluster.json", basics() + cluster))
        self.assertIn(done.returncode, (0, 1), done.stderr)
        return " ".join(done.stdout.split())

    def test_a_fix_lowers_the_memory_to_what_a_card_has_free(self):
        cluster = [hami_node(), tenant("x", "g1-a", 10240), tenant("y", "g1-b", 12000)]
        said = self.ask(cluster, "check", self.write("change.yaml", asking(deployment(), {MEMORY: 8000})))
        self.assert_says(said, f"lower the {MEMORY} request from 8000 to 6144", "add 1 node")

    def test_capacity_counts_card_by_card(self):
        change = self.write("change.yaml", asking(deployment(), {MEMORY: 6000}))
        said = self.ask([hami_node(), tenant("x", "g1-a", 5000)], "capacity", "--for", change)
        self.assert_says(said, "3 replicas")

    def test_an_outage_finds_no_card_for_the_lost_pod(self):
        live = live_deployment(asking(deployment(), {GPU: 1, MEMORY: 10000}), ["g1"])
        annotated(live[-1], {"hami.io/vgpu-devices-allocated": "g1-a,NVIDIA,10000,0:;"})
        cluster = [hami_node(), hami_node("g2"), *live, tenant("x", "g2-a", 9000)]
        self.assertNotIn("CardInsufficientMemory", self.ask(cluster, "outage", "--node", "g1"))
        self.assert_says(self.ask([*cluster, tenant("y", "g2-b", 9000)], "outage", "--node", "g1"), "on one card")

    def test_why_names_the_card(self):
        stuck = bound(asking(pod(schedulerName="hami-scheduler"), {GPU: 1, MEMORY: 20480}), None)
        self.assert_says(self.ask([hami_node(), stuck], "why"), "needs 20Gi on one card")


def sharing(strategy, resource=GPU):
    return node(cpu="64", labels={f"{GPU}.sharing-strategy": strategy, f"{GPU}.replicas": "4"}, offers={resource: "8"})


def gke(strategy, slots):
    labels = {
        "cloud.google.com/gke-gpu-sharing-strategy": strategy,
        "cloud.google.com/gke-max-shared-clients-per-gpu": "4",
    }
    return node(labels=labels, offers={GPU: str(slots)})


class SharedSlotTest(CommandTest):
    def test_mps_fails_the_pods_of_every_controller(self):
        indexed = job(spec={"completionMode": "Indexed", "completions": 2, "parallelism": 2}, gpus=2)
        change = [deployment(replicas=6, gpus=2), stateful_set(replicas=2, gpus=2), indexed, pod("bare", gpus=2)]
        report = self.check([*change, pod("pinned", gpus=2, nodeName="n1"), pod("one", gpus=1)], [sharing("mps")])
        self.assertEqual(report.verdicts.pop("one"), "runs")
        self.assertEqual(set(report.verdicts.values()), {"rejected"})
        self.assertEqual(
            report.workloads["web"]["message"],
            "UnexpectedAdmissionError: Pod was rejected: Allocate failed due to rpc error: code = Unknown desc = "
            'invalid allocation request for "nvidia.com/gpu": invalid request: maximum request size for shared '
            "resources is 1; found 2, which is unexpected",
        )
        self.assert_points_at(next(each for each in report.findings if each["rule"] == "pod-rejected"), f'"{GPU}"')

    def test_the_limit_is_for_each_container(self):
        change = pod(gpus=1)
        change["spec"]["containers"].append({**change["spec"]["containers"][0], "name": "other"})
        self.assertEqual(self.check(change, [sharing("mps")]).workload["verdict"], "runs")

    def test_time_slicing_refuses_only_if_the_settings_say_so(self):
        change, cluster = asking(pod(), {f"{GPU}.shared": 2}), [sharing("time-slicing", f"{GPU}.shared")]
        self.assertEqual(self.check(change, cluster).workload["verdict"], "runs")
        self.write(".podfit.yaml", "version: 1\nsets: []\ngpu: {failRequestsGreaterThanOne: true}\n")
        self.assertEqual(self.check(change, cluster).workload["verdict"], "rejected")
        self.assertEqual(self.check(pod(gpus=2), [node(offers={GPU: "2"})]).workload["verdict"], "runs")

    def test_gke(self):
        self.assertIn(
            "sharing GPU (time-sharing)", self.check(pod(gpus=2), [gke("time-sharing", 4)]).workload["message"]
        )
        self.assertIn("on multi-GPU nodes", self.check(pod(gpus=2), [gke("mps", 8)]).workload["message"])
        self.assertEqual(self.check(pod(gpus=2), [gke("mps", 4)]).workload["verdict"], "runs")

    def test_a_rollout_keeps_its_old_pods_and_capacity_finds_no_room(self):
        cluster = [sharing("mps"), *live_deployment(deployment(replicas=2, gpus=1), ["n1", "n1"])]
        report = self.check(deployment(replicas=2, gpus=2), cluster)
        self.assertEqual(report.workload["verdict"], "rejected")
        self.assert_says(report.prose, "2 old pods")
        done = self.podfit("capacity", "--for", "change.yaml", "--cluster", "cluster.json")
        self.assert_says(done.stdout, "0 more replicas")
