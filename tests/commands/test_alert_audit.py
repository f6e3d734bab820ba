"""The audit of the rules that a cluster has, and the files and objects that they are read from."""

import json

import test_platform_snapshots as platform
import test_withholding as withholding
from alerting import AlertingTest, Alerts, everything, rule_file, rule_object
from support import basics, deployment, node

NEVER = "scheduler_attempts_total"


def alert(expression, name="Own"):
    return {"alert": name, "expr": expression}


class AuditTest(AlertingTest):
    def audit(self, *rules):
        return self.alerts(everything(), "--rules", self.write("rules.json", rule_file(*rules)))


class Expressions(AuditTest):
    """With no Prometheus, NEVER is the one metric that is known not to exist."""

    def outcomes(self, expressions, are_valid=True):
        audit = self.audit(*(alert(each, f"A{index}") for index, each in enumerate(expressions)))
        if are_valid:
            self.promtool("check", "rules", "rules.json")
        messages = {each.split()[1]: each.split(" ", 2)[2] for each in audit.messages}
        return {each: messages.get(f"A{index}") for index, each in enumerate(expressions)}

    def assert_all(self, expressions, message, **more):
        expressions = [each.replace("$", NEVER) for each in expressions]
        self.assertEqual(self.outcomes(expressions, **more), dict.fromkeys(expressions, message))

    def test_a_name_is_found_wherever_a_metric_can_stand(self):
        expressions = [
            "$",
            "-$ > 1e-3",
            "SUM BY (a) (rate(${a='}', b=`\\`,}[5m] offset -1h30m @ end())) > .5",
            "sum(max_over_time($[1h:5m])) without (a) > bool 0x1F",
            "up * on () group_left $",
            "up / ignoring (a) group_right (b) ($)",
            '{__name__="$"}',
            '{a="\\"", __name__=~"($)"}',
            "# up\ntopk(3, $) # up\n",
            'label_replace($, "a", "b", "c", ")")',
            "up unless up and $",
            "(up or up) atan2 $",
            "sum + offset + $ != Inf",
            "$ or $ offset 1h",
        ]
        self.assert_all(expressions, f"can never fire: it needs {NEVER}, which does not exist")

    def test_a_word_that_is_no_metric_is_not_taken_for_one(self):
        expressions = [
            "sum by ($) (up)",
            "sum(up) without ($)",
            "up * on ($) group_left (a) up",
            "up * on (a) group_left ($) up",
            'up{$="$"}',
            "up # $",
            'count_values("$", up)',
            '{__name__=~"$|up"}',
            '{__name__=~"$.*"}',
            '{__name__!="$", a="b"}',
            "a:$ + $_2",
        ]
        self.assert_all(expressions, None)

    def test_a_rule_that_does_without_the_metric_is_not_called_dead(self):
        expressions = ["up or $", "up unless $ > 1", "absent($)", "absent_over_time($[1h])", "sum($) or vector(0)"]
        self.assert_all(expressions, f"names {NEVER}, which does not exist")

    def test_quoted_names_of_prometheus_3(self):
        message = f"can never fire: it needs {NEVER}, which does not exist"
        self.assert_all(['sum by ("a.b") ({"$", "c.d"="e"})'], message, are_valid=False)

    def test_what_is_no_promql_is_reported(self):
        causes = {
            "sum(up": 'expected ")" at the end',
            "up up": 'expected an operator at "up"',
            'up{a="b}': "a string is not closed",
            "up{a=b}": 'expected a string at "b}"',
            "up[5m": 'expected "]" at the end',
            "up > {{ .Values.most }}": 'expected a label at "{ .Values.most }}"',
            "up >": "expected a metric, a number or a function at the end",
            "(" * 100000: "it is nested more than 100 deep",
            "up" + " @ f(up" * 100000: "it is nested more than 100 deep",
        }
        found = self.outcomes(list(causes), are_valid=False)
        self.assertEqual(list(found.values()), [f"cannot be read as PromQL: {each}" for each in causes.values()])


class Areas(AuditTest):
    def test_an_alert_that_does_the_job_keeps_podfits_out(self):
        requests, offered = "kube_pod_container_resource_requests", "kube_node_status_allocatable"
        jobs = {
            "PodfitGpuMemoryPressure": "gpu:full > 0.9",
            "PodfitGpuThrottled": "rate(DCGM_FI_DEV_THERMAL_VIOLATION[5m]) > 0",
            "PodfitGpuXidError": "DCGM_FI_DEV_XID_ERRORS != 0",
            "PodfitGpuComputeSaturated": "DCGM_FI_DEV_GPU_UTIL >= 95",
            "PodfitGpuUseNearLimit": "vGPU_device_memory_usage_in_bytes > 1e9",
            "PodfitVllmQueueDeep": "vllm:num_requests_waiting > 9",
            "PodfitVllmCacheFull": "vllm:gpu_cache_usage_perc > 0.9",
            "PodfitTritonQueueDeep": "rate(nv_inference_queue_duration_us[5m]) > 9",
            "PodfitKnativeQueueDeep": "revision_queue_depth > 9",
            "PodfitNodeSaturated": f"sum by (node) ({requests}) / sum by (node) ({offered}) > 0.9",
            "PodfitPoolSaturated": f"sum by (nodepool) ({requests}) / sum by (nodepool) ({offered}) > 0.9",
            "PodfitNodePoolNearLimit": "karpenter_nodepools_usage / karpenter_nodepools_limit > 0.9",
            "PodfitUnschedulableAttempts": 'scheduler_pending_pods{queue="unschedulable"} > 0',
            "PodfitNodeChurn": "increase(karpenter_nodes_terminated_total[1h]) > 9",
            "PodfitPodsPending": 'kube_pod_status_phase{namespace=~".*", phase=~"Pending|Unknown"} > 0',
            "PodfitCpuThrottled": 'rate(container_cpu_cfs_throttled_periods_total{container!=""}[5m]) > 1',
            "PodfitContainerOomKilled": 'kube_pod_container_status_last_terminated_reason{reason="OOMKilled"}',
            "PodfitQuotaNearlyUsed": 'kube_resourcequota{type="used"} > 9',
            "PodfitReplicaChurn": "changes(kube_horizontalpodautoscaler_status_desired_replicas[1h]) > 9",
        }
        records = [
            {"record": "gpu:full", "expr": "gpu:used / 9"},
            {"record": "gpu:used", "expr": "DCGM_FI_DEV_FB_USED"},
        ]
        audit = self.audit(*records, *(alert(each, f"Like{name}") for name, each in jobs.items()))
        self.assertEqual(
            {name: audit.omitted[name].split()[1] for name in jobs}, {name: f"Like{name}" for name in jobs}
        )
        self.assertEqual(list(audit.rules), ["PodfitGpuUseAboveDeclaration", "PodfitNodeGpuUseAboveDeclarations"])
        self.assertTrue(all(audit.areas.values()))

    def test_reading_the_same_metric_is_not_enough(self):
        hpa = "kube_horizontalpodautoscaler"
        expressions = [
            "DCGM_FI_DEV_GPU_UTIL < 5",
            "absent(DCGM_FI_DEV_XID_ERRORS)",
            "up > 0 unless DCGM_FI_DEV_FB_USED > 9",
            'kube_pod_status_phase{phase="Pending", namespace="one"} > 0',
            'kube_pod_status_phase{phase=~"Pending|Running"} > 0',
            'kube_pod_container_status_last_terminated_reason{reason!="OOMKilled"}',
            f"{hpa}_status_current_replicas >= {hpa}_spec_max_replicas",
            f"kube_pod_status_unschedulable > 0 and {NEVER}",
            "sum(kube_pod_container_resource_requests) > sum(max by (node) (kube_node_status_allocatable))",
            "loop > 0",
        ]
        records = [{"record": "loop", "expr": "loop + 1"}, {"record": "unread", "expr": "DCGM_FI_DEV_XID_ERRORS"}]
        audit = self.audit(*records, *(alert(each) for each in expressions))
        self.assertEqual((set(audit.status.values()), any(audit.areas.values())), ({"made"}, False))

    def test_the_report_names_the_line_and_the_bare_areas(self):
        text = f"groups:\n- name: own\n  rules:\n  - alert: Stuck\n    expr: rate({NEVER}[5m]) > 0\n"
        done = self.guardrails([node()], "--rules", self.write("old.yaml", text), "--fail-on", "warning", only="audit")
        self.assertEqual((done.returncode, done.stdout), (1, ""))
        words = ["old.yaml:5:5", "write scheduler_schedule_attempts_total", "no alert watches node saturation"]
        self.assert_says(" ".join(done.stderr.split()), *words, "OOM kills none", "Give --prometheus")

    def test_with_no_source_of_rules_nothing_is_called_bare(self):
        audit = self.alerts([node()], only="audit")
        self.assertEqual(audit.areas, {})
        self.assertIn("Give --rules or --prometheus", audit.omitted["every rule"])


class Files(AuditTest):
    def test_each_form_of_a_file(self):
        rule = alert(NEVER)
        forms = [
            rule_file(rule),
            rule_object(rule),
            [deployment(), rule_object(rule)],
            f"---\n{json.dumps(deployment())}\n---\n{json.dumps(rule_object(rule))}\n",
            f"\ufeffgroups:\r\n- name: 1\r\n- name: a\r\n  rules:\r\n  - alert: A\r\n    expr: |\r\n      {NEVER}\r\n",
        ]
        for form in forms:
            with self.subTest(form):
                self.assertEqual(len(self.alerts([node()], "--rules", self.write("r.yaml", form)).findings), 1)
        for empty in ("", "# none yet\n", "groups:\n", "groups: []\n", []):
            with self.subTest(empty):
                self.assertEqual(self.alerts([node()], "--rules", self.write("r.yaml", empty)).areas["OOM kills"], [])

    def test_a_rule_in_a_file_and_in_the_cluster_counts_once(self):
        both = rule_object(alert(NEVER), alert(f"{NEVER} > 1"))
        self.assertEqual(len(self.alerts([node(), both], "--rules", self.write("r.json", both)).findings), 2)

    def test_a_bad_file_is_refused_with_its_line(self):
        start = "groups:\n- name: a\n"
        faults = {
            "rule_files: [a]\n": "r.yaml:1:1: this is neither a rule file",
            "- alert: A\n": "r.yaml:1:1: this is neither a rule file",
            "groups: {name: a}\n": "r.yaml:1:1: `groups` must be a list",
            "groups:\n- rules: []\n": "r.yaml:2:3: a group needs a `name`",
            start + "  rules: 3\n": "r.yaml:3:3: `rules` must be a list",
            start + "  rule: []\n": 'r.yaml:3:3: a group has its rules under `rules`, and no "rule"',
            start + "  rules:\n  - {expr: up}\n": "r.yaml:4:5: a rule needs either `alert` or `record`",
            start + "  rules:\n  - {alert: A, record: b, expr: up}\n": "r.yaml:4:5: a rule needs either",
            start + "  rules:\n  - {alert: A, expr: {a: b}}\n": "r.yaml:4:5: a rule needs an `expr`",
            start + "  name: b\n": "r.yaml:",
            start + "  rules: [\n": "r.yaml:",
            json.dumps(deployment()): "r.yaml: there is no PrometheusRule",
        }
        for text, words in faults.items():
            with self.subTest(text):
                self.assert_cannot_run(self.guardrails([node()], "--rules", self.write("r.yaml", text)), words)
        self.assert_cannot_run(self.guardrails([node()], "--rules", "gone.yaml"), "gone.yaml")

    def test_a_bad_object_of_the_cluster_does_not_stop_the_rest(self):
        audit = self.alerts([node(), rule_object({"expr": "up"}, name="bad"), rule_object(alert(NEVER))])
        self.assertIn("PrometheusRule observe/bad: a rule needs either `alert` or `record`", audit.messages)
        self.assertEqual(len(audit.messages), 2)


class Cluster(withholding.SnapshotTest):
    def serve(self):
        return self.enterContext(platform.CustomKinds([*basics(), node()], identity=None))

    def alerts(self, *flags):
        done = self.podfit("guardrails", "--only", "alerts,audit", "-o", "json", *flags)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertNotIn("withheld:", done.stdout)
        return Alerts(json.loads(done.stdout))

    def test_rules_survive_in_a_snapshot_and_their_annotations_do_not(self):
        rule = {**alert("container_oom_events_total > 0"), "annotations": {"runbook": "s3cr3t"}}
        self.assertNotIn(b"s3cr3t", self.take(rule_object(rule, name="podfit-workloads")))
        for flags in (["--cluster", "saved.json"], []):
            found = self.alerts(*flags)
            self.assertEqual((found.areas["OOM kills"], found.rules["Own"]["expr"]), (["Own"], rule["expr"]))

    def test_an_account_that_may_not_list_them_still_gets_alerts(self):
        self.forbid("/prometheusrules")
        self.take(rule_object(alert("up")))
        for flags in (["--cluster", "saved.json"], []):
            found = self.alerts(*flags)
            self.assertEqual((found.areas, set(found.status.values())), ({}, {"made"}))

    def test_other_commands_do_not_ask_for_them(self):
        self.api.objects.append(rule_object(alert("up")))
        self.assertEqual(self.podfit("gpu").returncode, 0)
        self.assertEqual(self.api.asked_for("prometheusrules"), [])
