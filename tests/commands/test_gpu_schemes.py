"""One node for each way of sharing a GPU, through podfit gpu."""

import json

from support import GPU, CommandTest, basics, bound, deployment, live_deployment, make, node, pod

MIB, GIB = 1 << 20, 1 << 30
MEMORY = "example.com/gpu-memory"
SLICED = {f"{GPU}.sharing-strategy": "time-slicing"}
GKE = "cloud.google.com/gke-"
ALIYUN = "aliyun.com/gpu-mem"


def gpu_node(name, offers, labels=None, annotations=None):
    made = node(name, "64", labels, {key: str(value) for key, value in offers.items()})
    made["metadata"]["annotations"] = annotations or {}
    return made


def cards(count=2, memory=16384):
    return {f"{GPU}.count": str(count), f"{GPU}.memory": str(memory)}


def tenant(name, node_name, limits, annotations=None, labels=None, spec=None, **container):
    made = pod(name, labels, cpu=None, **(spec or {}))
    made["metadata"]["annotations"] = annotations or {}
    made["spec"]["containers"][0].update(container, resources={"limits": {k: str(v) for k, v in limits.items()}})
    return bound(made, node_name)


def seating(ledger):
    """For each card, its tenants and the MiB that they declare."""
    return [([each["name"] for each in card["tenants"]], card["declaredBytes"] / MIB) for card in ledger["cards"]]


def names(ledger):
    return [[each["name"] for each in card["tenants"]] for card in ledger["cards"]]


def sizes(ledger):
    return [(card["memoryBytes"] and card["memoryBytes"] / MIB, card["slots"]) for card in ledger["cards"]]


class SchemeTest(CommandTest):
    def ledgers(self, *cluster):
        done = self.podfit("gpu", "--cluster", self.write("cluster.json", basics() + list(cluster)), "-o", "json")
        self.assertIn(done.returncode, (0, 1), done.stderr)
        return {each["name"]: each for each in json.loads(done.stdout)["nodes"]}


class Recognition(SchemeTest):
    def test_each_scheme_of_a_device_plugin(self):
        t4 = {f"{GKE}accelerator": "nvidia-tesla-t4", f"{GKE}max-shared-clients-per-gpu": "3"}
        mig = {**cards(2, 4864), f"{GPU}.product": "A100-SXM4-40GB-MIG-1g.5gb", "nvidia.com/mig.strategy": "single"}
        profile = "nvidia.com/mig-1g.12gb"
        mixed = {**cards(2, 95830), f"{profile}.count": "2", f"{profile}.memory": "11008"}
        whole, four = [(16384, 1)] * 2, [(16384, 4)] * 2
        table = {
            "whole": ({GPU: 2}, cards(), "whole-cards exclusive", whole),
            "bare": ({GPU: 1}, {}, "whole-cards exclusive", [(None, 1)]),
            "no-plugin": ({}, cards(), "whole-cards exclusive", whole),
            "undivided": ({GPU: 2}, {**cards(), "nvidia.com/mig.strategy": "single"}, "whole-cards exclusive", whole),
            "sliced": ({GPU: 8}, {**cards(), **SLICED}, "time-slicing advisory", four),
            "renamed": ({GPU: 0, f"{GPU}.shared": 8}, cards(), "time-slicing advisory", four),
            "unlabelled": ({GPU: 8}, cards(), "time-slicing advisory", four),
            "mps": ({GPU: 8}, {**cards(), f"{GPU}.sharing-strategy": "mps"}, "mps enforced", four),
            "mig": ({GPU: 2}, mig, "mig enforced", [(4864, 1)] * 2),
            "mig-sliced": ({GPU: 4}, {**mig, **SLICED}, "mig advisory", [(4864, 2)] * 2),
            "mig-mixed": ({GPU: 1, profile: 2}, mixed, "mig enforced", [(11008, 1), (11008, 1), (95830, 1)]),
            "gke": (
                {GPU: 3},
                {**t4, f"{GKE}gpu-sharing-strategy": "time-sharing"},
                "gke-time-sharing advisory",
                [(15360, 3)],
            ),
            "gke-mps": ({GPU: 3}, {**t4, f"{GKE}gpu-sharing-strategy": "mps"}, "gke-mps enforced", [(15360, 3)]),
            "share-gib": ({ALIYUN: 30, "aliyun.com/gpu-count": 2}, {}, "gpushare advisory", [(15360, None)] * 2),
            "share-mib": ({ALIYUN: 30000, "aliyun.com/gpu-count": 2}, {}, "gpushare advisory", [(15000, None)] * 2),
            "hand-made": ({MEMORY: 32768}, cards(), "hand-made advisory", [(16384, None)] * 2),
        }
        found = self.ledgers(node(), *(gpu_node(name, *row[:2]) for name, row in table.items()))
        self.assertEqual(list(found), sorted(table))
        for name, (_, _, scheme, expected) in table.items():
            with self.subTest(name):
                ledger = found[name]
                self.assertEqual((f"{ledger['scheme']} {ledger['memory']}", sizes(ledger)), (scheme, expected))
                self.assertIsNone(ledger["notEvaluated"])

    def test_schemes_that_are_only_reported(self):
        kai = {"spec": {"schedulerName": "kai-scheduler"}, "labels": {"runai-gpu-group": "one"}}
        reservation = tenant("held", "kai", {GPU: 1})
        reservation["metadata"]["namespace"] = "kai-resource-reservation"
        device = {
            "name": "gpu-0",
            "attributes": {"uuid": {"string": "GPU-d"}},
            "capacity": {"memory": {"value": "40Gi"}},
        }
        published = {"driver": "gpu.nvidia.com", "nodeName": "dra", "pool": {"name": "dra"}, "devices": [device]}
        result = {"driver": "gpu.nvidia.com", "pool": "dra", "device": "gpu-0"}
        given = {"allocation": {"devices": {"results": [result]}}, "reservedFor": [{"resource": "pods", "name": "d"}]}
        found = self.ledgers(
            gpu_node("amd", {"amd.com/gpu": 1}, {"amd.com/gpu.vram": "64G"}),
            gpu_node("intel", {"gpu.intel.com/i915": 4, "gpu.intel.com/i915_monitoring": 1}),
            gpu_node(
                "volcano",
                {"volcano.sh/vgpu-number": 10},
                {},
                {"volcano.sh/node-vgpu-register": "GPU-v,10,16384,100,NVIDIA-T4,0,true:"},
            ),
            gpu_node("kai", {GPU: 2}, cards()),
            gpu_node("dra", {}, cards()),
            make("resource.k8s.io/v1", "ResourceSlice", "slice", spec=published),
            make("resource.k8s.io/v1", "ResourceClaim", "card", "default", status=given),
            tenant("a", "amd", {"amd.com/gpu": 1}),
            tenant("i", "intel", {"gpu.intel.com/i915": 1}),
            tenant("v", "volcano", {"volcano.sh/vgpu-number": 1}, {"volcano.sh/vgpu-ids-new": "GPU-v,NVIDIA,3000,0:"}),
            tenant("k1", "kai", {}, {"gpu-fraction": "0.25"}, **kai),
            tenant("k2", "kai", {}, {"gpu-memory": "2000"}, **kai),
            reservation,
            tenant("d", "dra", {}, spec={"resourceClaims": [{"name": "gpu", "resourceClaimName": "card"}]}),
        )
        declared = {
            "amd": [None],
            "intel": [None],
            "volcano": [3000 * MIB],
            "kai": [4 * GIB, 2000 * MIB],
            "dra": [None],
        }
        for name, expected in declared.items():
            with self.subTest(name):
                self.assertEqual((found[name]["scheme"], found[name]["fits"]), (name, "unknown"))
                self.assertTrue(found[name]["notEvaluated"])
                self.assertEqual([each["declaredBytes"] for each in found[name]["tenants"]], expected)
        self.assertEqual(
            [names(found[name]) for name in ("volcano", "kai", "dra")], [[["v"]], [["k1", "k2"], []], [["d"]]]
        )
        self.assertEqual([sizes(found[name]) for name in ("amd", "dra")], [[(65536, 1)], [(40960, None)]])

    def test_absurd_numbers_are_survived(self):
        huge = str(2**63 - 1)
        found = self.ledgers(
            gpu_node("huge", {GPU: huge, MEMORY: huge}, {**cards(huge, huge), f"{GPU}.replicas": huge}),
            gpu_node("words", {GPU: 2}, cards("two", "-5")),
            tenant("a", "huge", {GPU: huge, MEMORY: huge}),
        )
        self.assertEqual((len(found["huge"]["cards"]), sizes(found["words"])), (1024, [(None, 1)] * 2))


class HandMade(SchemeTest):
    def test_the_unit_is_inferred(self):
        table = {
            "bytes": (MEMORY, 32 * GIB, 1),
            "kib": (MEMORY, 32 * MIB, 1024),
            "gib": ("example.com/vram", 32, GIB),
            "mb": (MEMORY, 34359, 10**6),
            "gb": (MEMORY, 34, 10**9),
            "reserve": (MEMORY, 28000, MIB),
            "overcommit": (MEMORY, 49152, MIB),
            "any-name": ("example.com/budget", 32768, MIB),
        }
        nodes = [gpu_node(name, {key: amount, "rdma/hca": 32}, cards()) for name, (key, amount, _) in table.items()]
        found = self.ledgers(*nodes, *(tenant(name, name, {row[0]: 1}) for name, row in table.items()))
        units = {name: ledger["tenants"][0]["declaredBytes"] for name, ledger in found.items()}
        self.assertEqual(units, {name: row[2] for name, row in table.items()})

    def test_other_devices_are_not_memory(self):
        others = [
            "rdma/hca",
            "vpc.amazonaws.com/efa",
            "example.com/dongle",
            "example.com/gpu-slots",
            "nvidia.com/hostdev",
        ]
        found = self.ledgers(*(gpu_node(f"n{i}", {GPU: 2, key: 32}, cards()) for i, key in enumerate(others)))
        self.assertEqual([each["scheme"] for each in found.values()], ["whole-cards"] * len(others))

    def test_a_unit_that_nothing_shows_is_set(self):
        cluster = [gpu_node("n", {MEMORY: 128}, {f"{GPU}.count": "2"}), tenant("a", "n", {MEMORY: 65})]
        unknown = self.ledgers(*cluster)["n"]
        self.assertEqual((unknown["fits"], unknown["tenants"][0]["declaredBytes"]), ("unknown", None))
        self.assert_says(unknown["notEvaluated"], MEMORY, "gpu.memoryUnits")
        self.write(".podfit.yaml", f"version: 1\ngpu: {{memoryUnits: {{{MEMORY}: 256Mi}}}}\n")
        known = self.ledgers(*cluster)["n"]
        self.assertEqual((known["fits"], sizes(known)), ("never", [(16384, None)] * 2))

    def test_slots_limit_the_assignments(self):
        table = {"always": [8, 8, 4, 4], "sometimes": [10, 10, 4, 4], "never": [14, 4, 4, 4]}
        cluster = [gpu_node(name, {GPU: 4, MEMORY: 32}, {**cards(), **SLICED}) for name in table]
        for name, declared in table.items():
            cluster += [tenant(f"{name}{i}", name, {GPU: 1, MEMORY: size}) for i, size in enumerate(declared)]
        found = self.ledgers(*cluster)
        self.assertEqual({name: each["fits"] for name, each in found.items()}, {name: name for name in table})
        self.assertEqual([load for _, load in seating(found["sometimes"])], [14336, 14336])

    def test_a_declaration_is_spread_over_a_pods_cards(self):
        found = self.ledgers(gpu_node("n", {GPU: 2, MEMORY: 32}, cards()), tenant("a", "n", {GPU: 2, MEMORY: 24}))
        self.assertEqual((found["n"]["fits"], seating(found["n"])), ("always", [(["a"], 12288)] * 2))


class Tenants(SchemeTest):
    def test_mps_holds_each_tenant_to_its_part(self):
        found = self.ledgers(
            gpu_node("n", {GPU: 4}, {**cards(1), f"{GPU}.sharing-strategy": "mps"}),
            *live_deployment(deployment(gpus=1), ["n"]),
            tenant("network", "n", {"rdma/hca": 1}),
        )
        (only,) = found["n"]["tenants"]
        self.assertEqual((only["declaredBytes"], only["held"], only["workload"]["kind"]), (4 * GIB, True, "Deployment"))

    def test_gpushare_puts_new_pods_around_the_recorded(self):
        cluster = []
        for name, size in [("room", 5), ("none", 8)]:
            cluster += [
                gpu_node(name, {ALIYUN: 32, "aliyun.com/gpu-count": 2}),
                tenant(f"{name}-a", name, {ALIYUN: 11}, {"ALIYUN_COM_GPU_MEM_IDX": "1"}),
                tenant(f"{name}-b", name, {ALIYUN: 9}, {"ALIYUN_COM_GPU_MEM_IDX": "0"}),
                tenant(f"{name}-new", name, {ALIYUN: size}),
            ]
        found = self.ledgers(*cluster)
        self.assertEqual((found["room"]["fits"], found["none"]["fits"]), ("always", "never"))
        self.assertEqual(seating(found["room"]), [(["room-b"], 9216), (["room-a", "room-new"], 16384)])

    def test_hami_records_its_cards(self):
        def hami(name, register, labels=None):
            return gpu_node(name, {GPU: 20}, labels, {"hami.io/node-nvidia-register": register})

        def on(record):
            return {"hami.io/vgpu-devices-allocated": record}

        scaled = "GPU-s,10,81920,100,NVIDIA-A100-SXM4-40GB,0,true:"
        found = self.ledgers(
            hami("n", "GPU-a,10,16384,100,NVIDIA-Tesla T4,0,true:GPU-b,10,16384,100,NVIDIA-Tesla T4,0,false:"),
            hami("scaled", scaled),
            hami("labelled", scaled, cards(1, 40960)),
            hami("broken", "GPU-a,10"),
            tenant("both", "n", {GPU: 2, f"{GPU}mem": 3000}, on("GPU-a,NVIDIA,3000,0:GPU-b,NVIDIA,3000,0:;")),
            tenant(
                "free",
                "n",
                {GPU: 1, f"{GPU}mem": 500},
                on("GPU-b,NVIDIA,500,0:;"),
                env=[{"name": "CUDA_DISABLE_CONTROL", "value": "true"}],
            ),
            tenant("large", "labelled", {GPU: 1, f"{GPU}mem": 50000}, on("GPU-s,NVIDIA,50000,0:;")),
        )
        ledger = found["n"]
        self.assertEqual(
            [ledger[key] for key in ("scheme", "memory", "assignment", "fits")],
            ["hami", "enforced", "recorded", "always"],
        )
        self.assertEqual(seating(ledger), [(["both"], 3000), (["both", "free"], 3500)])
        self.assertEqual([each["held"] for each in ledger["tenants"]], [True, False])
        self.assertEqual(
            [(card["id"], card["healthy"]) for card in ledger["cards"]], [("GPU-a", True), ("GPU-b", False)]
        )
        self.assertEqual((sizes(found["scaled"]), sizes(found["labelled"])), ([(None, 10)], [(40960, 10)]))
        self.assertEqual(found["labelled"]["fits"], "never")
        self.assertIn("cannot be read", found["broken"]["notEvaluated"])
