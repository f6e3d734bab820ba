"""What Karpenter does for pods that fit no node."""

import json
import pathlib

from mock_api import LiveTest, Reply, failure
from support import (
    GPU,
    HOST,
    REQUIRED,
    ZONE,
    CommandTest,
    Report,
    basics,
    deployment,
    limit_range,
    make,
    node,
    pod_rule,
    stateful_set,
    taint,
    workload,
)

TYPES = str(pathlib.Path(__file__).parents[1] / "formats/instance-types-v1.yaml")
POOL = "karpenter.sh/nodepool"
TYPE = "node.kubernetes.io/instance-type"
AWS = "karpenter.k8s.aws/instance-"
FULL = node("system", cpu="100m", labels={ZONE: "a"})
NOT_READY = {"conditions": [{"type": "Ready", "status": "False"}]}


def need(key, operator, *values, **more):
    return {"key": key, "operator": operator, "values": list(values), **more}


def pool(name="default", *requirements, labels=None, group="karpenter.k8s.aws", template=None, **spec):
    reference = {"group": group, "kind": "EC2NodeClass", "name": "default"}
    body = {"nodeClassRef": reference, "requirements": list(requirements), **(template or {})}
    spec = {"template": {"metadata": {"labels": labels or {}}, "spec": body}, **spec}
    return make("karpenter.sh/v1", "NodePool", name, spec=spec)


def pinned(instance_type, name="default", **more):
    return pool(name, need(TYPE, "In", instance_type), **more)


def node_class(zones="abc", **spec):
    subnets = [{"zone": zone} for zone in zones]
    return make("karpenter.k8s.aws/v1", "EC2NodeClass", "default", spec=spec, status={"subnets": subnets})


def launched(instance_type="m5.xlarge", labels=None, **more):
    """A node of the pool that takes no more pods."""
    labels = {POOL: "default", TYPE: instance_type, ZONE: "a", **(labels or {})}
    return node("launched", labels=labels, unschedulable=True, **more)


def asking(requests, replicas=1):
    resources = {"requests": requests, "limits": {key: value for key, value in requests.items() if "/" in key}}
    return deployment(replicas=replicas, containers=[{"name": "app", "image": "app:1", "resources": resources}])


def described(name, cpus, mebibytes, interfaces, addresses, **more):
    """One entry as `aws ec2 describe-instance-types` prints it."""
    cards = [{"NetworkCardIndex": 0, "MaximumNetworkInterfaces": interfaces}]
    return {
        "InstanceType": name,
        "ProcessorInfo": {"SupportedArchitectures": ["x86_64"]},
        "VCpuInfo": {"DefaultVCpus": cpus},
        "MemoryInfo": {"SizeInMiB": mebibytes},
        "NetworkInfo": {"NetworkCards": cards, "DefaultNetworkCardIndex": 0, "Ipv4AddressesPerInterface": addresses},
        **more,
    }


A10G = {"Gpus": [{"Name": "A10G", "Manufacturer": "NVIDIA", "Count": 1, "MemoryInfo": {"SizeInMiB": 22888}}]}
DESCRIBED = {
    "InstanceTypes": [described("m5.large", 2, 8192, 3, 10), described("g5.xlarge", 4, 16384, 4, 15, GpuInfo=A10G)]
}


class KarpenterTest(CommandTest):
    def ask(self, change, *cluster, types=TYPES):
        return self.check(change, [FULL, *cluster], *(["--instance-types", types] if types else []))

    def assert_adds(self, report, *expected):
        added = [(each["pool"], each["instanceType"], each["count"]) for each in report.workload["scaleUps"]]
        self.assertEqual((report.workload["verdict"], sorted(added)), ("scales-up", sorted(expected)), report.text)

    def assert_refuses(self, report, *words):
        self.assertEqual(report.workload["verdict"], "pending", report.text)
        self.assert_says(report.prose, *words)

    def assert_unknown(self, report, *words):
        self.assertEqual((report.workload["verdict"], report.status), ("unknown", 0), report.text)
        self.assert_says(report.prose, *words)


class Allocatable(KarpenterTest):
    def assert_offers(self, instance_type, amounts, *cluster, types=TYPES):
        cluster = [pinned(instance_type), *cluster]
        self.assert_adds(self.ask(asking(amounts), *cluster, types=types), ("default", instance_type, 1))
        for resource, amount in amounts.items():
            number = amount.rstrip("mMGi")
            more = asking({"cpu": "200m", resource: f"{int(number) + 1}{amount[len(number) :]}"})
            self.assert_refuses(self.ask(more, *cluster, types=types), "no instance type has enough resources")

    def test_the_published_figures_from_both_formats(self):
        for types in (TYPES, self.write("aws.json", DESCRIBED)):
            self.assert_offers(
                "m5.large", {"cpu": "1930m", "memory": "6903Mi", "ephemeral-storage": "17Gi"}, types=types
            )
            self.assert_offers("g5.xlarge", {"cpu": "3920m", "memory": "14162Mi", GPU: "1"}, types=types)

    def test_pods_by_network_interfaces(self):
        types = self.write("aws.json", DESCRIBED)
        for name, pods in (("m5.large", 29), ("g5.xlarge", 58)):
            for replicas, nodes in ((pods, 1), (pods + 1, 2)):
                change = deployment(replicas=replicas, cpu="1m", nodeSelector={POOL: "default"})
                self.assert_adds(self.ask(change, pinned(name), types=types), ("default", name, nodes))

    def test_arm_has_less_memory(self):
        self.assert_offers("m6g.large", {"cpu": "1930m", "memory": "6844Mi"})

    def test_the_node_class_reserves_and_sizes_the_disk(self):
        kubelet = {
            "kubeReserved": {"cpu": "200m"},
            "systemReserved": {"cpu": "100m", "memory": "103Mi"},
            "evictionHard": {"memory.available": "500Mi"},
            "maxPods": 110,
        }
        disks = [{"deviceName": "/dev/xvda", "ebs": {"volumeSize": "100Gi"}}]
        amounts = {"cpu": "1700m", "memory": "6400Mi", "ephemeral-storage": "89Gi"}
        self.assert_offers("m5.large", amounts, node_class(kubelet=kubelet, blockDeviceMappings=disks))

    def test_bottlerocket_reserves_memory_for_max_pods(self):
        settings = node_class(kubelet={"maxPods": 110}, amiSelectorTerms=[{"alias": "bottlerocket@latest"}])
        self.assert_offers("m5.large", {"cpu": "1930m", "memory": "6012Mi"}, settings)


class Pools(KarpenterTest):
    def test_the_smallest_type_that_holds_the_batch(self):
        self.assert_adds(self.ask(deployment(), pool()), ("default", "m5.large", 1))
        self.assert_adds(
            self.ask(deployment(replicas=8), pool()), ("default", "m5.2xlarge", 1), ("default", "m5.large", 1)
        )

    def test_a_price_beats_size(self):
        listed = [
            {"name": "small", "cpu": 2, "memory": "8Gi", "price": 0.2},
            {"name": "cheap", "cpu": 4, "memory": "8Gi", "price": 0.1},
        ]
        types = self.write("types.json", {"version": 1, "instanceTypes": listed})
        self.assert_adds(self.ask(deployment(), pool(), types=types), ("default", "cheap", 1))

    def test_a_pool_of_the_change(self):
        self.assert_adds(self.ask([deployment(), pool("new")]), ("new", "m5.large", 1))

    def test_a_stray_namespace_makes_no_second_pool(self):
        changed = pinned("m5.2xlarge")
        changed["metadata"]["namespace"] = "default"
        report = self.ask([deployment(gpus=1), changed], pool())
        self.assert_refuses(report, "none of its instance types has nvidia.com/gpu")

    def test_a_pod_that_names_its_node_is_passed_over(self):
        terms = [{"matchFields": [need("metadata.name", "In", "system")]}]
        report = self.ask(deployment(affinity={"nodeAffinity": {REQUIRED: {"nodeSelectorTerms": terms}}}), pool())
        self.assert_refuses(report, "0/1 nodes")

    def test_a_limit_that_leaves_only_small_types(self):
        report = self.ask(deployment(cpu="6"), pool(limits={"cpu": "4"}))
        self.assert_refuses(report, "no instance type has enough resources", "its limit is 4 cpu")

    def test_headroom_is_measured_against_the_limit(self):
        busy = node(labels={POOL: "default", TYPE: "m5.xlarge"})
        for spec, warns in (({}, False), ({"limits": {"cpu": 100}}, False), ({"limits": {"cpu": 4}}, True)):
            report = self.ask(deployment(cpu="3800m"), busy, pool(**spec))
            self.assertEqual("headroom-exceeded" in report.rules, warns, report.text)

    def test_weight_and_then_the_last_name(self):
        self.assert_adds(self.ask(deployment(), pool("a", weight=5), pool("b")), ("a", "m5.large", 1))
        self.assert_adds(self.ask(deployment(), pool("a"), pool("b")), ("b", "m5.large", 1))

    def test_static_and_unready_pools_do_not_grow(self):
        report = self.ask(deployment(), pool("fixed", replicas=2), {**pool("broken"), "status": NOT_READY})
        self.assert_refuses(report, "it is static", "it is not ready")

    def test_taints_count_and_startup_taints_do_not(self):
        tainted = pool(template={"taints": [taint("team", "ml")]})
        self.assert_refuses(self.ask(deployment(), tainted, types=None), "did not tolerate taint", "team=ml:NoSchedule")
        tolerant = deployment(tolerations=[{"key": "team", "operator": "Exists"}])
        self.assert_adds(self.ask(tolerant, tainted), ("default", "m5.large", 1))
        starting = pool(template={"startupTaints": [taint("cni")]})
        self.assert_adds(self.ask(deployment(), starting), ("default", "m5.large", 1))

    def test_operators(self):
        for requirement, expected in (
            (need(AWS + "cpu", "Gt", "4"), "m5.2xlarge"),
            (need(AWS + "cpu", "Gte", "8"), "m5.2xlarge"),
            (need(AWS + "family", "NotIn", "m5"), "m6g.large"),
            (need(AWS + "generation", "Gt", "5"), "m6g.large"),
            (need(AWS + "gpu-count", "Exists"), "g5.xlarge"),
        ):
            self.assert_adds(self.ask(deployment(), pool("default", requirement)), ("default", expected, 1))
        small = pool("default", need(AWS + "cpu", "Lt", "8"), need(AWS + "gpu-count", "DoesNotExist"))
        self.assert_refuses(self.ask(deployment(cpu="3"), small), "m5.large, offers 1930m")

    def test_min_values(self):
        flexible = pool("default", need(AWS + "family", "Exists", minValues=3))
        self.assert_adds(self.ask(deployment(replicas=2), flexible), ("default", "m5.large", 2))
        self.assert_refuses(self.ask(deployment(cpu="3"), flexible), "minValues requirement is not met")

    def test_labels_that_the_pod_selects(self):
        change = deployment(nodeSelector={"team": "ml"})
        self.assert_refuses(self.ask(change, pool(), types=None), 'label "team" does not have known values')
        self.assert_refuses(
            self.ask(change, pool(labels={"team": "web"})), "key team, team In [ml] not in team In [web]"
        )
        self.assert_adds(self.ask(change, pool("default", need("team", "Exists"))), ("default", "m5.large", 1))
        arm = deployment(nodeSelector={"beta.kubernetes.io/arch": "arm64"})
        self.assert_adds(self.ask(arm, pool()), ("default", "m6g.large", 1))

    def test_preferences_are_dropped_and_terms_tried_in_turn(self):
        def term(name):
            return {"matchExpressions": [need(TYPE, "In", name)]}

        preferred = [{"weight": 9, "preference": term("none")}, {"weight": 1, "preference": term("m5.2xlarge")}]
        for affinity in (
            {"preferredDuringSchedulingIgnoredDuringExecution": preferred},
            {REQUIRED: {"nodeSelectorTerms": [term("none"), term("m5.2xlarge")]}},
        ):
            change = deployment(affinity={"nodeAffinity": affinity})
            self.assert_adds(self.ask(change, pool()), ("default", "m5.2xlarge", 1))

    def test_limits_are_on_capacity(self):
        report = self.ask(deployment(replicas=3), pinned("m5.large", limits={"cpu": "5"}))
        self.assert_counts(report.workload, "pending", 3, 2, 1)
        self.assert_says(report.prose, "all available instance types exceed limits for nodepool")
        self.assert_refuses(
            self.ask(deployment(), pool(limits={"cpu": 4}), launched(), types=None), "its limit is 4 cpu"
        )

    def test_the_total_holds_the_daemon_sets(self):
        agents = [workload("DaemonSet", "agent", cpu="311m"), workload("DaemonSet", "other", nodeSelector={"x": "y"})]
        report = self.ask(deployment(cpu="1700m"), pinned("m5.large"), *agents)
        (refusal,) = report.workload["autoscalerRefusals"]
        self.assertRegex(
            refusal["message"], "^Failed to schedule pod, no instance type has enough resources, requirements="
        )
        self.assertTrue(refusal["message"].endswith('resources={"cpu":"2011m","pods":"2"}'), refusal)


class Topology(KarpenterTest):
    def test_anti_affinity_and_host_ports_take_a_node_each(self):
        (term,) = pod_rule("podAntiAffinity", "web")["podAntiAffinity"][REQUIRED]
        preferred = {"preferredDuringSchedulingIgnoredDuringExecution": [{"weight": 1, "podAffinityTerm": term}]}
        for fields in (
            {"affinity": pod_rule("podAntiAffinity", "web")},
            {"affinity": {"podAntiAffinity": preferred}},
            {"ports": [80]},
        ):
            self.assert_adds(self.ask(deployment(replicas=3, cpu="200m", **fields), pool()), ("default", "m5.large", 3))

    def test_spread_reaches_zones_that_have_no_node(self):
        for key, count in ((ZONE, 3), (HOST, 6)):
            spread = {"maxSkew": 1, "topologyKey": key, "whenUnsatisfiable": "DoNotSchedule"}
            spread["labelSelector"] = {"matchLabels": {"app": "web"}}
            change = deployment(replicas=6, cpu="200m", topologySpreadConstraints=[spread])
            self.assert_adds(self.ask(change, pool(), node_class()), ("default", "m5.large", count))

    def test_a_volume_decides_the_zone(self):
        zones = [{"matchLabelExpressions": [{"key": "topology.ebs.csi.aws.com/zone", "values": ["c"]}]}]
        fields = {"provisioner": "ebs.csi.aws.com", "volumeBindingMode": "WaitForFirstConsumer"}
        storage = make("storage.k8s.io/v1", "StorageClass", "gp3", allowedTopologies=zones, **fields)
        wants = {
            "storageClassName": "gp3",
            "accessModes": ["ReadWriteOnce"],
            "resources": {"requests": {"storage": "1Gi"}},
        }
        change = stateful_set(spec={"volumeClaimTemplates": [{"metadata": {"name": "data"}, "spec": wants}]})
        self.assert_adds(self.ask(change, pool(), node_class(), storage), ("default", "m5.large", 1))
        self.assert_refuses(self.ask(change, pool(), node_class("ab"), storage), "a new node would not do")

    def test_a_type_that_the_zone_lacks(self):
        change = deployment(gpus=1, nodeSelector={ZONE: "c"})
        self.assert_refuses(self.ask(change, pool(), node_class()), "had the required resources")


class ShapesOfNodes(KarpenterTest):
    def test_a_node_is_a_shape_and_not_the_only_one(self):
        self.assert_adds(self.ask(deployment(), pool(), launched(), types=None), ("default", "m5.xlarge", 1))
        self.assert_unknown(self.ask(deployment(cpu="9"), pool(), launched(), types=None), "--instance-types")

    def test_requirements_may_settle_it(self):
        for requirement in (need(TYPE, "In", "m5.xlarge"), need(AWS + "cpu", "In", "4", "8")):
            report = self.ask(deployment(cpu="9"), pool("default", requirement), launched(), types=None)
            self.assert_refuses(report, "no instance type has enough resources")
        general = pool("default", need(AWS + "category", "In", "c", "m", "r"))
        self.assert_refuses(self.ask(deployment(gpus=1), general, types=None), "no instance type with a GPU")

    def test_gpus_are_physical_unless_an_overlay_says_more(self):
        sliced = launched("g5.xlarge", {AWS + "gpu-count": "1"}, offers={GPU: "4", "aliyun.com/gpu-mem": "22"})
        cluster = [pinned("g5.xlarge"), sliced]
        self.assert_adds(self.ask(deployment(replicas=2, gpus=1), *cluster, types=None), ("default", "g5.xlarge", 2))
        change = asking({"aliyun.com/gpu-mem": "8"}, replicas=2)
        self.assert_refuses(self.ask(change, pool(), sliced, types=None), "a NodeOverlay can declare it")
        spec = {"requirements": [need(TYPE, "In", "g5.xlarge")], "capacity": {"aliyun.com/gpu-mem": "22"}}
        overlay = make("karpenter.sh/v1alpha1", "NodeOverlay", "shared", spec=spec)
        self.assert_adds(self.ask(change, *cluster, overlay, types=None), ("default", "g5.xlarge", 1))

    def test_addresses_that_no_list_of_types_shows(self):
        self.assert_unknown(self.ask(asking({"vpc.amazonaws.com/pod-eni": "1"}), pool()), "pod-eni")

    def test_an_empty_gpu_pool(self):
        gpus = pool("gpu", need(AWS + "category", "In", "g"))
        self.assert_unknown(self.ask(deployment(gpus=1), gpus, types=None), "NodePool gpu")
        for types in (None, TYPES):
            report = self.ask([limit_range(max={GPU: "1"}), deployment(cpu="10m")], gpus, types=types)
            self.assertEqual(report.finding("injected-extended-resource")["severity"], "error")

    def test_auto_mode_is_never_too_small(self):
        auto = pinned("m5.xlarge", group="eks.amazonaws.com")
        self.assert_unknown(self.ask(deployment(cpu="99"), auto, launched()), "EKS Auto Mode")
        change = deployment(nodeSelector={"eks.amazonaws.com/compute-type": "auto"})
        self.assert_adds(self.ask(change, auto, launched()), ("default", "m5.xlarge", 1))

    def test_pools_that_were_not_read(self):
        self.assert_unknown(self.ask(deployment(), launched()), "NodePools were not read")


class Fixes(KarpenterTest):
    def fixes(self, change, *cluster):
        files = [self.write("change.json", change), "--cluster", self.write("c.json", [*basics(), FULL, *cluster])]
        done = self.podfit("check", *files, "--instance-types", TYPES, "-o", "json")
        findings = Report(done.returncode, "", json.loads(done.stdout)).findings
        return {fix["title"]: fix for each in findings for fix in each["fixes"] if fix["verified"]}

    def test_limits_are_raised_by_as_little_as_will_do(self):
        fixes = self.fixes(deployment(replicas=3), pinned("m5.large", limits={"cpu": "2", "memory": "1Ti"}))
        (command,) = fixes["raise the limits of NodePool default to 6 cpu"]["commands"]
        self.assertTrue(command.startswith("kubectl patch nodepool/default --type=json"), command)

    def test_a_new_pool_is_a_manifest(self):
        fix = self.fixes(deployment(cpu="6"), pinned("m5.large"))[
            "add a NodePool web of m5.2xlarge nodes, and select it"
        ]
        self.assert_says(fix["manifest"], "kind: NodePool", "m5.2xlarge", "kind: EC2NodeClass")
        self.assert_says(fix["diff"], "nodeSelector", "tolerations")

    def test_no_pool_for_an_injected_gpu(self):
        fixes = self.fixes([limit_range(max={GPU: "1"}), deployment()], pinned("m5.large"))
        self.assertTrue(fixes)
        self.assertEqual([title for title in fixes if "NodePool" in title], [])


class Files(KarpenterTest):
    def test_faults_name_their_place(self):
        entry = "version: 1\ninstanceTypes:\n- {name: a, cpu: 2, memory: 8Gi}\n- "
        for content, words in (
            (entry + "{name: b, cpu: two, memory: 8Gi}", ("types:4:", "an amount")),
            (entry + "{name: b, cpu: 2, memory: 8192}", ("types:4:", "a unit")),
            (entry + "{name: b, cpus: 2}", ("types:4:", 'did you mean "cpu"')),
            (entry + "{name: a, cpu: 2, memory: 8Gi}", ("types:4:", "twice")),
            ("version: 2\ninstanceTypes: []", ("newer podfit",)),
            ("[m5.large]", ("types:1:", "describe-instance-types")),
            ({"InstanceTypes": [{"InstanceType": "m5.large"}]}, ("types:3:", "VCpuInfo")),
            ({**DESCRIBED, "NextToken": "abc"}, ("one page",)),
        ):
            flags = ["--instance-types", self.write("types", content)]
            self.assert_cannot_run(self.podfit("check", self.write("change.json", deployment()), *flags), *words)


class Live(LiveTest):
    def serve_group(self, version, plural, items):
        resources = [{"kind": items[0]["kind"], "name": plural, "namespaced": False}]
        self.replies[f"/apis/{version}"] = Reply({"kind": "APIResourceList", "resources": resources})
        self.replies[f"/apis/{version}/{plural}"] = Reply({"kind": "List", "metadata": {}, "items": items})

    def setUp(self):
        super().setUp()
        self.replies = {}
        self.api.intercept = lambda request: self.replies.get(request.path)

    def test_a_snapshot_holds_the_pools_and_the_types(self):
        self.serve_group("karpenter.sh/v1", "nodepools", [pool()])
        self.serve_group("karpenter.k8s.aws/v1", "ec2nodeclasses", [node_class(userData="s3cr3t")])
        self.assertEqual(self.saved("--instance-types", TYPES, kind="EC2NodeClass"), ["default"])
        report = self.report(self.write("change.json", deployment(cpu="6")), "--cluster", "saved.json")
        self.assertEqual(report.workload["scaleUps"][0]["instanceType"], "m5.2xlarge")

    def test_kinds_that_are_not_served_do_not_count_as_read(self):
        self.api.intercept = lambda request: (
            None if "karpenter" in request.path or request.path == "/version" else failure(403)
        )
        self.assert_refused("may read nothing")

    def test_metrics_are_kept_if_they_can_be_had(self):
        version = "metrics.k8s.io/v1beta1"
        self.serve_group(version, "nodes", [make(version, "NodeMetrics", "n1", usage={"cpu": "1"})])
        self.assertEqual(self.saved(kind="NodeMetrics"), ["n1"])
        for path, status in ((f"/apis/{version}/nodes", 403), (f"/apis/{version}", 503)):
            self.replies[path] = failure(status)
            done = self.snapshot()
            self.assertEqual((done.returncode, len(done.stderr.splitlines())), (0, 1), done.stderr)
