"""Where findings point, what the rules say, and how the text looks."""

import contextlib
import os
import pty

from support import GPU, CommandTest, deployment, limit_range, make, namespace, node, pod, quota, taint

WEB = """\
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
      - name: server
        image: app:1
        resources:
          requests:
            cpu: 100m
"""
LIMITS = """\
apiVersion: v1
kind: LimitRange
metadata:
  name: limits
spec:
  limits:
  - type: Container
    max:
      nvidia.com/gpu: '1'
"""


class Locations(CommandTest):
    def test_an_injected_value_points_at_its_source(self):
        report = self.check(WEB, [node()], self.write("limits.yaml", LIMITS))
        self.assertEqual(report.finding("pod-pending")["location"], {"file": "limits.yaml", "line": 9, "column": 7})
        self.assertTrue(report.text.startswith("error[pod-pending]: Deployment default/web"))
        self.assert_says(
            report.prose,
            "limits.yaml:9:7",
            "nvidia.com/gpu: '1'",
            "max 1 → default 1 → defaultRequest 1 → requests.nvidia.com/gpu 1",
            "Kubernetes will say: 0/1 nodes are available: 1 Insufficient nvidia.com/gpu.",
        )

    def test_a_live_limit_range_is_named(self):
        report = self.check(WEB, [node(), limit_range(max={GPU: "1"}, default={GPU: "1"}, defaultRequest={GPU: "1"})])
        self.assertEqual(report.finding("pod-pending")["location"]["file"], "change.yaml")
        self.assertIn("LimitRange default/bounds", report.text)

    def test_an_injected_value_that_does_no_harm_is_not_blamed(self):
        report = self.check(WEB, [node(cpu="50m", offers={GPU: "1"})], self.write("limits.yaml", LIMITS))
        self.assertEqual(report.finding("pod-pending")["location"], {"file": "change.yaml", "line": 17, "column": 13})

    def test_the_line_to_edit(self):
        for text, rule, start in (
            (WEB.replace("requests", "limits").replace("100m", "9"), "pod-pending", "cpu: 9"),
            (WEB + "      nodeSelector:\n        disk: ssd\n", "pod-pending", "disk: ssd"),
            (WEB + "      schedulingGates: [{name: wait}]\n", "pod-pending", "schedulingGates"),
            (WEB + "      serviceAccountName: robot\n", "pod-rejected", "serviceAccountName"),
            (WEB + "      priorityClassName: gold\n", "pod-rejected", "priorityClassName"),
            (WEB + "      restartPolicy: Never\n", "invalid-object", "restartPolicy"),
            (WEB + "          limits: {cpu: 50m}\n", "invalid-object", "cpu: 100m"),
            (WEB.replace("apps/v1", "extensions/v1beta1"), "invalid-object", "apiVersion"),
        ):
            with self.subTest(start):
                self.assert_points_at(self.check(text, [node()]).finding(rule), start)

    def test_a_quota_points_at_the_request(self):
        report = self.check(WEB, [node(), quota({"requests.cpu": "50m"})])
        self.assert_points_at(report.finding("pod-rejected"), "cpu: 100m")

    def test_a_mistyped_field(self):
        report = self.check(WEB.replace("resources", "resorces"))
        self.assert_points_at(report.finding("invalid-object"), "resorces")
        self.assertIn('did you mean "resources"', report.text)


class Rules(CommandTest):
    def test_a_max_becomes_the_default(self):
        for resource, severity in ((GPU, "warning"), ("cpu", "note"), ("memory", "note")):
            finding = self.check(LIMITS.replace(GPU, resource)).finding("limitrange-max-becomes-default")
            self.assertEqual(finding["severity"], severity)
            self.assert_points_at(finding, resource)

    def test_a_max_with_a_default(self):
        self.assertEqual(self.check(limit_range(max={"cpu": "2"}, default={"cpu": "1"})).rules, [])

    def test_a_max_for_pods_gives_no_default(self):
        self.assertEqual(self.check(LIMITS.replace("Container", "Pod")).rules, [])

    def test_a_gpu_that_was_never_asked_for(self):
        report = self.check(WEB, [node(offers={GPU: "1"})], self.write("limits.yaml", LIMITS))
        self.assertEqual((report.status, report.verdicts), (0, {"web": "runs"}))
        self.assertEqual(report.finding("injected-extended-resource")["severity"], "warning")

    def test_a_gpu_that_was_asked_for(self):
        report = self.check([deployment(gpus=1), limit_range(max={GPU: "1"})], [node(offers={GPU: "1"})])
        self.assertNotIn("injected-extended-resource", report.rules)

    def test_pod_security_warns_and_enforces(self):
        def check(mode):
            labels = {f"pod-security.kubernetes.io/{mode}": "baseline"}
            return self.check(WEB + "      hostPID: true\n", [node(), namespace(labels=labels)])

        warned = check("warn")
        self.assertEqual((warned.status, warned.verdicts), (0, {"web": "runs"}))
        self.assert_points_at(warned.finding("pod-security-warning"), "hostPID")
        self.assertIn('would violate PodSecurity "baseline:latest": host namespaces (hostPID=true)', warned.prose)
        self.assert_points_at(check("enforce").finding("pod-rejected"), "hostPID")
        self.assertNotIn("pod-security-warning", check("audit").rules)


class Explain(CommandTest):
    def test_json_has_the_pod_and_the_scores(self):
        cluster = [node(), node("n2", cpu="8"), node("n3", taints=[taint("a")]), limit_range(default={"memory": "1Gi"})]
        entry = self.check(WEB, cluster, "--explain").workload
        self.assertEqual(entry["pod"]["status"]["qosClass"], "Burstable")
        self.assertEqual(entry["pod"]["spec"]["containers"][0]["resources"]["limits"], {"memory": "1Gi"})
        self.assertEqual(list(entry["scores"]), ["n1", "n2"])
        self.assertNotIn("pod", self.check(WEB, cluster).workload)

    def test_text_says_where_each_value_came_from(self):
        text = self.check(WEB, None, self.write("limits.yaml", LIMITS), "--explain").text
        self.assertRegex(text, r"requests.nvidia.com/gpu: .*LimitRange default/limits.*limits.yaml:9")
        self.assertRegex(text, r"restartPolicy: Always .*default")
        self.assertRegex(text, r"not-ready.*DefaultTolerationSeconds")


class Terminal(CommandTest):
    def on_terminal(self):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        self.podfit("check", self.write("limits.yaml", LIMITS), "-o", "text", "-o", "text=out.txt", stdout=theirs)
        os.close(theirs)
        shown = b""
        with contextlib.suppress(OSError):
            while chunk := os.read(ours, 4096):
                shown += chunk
        self.assertIn(b"LimitRange", shown)
        return shown

    def test_colour_on_a_terminal_only(self):
        self.assertIn(b"\x1b[", self.on_terminal())
        self.assertNotIn("\x1b", (self.folder / "out.txt").read_text())
        self.assertNotIn("\x1b", self.check(LIMITS).text)

    def test_no_color(self):
        self.environment["NO_COLOR"] = "1"
        self.assertNotIn(b"\x1b", self.on_terminal())

    def test_control_characters_never_reach_the_terminal(self):
        odd = "a\x1b[2J\x07\r\x9b\u202eb"
        change = [pod(odd), make("example.com/v1", odd, odd), pod("big", cpu="9"), pod("small", schedulerName=odd)]
        report = self.check(change, [node(odd, taints=[taint(odd)])], "--verbose", "--explain")
        self.assertIn(odd, report.workloads)
        self.assertNotRegex(report.text, "[\x1b\x07\x9b\u202e]")
        self.assertNotRegex(self.podfit("check", odd).stderr, "[\x1b\x07\x9b\u202e]")

    def test_same_input_same_bytes_in_any_order_of_nodes(self):
        nodes = [node(f"n{index}", taints=[taint("a")] * (index % 2)) for index in range(9)]
        change = [deployment("a", 7), deployment("b", 30), limit_range(max={"memory": "1Gi"})]
        outputs = set()
        for cluster in (nodes, nodes, nodes[::-1]):
            text = self.check(change, cluster, "--explain", "--verbose").text
            outputs.add((text, (self.folder / "report.json").read_bytes()))
        self.assertEqual(len(outputs), 1)
