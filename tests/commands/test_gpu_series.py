"""Where the exporters' series meet the ledger: who was on which card, and what they did to it."""

import json

import test_hami as hami
from prometheus import series
from support import GPU, bound, deployment, live_stateful_set, node, pod, stateful_set
from test_gpu import GIB, GpuTest, declaring, pooled, running, sliced, vllm, whole
from test_gpu_usage import HOUR, START

ASSUMED, UNKNOWN = "gpu-usage-assumed", "not-evaluated"
CONTENTION = "gpu-contention"
RESTARTS = "kube_pod_container_status_restarts_total"


def hourly(values, since=0):
    return [(START + HOUR * (since + index), value) for index, value in enumerate(values)]


def of_pod(name, values, pod_name, since=0, **labels):
    return series(name, hourly(values, since), namespace="default", pod=pod_name, **labels)


def of_card(field, values, pod_name=None, since=0, index="0", **labels):
    labels = {"UUID": f"GPU-{index}", "gpu": index, "Hostname": "g1", **labels}
    workload = {"namespace": "default", "pod": pod_name} if pod_name else {}
    return series(f"DCGM_FI_{field}", hourly(values, since), **labels, **workload)


def used(mebibytes, pod_name=None, since=0, hours=10, **labels):
    return of_card("DEV_FB_USED", [mebibytes] * hours, pod_name, since, **labels)


def by_hami(gibibytes, pod_name, card, since=0):
    return of_pod("hami_vgpu_memory_used_bytes", [gibibytes * GIB] * 10, pod_name, since, device_uuid=card)


def tenants(names):
    return [bound(pod(name, gpus=1), "g1") for name in names]


class SeriesTest(GpuTest):
    def saved(self, history):
        return self.write("saved.json", {"status": "success", "data": {"resultType": "matrix", "result": history}})

    def measure(self, cluster, *history, flags=()):
        report = self.gpu(cluster, "--usage", self.saved(history), *flags)
        data = json.loads((self.folder / "report.json").read_bytes())
        report.pods = {each["name"]: each for each in data["pods"]}
        report.cards = {(each["node"], each["id"]): each for each in data["usage"]["cards"]}
        report.densities = [(row["tenants"], row["pods"], row["restarts"]) for row in data["usage"]["densities"]]
        return report


class Cards(SeriesTest):
    def test_a_series_that_names_no_node_is_placed_by_its_pod(self):
        host = {"Hostname": "nvidia-dcgm-exporter-x"}
        busy = of_card("PROF_DRAM_ACTIVE", [0.95] * 10, "a", **host)
        report = self.measure([sliced(), *tenants("abc")], used(15000, "a", **host), busy)
        self.assertEqual([(key, card["mostTenants"]) for key, card in report.cards.items()], [(("g1", "0"), 3)])
        self.assertIn("card 0 of g1: its memory bandwidth is saturated", report.finding(CONTENTION)["message"])

    def test_a_card_of_hami_is_found_by_its_uuid(self):
        cluster = [hami.hami_node(), hami.tenant("a", "g1-b", 4000), hami.tenant("b", "g1-b", 4000)]
        card = {"device_uuid": "g1-b", "device_index": "1"}
        report = self.measure(
            cluster,
            by_hami(3, "a", "g1-b"),
            series("hami_host_gpu_memory_used_bytes", hourly([14 * GIB] * 10), **card),
            series("hami_host_gpu_utilization_ratio", hourly([99] * 10), **card),
        )
        (card,) = report.cards.values()
        self.assertEqual(
            [card[key] for key in ("node", "id", "mostTenants", "shareOverHeadroom")], ["g1", "g1-b", 2, 1]
        )
        self.assertIn("compute is saturated", report.finding(CONTENTION)["message"])

    def test_a_busy_card_under_one_name_may_have_the_nodes_other_tenants(self):
        history = [used(15000, "a"), of_card("DEV_GPU_UTIL", [99] * 10, "a"), used(100, "c", index="1")]
        report = self.measure([sliced(cards=2), *tenants("abc")], *history)
        self.assert_says(report.prose, "default/b on this card or another", "card 0 of g1 1 or more")
        self.assertEqual(report.densities, [(2, 3, 0)])
        self.assertNotIn("what is declared fits", report.prose)

    def test_each_mig_instance_has_its_own_size(self):
        small, large = "nvidia.com/mig-1g.5gb", "nvidia.com/mig-3g.20gb"
        labels = {f"{small}.memory": "4864", f"{large}.memory": "19968"}
        pods = [bound(hami.asking(pod(name), {resource: 1}), "g1") for name, resource in (("a", large), ("b", small))]
        cluster = [node("g1", "32", labels, {small: "2", large: "1"}), *pods]
        report = self.measure(cluster, used(15000, "a", GPU_I_ID="1"), used(4000, "b", GPU_I_ID="7"))
        sizes = {key[1]: (card["memoryBytes"] >> 20, card["shareOverHeadroom"]) for key, card in report.cards.items()}
        self.assertEqual(sizes, {"GPU-0/mig-1": (19968, 0), "GPU-0/mig-7": (4864, 1)})
        self.assertEqual(report.pods["b"]["recommendedBytes"], 4864 << 20)

    def test_a_card_has_its_uuid_if_anything_gives_one(self):
        history = [used(9000), used(9000, index="1", UUID=""), used(9000, index="2", GPU_I_ID="7")]
        report = self.measure([node()], *history, of_pod(RESTARTS, [0], "a"))
        uuids = {key[1]: card["uuid"] for key, card in report.cards.items()}
        self.assertEqual(uuids, {"0": "GPU-0", "1": None, "GPU-2/mig-7": "GPU-2"})
        report = self.measure([hami.hami_node()], by_hami(3, "a", "g1-b"))
        self.assertEqual(report.cards["g1", "g1-b"]["uuid"], "g1-b")

    def test_cards_with_one_index_keep_their_own_ids(self):
        report = self.measure([node()], used(9000), used(9000, since=10, UUID="GPU-new"), used(9000, index="1"))
        self.assertEqual({key[1] for key in report.cards}, {"GPU-0", "GPU-new", "1"})

    def test_a_table_has_one_unit(self):
        report = self.measure([whole(), *tenants("a")], of_card("DEV_FB_USED", [2560, 2560, 8704], "a"))
        self.assertIn("Pod default/a 1 16Gi 2.5Gi 8.38Gi 8.5Gi", report.prose)

    def test_an_assumption_is_stated_and_is_no_unknown(self):
        local = self.write("local.csv", "timestamp,namespace,pod,gpu_memory_bytes\n2023-11-15 01:00:00,default,b,5\n")
        cluster = self.write("plain.json", [node(), *(bound(pod(name), "n1") for name in "ab")])
        for history, status, rules in (([used(9000, "a")], 0, [ASSUMED] * 2), ([used(9000)], 1, [ASSUMED, UNKNOWN])):
            sources = ["--usage", self.saved(history), "--usage", local]
            done = self.podfit("gpu", "--cluster", cluster, *sources, "--fail-on-unknown", "-o", "json")
            data = json.loads(done.stdout)
            found = sorted(each["rule"] for each in data["findings"] if each["rule"] in (ASSUMED, UNKNOWN))
            self.assertEqual((done.returncode, found), (status, rules))
            self.assertEqual([gap["assumed"] for gap in data["usage"]["gaps"]], [True, status == 0])


class Company(SeriesTest):
    def test_pods_that_had_a_whole_card_in_turn_did_not_contend(self):
        before, after = used(15000, "a"), used(15000, "b", since=9)
        before["values"].append([START + 9 * HOUR + 60, "15000"])
        after["values"].insert(1, [START + 9 * HOUR + 60, "15000"])
        for cluster in ([whole(), *tenants("b")], [node()]):
            report = self.measure(cluster, before, after)
            self.assertEqual((report.cards["g1", "0"]["mostTenants"], CONTENTION in report.rules), (1, False))

    def test_pods_of_a_shared_card_contend_only_if_they_met(self):
        for since, contends in ((9, False), (5, True)):
            report = self.measure([hami.hami_node()], by_hami(10, "a", "g1-a"), by_hami(10, "b", "g1-a", since))
            self.assertEqual(CONTENTION in report.rules, contends, report.text)

    def test_a_name_that_moved_has_left_its_first_card(self):
        cluster = [hami.hami_node(), hami.tenant("db-0", "g1-b", 12000), hami.tenant("web", "g1-a", 12000)]
        history = [by_hami(10, "db-0", "g1-a"), by_hami(10, "db-0", "g1-b", 10), by_hami(10, "web", "g1-a", 10)]
        report = self.measure(cluster, *history)
        self.assertEqual(
            [(card["mostTenants"], card["peakBytes"]) for card in report.cards.values()], [(1, 10 * GIB)] * 2
        )
        self.assertNotIn(CONTENTION, report.rules)

    def test_restarts_count_for_the_tenants_of_their_time(self):
        history = [used(9000, "a", hours=30, vgpu="0"), used(9000, "b", 10, vgpu="1"), used(9000, "c", 15, 5, vgpu="2")]
        report = self.measure([sliced(), *tenants("a")], *history, of_pod(RESTARTS, [0] * 16 + [4] * 14, "a"))
        self.assertEqual(report.densities, [(1, 1, 0), (2, 1, 0), (3, 1, 4)])

    def test_new_pods_are_packed_with_the_peaks_of_the_old(self):
        history = [used(10240, "web-old-0", pod_uid="u", vgpu="0"), used(10300)]
        for replicas, contends in ((2, False), (3, True)):
            change = declaring(deployment("web", replicas), 4)
            report = self.check(change, [pooled(), *running("web", 4, ["g1"])], "--usage", self.saved(history))
            self.assertEqual(CONTENTION in report.rules, contends, report.text)

    def test_a_fuller_past_does_not_hide_what_a_change_does(self):
        cluster = [hami.hami_node(cards=[hami.card("g1-a")]), hami.tenant("old", "g1-a", 8000)]
        change = hami.asking(deployment("web"), {GPU: 1, hami.MEMORY: 8000})
        for each in (cluster[1], change["spec"]["template"]):
            each["spec"]["containers"][0]["env"] = [{"name": "CUDA_DISABLE_CONTROL", "value": "true"}]
        history = [by_hami(9, "old", "g1-a"), by_hami(9, "web-7d9f8b6c5-x2x4z", "g1-a"), by_hami(9, "gone", "g1-a")]
        report = self.check(change, cluster, "--usage", self.saved(history))
        self.assertIn("peaks add up to 18Gi", report.finding(CONTENTION)["message"])

    def test_a_process_does_not_contend_with_its_own_pod(self):
        def processes(*sizes):
            rows = [f"2023/11/15 01:00:00, g1-a, {pid}, python, {size}" for pid, size in enumerate(sizes)]
            text = "\n".join(["timestamp, gpu_uuid, pid, process_name, used_gpu_memory [MiB]", *rows])
            return ["--usage", self.write("processes.csv", text)]

        cluster = [hami.hami_node(), hami.tenant("a", "g1-a", 12000)]
        for history in ([by_hami(10, "a", "g1-a")], [of_pod(RESTARTS, [0], "a")]):
            report = self.measure(cluster, *history, flags=processes(10240))
            self.assertEqual((report.cards["g1", "g1-a"]["mostTenants"], CONTENTION in report.rules), (1, False))
        report = self.measure(cluster, of_pod(RESTARTS, [0], "a"), flags=processes(10240, 10240))
        self.assertIn("peaks add up to 20Gi", report.finding(CONTENTION)["message"])

    def test_a_pod_that_keeps_its_name_does_not_contend_with_itself(self):
        def database(image):
            return hami.asking(stateful_set(image=image), {GPU: 1, hami.MEMORY: 12000})

        cluster = [hami.hami_node(cards=[hami.card("g1-a")]), *live_stateful_set(database("db:1"), ["g1"])]
        report = self.check(database("db:2"), cluster, "--usage", self.saved([by_hami(10, "db-0", "g1-a")]))
        self.assertEqual((report.workload["scheduled"], CONTENTION in report.rules), (1, False), report.text)


class Servers(SeriesTest):
    def test_vllm_is_judged_by_its_cache_and_queue(self):
        cases = {(0.99, 5): ["gpu-cache-saturated"], (0.99, 0): [], (0.2, 0): ["gpu-overdeclared"], (0.2, None): []}
        for (cache, queue), expected in cases.items():
            history = [of_pod("vllm:kv_cache_usage_perc", [cache] * 10, "llm")]
            history += [] if queue is None else [of_pod("vllm:num_requests_waiting", [queue] * 10, "llm")]
            rules = self.measure([sliced(), vllm("llm", "g1", 0.5)], *history).rules
            self.assertEqual([each for each in rules if "cache" in each or "declared" in each], expected)
