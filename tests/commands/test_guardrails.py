"""podfit guardrails, but for its alerts: what it makes, what it leaves out, and how it writes them."""

import json
import shlex
import unittest

import serving
from support import (
    GPU,
    HOST,
    CommandTest,
    basics,
    bound,
    cron_job,
    deployment,
    hpa,
    limit_range,
    live_deployment,
    live_stateful_set,
    make,
    namespace,
    node,
    owned,
    pod,
    quota,
    stateful_set,
    status,
    taint,
    with_basics,
    workload,
)

GROUPS = "quotas,limit-ranges,budgets,pod-security,policies,tolerations,taints"
ENFORCE = "pod-security.kubernetes.io/enforce"
MEMORY = "example.com/gpu-memory"
POOL = "eks.amazonaws.com/nodegroup"
TOLERANT = [{"key": GPU, "operator": "Exists"}]
RESTRICTED = {
    "runAsNonRoot": True,
    "allowPrivilegeEscalation": False,
    "capabilities": {"drop": ["ALL"]},
    "seccompProfile": {"type": "RuntimeDefault"},
}
KYVERNO = make(
    "admissionregistration.k8s.io/v1", "MutatingWebhookConfiguration", "kyverno-resource-mutating", webhooks=[]
)


def gpu_node(name="g1", cards=8, labels=None, **spec):
    return node(name, "16", {"pool": "gpu", **(labels or {})}, {GPU: str(cards)}, **spec)


def shared_node(name="s1", **spec):
    labels = {
        f"{GPU}.count": "1",
        f"{GPU}.memory": "16384",
        f"{GPU}.replicas": "4",
        f"{GPU}.sharing-strategy": "time-slicing",
    }
    return node(name, "16", labels, {GPU: "4", MEMORY: "16384"}, **spec)


def app(requests=None, limits=None, **fields):
    """The one container of a pod."""
    return [
        {"name": "app", "image": "app:1", "resources": {"requests": requests or {}, "limits": limits or {}}, **fields}
    ]


def autoscaler(most=4, metric="memory", target="AverageValue"):
    goal = {"type": target, **({"averageUtilization": 70} if target == "Utilization" else {"averageValue": "1Gi"})}
    return hpa(most=most, least=1, metrics=[{"type": "Resource", "resource": {"name": metric, "target": goal}}])


def budget(name, app_name):
    spec = {"minAvailable": 1, "selector": {"matchLabels": {"app": app_name}}}
    return make("policy/v1", "PodDisruptionBudget", name, "default", spec=spec)


def running(nodes, name="web", **fields):
    return live_deployment(deployment(name, len(nodes), **fields), nodes)


def moved(objects, home):
    return [{**each, "metadata": {**each["metadata"], "namespace": home}} for each in objects]


class Plan:
    def __init__(self, data):
        self.data = data
        self.guardrails = data["guardrails"]
        self.objects = [each["document"] for each in self.guardrails if each["isObject"]]
        self.commands = [command for each in self.guardrails for command in each["commands"]]
        self.left_out = {each["subject"]: each["reason"] for each in data["omissions"] if not each["present"]}
        self.present = {each["subject"]: each["reason"] for each in data["omissions"] if each["present"]}

    def of_kind(self, kind):
        return [each for each in self.objects if each["kind"] == kind]

    @property
    def spec(self):
        (only,) = self.objects
        return only["spec"]


class GuardrailTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.write(".podfit.yaml", "version: 1\nsets: []\npoolLabel: pool\n")

    def guardrails(self, cluster, *flags, only=GROUPS):
        chosen = ("--only", only) if only else ()
        return self.podfit("guardrails", "--cluster", self.write("cluster.json", with_basics(cluster)), *chosen, *flags)

    def plan(self, only, cluster, *flags):
        done = self.guardrails(cluster, "-o", "json", *flags, only=only)
        self.assertEqual(done.returncode, 0, done.stderr)
        return Plan(json.loads(done.stdout))

    def assert_left_out(self, plan, *words):
        self.assertEqual(plan.guardrails, [])
        (reason,) = plan.left_out.values()
        self.assert_says(reason, *words)


class Quotas(GuardrailTest):
    def hard(self, *objects):
        return self.plan("quotas", [gpu_node(cards=64), *objects]).spec["hard"]

    def test_a_large_sum_is_exact_or_left_out(self):
        self.assertEqual(self.hard(deployment(replicas=4, gpus=2**44)), {f"requests.{GPU}": str(5 * 2**44)})
        plan = self.plan("quotas", [gpu_node(), deployment(replicas=4, gpus=2**59)])
        self.assert_left_out(plan, "2^60 or more", GPU)

    def test_it_leaves_room_for_a_rollout_at_the_maximum(self):
        web = running(["g1"] * 2, gpus=2)
        self.assertEqual(self.hard(*web), {f"requests.{GPU}": "6"})
        self.assertEqual(self.hard(*web, autoscaler(most=8)), {f"requests.{GPU}": "20"})

    def test_each_kind_counts_as_it_runs(self):
        scaler = {"scaleTargetRef": {"name": "web"}, "maxReplicaCount": 4}
        idle = [deployment(replicas=0, gpus=1), make("keda.sh/v1alpha1", "ScaledObject", "web", "default", spec=scaler)]
        strangers = [owned(bound(pod(f"p{each}", gpus=1), "g1"), "Notebook", "lab") for each in range(3)]
        for objects, cards in (
            (running(["g1"] * 2, gpus=1, spec={"strategy": {"type": "Recreate"}}), 2),
            (live_stateful_set(stateful_set(replicas=3, gpus=1), ["g1"] * 3), 3),
            ([cron_job(gpus=2)], 4),
            (idle, 5),
            (strangers, 3),
            ([bound(pod("a", gpus=1), "g1"), bound(pod("b", gpus=1), None)], 2),
        ):
            with self.subTest(objects[0]["kind"]):
                self.assertEqual(self.hard(*objects), {f"requests.{GPU}": str(cards)})

    def test_a_custom_resource_counts_once_with_its_own_maximum_and_surge(self):
        model = serving.service(model={"resources": {"limits": {GPU: "1"}}}, minReplicas=1, maxReplicas=3)
        labels = {"app": "isvc.iris-predictor", "serving.kserve.io/inferenceservice": "iris", "component": "predictor"}
        under = serving.running("iris-predictor", labels, {"containers": app(limits={GPU: "1"})}, 1)
        self.assertEqual(self.hard(node(offers={GPU: "1"}), serving.runtime(), model, *under), {f"requests.{GPU}": "6"})
        for strategy, cards in (({"canary": {}}, "5"), ({"blueGreen": {"activeService": "web"}}, "8")):
            rollout = deployment(replicas=4, gpus=1, spec={"strategy": strategy})
            rollout |= {"apiVersion": "argoproj.io/v1alpha1", "kind": "Rollout"}
            self.assertEqual(self.hard(rollout), {f"requests.{GPU}": cards})

    def test_a_hand_made_resource_is_bounded_beside_the_slots(self):
        tenant = bound(pod(containers=app(limits={GPU: "1", MEMORY: "4096"})), "s1")
        plan = self.plan("quotas", [shared_node(), tenant, quota({f"requests.{GPU}": "4"})])
        self.assertEqual(plan.spec["hard"], {f"requests.{MEMORY}": "4096"})

    def test_only_a_key_that_counts_is_there_already(self):
        web = running(["g1"], gpus=1)
        plan = self.plan("quotas", [gpu_node(), *web, quota({f"requests.{GPU}": "4"})])
        self.assertEqual((plan.guardrails, list(plan.present)), ([], ["Namespace default"]))
        self.assertEqual(self.hard(*web, quota({f"limits.{GPU}": "4"})), {f"requests.{GPU}": "2"})

    def test_it_takes_no_name_that_is_in_use(self):
        other = make("v1", "ResourceQuota", "podfit-gpus", "default", spec={"hard": {"pods": "9"}})
        plan = self.plan("quotas", [gpu_node(), *running(["g1"], gpus=1), other])
        self.assertEqual(plan.objects[0]["metadata"]["name"], "podfit-gpus-2")

    def test_one_that_the_cluster_would_refuse_is_left_out(self):
        plan = self.plan("quotas", [gpu_node(), *running(["g1"], gpus=1), quota({"resourcequotas": "1"})])
        self.assert_left_out(plan, "would refuse it", "exceeded quota: budget")


class LimitRanges(GuardrailTest):
    def test_no_limit_is_given_where_a_container_has_none(self):
        plan = self.plan("limit-ranges", [node(), *running(["n1"], cpu="50m"), *running(["n1"], "bare", cpu=None)])
        self.assertEqual(
            plan.spec["limits"], [{"type": "Container", "defaultRequest": {"cpu": "50m", "memory": "128Mi"}}]
        )

    def test_the_default_limit_is_the_largest_there(self):
        small, large = (
            running(["n1"], name, containers=app(limits={"memory": name.title()})) for name in ("64mi", "2gi")
        )
        (item,) = self.plan("limit-ranges", [node(), *small, *large]).spec["limits"]
        self.assertEqual((item["default"], item["defaultRequest"]["memory"]), ({"memory": "2Gi"}, "64Mi"))

    def test_a_sidecar_with_no_limit_gets_none(self):
        *rest, live = running(["n1"], containers=app(limits={"memory": "1Gi"}))
        live["spec"]["containers"] = [*live["spec"]["containers"], {"name": "proxy", "image": "proxy:1"}]
        (item,) = self.plan("limit-ranges", [node(), *rest, live]).spec["limits"]
        self.assertNotIn("default", item)

    def test_only_what_is_missing_is_given(self):
        web = [node(), *running(["n1"])]
        (item,) = self.plan("limit-ranges", [*web, limit_range(max={"cpu": "2"})]).spec["limits"]
        self.assertEqual(item["defaultRequest"], {"memory": "128Mi"})
        plan = self.plan("limit-ranges", [*web, limit_range(max={"cpu": "2", "memory": "1Gi"})])
        self.assertEqual((plan.guardrails, list(plan.present)), ([], ["Namespace default"]))

    def test_it_is_left_out_if_pods_would_no_longer_fit(self):
        two = running(["n1"] * 2, cpu=None)
        self.assertEqual(len(self.plan("limit-ranges", [node(cpu="300m"), *two]).objects), 1)
        self.assert_left_out(self.plan("limit-ranges", [node(cpu="150m"), *two]), "default/web could not start again")
        self.assert_left_out(
            self.plan("limit-ranges", [node(cpu="250m"), *two]), "could not roll out", "Insufficient cpu"
        )
        plan = self.plan("limit-ranges", [node(cpu="300m"), *two, autoscaler()])
        self.assert_left_out(plan, "could not reach the maximum of HorizontalPodAutoscaler default/web")

    def test_it_does_not_count_on_a_node_that_might_be_added(self):
        scaled = node(cpu="50m", labels={"karpenter.sh/nodepool": "general"})
        self.assert_left_out(self.plan("limit-ranges", [scaled, bound(pod(cpu=None))]), "might not start again")

    def test_a_workload_that_fails_anyway_does_not_count(self):
        stuck = running([None], "stuck", cpu="64")
        self.assertEqual(len(self.plan("limit-ranges", [node(), *stuck]).objects), 1)

    def test_namespaces_share_the_room(self):
        def tenant(name):
            account = make("v1", "ServiceAccount", "default")
            return [namespace(name), *moved([account, bound(pod(cpu=None))], name)]

        plan = self.plan("limit-ranges", [node(cpu="150m"), *tenant("a"), *tenant("b")])
        self.assertEqual([each["metadata"]["namespace"] for each in plan.objects], ["a"])
        self.assertIn("Pod b/web could not start again", plan.left_out["LimitRange b/podfit-defaults"])

    def test_a_workload_with_no_pods_must_still_be_admitted(self):
        capped = deployment(replicas=0, cpu=None, resources={"requests": {"cpu": "10m"}})
        self.assert_left_out(self.plan("limit-ranges", [node(), capped]), "default/web could not start again")

    def test_it_wakes_no_autoscaler(self):
        plan = self.plan(
            "limit-ranges", [node(), *running(["n1"], cpu=None), autoscaler(metric="cpu", target="Utilization")]
        )
        self.assert_left_out(plan, "a cpu request that nobody chose")


class Budgets(GuardrailTest):
    def budgets(self, *objects):
        return self.plan("budgets", [node(), node("n2"), *objects])

    def test_replicas_get_one(self):
        spec = {
            "maxUnavailable": 1,
            "selector": {"matchLabels": {"app": "web"}},
            "unhealthyPodEvictionPolicy": "AlwaysAllow",
        }
        self.assertEqual(self.budgets(*running(["n1", "n2"])).spec, spec)
        self.assertEqual(self.budgets(*running(["n1", "n2"] * 10, cpu="1m")).spec["maxUnavailable"], "10%")

    def test_one_replica_and_an_operator_s_workload_get_none(self):
        web, *rest = running(["n1", "n2"])
        for objects in (running(["n1"]), [web, *rest, autoscaler()], [owned(web, "Database", "db"), *rest]):
            self.assertEqual(self.budgets(*objects).guardrails, [])

    def test_one_that_is_covered_gets_no_second(self):
        plan = self.budgets(*running(["n1", "n2"]), budget("any", "web"))
        self.assertEqual(
            (plan.guardrails, plan.present), ([], {"Deployment default/web": "PodDisruptionBudget any covers it"})
        )

    def test_another_s_budget_is_not_overwritten(self):
        plan = self.budgets(*running(["n1", "n2"]), budget("web", "other"))
        self.assertEqual(plan.objects[0]["metadata"]["name"], "web-2")

    def test_none_would_block_a_drain(self):
        web = running(["n1", "n2"])
        migration = cron_job()
        migration["spec"]["jobTemplate"]["spec"]["template"]["metadata"] = {"labels": {"app": "web"}}
        self.assert_left_out(self.budgets(*web, migration), "also matches the pods of CronJob nightly")
        self.assert_left_out(self.budgets(*web[:-1], web[-1] | {"status": status(ready=False)}), "only 1 of its 2")
        pinned = running(["n1", "n1"], nodeSelector={HOST: "n1"})
        self.assert_left_out(self.budgets(*pinned), "no other node could take its pods from n1")
        self.assertEqual(len(self.budgets(*running(["n1", "n1"])).objects), 1)


class PodSecurity(GuardrailTest):
    strict = running(["n1"], containers=app(securityContext=RESTRICTED))

    def level(self, *objects):
        plan = self.plan("pod-security", [node(), *objects])
        self.assertEqual(plan.objects, [])
        return [shlex.split(each)[4].removeprefix(ENFORCE + "=") for each in plan.commands]

    def test_it_is_a_command_that_pins_the_version(self):
        plan = self.plan("pod-security", [node(), *self.strict])
        self.assertEqual(
            plan.commands, [f"kubectl label namespace default {ENFORCE}=restricted {ENFORCE}-version=v1.34"]
        )

    def test_templates_and_live_pods_both_count(self):
        self.assertEqual(self.level(*self.strict, cron_job()), ["baseline"])
        *rest, live = self.strict
        self.assertEqual(self.level(*rest, {**live, "spec": {**live["spec"], "containers": app()}}), ["baseline"])

    def test_each_pod_of_an_operator_counts(self):
        first, second = (bound(pod(name, containers=app(securityContext={"privileged": name == "b"}))) for name in "ab")
        plan = self.plan("pod-security", [node(), owned(first, "Workflow", "w"), owned(second, "Workflow", "w")])
        self.assert_left_out(plan, "Pod default/b breaks baseline: privileged")

    def test_a_level_is_tightened_and_never_loosened(self):
        plan = self.plan("pod-security", [node(), namespace(labels={ENFORCE: "baseline"}), *self.strict])
        self.assertTrue(plan.commands[0].endswith(" --overwrite"))
        self.assertEqual(self.level(namespace(labels={ENFORCE: "restricted"}), *running(["n1"])), [])
        self.assertEqual(self.level(namespace(labels={ENFORCE: "privileged"}), *self.strict), [])


class Policies(GuardrailTest):
    def actions(self, plan):
        return {
            each["spec"]["policyName"]: each["spec"]["validationActions"]
            for each in plan.of_kind("ValidatingAdmissionPolicyBinding")
        }

    def test_they_warn_unless_asked(self):
        for flags, actions in (((), ["Warn", "Audit"]), (("--enforce",), ["Deny"])):
            plan = self.plan("policies", [shared_node()], *flags)
            self.assertEqual(list(self.actions(plan).values()), [actions] * 2)

    def test_a_declaration_is_asked_for_only_where_one_can_be_made(self):
        self.assertEqual(len(self.actions(self.plan("policies", [gpu_node()]))), 1)
        pooled = node(labels={f"{GPU}.count": "1", f"{GPU}.memory": "16384"}, offers={MEMORY: "16384"})
        self.assertEqual(len(self.actions(self.plan("policies", [pooled]))), 1)
        sliced = gpu_node(labels={f"{GPU}.sharing-strategy": "time-slicing"})
        (reason,) = self.plan("policies", [sliced]).left_out.values()
        self.assertIn("no resource in which a pod could declare", reason)

    def test_hami_takes_either_of_its_declarations(self):
        hami = gpu_node()
        hami["metadata"]["annotations"] = {"hami.io/node-nvidia-register": "GPU-a,10,16384,100,NVIDIA-T4,0,true:"}
        for declared, actions in (({f"{GPU}mem": "1"}, "Deny"), ({f"{GPU}mem-percentage": "50"}, "Deny"), ({}, "Warn")):
            tenant = deployment(containers=app(limits={GPU: "1", **declared}))
            plan = self.plan("policies", [hami, tenant], "--enforce")
            self.assertIn(actions, self.actions(plan)["podfit-declare-gpu-memory"])

    def test_one_that_would_refuse_a_running_workload_only_warns(self):
        plan = self.plan("policies", [shared_node(), *running(["s1"], gpus=1)], "--enforce")
        self.assertEqual(self.actions(plan)["podfit-declare-gpu-memory"], ["Warn", "Audit"])
        self.assertIn("default/web asks for nvidia.com/gpu", plan.left_out["enforcing podfit-declare-gpu-memory"])

    def test_pods_for_whole_cards_need_no_declaration(self):
        whole = running(["g1"], gpus=1, nodeSelector={"pool": "gpu"})
        plan = self.plan("policies", [shared_node(), gpu_node(), *whole], "--enforce")
        self.assertEqual(self.actions(plan)["podfit-declare-gpu-memory"], ["Deny"])

    def test_a_binding_is_tightened_and_never_loosened(self):
        policy, binding = self.plan("policies", [node()]).objects
        binding["spec"]["matchResources"] = {"namespaceSelector": {"matchLabels": {"team": "ml"}}}
        (tightened,) = self.plan("policies", [node(), policy, binding], "--enforce").objects
        self.assertEqual(tightened["spec"], binding["spec"] | {"validationActions": ["Deny"]})
        self.assertEqual(self.plan("policies", [node(), policy, tightened]).guardrails, [])

    def test_the_comment_names_a_limit_range_that_breaks_it(self):
        plan = self.plan("policies", [node(), limit_range(max={GPU: "1"})])
        self.assertIn("broken now by LimitRange default/bounds", plan.guardrails[0]["why"])


class Taints(GuardrailTest):
    command = f"kubectl taint node g1 {GPU}=present:NoSchedule"

    def taints(self, *objects, only="taints"):
        return self.plan(only, [node(), gpu_node(), *objects])

    def test_a_pool_is_tainted_once_its_gpu_pods_tolerate_that(self):
        self.assertEqual(self.taints(*running(["g1"], gpus=1, tolerations=TOLERANT)).commands, [self.command])
        for objects in (running(["g1"], gpus=1), [cron_job(gpus=1)]):
            self.assert_left_out(self.taints(*objects), "can use its GPUs, and does not tolerate")

    def test_the_policy_makes_the_taint_possible(self):
        plan = self.taints(KYVERNO, *running(["g1"], gpus=1), only="tolerations,taints")
        self.assertEqual(([each["kind"] for each in plan.objects], plan.commands), (["ClusterPolicy"], [self.command]))
        self.assertIn("apply the manifests first", plan.guardrails[1]["why"])

    def test_no_taint_counts_on_a_kyverno_that_is_not_there(self):
        plan = self.taints(*running(["g1"], gpus=1), only="tolerations,taints")
        self.assertEqual((len(plan.objects), plan.commands), (1, []))
        plan = self.taints(*running(["g1"], gpus=1), only=None)
        self.assertEqual(plan.of_kind("ClusterPolicy"), [])
        self.assertIn("no Kyverno", plan.left_out["ClusterPolicy podfit-gpu-tolerations"])

    def test_the_policy_gives_one_toleration_to_gpu_pods_alone(self):
        (policy,) = self.taints(KYVERNO, only="tolerations").objects
        change = [pod("gpu", gpus=1), pod("plain"), pod("zero", containers=app(limits={GPU: "0"}))]
        report = self.check(change, [gpu_node(), policy], "--explain")
        given = {
            name: [each["key"] for each in entry["pod"]["spec"]["tolerations"]].count(GPU)
            for name, entry in report.workloads.items()
        }
        self.assertEqual(given, {"gpu": 1, "plain": 0, "zero": 0})

    def test_a_provider_s_plugin_makes_the_policy_needless(self):
        plan = self.plan("tolerations,taints", [node(), gpu_node(labels={POOL: "gpu"}), *running(["g1"], gpus=1)])
        self.assertEqual((plan.objects, plan.commands), ([], [self.command]))

    def test_other_pods_must_have_somewhere_to_go(self):
        self.assertEqual(self.taints(*running(["g1"], cpu="1")).commands, [self.command])
        self.assert_left_out(self.taints(*running(["g1"], cpu="8")), "could not start again", "untolerated taint")
        self.assert_left_out(self.taints(cron_job(nodeSelector={HOST: "g1"})), "selects only its nodes")
        self.assert_left_out(self.taints(*running(["g1"], schedulerName="volcano")), "might not start again")
        self.assert_left_out(self.plan("taints", [gpu_node()]), "no other node")

    def test_karpenter_may_add_a_node_but_not_to_the_tainted_pool(self):
        def node_pool(name, instance_type):
            demand = {"key": "node.kubernetes.io/instance-type", "operator": "In", "values": [instance_type]}
            spec = {"template": {"spec": {"requirements": [demand]}}}
            return make("karpenter.sh/v1", "NodePool", name, spec=spec)

        def member(made, pool, instance_type):
            made["metadata"]["labels"] |= {
                "karpenter.sh/nodepool": pool,
                "node.kubernetes.io/instance-type": instance_type,
            }
            return made

        cluster = [node(), member(gpu_node(), "gpu", "g"), node_pool("gpu", "g"), *running(["g1"], cpu="8")]
        self.assertEqual(self.plan("taints", cluster).commands, [])
        full = [member(node("big", "10"), "general", "c"), node_pool("general", "c"), bound(pod("hog", cpu="9"), "big")]
        self.assertEqual(self.plan("taints", cluster + full).commands, [self.command])

    def test_no_daemon_set_loses_a_node(self):
        agent = owned(bound(pod("agent-1", {"app": "agent"}), "g1"), "DaemonSet", "agent")
        self.assert_left_out(
            self.taints(workload("DaemonSet", "agent"), agent), "DaemonSet default/agent runs on its nodes"
        )

    def test_a_taint_and_a_default_that_do_harm_only_together(self):
        cluster = [node(cpu="50m"), gpu_node(), bound(pod(cpu=None), "g1")]
        self.assertEqual(len(self.plan("limit-ranges", cluster).objects), 1)
        plan = self.plan("limit-ranges,taints", cluster)
        self.assertEqual((plan.commands, list(plan.left_out)), ([self.command], ["LimitRange default/podfit-defaults"]))

    def test_the_table_has_every_taint_and_who_tolerates_it(self):
        cluster = [
            node(taints=[taint("team", "a")]),
            gpu_node(taints=[taint(GPU)]),
            *running(["g1"], tolerations=TOLERANT),
        ]
        self.assertEqual(
            self.plan("taints", cluster).data["taints"],
            [
                {"taint": f"{GPU}:NoSchedule", "nodes": ["g1"], "toleratedBy": ["Deployment default/web"]},
                {"taint": "team=a:NoSchedule", "nodes": ["n1"], "toleratedBy": []},
            ],
        )
        self.assertRegex(self.guardrails(cluster, only="taints").stderr, r"team=a:NoSchedule +n1 +nobody")


class Command(GuardrailTest):
    cluster = (
        node(),
        node("n2"),
        gpu_node(),
        shared_node(),
        KYVERNO,
        *running(["n1", "n2"]),
        *running(["g1"], "model", gpus=1),
    )

    def files(self):
        return {path.name: path.read_text() for path in (self.folder / "out").iterdir()}

    def test_check_takes_what_it_prints(self):
        done = self.guardrails([*self.cluster])
        documents = done.stdout.split("---\n")
        self.assertEqual(len(documents), 8)
        self.assertTrue(all(each.startswith("# ") for each in documents))
        self.assert_says(done.stderr, "To do by hand", "kubectl label namespace default", "11 guardrails")
        self.assertEqual(self.check(done.stdout, [*self.cluster]).status, 0)

    def test_nothing_is_made_once_all_is_applied(self):
        plan = self.plan(GROUPS, [*self.cluster])
        after = [node(), node("n2"), *self.cluster[4:], *plan.objects, namespace(labels={ENFORCE: "baseline"})]
        after += [each(taints=[taint(GPU, "present")]) for each in (gpu_node, shared_node)]
        again = self.plan(GROUPS, after)
        self.assertEqual((again.guardrails, again.left_out), ([], {}))

    def test_only_and_namespace_choose(self):
        self.assertEqual(
            [each["group"] for each in self.plan("budgets,quotas", [*self.cluster]).guardrails], ["quotas", "budgets"]
        )
        self.assertEqual(self.plan(None, [*self.cluster, namespace("empty")], "-n", "empty").guardrails, [])
        self.assert_cannot_run(self.guardrails([node()], only="quota"), '"quota"', "quotas")
        self.assert_cannot_run(self.guardrails([node()], "-n", "nowhere"), 'no namespace "nowhere"')

    def test_system_namespaces_and_dying_ones_are_left_alone(self):
        local = "quotas,limit-ranges,budgets,pod-security"
        both = running(["g1", "g2"], gpus=1)
        nodes = [gpu_node(), gpu_node("g2")]
        plan = self.plan(local, [*nodes, *moved(both, "kube-system")])
        self.assertEqual((plan.guardrails, len(plan.data["omissions"])), ([], 4))
        self.assertEqual(
            self.plan(local, [*nodes, *both, namespace() | {"status": {"phase": "Terminating"}}]).guardrails, []
        )

    def test_nothing_is_made_on_what_could_not_be_listed(self):
        record = {"apiVersion": "podfit/v1", "kind": "Snapshot", "version": 1, "takenAt": "2026-01-31T09:30:00Z"}
        record |= {
            "serverVersion": "v1.34.3",
            "salt": "00" * 16,
            "covered": [],
            "forbidden": {"PodDisruptionBudget": []},
        }
        self.write("partial.json", [record, *basics(), *self.cluster])
        done = self.podfit("guardrails", "--cluster", "partial.json", "--only", "budgets", "-o", "json")
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assert_left_out(Plan(json.loads(done.stdout)), "PodDisruptionBudget, which could not be listed")

    def test_out_lists_the_objects_and_not_the_scripts(self):
        done = self.guardrails([*self.cluster], "--out", "out")
        self.assertEqual((done.returncode, done.stdout), (0, ""))
        files = self.files()
        listed = [
            line.removeprefix("- ") for line in files.pop("kustomization.yaml").splitlines() if line.startswith("- ")
        ]
        self.assertEqual(sorted(files), sorted([*listed, "pod-security.sh", "taints.sh"]))
        self.assertIn(f"\n{Taints.command}\n", files["taints.sh"])
        self.assertIn("    sh -- out/taints.sh\n", done.stderr)
        self.assertIn("wrote 0 files", self.guardrails([*self.cluster], "--out", "out").stderr)

    def test_out_overwrites_nothing_unasked(self):
        self.write("out/default.resourcequota.podfit-gpus.yaml", "# mine\n")
        self.assert_cannot_run(self.guardrails([*self.cluster], "--out", "out"), "podfit-gpus.yaml", "--overwrite")
        self.assertEqual(list(self.files().values()), ["# mine\n"])
        self.guardrails([*self.cluster], "--out", "out", "--overwrite")
        self.assertIn("kind: ResourceQuota", self.files()["default.resourcequota.podfit-gpus.yaml"])

    def test_a_later_run_keeps_what_an_earlier_one_wrote(self):
        self.guardrails([*self.cluster], "--out", "out", only="budgets")
        first = self.files()["default.poddisruptionbudget.web.yaml"]
        later = [*self.cluster, budget("web", "web"), *running(["n1", "n2"], "api")]
        self.guardrails(later, "--out", "out", "--overwrite", only="budgets")
        files = self.files()
        self.assertEqual(files["default.poddisruptionbudget.web.yaml"], first)
        self.assert_says(files["kustomization.yaml"], "budget.api.yaml", "budget.web.yaml")

    def test_a_user_s_kustomization_keeps_its_text(self):
        own = "# ours\nnamePrefix: x-\nresources:\n  - mine.yaml  # first\n"
        self.write("out/kustomization.yaml", own)
        self.assert_cannot_run(self.guardrails([*self.cluster], "--out", "out", only="budgets"), "kustomization.yaml")
        self.guardrails([*self.cluster], "--out", "out", "--overwrite", only="budgets")
        self.assertEqual(self.files()["kustomization.yaml"], own + "  - default.poddisruptionbudget.web.yaml\n")

    def test_hostile_names_stay_text(self):
        hostile = "x\nkind: Secret\u2028rm -rf $(y)\x85\r\x1b[2J'"
        cluster = [
            node(),
            node("n2"),
            node("g1", labels={"pool": hostile}, offers={GPU: "1"}),
            node("--all", labels={"pool": "other"}, offers={GPU: "1"}),
            bound(pod(hostile, cpu=None)),
            *running(["n1", "n2"], "../../escape"),
            *moved([bound(pod())], "../" + hostile),
        ]
        done = self.guardrails(cluster, "--out", "out")
        files = self.files()
        self.assertEqual({path.name for path in self.folder.iterdir()}, {".podfit.yaml", "cluster.json", "out"})
        for text in (done.stderr, *files.values()):
            self.assertNotRegex(text, "[\u2028\x85\r\x1b]|(?m:^kind: Secret)")
        commands = [
            line
            for name in ("pod-security.sh", "taints.sh")
            for line in files[name].splitlines()
            if line[:1] not in "#"
        ]
        self.assertEqual([shlex.split(each)[3] for each in commands], ["default", "g1"])
        self.assertIn("# kind: Secret", files["default.limitrange.podfit-defaults.yaml"])


if __name__ == "__main__":
    unittest.main()
