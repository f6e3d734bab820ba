"""What each command says of training kinds, Knative, described kinds, meshes and Kyverno, whole snapshot or not."""

import yaml

import test_meshes as meshes
from support import (
    bound,
    deployment,
    limit_range,
    live_deployment,
    make,
    namespace,
    node,
    owned,
    pod_spec,
    quota,
    stateful_set,
    taint,
)
from test_custom_workloads import RUNTIME, CustomTest, service
from test_described_kinds import SIMPLE, server
from test_knative import live as live_knative
from test_training import job_set, leader_worker_set, live_pod, pytorch_job, ray_cluster, replicated


class Wording(CustomTest):
    def test_kyvernos_denial_is_one_paragraph_and_exact_in_json(self):
        rule = {"name": "team", "match": {"any": [{"resources": {"kinds": ["Pod"]}}]}}
        pattern = {"metadata": {"labels": {"team": "?*"}}}
        rule["validate"] = {"failureAction": "Enforce", "message": "it's needed", "pattern": pattern}
        policy = make("kyverno.io/v1", "ClusterPolicy", "labels", spec={"rules": [rule]})
        report = self.check([deployment(), ray_cluster()], [node(), policy])
        of_controller, of_pod = sorted(report.findings, key=lambda each: each["message"])
        self.assert_says(of_controller["message"], "Kyverno refuses it: labels: autogen-team: validation error: it's")
        self.assert_says(of_pod["message"], "0 of 3 pods can be created (Kyverno: labels: team: validation error: it's")
        self.assertIn("following policies \n\nlabels:\n  team: ", of_pod["kubernetesMessage"])
        self.assertIn("following policies labels: team: ", report.text)
        self.assertNotIn("\\u000a", report.text)
        counted = self.podfit("capacity", "--cluster", "cluster.json", "--for", self.write("m.yaml", ray_cluster()))
        self.assertIn("The next one is refused", counted.stdout)
        self.assertNotIn("\\u000a", counted.stdout)

    def test_why_says_what_half_a_group_holds(self):
        def member(group, kind):
            labels = {"ray.io/cluster": "ray", "ray.io/group": group, "ray.io/node-type": kind}
            return make("v1", "Pod", f"ray-{kind}", "default", labels, spec=pod_spec())

        pods = [bound(member("headgroup", "head")), bound(member("gpu", "worker"), None)]
        cluster = [node(cpu="1"), ray_cluster({"replicas": 1}), *(owned(each, "RayCluster", "ray") for each in pods)]
        self.assertIn("Only part of it fits: 1 of 2 pods, holding 1 cpu", str(self.ask(cluster, "why")))

    def test_a_service_with_no_runtime_has_no_count(self):
        others = make("serving.kserve.io/v1alpha1", "ClusterServingRuntime", "other", spec={"containers": []})
        report = self.check(service({"modelFormat": {"name": "onnx"}}), [node(), RUNTIME, others])
        self.assertIn("no pod can be created", report.finding("pod-rejected")["message"])
        self.assertNotIn("0 of", report.text)

    def test_a_live_job_set_must_be_made_again(self):
        pod = owned(bound(make("v1", "Pod", "set-work-0-0", "default", spec=pod_spec()), None), "Job", "set-work-0")
        cluster = [node(taints=[taint("ml")]), job_set(replicated(replicas=1, pods=1)), pod]
        (finding,) = self.ask(cluster, "why")["findings"]
        self.assertIn("deleted and created again", finding["help"])
        self.assertNotIn("kubectl patch", str(finding["fixes"]))

    def test_why_passes_on_an_autoscalers_doubt(self):
        cluster = [node("gk3-prod-pool-1-1a2b-x"), *live_deployment(deployment(cpu="8"), [None])]
        answer = self.ask(cluster, "why")
        self.assertEqual(answer["workloads"][0]["verdict"], "unknown")
        self.assertIn("GKE Autopilot might add one", answer["findings"][0]["message"])

    def test_an_outage_names_the_kind_that_waits_for_its_pod(self):
        prefix = "training.kubeflow.org/"
        labels = {prefix + "job-name": "train", prefix + "replica-type": "master", prefix + "replica-index": "0"}
        cluster = [node(), node("n2"), pytorch_job(0), live_pod("train-master-0", labels, "PyTorchJob", "train")]
        self.assertIn("A PyTorchJob makes a pod again", str(self.ask(cluster, "outage", "--node", "n1")))


class Sidecars(CustomTest):
    def help(self, *cluster, cpu="100m", room="4"):
        (finding,) = self.check(meshes.marked(cpu=cpu), [node(cpu=room), *cluster]).findings
        return finding.get("help") or ""

    def test_a_size_names_the_annotations(self):
        istio = namespace(labels=meshes.ISTIO)
        self.assertIn("proxyCPULimit", self.help(istio, limit_range(max={"cpu": "1"})))
        self.assertIn("sidecar.istio.io/proxyCPU", self.help(istio, quota({"requests.cpu": "150m"})))
        self.assertIn("sidecar.istio.io/proxyCPU", self.help(istio, room="150m"))
        linkerd = namespace(annotations=meshes.LINKERD)
        self.assertIn("config.linkerd.io/proxy-cpu-request", self.help(linkerd, quota({"requests.cpu": "5"})))

    def test_a_sidecar_that_makes_no_difference_is_not_blamed(self):
        istio = namespace(labels=meshes.ISTIO)
        self.assertNotIn("istio", self.help(istio, quota({"requests.cpu": "1"}), cpu="2"))
        self.assertNotIn("istio", self.help(istio, cpu="9"))

    def test_pod_security_names_the_cni_form(self):
        baseline = {meshes.ENFORCE: "baseline"}
        self.assertIn("Istio's CNI", self.help(namespace(labels=meshes.ISTIO | baseline)))
        self.assertIn("Linkerd's CNI", self.help(namespace(labels=baseline, annotations=meshes.LINKERD)))

    def test_whys_fix_counts_with_a_sidecar_where_no_webhook_can_be_seen(self):
        *owners, pod = live_deployment(deployment(cpu="3"), [None])
        proxy = {"name": "proxy", "image": "proxy:1", "resources": {"requests": {"cpu": "2"}}}
        pod["spec"] = {"containers": [*pod["spec"]["containers"], proxy]}
        fixes = self.ask([node(), *owners, pod], "why", "-n", "default")["findings"][0]["fixes"]
        self.assertIn("lower the cpu request from 3 to 2", fixes[0]["title"])


class PartialSnapshots(CustomTest):
    def test_a_knative_service_with_nothing_under_it_is_at_zero_unless_it_is_not_ready(self):
        manifest = live_knative(0)[0]
        self.assertEqual(self.ask([node(), manifest], "why", "-n", "default")["findings"], [])
        failed = {**manifest, "status": {"conditions": [{"type": "Ready", "status": "False"}]}}
        self.assertEqual(len(self.ask([node(), failed], "why", "-n", "default")["findings"]), 1)

    def test_a_service_at_zero_wants_no_pods(self):
        cluster = self.write("cluster.json", [node(), *live_knative(0)])
        self.assertIn("it wants no pods now", self.podfit("why", "ksvc/web", "--cluster", cluster).stdout)

    def test_the_stateful_set_of_refused_leaders_is_of_its_resource(self):
        cluster = [node(), quota({"pods": "0"}), leader_worker_set(1)]
        answer = self.ask([*cluster, owned(stateful_set("llm"), "LeaderWorkerSet", "llm")], "why")
        self.assertEqual([each["kind"] for each in answer["workloads"]], ["LeaderWorkerSet"])
        self.assertIn("raise pods", answer["findings"][0]["fixes"][0]["title"])

    def test_a_job_whose_set_is_not_seen_is_not_rewritten(self):
        spec = {"parallelism": 1, "completions": 1, "template": {"spec": pod_spec(restartPolicy="OnFailure")}}
        job = owned(make("batch/v1", "Job", "set-work-0", "default", spec=spec), "JobSet", "set")
        cluster = [node(cpu="1"), job, live_pod("set-work-0-0", {}, "Job", "set-work-0")]
        for image, verdict in [("app:1", "runs"), ("app:2", "unknown")]:
            change = job_set(replicated(replicas=1, pods=1, image=image))
            self.assertEqual(self.check(change, cluster).workload["verdict"], verdict)


class Answers(CustomTest):
    def test_a_deleted_pod_of_a_described_kind_is_made_again(self):
        self.write(".podfit.yaml", f"version: 1\nsets: []\nkinds:\n{SIMPLE}\n")
        pod = owned(bound(make("v1", "Pod", "web-0", "default", spec=pod_spec()), None), "Server", "web")
        fixes = self.ask([node(taints=[taint("ml")]), server(1), pod], "why", "-n", "default")["findings"][0]["fixes"]
        self.assertEqual(fixes[0]["title"], "tolerate ml:NoSchedule")
        self.assertNotIn("0 of", str([each["result"] for each in fixes]))

    def test_capacity_counts_workers_even_where_there_are_none(self):
        for manifest in (ray_cluster({"replicas": 0}, cpu="2"), pytorch_job(1, cpu="2")):
            cluster = self.write("cluster.json", [node()])
            text = self.podfit("capacity", "--cluster", cluster, "--for", self.write("m.yaml", manifest)).stdout
            self.assertRegex(text, "2 (gpu|Worker) pods")

    def test_rays_maximum_counts_each_replicas_hosts(self):
        self.write(".podfit.yaml", "version: 1\nsets: []\nrules: {hpa-maximum-unreachable: on}\n")
        change = ray_cluster({"replicas": 1, "maxReplicas": 4, "numOfHosts": 2}, {"enableInTreeAutoscaling": True})
        finding = self.check(change, [node(cpu="7")]).finding("hpa-maximum-unreachable")
        self.assertIn("only 5 of 8 pods", finding["message"])
        self.assertIn("lower the maximum to 2", finding["help"])

    def test_edits_land_in_the_written_containers_beside_injected_ones(self):
        change = [pytorch_job(1), ray_cluster({"replicas": 1}), leader_worker_set(1), job_set(replicated(replicas=1))]
        cluster = [node(cpu="16"), limit_range(max={"cpu": "500m"})]
        for kind, manifest in self.fixed(change, cluster).items():
            text = yaml.safe_dump(manifest)
            self.assertIn("cpu: 500m", text, kind)
            self.assertNotIn("initContainers", text, kind)


class Advice(CustomTest):
    def setUp(self):
        super().setUp()
        self.write(".podfit.yaml", "version: 1\nsets: [default, hygiene]\n")

    def test_knative_fills_in_a_probes_port(self):
        self.assertNotIn("probe-on-undeclared-port", self.check(live_knative(0)[0], [node()]).rules)

    def test_rays_autoscaler_keeps_its_token(self):
        report = self.check(ray_cluster(spec={"enableInTreeAutoscaling": True}), [node(cpu="9")])
        self.assertTrue(report.finding("default-account-token")["message"].endswith("(gpu)"))

    def test_a_template_that_roles_share_is_judged_once(self):
        finding = self.check(leader_worker_set(), [node()]).finding("missing-memory-limit")
        self.assertTrue(finding["message"].endswith("has no memory limit"), finding["message"])
