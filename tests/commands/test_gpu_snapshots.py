"""What a snapshot keeps readable of GPUs."""

import hmac
import json
import re

import test_gpu as gpu
import test_hami as hami
import test_withholding as withholding
from support import GPU, bound, deployment, live_deployment, node, pod

FLAG = "--gpu-memory-utilization"
SECRET = withholding.SECRET


class GpuSnapshotTest(withholding.SnapshotTest):
    def test_keeps_cards_and_assignments(self):
        self.take(hami.hami_node(cards=[hami.card("g1-a")]), hami.webhook(), hami.tenant("old", "g1-a", 10000))
        report = self.against_saved(hami.asking(deployment(replicas=2), {hami.MEMORY: 6000}))
        self.assert_counts(report.workload, "pending", 2, 1, 1)

    def test_the_cluster_and_its_snapshot_give_one_answer(self):
        done = {**bound(gpu.declaring(pod("done"), 5), "t4"), "status": {"phase": "Succeeded"}}
        pooled = [gpu.pooled("t4"), *gpu.running("web", 10, ["t4", "t4", "t4", None]), done]
        sliced = [gpu.sliced("a10", pool="a10"), gpu.vllm("x", "a10", 0.6), gpu.vllm("y", "a10")]
        objects = [*pooled, *sliced, hami.hami_node(), hami.tenant("old", "g1-b", 10000)]
        self.take(*objects)
        usage = self.write("usage.csv", "timestamp,namespace,pod,gpu_memory_bytes\n1700000000,default,done,1\n")
        answers = []
        for source in ([], ["--cluster", "saved.json"], ["--cluster", self.write("plain.json", [node(), *objects])]):
            data = json.loads(self.podfit("gpu", *source, "--usage", usage, "-o", "json").stdout)
            answers.append([data["nodes"], data["pods"], [each["rule"] for each in data["findings"]]])
        self.assertEqual(answers[0], answers[2])
        self.assertEqual(answers[1], answers[2])
        self.assertLessEqual({gpu.EXCEEDS, "gpu-vllm-overcommitted"}, set(answers[0][2]))

    def test_keeps_of_a_command_only_the_share_of_vllm(self):
        commands = {
            "0.25": ["vllm", "serve", SECRET, FLAG, "0.25"],
            "0.5": ["sh", "-c", f"TOKEN={SECRET} exec vllm serve model \\\n  {FLAG}=0.5"],
            "0.9": ["python3", "-m", "vllm.entrypoints.openai.api_server", "--api-key", SECRET],
            "other": ["server", SECRET],
        }
        switch = {"name": "CUDA_DISABLE_CONTROL", "value": "true"}
        pods = [
            bound(withholding.with_fields(pod(name, gpus=1), command=words, env=[switch]), "g1")
            for name, words in commands.items()
        ]
        shared = node("g1", labels={f"{GPU}.replicas": "4", f"{GPU}.count": "1"}, offers={GPU: "4"})
        saved = self.items("Pod", shared, *pods)
        self.assertEqual(len(saved), len(commands))
        for each in saved:
            name, container = each["metadata"]["name"], each["spec"]["containers"][0]
            rest = {re.sub("^withheld:[0-9a-f]{32}", "", word) for word in container["command"]}
            self.assertEqual(rest, {"" if name == "other" else f" {FLAG}={name}"})
            self.assertEqual(container["env"], [switch])
        self.assertIn("gpu-vllm-overcommitted", self.podfit("gpu", "--cluster", "saved.json").stdout)

    def test_what_is_unchanged_compares_equal_in_new_and_old_snapshots(self):
        def server(share):
            words = ["vllm", "serve", "model", FLAG, share]
            env = [{"name": "CUDA_DISABLE_CONTROL", "value": "yes"}]
            return withholding.with_fields(deployment(cpu="3"), command=words, env=env)

        text = self.take(*live_deployment(server("0.4"), ["n1"])).decode()
        self.assertEqual(self.against_saved(server("0.4")).workload["verdict"], "runs")
        self.assertEqual(self.against_saved(server("0.5")).workload["verdict"], "pending")
        digest = hmac.new(json.loads(text)["items"][0]["salt"].encode(), b"syes", "sha256").hexdigest()[:32]
        self.write("saved.json", text.replace(f" {FLAG}=0.4", "").replace('"yes"', f'"withheld:{digest}"'))
        self.assertEqual(self.against_saved(server("0.4")).workload["verdict"], "runs")
