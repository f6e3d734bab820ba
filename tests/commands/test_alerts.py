"""The alerts that podfit guardrails makes with no Prometheus to ask, judged by promtool."""

from alerting import POOL, AlertingTest, everything, knative_service, rule_object, whole_node
from support import make, namespace, node

CARD = {"Hostname": "n1", "gpu": "0", "UUID": "GPU-a"}
MODEL = {"namespace": "ml", "model_name": "chat"}
CONTAINER = {"namespace": "ml", "pod": "web", "container": "app"}
USED, FREE = "DCGM_FI_DEV_FB_USED", "DCGM_FI_DEV_FB_FREE"
GPUS, MEMORY = "nvidia_com_gpu", "example_com_gpu_memory"


def of(metric, **labels):
    return metric + "{" + ",".join(f'{key}="{value}"' for key, value in labels.items()) + "}"


def card(metric, tenant=None, **labels):
    """As the exporter's own chart has it scraped."""
    workload = {"exported_namespace": "ml", "exported_pod": tenant} if tenant else {}
    return of(metric, **{**CARD, "namespace": "gpu", "pod": "dcgm-exporter-x", **workload, **labels})


def memory(used, *tenants):
    sizes = {USED: used, FREE: 16000 - used}
    return {card(metric, each): size for each in tenants or [None] for metric, size in sizes.items()}


def running(name, resource=GPUS, amount=1, image="app", on="n1", phase="Running", offered=10):
    labels = {"namespace": "ml", "pod": name}
    return {
        of("kube_pod_container_resource_requests", **labels, container="app", node=on, resource=resource): amount,
        of("kube_pod_status_phase", **labels, phase=phase): 1,
        of("kube_pod_container_info", **labels, image=image): 1,
        of("kube_node_status_allocatable", node=on, resource=resource): offered,
    }


def in_pool(name, pool, label="label_eks_amazonaws_com_nodegroup"):
    return {of("kube_node_labels", node=name, **{label: pool}): 1}


def pending(name, kind, owner, phase="Pending"):
    labels = {"namespace": "ml", "pod": name}
    owners = of("kube_pod_owner", **labels, owner_kind=kind, owner_name=owner, owner_is_controller="true")
    return {of("kube_pod_status_phase", **labels, phase=phase): 1, owners: 1}


def owner(metric, kind, name, **child):
    return {of(metric, namespace="ml", **child, owner_kind=kind, owner_name=name, owner_is_controller="true"): 1}


def nodes_created(values):
    return {
        of("kube_node_created", node=f"{prefix}{index}"): each for prefix, each in values.items() for index in range(5)
    }


def memory_cases():
    name = "PodfitGpuMemoryPressure"
    full = [(CARD, "GPU 0 of n1 has 95% of its memory in use.")]
    llm = running("llm", image="vllm/vllm-openai")
    beside = {card(metric, "web", UUID="GPU-b", gpu="1"): 8000 for metric in (USED, FREE)}
    by_metric = {**running("llm"), of("vllm:num_requests_waiting", **MODEL, pod="llm"): 0}
    yield name, {**memory(15200, "web"), **running("web")}, full
    yield name, memory(15200), full
    yield name, memory(15200, "a", "b", "c"), full
    yield name, memory(8000, "a", "b", "c"), []
    yield name, {**memory(15200, "llm"), **llm}, []
    yield name, {**memory(15200, "llm"), **by_metric}, []
    yield name, {**memory(15200), **llm}, []
    yield name, {**memory(15200, "llm"), **llm, **beside, **running("web")}, []
    yield name, {**memory(15200, "llm", "web"), **llm, **running("web")}, full
    # The exporter names only one tenant of a shared card.
    yield name, {**memory(15200, "llm"), **llm, **running("web")}, full
    yield name, {**memory(15200, "llm"), **llm, **running("done", phase="Succeeded")}, []

    name = "PodfitGpuUseAboveDeclaration"
    declares = running("web", MEMORY, 4000)
    summary = "Pod ml/web uses 150% of the GPU memory that it declares."
    own = card(USED, "web", pod_uid="1")
    yield name, {**declares, own: 6000, card(USED): 9000}, [({"namespace": "ml", "pod": "web"}, summary)]
    yield name, {**declares, own: 3000, card(USED): 9000}, []
    yield name, {**declares, own: 9000}, []
    yield name, {**declares, **memory(9000, "web")}, []

    name = "PodfitNodeGpuUseAboveDeclarations"
    both = {**declares, **running("api", MEMORY, 4000)}
    summary = "The cards of n1 hold 150% of what its pods declare."
    yield name, {**both, **memory(12000, "web", "api")}, [({"node": "n1"}, summary)]
    yield name, {**both, **memory(7000, "web", "api")}, []

    name = "PodfitGpuUseNearLimit"
    used, limit = (of(f"hami_vgpu_memory_{each}_bytes", **CONTAINER) for each in ("used", "limit"))
    yield name, {used: 99, limit: 100}, [(CONTAINER, "Pod ml/web uses 99% of the GPU memory that it declares.")]
    yield name, {used: 90, limit: 100}, []
    yield name, {used: 90, limit: 0}, []


def card_cases():
    slow = [(CARD, "GPU 0 of n1 lowers its clocks for heat or power.")]
    for mask in (0x1, 0x4, 0x8, 0x20, 0x41, 0x80, 0x117):
        yield "PodfitGpuThrottled", {card("DCGM_FI_DEV_CLOCKS_EVENT_REASONS"): mask}, slow if mask & 0xE8 else []

    name, xid = "PodfitGpuXidError", "DCGM_FI_DEV_XID_ERRORS"
    fell = [(CARD, "GPU 0 of n1 reported XID 79.")]
    yield name, {card(xid): "0+0x39 79+0x5"}, fell
    yield name, {card(xid): "94+0x39 79+0x5"}, fell
    yield name, {card(xid, err_code="79"): "_x40 79+0x5"}, fell
    yield name, {card(xid): 0}, []
    yield name, {card(xid): 79}, []
    yield name, {card(xid, "old"): "79+0x39 stale", card(xid, "new"): "_x40 79+0x5"}, []

    name, busy = "PodfitGpuComputeSaturated", "GPU 0 of n1 is busy 99% of the time."
    yield name, {card("DCGM_FI_DEV_GPU_UTIL"): 99}, [(CARD, busy)]
    yield name, {card("DCGM_FI_PROF_GR_ENGINE_ACTIVE", GPU_I_ID=3): 0.99}, [({**CARD, "GPU_I_ID": "3"}, busy)]
    yield name, {card("DCGM_FI_DEV_GPU_UTIL"): 60}, []
    yield name, {card("DCGM_FI_DEV_GPU_UTIL"): 99, card("DCGM_FI_PROF_GR_ENGINE_ACTIVE"): 0.5}, []


def serving_cases():
    waiting, cache = (of(f"vllm:{each}", **MODEL, pod="a") for each in ("num_requests_waiting", "kv_cache_usage_perc"))
    queued = "20 requests wait in each replica of chat in ml."
    yield "PodfitVllmQueueDeep", {waiting: 20}, [(MODEL, queued)]
    yield "PodfitVllmQueueDeep", {waiting: 1}, []
    full = "The KV cache of chat in ml is full, and requests wait."
    yield "PodfitVllmCacheFull", {waiting: 1, cache: 0.99}, [(MODEL, full)]
    yield "PodfitVllmCacheFull", {waiting: 0, cache: 0.99}, []
    model = {"namespace": "ml", "model": "chat", "version": "1"}
    yield "PodfitTritonQueueDeep", {of("nv_inference_pending_request_count", **model): 20}, [(model, queued)]
    yield "PodfitTritonQueueDeep", {of("nv_inference_pending_request_count", **model): 1}, []
    small, large = ({"namespace": "ml", "pod": f"{each}-00001-deployment-x"} for each in ("small", "large"))
    for metric in ("kn_serving_queue_depth", "revision_queue_depth"):
        summary = f"20 requests wait in pod ml/{small['pod']}."
        yield "PodfitKnativeQueueDeep", {of(metric, **small): 21}, [(small, summary)]
        yield "PodfitKnativeQueueDeep", {of(metric, **large): 21}, []


def capacity_cases():
    name, full = "PodfitNodeSaturated", running("web", "cpu", 9.8)
    yield name, full, [({"node": "n1", "resource": "cpu"}, "Pods request 98% of the cpu of n1.")]
    yield name, running("web", "cpu", 9.8, phase="Succeeded"), []
    twice = {f'{key[:-1]},instance="{each}"}}': value for key, value in running("a", "cpu", 6).items() for each in "ab"}
    yield name, twice, []

    name, cards = "PodfitPoolSaturated", {**running("web", GPUS, 10), **in_pool("n1", "gpus")}
    yield name, cards, [({"pool": "gpus", "resource": GPUS}, f"Pods request 100% of the {GPUS} of gpus.")]
    yield name, {**cards, **running("api", on="n2"), **in_pool("n2", "gpus")}, []
    yield name, {**full, **in_pool("n1", "spot", "label_karpenter_sh_nodepool")}, []

    name, pool = "PodfitNodePoolNearLimit", {"nodepool": "spot", "resource_type": "cpu"}
    usage, limit = (of(f"karpenter_nodepools_{each}", **pool) for each in ("usage", "limit"))
    yield name, {usage: 96, limit: 100}, [(pool, "NodePool spot is at 96% of its limit of cpu.")]
    yield name, {usage: 50, limit: 100}, []

    name, stuck = "PodfitUnschedulableAttempts", [({}, "The scheduler has had pods that fit no node for 15 minutes.")]
    failed, placed = (of("scheduler_schedule_attempts_total", result=each) for each in ("unschedulable", "scheduled"))
    yield name, {failed: "0+1x45"}, stuck
    yield name, {of("kube_pod_status_unschedulable", pod="web"): 1}, stuck
    yield name, {failed: "7+0x39 8+0x5", placed: "0+9x45"}, []

    name, old = "PodfitNodeChurn", -86400
    summary = "5 nodes were removed in an hour, while others were added."
    yield name, nodes_created({"brief": "_ 60 60 stale", "kept": old}), [({}, summary)]
    yield name, nodes_created({"new": "_ 60+0x44", "kept": old}), []
    yield name, nodes_created({"gone": f"{old} {old} stale", "kept": old}), []


def workload_cases():
    name = "PodfitPodsPending"

    def stuck(count, kind, workload):
        labels = {"namespace": "ml", "owner_kind": kind, "owner_name": workload}
        return [(labels, f"{kind} ml/{workload} has {count} Pending.")]

    sets = {**pending("a", "ReplicaSet", "web-1"), **pending("b", "ReplicaSet", "web-1")}
    rollout = {**sets, **pending("c", "ReplicaSet", "web-2")}
    for each in ("web-1", "web-2"):
        rollout |= owner("kube_replicaset_owner", "Deployment", "web", replicaset=each)
    yield name, rollout, stuck(3, "Deployment", "web")
    yield name, sets, stuck(2, "ReplicaSet", "web-1")
    yield name, pending("db-0", "StatefulSet", "db"), stuck(1, "StatefulSet", "db")
    nightly = {**pending("a", "Job", "n-1"), **owner("kube_job_owner", "CronJob", "n", job_name="n-1")}
    yield name, nightly, stuck(1, "CronJob", "n")
    bare = {of("kube_pod_status_phase", **CONTAINER, phase="Pending"): 1, of("kube_pod_owner", **CONTAINER): 1}
    yield name, bare, [({"namespace": "ml"}, "Namespace ml has 1 Pending.")]
    yield name, pending("a", "ReplicaSet", "web-1", "Running"), []
    yield (
        name,
        {**sets, **{of("kube_pod_status_phase", namespace="ml", pod=each, phase="Pending"): 0 for each in "ab"}},
        [],
    )

    name = "PodfitCpuThrottled"
    paused, periods = (of(f"container_cpu_cfs_{each}periods_total", **CONTAINER) for each in ("throttled_", ""))
    summary = "Container app of ml/web is throttled in 50% of its periods."
    yield name, {paused: "0+500x45", periods: "0+1000x45"}, [(CONTAINER, summary)]
    yield name, {paused: "0+50x45", periods: "0+1000x45"}, []

    name, killed = "PodfitContainerOomKilled", [(CONTAINER, "Container app of ml/web was killed for its memory.")]
    restarts = of("kube_pod_container_status_restarts_total", **CONTAINER)
    last, ended = (f"kube_pod_container_status_{each}terminated_reason" for each in ("last_", ""))
    yield name, {restarts: "0+0x39 1+0x5", of(last, **CONTAINER, reason="OOMKilled"): "_x40 1+0x5"}, killed
    yield name, {of(ended, **CONTAINER, reason="OOMKilled"): "_x40 1+0x5"}, killed
    yield name, {restarts: 1, of(last, **CONTAINER, reason="OOMKilled"): 1}, []
    yield name, {of(ended, **CONTAINER, reason="OOMKilled"): 1}, []
    yield name, {restarts: "0+1x45", of(last, **CONTAINER, reason="Error"): 1}, []

    name, quota = "PodfitQuotaNearlyUsed", {"namespace": "ml", "resourcequota": "q", "resource": "pods"}
    used, hard = (of("kube_resourcequota", **quota, type=each) for each in ("used", "hard"))
    yield name, {used: 19, hard: 20}, [(quota, "ml uses 95% of pods in quota q.")]
    yield name, {used: 10, hard: 20}, []
    yield name, {used: 1, hard: 0}, []

    name, hpa = "PodfitReplicaChurn", {"namespace": "ml", "horizontalpodautoscaler": "web"}
    desired = of("kube_horizontalpodautoscaler_status_desired_replicas", **hpa)
    yield name, {desired: "2 8 " * 6 + "8+0x40"}, [(hpa, "HPA ml/web scaled down 5 times in an hour, and up again.")]
    yield name, {desired: "1+1x45"}, []
    yield name, {desired: "50-1x45"}, []


class Firing(AlertingTest):
    def test_every_alert_fires_on_a_bad_series_and_on_no_healthy_one(self):
        alerts = self.alerts(everything())
        cases = [*memory_cases(), *card_cases(), *serving_cases(), *capacity_cases(), *workload_cases()]
        self.assertEqual({name for name, _, firing in cases if firing}, set(alerts.status))
        self.assertEqual({name for name, _, firing in cases if not firing}, set(alerts.status))
        self.evaluate(alerts, cases)

    def test_vllm_on_whole_cards_needs_no_label_of_a_tenant(self):
        llms = {**running("a", image="vllm"), **running("b", image="vllm")}
        full = [(CARD, "GPU 0 of n1 has 95% of its memory in use.")]
        cases = [({**memory(15200), **llms}, []), ({**memory(15200), **llms, **running("web")}, full)]
        self.evaluate(self.alerts([whole_node()]), [("PodfitGpuMemoryPressure", *each) for each in cases])

    def test_without_labels_all_nodes_are_one_pool(self):
        alerts = self.alerts([whole_node()])
        self.assertIn(f"--metric-labels-allowlist=nodes=[{POOL}]", alerts.guardrails[1]["why"])
        firing = [({"resource": "cpu"}, "Pods request 95% of the cpu of the nodes with no pool label.")]
        self.evaluate(alerts, [("PodfitPoolSaturated", running("web", "cpu", 9.5), firing)])

    def test_a_pool_that_can_grow_counts_at_its_largest(self):
        settings = {
            "poolLabel": "example.com/nodePool",
            "clusterAutoscaler": {"nodeGroups": [{"name": "web", "maxSize": 3}]},
        }
        self.write(".podfit.yaml", {"version": 1, "sets": [], **settings})
        alerts = self.alerts([node(labels={"example.com/nodePool": "web"})])
        pool = in_pool("n1", "web", "label_example_com_node_pool")
        firing = [({"pool": "web", "resource": "cpu"}, "Pods request 100% of the cpu of web.")]
        cases = [(running("a", "cpu", 4, offered=4), []), (running("a", "cpu", 12, offered=12), firing)]
        self.evaluate(alerts, [("PodfitPoolSaturated", {**given, **pool}, each) for given, each in cases])


class Documents(AlertingTest):
    def test_the_rule_file_passes_promtool_and_says_why_each_alert_is_there(self):
        done = self.guardrails(everything(), "--rule-file", only="alerts")
        self.promtool("check", "rules", "--lint-fatal", self.write("printed.yaml", done.stdout))
        alerts = self.alerts(everything())
        self.assertEqual(self.alerts(everything(), "--rule-file").groups, alerts.groups)
        self.assert_says(done.stdout, *(f"# {name}: " for name in alerts.status))

    def test_a_plain_cluster_gets_no_alert_on_what_it_lacks(self):
        names = "NodeSaturated PoolSaturated UnschedulableAttempts PodsPending CpuThrottled ContainerOomKilled"
        self.assertEqual(
            list(self.alerts([node()]).rules), [f"Podfit{each}" for each in [*names.split(), "QuotaNearlyUsed"]]
        )

    def test_what_cannot_be_watched_is_left_out_with_the_reason(self):
        sliced = node("sliced", labels={"nvidia.com/gpu.count": "1"}, offers={"nvidia.com/gpu": "4"})
        omitted = self.alerts([sliced, node(offers={"amd.com/gpu": "1"}), knative_service("any", 0)]).omitted
        self.assertIn("only NVIDIA", omitted["alerts on AMD and Intel GPUs"])
        self.assertIn("declare GPU memory", omitted["PodfitGpuUseAboveDeclaration"])
        self.assertIn("containerConcurrency", omitted["PodfitKnativeQueueDeep"])

    def test_names_stay_text(self):
        odd = make("karpenter.sh/v1", "NodePool", 'a"b\\c(\n', spec={})
        done = self.guardrails([node(), odd, knative_service('x"[', 2)], "--rule-file", only="alerts")
        self.promtool("check", "rules", self.write("printed.yaml", done.stdout))

    def test_objects_go_where_the_operator_looks(self):
        rule, labels = {"alert": "Up", "expr": "up == 0"}, {"release": "stack", "chart": "x"}
        others = [rule_object(rule, name=each, labels=labels) for each in "bc"] + [rule_object(rule, name="a")]
        metadata = self.alerts([node(), *others]).documents[0]["metadata"]
        self.assertEqual(metadata, {"name": "podfit-capacity", "namespace": "observe", "labels": {"release": "stack"}})
        alone = self.alerts([node(), namespace("monitoring")])
        self.assertEqual(alone.documents[0]["metadata"], {"name": "podfit-capacity", "namespace": "monitoring"})
        self.assertIn("--rule-file", alone.guardrails[0]["why"])

    def test_once_applied_nothing_is_left_to_make(self):
        cluster = [*everything(), namespace("monitoring")]
        again = self.alerts(cluster + self.alerts(cluster).documents)
        self.assertEqual((again.documents, set(again.status.values()), again.messages), ([], {"present"}, []))
        self.assertTrue(all(again.areas.values()))

    def test_a_new_alert_does_not_replace_the_earlier_ones_of_its_document(self):
        cluster = [node(), namespace("monitoring")]
        first = self.alerts(cluster)
        first.rules["PodfitNodeSaturated"].update({"expr": "podfit:node:requests > 7", "for": "2h"})
        first.groups[0]["rules"].append({"alert": "Mine", "expr": "up == 0", "annotations": {"summary": "Down"}})
        grown = [*cluster, everything()[-1]]
        second = self.alerts(grown + first.documents)
        self.assertEqual([each["file"] for each in second.guardrails], ["alerts-capacity.yaml"])
        self.assertEqual(second.rules["PodfitNodeSaturated"], first.rules["PodfitNodeSaturated"])
        self.assertEqual(second.groups[0]["rules"], [*first.groups[0]["rules"], second.rules["PodfitReplicaChurn"]])
        plain = self.alerts(grown, "--rule-file", "--rules", self.write("old.json", {"groups": first.groups}))
        self.assertEqual(set(plain.rules), {*first.rules, "Mine", "PodfitReplicaChurn"})
