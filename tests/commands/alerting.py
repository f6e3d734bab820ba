"""Ways to run the groups `alerts` and `audit` of podfit guardrails, and promtool on what they make."""

import json
import subprocess

from support import GPU, CommandTest, basics, bound, make, node, pod

MEMORY = "example.com/gpu-memory"
POOL = "eks.amazonaws.com/nodegroup"
CARDS = {f"{GPU}.count": "2", f"{GPU}.memory": "16384"}


def whole_node():
    return node("whole", labels={**CARDS, POOL: "gpus"}, offers={GPU: "2"})


def knative_service(name, concurrency):
    template = {"spec": {"containerConcurrency": concurrency, "containers": [{"image": "app:1"}]}}
    return make("serving.knative.dev/v1", "Service", name, "ml", spec={"template": template})


def node_pool():
    spec = {"limits": {"cpu": "100"}, "template": {"spec": {"requirements": []}}}
    return make("karpenter.sh/v1", "NodePool", "spot", spec=spec)


def everything():
    """A cluster that needs every alert."""
    hami = node("hami", offers={GPU: "10"})
    hami["metadata"]["annotations"] = {"hami.io/node-nvidia-register": "GPU-a,10,16384,100,NVIDIA-T4,0,true:"}
    target = {"apiVersion": "apps/v1", "kind": "Deployment", "name": "web"}
    return [
        whole_node(),
        node("pooled", labels=CARDS, offers={MEMORY: "32768"}),
        hami,
        node_pool(),
        bound(pod("llm", image="vllm/vllm-openai:v0.10", gpus=1), "whole"),
        bound(pod("triton", image="nvcr.io/nvidia/tritonserver:25.01", gpus=1), "whole"),
        knative_service("small", 1),
        knative_service("large", 50),
        make(
            "autoscaling/v2",
            "HorizontalPodAutoscaler",
            "web",
            "default",
            spec={"scaleTargetRef": target, "maxReplicas": 9},
        ),
    ]


def rule_file(*rules, group="own"):
    return {"groups": [{"name": group, "rules": list(rules)}]}


def rule_object(*rules, name="own", labels=None):
    return make(
        "monitoring.coreos.com/v1", "PrometheusRule", name, "observe", labels, spec=rule_file(*rules, group=name)
    )


class Alerts:
    """A JSON report."""

    def __init__(self, data):
        self.guardrails = data["guardrails"]
        self.documents = [each["document"] for each in self.guardrails]
        self.groups = [group for each in self.documents for group in each.get("spec", each)["groups"]]
        self.rules = {rule["alert"]: rule for group in self.groups for rule in group["rules"] if "alert" in rule}
        self.status = {each["name"]: each["status"] for each in data.get("alerts", [])}
        self.omitted = {each["subject"]: each["reason"] for each in data["omissions"]}
        self.areas = {each["area"]: each["alerts"] for each in data.get("alertAreas", [])}
        self.findings = [
            each for each in data["findings"] if each["rule"] in ("alert-metric-missing", "alert-rule-broken")
        ]
        self.messages = [each["message"] for each in self.findings]


class AlertingTest(CommandTest):
    def guardrails(self, cluster, *flags, only="alerts,audit"):
        snapshot = self.write("cluster.json", basics() + cluster)
        return self.podfit("guardrails", "--cluster", snapshot, "--only", only, *flags)

    def alerts(self, cluster, *flags, **more):
        done = self.guardrails(cluster, "-o", "json", *flags, **more)
        self.assertEqual(done.returncode, 0, done.stderr)
        return Alerts(json.loads(done.stdout))

    def promtool(self, *arguments):
        done = subprocess.run(["promtool", *arguments], cwd=self.folder, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)

    def evaluate(self, alerts, cases):
        """Each case is an alert, its input series, and the labels and summary of all that fire after 45 minutes."""
        tests = {}
        for name, inputs, firing in cases:
            rule = alerts.rules[name]
            expected = [
                {
                    "exp_labels": {**rule["labels"], **labels},
                    "exp_annotations": {
                        "summary": summary,
                        "description": rule["annotations"]["description"].replace("{{ $labels.namespace }}", "ml"),
                    },
                }
                for labels, summary in firing
            ]
            given = [
                {"series": key, "values": each if isinstance(each, str) else f"{each}+0x45"}
                for key, each in inputs.items()
            ]
            checks = [{"eval_time": "45m", "alertname": name, "exp_alerts": expected}]
            tests.setdefault(name, []).append({"interval": "1m", "input_series": given, "alert_rule_test": checks})
        for name, each in tests.items():
            # promtool evaluates every rule at every step, so it gets only this alert and the records before it.
            (rules,) = (group["rules"] for group in alerts.groups if alerts.rules[name] in group["rules"])
            records = [rule for rule in rules[: rules.index(alerts.rules[name])] if "record" in rule]
            files = [self.write(f"{name}.rules.json", rule_file(*records, alerts.rules[name]))]
            self.write(f"{name}.json", {"rule_files": files, "evaluation_interval": "5m", "tests": each})
        self.promtool("test", "rules", *(f"{name}.json" for name in tests))
