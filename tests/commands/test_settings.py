"""Scheduler profiles, and the admission plugins that are named or inferred."""

from support import GPU, CommandTest, bound, deployment, live_deployment, namespace, node, pod, taint

HEAD = "apiVersion: kubescheduler.config.k8s.io/v1\nkind: KubeSchedulerConfiguration\n"
FIT = HEAD + "profiles:\n- pluginConfig:\n  - name: NodeResourcesFit\n    args:\n"


class SchedulerConfig(CommandTest):
    def check_with(self, config, change, cluster):
        return self.check(change, cluster, "--scheduler-config", self.write("config.yaml", config))

    def test_a_profile_answers_to_its_name(self):
        change = [deployment("a", schedulerName="packer"), deployment("b")]
        report = self.check_with(HEAD + "profiles: [{schedulerName: packer}]", change, [node()])
        self.assertEqual(report.verdicts, {"a": "runs", "b": "unknown"})

    def test_a_scoring_strategy(self):
        cluster = [node(), node("n2"), bound(pod("other"), "n2")]
        report = self.check_with(FIT + "      scoringStrategy: {type: MostAllocated}", pod(), cluster)
        self.assertEqual(report.workload["placements"][0]["node"], "n2")

    def test_what_is_not_modelled(self):
        for body in ("extenders: [{filterVerb: filter}]", "profiles: [{plugins: {filter: {enabled: [{name: Own}]}}}]"):
            self.assertEqual(self.check_with(HEAD + body, pod(), [node()]).verdicts, {"web": "unknown"})

    def test_errors_name_their_line(self):
        change = self.write("a.json", pod())
        for config, *words in (
            ("apiVersion: v1\nkind: ConfigMap\n", ":1", "KubeSchedulerConfiguration"),
            (HEAD + "profile: []\n", ":3", '"profiles"'),
            (HEAD + "profiles:\n- schedulerName: a\n- schedulerName: a\n", ":5"),
            (FIT + "      scoringStrategy: {type: Packed}\n", ":7", "MostAllocated"),
            (HEAD + "profiles: [\n", ":"),
            ("",),
        ):
            with self.subTest(config):
                done = self.podfit("check", change, "--scheduler-config", self.write("config.yaml", config))
                self.assert_cannot_run(done, "config.yaml", *words)


def gpu_node(labels=None):
    return node(labels=labels, offers={GPU: "4"}, taints=[taint(GPU, "present")])


class AdmissionPlugins(CommandTest):
    def test_none_is_assumed_without_evidence(self):
        report = self.check(deployment(gpus=1), [gpu_node()])
        self.assertEqual(report.verdicts, {"web": "pending"})
        self.assertNotIn("assumed-admission-plugins", report.rules)

    def test_inferred_from_the_provider(self):
        for provider, label in (
            ("EKS", "eks.amazonaws.com/nodegroup"),
            ("GKE", "cloud.google.com/gke-nodepool"),
            ("AKS", "kubernetes.azure.com/agentpool"),
        ):
            report = self.check(deployment(gpus=1), [gpu_node({label: "gpu"})])
            self.assertEqual(report.verdicts, {"web": "runs"})
            self.assert_says(report.prose, provider, "ExtendedResourceToleration")

    def test_eks_is_known_by_its_kubelet_version(self):
        host = gpu_node({"karpenter.sh/nodepool": "gpu", "karpenter.k8s.aws/instance-family": "g5"})
        host["status"]["nodeInfo"] = {"kubeletVersion": "v1.34.1-eks-113cf36"}
        self.assertEqual(self.check(deployment(gpus=1), [host]).verdicts, {"web": "runs"})

    def test_inferred_from_a_live_pod(self):
        live = live_deployment(deployment("old", gpus=1), ["n1"])
        live[2]["spec"]["tolerations"] = [{"key": GPU, "operator": "Exists", "effect": "NoSchedule"}]
        report = self.check(deployment(gpus=1), [gpu_node(), *live])
        self.assertEqual(report.verdicts, {"web": "runs"})
        self.assertIn("default/old-old-0", report.finding("assumed-admission-plugins")["message"])

    def test_the_flag_overrides_inference(self):
        cluster = [gpu_node({"eks.amazonaws.com/nodegroup": "gpu"})]
        report = self.check(deployment(gpus=1), cluster, "--enable-admission-plugins", "none")
        self.assertEqual(report.verdicts, {"web": "pending"})

    def test_a_list_copied_from_the_api_server(self):
        cluster = [node(), namespace(annotations={"scheduler.alpha.kubernetes.io/node-selector": "team=shop"})]
        report = self.check(deployment(), cluster, "--enable-admission-plugins", "NodeRestriction,PodNodeSelector")
        self.assertEqual(report.verdicts, {"web": "pending"})
        self.assert_says(report.prose, "team=shop", "Namespace default")
