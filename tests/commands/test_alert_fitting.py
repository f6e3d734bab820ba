"""Alerts fitted to a real Prometheus, and the audit of the rules that it has loaded."""

import json
import time
import urllib.request

from alerting import POOL, AlertingTest, everything, node_pool, rule_file, rule_object, whole_node
from mock_api import MockApi, Reply
from prometheus import Prometheus, series
from support import node
from test_alerts import CONTAINER, FREE, GPUS, MODEL, USED, of

NOW = int(time.time())


def recent(name, **labels):
    return series(name, [(NOW - 120, 1), (NOW - 60, 1)], **labels)


class Unusual(AlertingTest):
    """Old names, optional fields, a scrape that renames the labels of kube-state-metrics, and several clusters."""

    CARD = {"cluster": "a", "node": "n1", "gpu": "0", "UUID": "GPU-a"}
    STATE = {
        "cluster": "a",
        "namespace": "observe",
        "pod": "state-x",
        "exported_namespace": "ml",
        "exported_pod": "web",
    }
    HAMI = {"podnamespace": "ml", "podname": "web"}
    SERVER = {"cluster": "a", "kubernetes_namespace": "ml", "kubernetes_pod_name": "web", "model_name": "chat"}

    @classmethod
    def setUpClass(cls):
        fields = (USED, FREE, "DCGM_EXP_CLOCK_EVENTS_COUNT", "DCGM_EXP_XID_ERRORS_COUNT")
        state = ("status_phase", "owner", "container_resource_requests", "container_status_restarts_total")
        history = [
            *(recent(each, **cls.CARD, namespace="ml", pod="web") for each in fields),
            *(recent(f"kube_pod_{each}", **cls.STATE) for each in state),
            *(recent(f"vGPU_device_memory_{each}_in_bytes", **cls.HAMI) for each in ("usage", "limit")),
            *(recent(f"vllm_{each}", **cls.SERVER) for each in ("num_requests_waiting", "gpu_cache_usage_perc")),
            *(recent(f"karpenter_nodes_{each}_total") for each in ("created", "terminated")),
            recent("kube_node_status_allocatable", cluster="a", node="n1"),
            recent("twice", a="1"),
            recent("twice", a="2"),
            series("weekly", [(NOW - 5 * 86400, 1)]),
            series("retired", [(NOW - 200 * 86400, 1)]),
        ]
        rules = rule_file(
            {"record": "never:made", "expr": "twice > 9"},
            {"alert": "Recorded", "expr": "never:made > 0 and weekly"},
            {"alert": "Occasional", "expr": 'kube_pod_container_status_waiting_reason > 0 unless ALERTS{a="b"}'},
            {"alert": "Slip", "expr": "DCGM_FI_DEV_FB_USE > 9"},
            {"alert": "Renamed", "expr": "hami_vgpu_memory_used_bytes > 9"},
            {"alert": "Retired", "expr": "retired > 0"},
            {"alert": "Unscraped", "expr": "container_oom_events_total > 0"},
            {"alert": "Failing", "expr": "max_over_time(twice[1h]) * on () max_over_time(twice[1h])"},
            {"alert": "Quota", "expr": 'kube_resourcequota{type="used"} > 9'},
        )
        rules["groups"][0]["interval"] = "1s"
        cls.url = cls.enterClassContext(Prometheus(history, rules=rules)).url
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        for _ in range(600):
            with direct.open(f"{cls.url}/api/v1/rules") as answer:
                if b'"health":"err"' in answer.read():
                    break
            time.sleep(0.1)

    def test_alerts_fire_on_the_names_and_labels_that_are_there(self):
        def card(metric, **labels):
            return of(metric, **self.CARD, namespace="ml", pod="web", **labels)

        def state(metric, **labels):
            return of(f"kube_pod_{metric}", **{**self.STATE, **labels})

        here = {"cluster": "a"}
        full = {card(USED): 95, card(FREE): 5}
        waiting, cache = (
            of(f"vllm_{each}", **self.SERVER) for each in ("num_requests_waiting", "gpu_cache_usage_perc")
        )
        elsewhere = waiting.replace('cluster="a"', 'cluster="b"')
        owner = {"owner_kind": "StatefulSet", "owner_name": "db"}
        hami = {of(f"vGPU_device_memory_{each}_in_bytes", **self.HAMI): 9 for each in ("usage", "limit")}
        churn = {
            of(f"karpenter_nodes_{each}_total", nodepool="spot"): "0+0x20 9+0x25" for each in ("created", "terminated")
        }
        pressure = [(self.CARD, "GPU 0 of n1 has 95% of its memory in use.")]
        cases = [
            ("PodfitGpuMemoryPressure", full, pressure),
            ("PodfitGpuMemoryPressure", {**full, waiting: 0}, []),
            ("PodfitGpuMemoryPressure", {**full, elsewhere: 0}, pressure),
            (
                "PodfitGpuThrottled",
                {card("DCGM_EXP_CLOCK_EVENTS_COUNT", clock_event="hw_thermal"): 2},
                [(self.CARD, "GPU 0 of n1 lowers its clocks for heat or power.")],
            ),
            ("PodfitGpuThrottled", {card("DCGM_EXP_CLOCK_EVENTS_COUNT", clock_event="gpu_idle"): 2}, []),
            (
                "PodfitGpuXidError",
                {card("DCGM_EXP_XID_ERRORS_COUNT", xid="79"): 1},
                [({**self.CARD, "xid": "79"}, "GPU 0 of n1 reported XID 79.")],
            ),
            ("PodfitGpuXidError", {card("DCGM_EXP_XID_ERRORS_COUNT", xid="79"): 0}, []),
            ("PodfitGpuUseNearLimit", hami, [(self.HAMI, "Pod ml/web uses 100% of the GPU memory that it declares.")]),
            (
                "PodfitVllmCacheFull",
                {waiting: 1, cache: 1},
                [({**here, **MODEL}, "The KV cache of chat in ml is full, and requests wait.")],
            ),
            (
                "PodfitPodsPending",
                {state("status_phase", phase="Pending"): 1, state("owner", **owner): 1},
                [({**here, "namespace": "ml", **owner}, "StatefulSet ml/db has 1 Pending.")],
            ),
            (
                "PodfitContainerOomKilled",
                {state("container_status_terminated_reason", container="app", reason="OOMKilled"): "_x40 1+0x5"},
                [({**here, **CONTAINER}, "Container app of ml/web was killed for its memory.")],
            ),
            (
                "PodfitNodeChurn",
                churn,
                [({"nodepool": "spot"}, "9 nodes were removed in an hour, while others were added.")],
            ),
            ("PodfitNodeChurn", dict.fromkeys(churn, 9), []),
        ]
        alerts = self.alerts(everything(), "--prometheus", self.url)
        self.promtool("check", "rules", self.write("all.json", {"groups": alerts.groups}))
        self.evaluate(alerts, cases)

    def test_alerts_that_could_never_fire_are_listed_with_their_cure(self):
        alerts = self.alerts(everything(), "--prometheus", self.url)
        cures = {
            "PodfitGpuUseAboveDeclaration": "KUBERNETES_VIRTUAL_GPUS=true",
            "PodfitGpuComputeSaturated": "no DCGM_FI_DEV_GPU_UTIL",
            "PodfitTritonQueueDeep": "port 8002",
            "PodfitKnativeQueueDeep": "queue-proxy",
            "PodfitPoolSaturated": f"--metric-labels-allowlist=nodes=[{POOL},karpenter.sh/nodepool]",
            "PodfitNodePoolNearLimit": "Scrape Karpenter",
            "PodfitCpuThrottled": "/metrics/cadvisor",
            "PodfitReplicaChurn": "Scrape kube-state-metrics",
        }
        self.assertEqual({name for name, status in alerts.status.items() if status == "cannot-fire"}, set(cures))
        for name, cure in cures.items():
            self.assertNotIn(name, alerts.rules)
            self.assert_says(alerts.omitted[name], "could never fire", cure)
        self.assertNotIn("scheduler_", alerts.rules["PodfitUnschedulableAttempts"]["expr"])

    def test_the_audit_of_loaded_rules(self):
        unloaded = rule_object({"alert": "Xid", "expr": "DCGM_EXP_XID_ERRORS_COUNT > 0"}, name="more")
        audit = self.alerts([node(), unloaded], "--prometheus", self.url, only="audit")
        found = {each["message"].split()[1]: json.dumps(each) for each in audit.findings}
        words = {
            "Slip": "did you mean DCGM_FI_DEV_FB_USED?",
            "Renamed": "has vGPU_device_memory_usage_in_bytes",
            "Retired": "no series in the last 7 days",
            "Unscraped": "/metrics/cadvisor",
            "Failing": "many-to-many matching not allowed",
        }
        self.assertEqual(set(found), set(words))
        for name, each in words.items():
            self.assertIn(each, found[name])
        covered = {area: names for area, names in audit.areas.items() if names}
        self.assertEqual(covered, {"XID errors": ["Xid"], "quota nearly used": ["Quota"]})
        text = self.guardrails([node(), unloaded], "--prometheus", self.url, only="audit").stderr
        self.assertIn("Xid (not loaded by Prometheus)", text)

    def test_what_it_makes_passes_its_own_audit(self):
        made = self.alerts(everything(), "--prometheus", self.url)
        again = self.alerts(everything(), "--prometheus", self.url, "--rules", self.write("made.json", made.documents))
        self.assertEqual((again.documents, again.messages), ([], made.messages))

    def test_a_wrong_path_is_an_error(self):
        self.assert_cannot_run(self.guardrails([node()], "--prometheus", f"{self.url}/wrong"), "Prometheus at", "404")


class Usual(AlertingTest):
    CARD = {"Hostname": "n1", "gpu": "0", "UUID": "GPU-a"}

    @classmethod
    def setUpClass(cls):
        tenant = {"pod": "dcgm-exporter-x", "namespace": "gpu", "exported_pod": "web", "exported_namespace": "ml"}
        state = ("pod_status_phase", "pod_container_info", "pod_container_resource_requests", "node_status_allocatable")
        history = [
            *(recent(each, **cls.CARD, **tenant) for each in (USED, FREE, "DCGM_FI_DEV_THERMAL_VIOLATION")),
            *(recent(f"kube_{each}") for each in state),
            recent("kube_node_labels", label_eks_amazonaws_com_nodegroup="gpus"),
            recent("vllm:num_requests_waiting", namespace="ml", pod="web"),
            recent("scheduler_schedule_attempts_total"),
            recent("cluster_autoscaler_scaled_up_nodes_total"),
        ]
        cls.url = cls.enterClassContext(Prometheus(history)).url

    def test_the_defaults_are_kept(self):
        fitted, plain = self.alerts([whole_node()], "--prometheus", self.url), self.alerts([whole_node()])
        self.assertEqual(fitted.groups[0]["rules"][:4], plain.groups[0]["rules"][:4])
        self.assertEqual(fitted.rules["PodfitPoolSaturated"], plain.rules["PodfitPoolSaturated"])
        self.assertNotIn("allowlist", json.dumps(fitted.guardrails))

    def test_metrics_show_the_cards_and_servers_of_a_pool_that_is_empty_now(self):
        alerts = self.alerts([node(), node_pool()], "--prometheus", self.url)
        self.assertLessEqual({"PodfitGpuMemoryPressure", "PodfitVllmQueueDeep"}, set(alerts.rules))
        self.assertIn(GPUS, json.dumps(alerts.groups[0]))

    def test_counters_of_heat_and_of_cluster_autoscaler(self):
        self.write(
            ".podfit.yaml", {"version": 1, "clusterAutoscaler": {"nodeGroups": [{"name": "gpus", "maxSize": 3}]}}
        )
        heat = of("DCGM_FI_DEV_THERMAL_VIOLATION", **self.CARD)
        up, down = (f"cluster_autoscaler_scaled_{each}_nodes_total" for each in ("up", "down"))
        churn = [({}, "9 nodes were removed in an hour, while others were added.")]
        cases = [
            (
                "PodfitGpuThrottled",
                {heat: "0+3e10x45"},
                [(self.CARD, "GPU 0 of n1 lowers its clocks for heat or power.")],
            ),
            ("PodfitGpuThrottled", {heat: "0+1e6x45"}, []),
            ("PodfitNodeChurn", {up: "0+0x20 9+0x25", down: "0+0x20 9+0x25"}, churn),
            ("PodfitNodeChurn", {up: 0, down: "0+0x20 9+0x25"}, []),
        ]
        self.evaluate(self.alerts([whole_node()], "--prometheus", self.url), cases)


class PartialServers(AlertingTest):
    def serve(self, **answers):
        """By the last word of a path. The rest is not found."""
        server = self.enterContext(MockApi(identity=None))

        def answer(request):
            data = answers.get(request.path.split("/")[-1])
            return Reply(b"not found", 404) if data is None else Reply({"status": "success", "data": data})

        server.intercept = answer
        return server.url

    def test_one_with_no_rules_endpoint_still_fits_alerts(self):
        url = self.serve(values=["kube_pod_status_phase"], query={"resultType": "vector", "result": []})
        alerts = self.alerts([node()], "--prometheus", url)
        self.assertIn("404", alerts.omitted["the rules that Prometheus has loaded"])
        self.assertEqual((alerts.areas, alerts.status["PodfitQuotaNearlyUsed"]), ({}, "made"))

    def test_a_query_that_fails_is_not_taken_for_a_missing_label(self):
        url = self.serve(values=["kube_pod_status_phase"], rules={"groups": []})
        self.assert_cannot_run(self.guardrails([node()], "--prometheus", url), "Prometheus at", "404")
