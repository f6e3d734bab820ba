"""The rules that judge an object beside the rest of the change and the cluster."""

import json

from support import (
    GPU,
    HOST,
    REQUIRED,
    ZONE,
    CommandTest,
    bound,
    cron_job,
    deployment,
    hpa,
    job,
    limit_range,
    live_deployment,
    live_stateful_set,
    make,
    namespace,
    node,
    pod,
    pod_rule,
    priority_class,
    quota,
    stateful_set,
    taint,
    with_basics,
    workload,
)

ENFORCE = "pod-security.kubernetes.io/enforce"
APART = pod_rule("podAntiAffinity", "web")
WIDGET = make("example.com/v1", "Widget", "widget", "default", spec={})


def nodes(count, **fields):
    return [node(f"n{index + 1}", **fields) for index in range(count)]


def budget(name="web", app="web", **spec):
    selector = {"matchLabels": {"app": app}} if app else {}
    return make("policy/v1", "PodDisruptionBudget", name, "default", spec={"selector": selector, **spec})


def service(name="web", selector=None, port=None, **spec):
    body = {"selector": {"app": "web"} if selector is None else selector, "ports": [port or {"port": 80}], **spec}
    return make("v1", "Service", name, "default", spec=body)


def autoscaler(least=2, target="web", kind="Deployment"):
    return hpa("scaler", least=least, target=target, kind=kind)


def serving(**container):
    return deployment(containers=[{"name": "app", "image": "app:1", **container}])


def live(replicas=2, **fields):
    return live_deployment(deployment(replicas=replicas, **fields), ["n1"] * replicas)


class RuleTest(CommandTest):
    rule = ""

    def flags(self, cluster, thresholds):
        config = {"version": 1, "rules": {self.rule: thresholds} if thresholds else {}}
        flags = ["--config", self.write("config.yaml", json.dumps(config))]
        if cluster is None:
            return flags
        return [*flags, "--cluster", self.write("cluster.json", with_basics(cluster))]

    def fires(self, cases, **thresholds):
        """Each case is a change, a cluster, the start of the text pointed at, and words of the message.

        Where the finding has an edit, that must clear it and leave no error that was not there.
        """
        for name, (change, cluster, start, *words) in cases.items():
            with self.subTest(name):
                arguments = [self.write("change.yaml", change), *self.flags(cluster, thresholds)]
                report = self.report(*arguments)
                finding = report.finding(self.rule)
                self.assert_points_at(finding, start, f'"{start}"')
                self.assert_says(report.prose + finding["message"], *words)
                offered = json.loads(self.podfit("check", *arguments, "-o", "json").stdout)["findings"]
                if not any(each["fixes"] for each in offered if each["rule"] == self.rule):
                    continue
                done = self.podfit("fix", *arguments, "--write", "--unsafe", "--rule", self.rule)
                after = self.report(*arguments)
                self.assertNotIn(self.rule, after.rules, done.stdout + done.stderr)
                self.assertLessEqual(after.status, report.status, after.text)

    def stays_quiet(self, cases, **thresholds):
        for name, (change, cluster) in cases.items():
            with self.subTest(name):
                report = self.report(self.write("change.yaml", change), *self.flags(cluster, thresholds))
                self.assertNotIn(self.rule, report.rules, report.text)
                self.assertNotIn("invalid-object", report.rules, report.text)


class MissingPdb(RuleTest):
    rule = "missing-pdb"

    def test_fires(self):
        self.fires(
            {
                "deployment": ([deployment(replicas=3)], None, "replicas", "3 replicas"),
                "stateful set": ([stateful_set(replicas=2)], nodes(2), "replicas"),
                "name is taken": ([deployment(replicas=2), budget(app="other", maxUnavailable=1)], None, "replicas"),
                "autoscaled": ([deployment(replicas=None), autoscaler(4)], None, "name", "4 replicas"),
            }
        )

    def test_quiet(self):
        self.stays_quiet(
            {
                "one replica": ([deployment()], None),
                "budget in the change": ([deployment(replicas=2), budget(maxUnavailable=1)], None),
                "budget in the cluster": ([deployment(replicas=2)], [budget(maxUnavailable=1)]),
                "budget for all pods": ([deployment(replicas=2), budget(app=None, maxUnavailable=1)], None),
                "job": ([job(spec={"parallelism": 3})], nodes(3)),
                "daemon set": ([workload("DaemonSet")], nodes(3)),
            }
        )
        self.stays_quiet({"under the threshold": ([deployment(replicas=2)], None)}, replicas=3)

    def test_a_refused_budget_needs_no_twin(self):
        removed = {**budget(maxUnavailable=1), "apiVersion": "policy/v1beta1"}
        report = self.report(self.write("change.yaml", [deployment(replicas=2), removed]), *self.flags(None, {}))
        self.assertIn("invalid-object", report.rules)
        self.assertNotIn(self.rule, report.rules)


class PdbBlocksDrain(RuleTest):
    rule = "pdb-blocks-drain"

    def test_fires(self):
        three, loose = deployment(replicas=3), budget(maxUnavailable=1)
        scaled = [deployment(replicas=None), autoscaler(2)]
        guarded = [*nodes(1), *live(3), budget(minAvailable=2)]
        self.fires(
            {
                "all replicas": ([three, budget(minAvailable=3)], None, "minAvailable", "3 pods"),
                "rounded up": ([three, budget(minAvailable="70%")], None, "minAvailable", "rounded up"),
                "none unavailable": ([budget(maxUnavailable=0)], None, "maxUnavailable"),
                "no bound": ([three, budget()], None, "selector", "neither"),
                "autoscaler's minimum": ([*scaled, budget(minAvailable=2)], None, "minAvailable", "scaler"),
                "live workload": ([budget(minAvailable=2)], nodes(1) + live(), "minAvailable"),
                "bare pod": ([pod(labels={"app": "web"}), budget(minAvailable=1)], None, "minAvailable"),
                "scaled down": ([deployment(replicas=2)], guarded, "replicas", "PodDisruptionBudget default/web"),
                "minimum lowered": ([autoscaler(2)], guarded, "minReplicas"),
                "two in the change": ([three, loose, budget("all", None, maxUnavailable=1)], None, "selector"),
                "one more": ([budget("a", maxUnavailable=1)], [*nodes(1), *live(), loose], "selector", "two budgets"),
            }
        )

    def test_quiet(self):
        self.stays_quiet(
            {
                "one to spare": ([deployment(replicas=3), budget(minAvailable=2)], None),
                "a percentage": ([deployment(replicas=2), budget(maxUnavailable="1%")], None),
                "autoscaled": ([deployment(replicas=None), autoscaler(3), budget(minAvailable=2)], None),
                "replicas set elsewhere": ([deployment(replicas=None), budget(minAvailable=1)], None),
                "pods elsewhere": ([budget(minAvailable=2)], None),
                "scaled to zero": ([deployment(replicas=0), budget(minAvailable=1)], None),
                "two workloads": ([deployment("a"), deployment("b"), budget(app=None, minAvailable=1)], None),
                "daemon set": ([workload("DaemonSet"), budget(maxUnavailable=0)], nodes(2)),
            }
        )


class ReplicasShareANode(RuleTest):
    rule = "replicas-share-a-node"

    def test_fires(self):
        term = {"weight": 100, "preference": {"matchExpressions": [{"key": HOST, "operator": "In", "values": ["n1"]}]}}
        drawn = {"nodeAffinity": {"preferredDuringSchedulingIgnoredDuringExecution": [term]}}
        self.fires(
            {
                "preferred node": ([deployment(replicas=2, cpu="10m", affinity=drawn)], nodes(2), "replicas", "n1"),
                "others are small": ([deployment(replicas=3)], [node(), node("n2", "500m")], "replicas", "no other"),
                "live": ([deployment(replicas=2)], nodes(2) + live(), "replicas", "all 2 replicas"),
            }
        )

    def test_quiet(self):
        self.stays_quiet(
            {
                "spread": ([deployment(replicas=2)], nodes(2)),
                "one replica": ([deployment()], nodes(2)),
                "one node": ([deployment(replicas=2)], nodes(1)),
                "no nodes": ([deployment(replicas=2)], None),
                "on purpose": ([deployment(replicas=2, affinity=pod_rule("podAffinity", "web"))], nodes(2)),
                "scaled up elsewhere": ([deployment(replicas=3)], nodes(2) + live()),
            }
        )


class AntiAffinityWithoutSpareNode(RuleTest):
    rule = "anti-affinity-without-spare-node"
    by_zone = deployment(
        replicas=2,
        affinity={
            "podAntiAffinity": {REQUIRED: [{"labelSelector": {"matchLabels": {"app": "web"}}, "topologyKey": ZONE}]}
        },
    )

    def test_fires(self):
        two = [deployment(replicas=2, affinity=APART)]
        zones = [node(f"n{index}", labels={ZONE: zone}) for index, zone in enumerate("aabb")]
        self.fires(
            {
                "as many as nodes": (two, nodes(2), "topologyKey", "only 2"),
                "spare is tainted": (two, [*nodes(2), node("n3", taints=[taint("x")])], "topologyKey"),
                "spare is small": (two, [*nodes(2), node("n3", "500m")], "topologyKey"),
                "zones": ([self.by_zone], zones, "topologyKey", "own zone"),
            }
        )
        self.fires({"two to spare": (two, nodes(3), "topologyKey", "too few")}, spare=2)

    def test_quiet(self):
        self.stays_quiet(
            {
                "a spare": ([deployment(replicas=2, affinity=APART)], nodes(3)),
                "no nodes": ([deployment(replicas=2, affinity=APART)], None),
                "pending already": ([deployment(replicas=3, affinity=APART)], nodes(2)),
                "other pods": ([deployment(replicas=2, affinity=pod_rule("podAntiAffinity", "db"))], nodes(2)),
                "nodes have no zone": ([self.by_zone], nodes(2)),
            }
        )


class HardAntiAffinityOnLargePod(RuleTest):
    rule = "hard-anti-affinity-on-large-pod"

    @staticmethod
    def written(above="", beside="", within="", below=""):
        return f"""
            apiVersion: v1
            kind: Pod
            metadata: {{name: web}}
            spec:
              affinity:
                {above}
                podAntiAffinity: {beside}
                  {REQUIRED}:
                  - topologyKey: {HOST} {within}
                    labelSelector: {{matchLabels: {{app: web}}}}
              {below}
              containers:
              - {{name: app, image: "app:1", resources: {{requests: {{cpu: 3}}}}}}
            """

    def test_fires(self):
        self.fires(
            {
                "cpu": ([deployment(cpu="3", affinity=APART)], nodes(3), REQUIRED, "75%"),
                "gpu": ([deployment(gpus=2, affinity=APART)], nodes(2, offers={GPU: "2"}), REQUIRED, GPU),
                "comment on something else": (self.written(below="# The server."), nodes(1), REQUIRED),
            }
        )
        self.fires({"lower share": ([deployment(affinity=APART)], nodes(1), REQUIRED, "25%")}, share=0.2)

    def test_quiet(self):
        annotated = deployment(cpu="3", affinity=APART)
        annotated["metadata"]["annotations"] = {"podfit/anti-affinity-reason": "quorum"}
        self.stays_quiet(
            {
                "small": ([deployment(affinity=APART)], nodes(3)),
                "a large node": ([deployment(cpu="3", affinity=APART)], [node(), node("n2", "64")]),
                "no nodes": ([deployment(cpu="3", affinity=APART)], None),
                "annotation": ([annotated], nodes(1)),
                **{at: (self.written(**{at: "# Quorum."}), nodes(1)) for at in ("above", "beside", "within")},
            }
        )


class MissingToleration(RuleTest):
    rule = "missing-toleration"
    cluster = (node(), node("g1", labels={"pool": "gpu"}, offers={GPU: "1"}, taints=[taint(GPU, "present")]))

    def test_fires(self):
        cluster, pool = list(self.cluster), {"pool": "gpu"}
        wrong = [{"key": GPU, "value": "true"}]
        self.fires(
            {
                "gpu": ([deployment(gpus=1)], cluster, GPU, f"{GPU}=present:NoSchedule"),
                "no replicas yet": ([deployment(replicas=0, nodeSelector=pool)], cluster, "nodeSelector"),
                "daemon set": ([workload("DaemonSet", nodeSelector=pool)], cluster, "nodeSelector"),
                "wrong value": ([deployment(gpus=1, tolerations=wrong)], cluster, "tolerations"),
            }
        )

    def test_quiet(self):
        cluster = list(self.cluster)
        self.stays_quiet(
            {
                "tolerated": ([deployment(gpus=1, tolerations=[{"key": GPU, "operator": "Exists"}])], cluster),
                "fits elsewhere": ([deployment(replicas=0)], cluster),
                "no node has it": ([deployment(gpus=2)], cluster),
                "node is unwell": ([deployment()], [node(taints=[taint("node.kubernetes.io/not-ready")])]),
                "control plane": ([deployment()], [node(taints=[taint("node-role.kubernetes.io/control-plane")])]),
                "only preferred": ([deployment(replicas=0)], [node(taints=[taint("x", effect="PreferNoSchedule")])]),
            }
        )


class MissingPrestop(RuleTest):
    rule = "missing-prestop"

    def test_fires(self):
        proxy = {"name": "proxy", "image": "proxy:1", "ports": [{"name": "http", "containerPort": 8080}]}
        two = deployment(containers=[{"name": "app", "image": "app:1"}, proxy])
        self.fires(
            {
                "in the change": ([serving(), service()], None, '"name": "app"', "Service web"),
                "in the cluster": ([serving()], [service()], '"name": "app"'),
                "named port": ([two, service(port={"port": 80, "targetPort": "http"})], None, '"name": "proxy"'),
                "short grace": ([deployment(terminationGracePeriodSeconds=2), service()], None, '"name": "app"'),
            }
        )

    def test_quiet(self):
        self.stays_quiet(
            {
                "no service": ([serving(ports=[{"containerPort": 80}])], None),
                "sleeps": ([serving(lifecycle={"preStop": {"sleep": {"seconds": 5}}}), service()], None),
                "own hook": ([serving(lifecycle={"preStop": {"exec": {"command": ["drain"]}}}), service()], None),
                "own delay": ([serving(args=["--shutdown-delay=10s"]), service()], None),
                "headless": ([serving(), service(clusterIP="None")], None),
                "metrics": ([serving(), service(port={"name": "metrics", "port": 80})], None),
                "task": ([pod(labels={"app": "web"}, restartPolicy="Never"), service()], None),
            }
        )


class QuotaKeyIgnored(RuleTest):
    rule = "quota-key-ignored"
    limit = f"limits.{GPU}"

    def test_fires(self):
        self.fires(
            {
                "limits": ([quota({self.limit: "4"})], nodes(1), self.limit, f"requests.{GPU}"),
                "bare": ([quota({GPU: "4"})], None, GPU),
                "beside the right one": ([quota({self.limit: "4", f"requests.{GPU}": "4"})], None, self.limit),
                "no group": ([quota({"count/jobs": "4"})], None, "count/jobs", "count/jobs.batch"),
            }
        )

    def test_quiet(self):
        counted = [f"requests.{GPU}", "limits.cpu", "count/pods", "count/widgets.example.com"]
        counted.append("gold.storageclass.storage.k8s.io/requests.storage")
        change = [quota({self.limit: "4"})]
        self.stays_quiet(
            {
                "counted keys": ([quota(dict.fromkeys(counted, "4"))], None),
                "HAMi's resource": ([quota({self.limit: "4", f"{self.limit}mem": "4000"})], None),
                "HAMi's node": (change, nodes(1, offers={f"{GPU}mem": "16000"})),
                "HAMi's scheduler": (change, [node(), bound(pod(schedulerName="hami-scheduler"))]),
            }
        )


class SelectsNothing(RuleTest):
    rule = "selects-nothing"

    def test_fires(self):
        cluster, shop = nodes(1) + live(), deployment("checkout")
        self.fires(
            {
                "typo": ([shop, service("front", {"app": "chekout"})], None, "app", "app=checkout"),
                "namesake": ([deployment(), service(selector={"app": "frontend"})], None, "app"),
                "other key": ([deployment(), service(selector={"name": "web"})], None, '"name": "web"'),
                "budget": ([shop, budget(app="checkuot", maxUnavailable=1)], None, "app"),
                "target's name": ([shop, autoscaler(target="chekout")], None, '"name": "chekout"'),
                "target's kind": ([stateful_set("web"), autoscaler()], None, '"kind": "Deployment"'),
                "not in the cluster": ([service(selector={"app": "cart"})], cluster, "selector", "app=cart"),
                "no target": ([autoscaler(target="cart")], cluster, '"name": "cart"'),
            }
        )

    def test_quiet(self):
        cluster = nodes(1) + live()
        by_pod = {"statefulset.kubernetes.io/pod-name": "db-0"}
        self.stays_quiet(
            {
                "in the change": ([deployment(), service(), autoscaler(), budget(maxUnavailable=1)], None),
                "in the cluster": ([service(), autoscaler(), budget(maxUnavailable=1)], cluster),
                "may be elsewhere": ([deployment("db"), service(), autoscaler()], None),
                "other version": ([deployment("api-v1"), service(selector={"app": "api-v2"})], None),
                "scaled to zero": ([deployment("cart", 0), service(selector={"app": "cart"})], cluster),
                "unknown kind": ([WIDGET, service(selector={"app": "cart"})], cluster),
                "unknown live kind": ([service(selector={"app": "cart"})], [*cluster, WIDGET]),
                "no selector": ([service(selector={})], cluster),
                "one pod of a set": ([stateful_set(), service(selector=by_pod)], cluster),
                "elected": ([service(selector={"app": "web", "role": "primary"})], cluster),
            }
        )


class ReplicasUnderHpa(RuleTest):
    rule = "replicas-under-hpa"

    def test_fires(self):
        keda = make("keda.sh/v1alpha1", "ScaledObject", "queue", "default", spec={"scaleTargetRef": {"name": "web"}})
        self.fires(
            {
                "in the change": ([deployment(replicas=3), autoscaler()], None, "replicas", "3 replicas"),
                "in the cluster": ([deployment()], [autoscaler()], "replicas"),
                "KEDA": ([deployment(), keda], None, "replicas", "ScaledObject"),
            }
        )

    def test_quiet(self):
        self.stays_quiet(
            {
                "left out": ([deployment(replicas=None), autoscaler()], None),
                "switched off": ([deployment(replicas=0), autoscaler()], None),
                "other kind": ([stateful_set("web"), autoscaler()], None),
                "workload is not in the change": ([autoscaler()], nodes(1) + live()),
            }
        )


class BreaksOnRestart(RuleTest):
    rule = "breaks-on-restart"

    def test_fires(self):
        cluster = nodes(1) + live()
        strict = [namespace(labels={ENFORCE: "restricted"})]
        store = nodes(1) + live_stateful_set(stateful_set(), ["n1"])
        pooled = [node(labels={"pool": "a"}), node("n2"), *live(nodeSelector={"pool": "a"})]
        runtime = make("node.k8s.io/v1", "RuntimeClass", "safe", handler="safe")
        moved = {**runtime, "scheduling": {"nodeSelector": {"sandbox": "yes"}}}
        self.fires(
            {
                "limit range": ([limit_range(max={"cpu": "500m"})], cluster, "cpu", "Deployment default/web"),
                "injected gpu": ([limit_range(max={GPU: "1"})], cluster, GPU, f"Insufficient {GPU}"),
                "quota too low": ([quota({"requests.cpu": "1"})], cluster, "requests.cpu", "exceeded quota"),
                "quota needs a limit": ([quota({"limits.memory": "9Gi"})], store, "limits.memory", "must specify"),
                "pod security": (strict, cluster, ENFORCE, "violates PodSecurity"),
                "bare pod": (strict, [node(), bound(pod())], ENFORCE, 'pods "web" is forbidden'),
                "cron job": (strict, [node(), cron_job()], ENFORCE, "CronJob default/nightly"),
                "unchanged in the change": ([*strict, deployment(replicas=2)], cluster, ENFORCE),
                "node label": ([node(labels={"pool": "b"})], pooled, "pool", "node affinity/selector"),
                "node taint": ([node(taints=[taint("x")])], cluster, "key", "untolerated taint"),
                "runtime class": ([moved], [node(), runtime, *live(runtimeClassName="safe")], "sandbox"),
                "only the culprit": ([quota({"pods": "9"}), *strict], cluster, ENFORCE),
            }
        )

    def test_quiet(self):
        cluster = nodes(1) + live()
        tight, needs_limit = limit_range(max={"cpu": "500m"}), quota({"limits.memory": "9Gi"})
        self.stays_quiet(
            {
                "no snapshot": ([tight], None),
                "still fits": ([quota({"requests.cpu": "2"})], cluster),
                "broken before": ([limit_range(max={"cpu": "400m"})], [*cluster, tight]),
                "a default supplies it": ([needs_limit, limit_range(default={"memory": "1Gi"})], cluster),
                "workload follows": ([tight, deployment(replicas=2, cpu="200m")], cluster),
                "workload shrinks": ([quota({"requests.cpu": "1"}), deployment(replicas=1)], cluster),
                "predicted already": ([tight, deployment(replicas=3)], cluster),
                "another node has room": ([node(taints=[taint("x")])], [*cluster, node("n2")]),
                "another namespace": ([namespace("other", {ENFORCE: "restricted"})], cluster),
                "new default class": ([priority_class("usual", 5, globalDefault=True)], cluster),
            }
        )
