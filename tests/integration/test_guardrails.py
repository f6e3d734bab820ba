"""What podfit guardrails makes, applied to a real control plane."""

import json
import unittest

from live import GPU, ROOT, LiveTest, make, node, pod_spec, workload

from recorder.api import wait_until
from recorder.controlplane import ControlPlane
from recorder.driver import Driver
from recorder.loading import load_cluster

BUILT_IN = "quotas,limit-ranges,budgets,pod-security,policies,taints"
MEMORY = "example.com/gpu-memory"
PHANTOM = (ROOT / "examples/phantom-gpu/deploy/limits.yaml").read_text()
FIXED = PHANTOM.replace("      nvidia.com/gpu: '1'\n", "")
DEFAULTS_A_GPU = "this LimitRange gives nvidia.com/gpu to every container"
DECLARES_NOTHING = f"must declare its memory with {MEMORY}"


def gpu_node(name, labels, offers):
    made = node(name, "8")
    made["metadata"]["labels"] |= {
        "karpenter.sh/nodepool": name,
        f"{GPU}.count": "1",
        f"{GPU}.memory": "16384",
        **labels,
    }
    made["status"]["allocatable"] |= offers
    return made


def asking(limits, **fields):
    containers = [{"name": "app", "image": "app:1", "resources": {"limits": limits}}]
    return {"containers": containers, "tolerations": [{"key": GPU, "operator": "Exists"}], **fields}


def gpu_pod(limits, **fields):
    return make("Pod", "probe", "lab", spec=asking(limits, **fields))


def limit_range(**entry):
    return make("LimitRange", "probe", "lab", spec={"limits": [{"type": "Container", **entry}]})


class Guardrails(LiveTest):
    def kubectl(self, *arguments, stdin=""):
        done = self.plane.kubectl(*arguments, stdin=stdin)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def guardrails(self, *flags):
        done = self.podfit(self.reader, "guardrails", "--only", BUILT_IN, *flags)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def answer(self, manifest):
        """Whether the server would take it, and what it says."""
        text = manifest if isinstance(manifest, str) else json.dumps(manifest)
        done = self.plane.kubectl("create", "--dry-run=server", "-f-", stdin=text)
        return done.returncode == 0, done.stderr

    def assert_comes_to(self, manifest, is_taken, words):
        """The server reads a new binding within a second or so."""

        def has_come():
            taken, said = self.answer(manifest)
            return taken == is_taken and words in said

        wait_until(words, has_come)

    def test_they_apply_and_do_their_work(self):
        self.plane = self.enterContext(ControlPlane(users=["reader"]))
        driver = Driver(self.plane)
        shared = gpu_node("shared", {f"{GPU}.replicas": "4"}, {GPU: "4", MEMORY: "16384"})
        homes = [make("Namespace", name) for name in ("ml", "lab")]
        load_cluster(self.plane, driver, [node("n1"), node("n2"), shared, gpu_node("whole", {}, {GPU: "1"}), *homes])
        self.plane.grant("reader", "cluster-admin")
        self.reader = self.plane.write_kubeconfig("reader")
        model = workload("model", "ml", **asking({GPU: "1", MEMORY: "4096"}))
        for each in (workload("web", "ml", replicas=2), model):
            self.kubectl("apply", "-f-", stdin=json.dumps(each))
        driver.run_freely()

        self.kubectl("apply", "--dry-run=server", "-f-", stdin=self.guardrails())
        plan = json.loads(self.guardrails("--out", "out", "-o", "json"))
        self.assertEqual({each["group"] for each in plan["guardrails"]}, set(BUILT_IN.split(",")))
        self.kubectl("apply", "-k", str(self.folder / "out"))
        for command in (command for each in plan["guardrails"] for command in each["commands"]):
            self.kubectl(*command.split()[1:])
        self.assertEqual(json.loads(self.guardrails("-o", "json"))["guardrails"], [])

        self.assert_comes_to(PHANTOM, True, DEFAULTS_A_GPU)
        self.assert_comes_to(gpu_pod({GPU: "1"}), True, DECLARES_NOTHING)

        self.guardrails("--out", "out", "--enforce", "--overwrite")
        self.kubectl("apply", "-k", str(self.folder / "out"))
        self.assert_comes_to(PHANTOM, False, DEFAULTS_A_GPU)
        self.assert_comes_to(gpu_pod({GPU: "1"}), False, DECLARES_NOTHING)
        nightly = {
            "schedule": "0 3 * * *",
            "jobTemplate": {"spec": {"template": {"spec": asking({GPU: "1"}, restartPolicy="Never")}}},
        }
        for refused, words in (
            (limit_range(min={GPU: "1"}), DEFAULTS_A_GPU),
            (limit_range(default={GPU: "1", "cpu": "1"}), DEFAULTS_A_GPU),
            (gpu_pod({GPU: "1", MEMORY: "0"}), DECLARES_NOTHING),
            (gpu_pod({GPU: "1"}, nodeSelector={"karpenter.sh/nodepool": "shared"}), DECLARES_NOTHING),
            (workload("probe", "lab", **asking({GPU: "1"})), DECLARES_NOTHING),
            (make("CronJob", "probe", "lab", "batch/v1", spec=nightly), DECLARES_NOTHING),
        ):
            is_taken, said = self.answer(refused)
            self.assertFalse(is_taken, refused)
            self.assertIn(words, said)
        for accepted in (
            FIXED,
            limit_range(max={GPU: "1"}, default={GPU: "0"}),
            make("LimitRange", "probe", "lab", spec={"limits": [{"type": "Pod", "max": {GPU: "1"}}]}),
            make("LimitRange", "probe", "lab", spec={"limits": []}),
            gpu_pod({GPU: "1", MEMORY: "1024"}),
            gpu_pod({GPU: "1"}, nodeSelector={"karpenter.sh/nodepool": "whole"}),
            make("Pod", "probe", "lab", spec=pod_spec()),
        ):
            self.assertEqual(self.answer(accepted), (True, ""), accepted)

        self.kubectl("rollout", "restart", "deployment", "-n", "ml")
        driver.run_freely()
        for each in json.loads(self.kubectl("get", "deployments", "-n", "ml", "-o", "json"))["items"]:
            counts = [each["status"].get(key) for key in ("replicas", "updatedReplicas", "readyReplicas")]
            self.assertEqual(counts, [each["spec"]["replicas"]] * 3, each["status"])
        self.assertEqual(json.loads(self.guardrails("--enforce", "-o", "json"))["guardrails"], [])


if __name__ == "__main__":
    unittest.main()
