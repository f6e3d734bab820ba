"""Input that is huge, cut off or oddly saved gets an answer, or an error that names the cause."""

import gzip
import json

from serving import runtime, service
from support import CommandTest, basics, bound, deployment, hpa, job, make, node, pod, quota, stateful_set, to_text
from test_argo_rollouts import rollout
from test_training import job_set, leader_worker_set, pytorch_job, ray_cluster, replicated

MANY = 2_000_000_000
NOTICES = "Warning: v1 Endpoints is deprecated\nI0102 15:04:05.678901   77 request.go:700] Waited for 1.1s\n"


def asking(resource, amount, name="web"):
    manifest = pod(name, cpu=None)
    manifest["spec"]["containers"][0]["resources"] = {"requests": {resource: amount}}
    return manifest


class Replicas(CommandTest):
    def test_every_kind_gets_an_answer(self):
        unindexed = {"spec": job(spec={"parallelism": MANY, "completionMode": "NonIndexed"})["spec"]}
        changes = [
            [deployment(replicas=MANY)],
            [stateful_set(replicas=MANY, spec={"podManagementPolicy": "Parallel"})],
            [job(spec={"parallelism": MANY})],
            [rollout(replicas=MANY)],
            [pytorch_job(MANY - 1)],
            [leader_worker_set(MANY // 2, 2)],
            [ray_cluster({"replicas": MANY - 1})],
            [job_set(replicated(replicas=1, more={"template": unindexed}))],
            [runtime(), service(minReplicas=MANY)],
        ]
        for change in changes:
            with self.subTest(change[-1]["kind"]):
                entry = self.check(change, [node()]).workload
                self.assertEqual((entry["verdict"], entry["desired"]), ("pending", MANY))
                self.assertEqual(entry["scheduled"] + entry["pending"], MANY)
                self.assert_counts(self.check(change).workload, "unknown", MANY, 0, 0)

    def test_an_ordered_set_stops_at_its_first_stuck_pod(self):
        self.assert_counts(self.check(stateful_set(replicas=MANY), [node()]).workload, "pending", MANY, 4, 1)

    def test_the_jobs_that_are_left_out_are_counted(self):
        self.assert_counts(self.check(job_set(replicated(replicas=MANY, pods=1))).workload, "unknown", MANY, 0, 0)

    def test_a_quota_still_speaks(self):
        self.assertEqual(self.check([quota({"pods": "1200"}), deployment(replicas=MANY)]).verdicts["web"], "rejected")

    def test_the_maximum_of_an_autoscaler(self):
        self.assertIn(f"only 4 of {MANY} pods would run", self.check([deployment(), hpa(most=MANY)], [node()]).prose)

    def test_no_fix_is_offered_that_could_not_be_simulated(self):
        self.check([deployment(replicas=MANY), deployment("small", cpu=None)], [node()])
        report = json.loads(self.podfit("check", "change.yaml", "--cluster", "cluster.json", "-o", "json").stdout)
        self.assertEqual([each["verdict"] for each in report["workloads"]], ["pending", "runs"])
        self.assertEqual([each["fixes"] for each in report["findings"] if each["rule"] == "pod-pending"], [[]])


class Amounts(CommandTest):
    def verdict(self, asked, offered):
        return self.check(asking("memory", asked), [node(offers={"memory": offered})])

    def test_the_limit_never_makes_a_pod_fit(self):
        for asked, offered in [("2Pi", "1536Ti"), ("7Ei", "1Pi"), ("1e30", "8Ei"), ("2Pi", "4Pi")]:
            report = self.verdict(asked, offered)
            self.assertEqual(report.workload["verdict"], "unknown")
            self.assertIn("amount limit of 1Pi", report.prose)
        self.assertEqual(self.verdict("7Ei", "1023Ti").workload["verdict"], "pending")
        self.assertEqual(self.verdict("1Gi", "8Ei").workload["verdict"], "runs")

    def test_a_sum_on_a_node_does_not_wrap_round(self):
        pods = [bound(asking("memory", "1Pi", f"p{index}")) for index in range(4100)]
        self.assert_cannot_run(self.podfit("why", "--cluster", self.write("c.json", [node(), *pods])), "sum limit")

    def test_a_sum_over_nodes_does_not_wrap_round(self):
        nodes = [make("v1", "Node", f"n{index}", status={"allocatable": {"memory": "1Pi"}}) for index in range(4100)]
        self.assert_cannot_run(self.podfit("capacity", "--cluster", self.write("c.json", nodes)), "sum limit")

    def test_the_share_of_a_huge_quota(self):
        budget = quota({"requests.storage": "100Pi"})
        budget["status"] = {"hard": budget["spec"]["hard"], "used": {"requests.storage": "25Pi"}}
        done = self.podfit("capacity", "--cluster", self.write("c.json", [*basics(), node(), budget]))
        self.assertIn("25Pi (25%)", done.stdout)


class Sizes(CommandTest):
    def test_repeated_keys_count_against_the_value_limit(self):
        for name, text in [("a.json", "{" + '"a":0,' * 41_000 + '"a":0}'), ("a.yaml", "a: 0\n" * 41_000)]:
            self.assert_cannot_run(self.podfit("check", self.write(name, text)), f"{name}:", "value limit of 4 million")

    def test_aliases_count_against_the_value_limit_of_a_snapshot(self):
        levels = [f"a{at}: &a{at} [{', '.join([f'*a{at - 1}'] * 10)}]" for at in range(1, 8)]
        done = self.podfit("capacity", "--cluster", self.write("c.yaml", "\n".join(["a0: &a0 []", *levels])))
        self.assert_cannot_run(done, "c.yaml:8:", "value limit")

    def test_a_yaml_snapshot_whose_object_has_no_end(self):
        done = self.podfit("capacity", "--cluster", "-", stdin=("#" * 1023 + "\n") * (65 << 10))
        self.assert_cannot_run(done, "<stdin>:", "size limit of 64 MiB")

    def test_a_row_without_end(self):
        rows = self.write("use.csv", "timestamp,namespace,pod,gpu_memory_bytes\n" + "," * 20_000)
        done = self.podfit("gpu", "--cluster", self.write("c.json", [node()]), "--usage", rows)
        self.assert_cannot_run(done, "use.csv:2:", "column limit")

    def test_a_packed_snapshot_that_is_cut_off(self):
        packed = gzip.compress(to_text([*basics(), node()]).encode())
        for size in (1, 2, 10, len(packed) // 2, len(packed) - 8, len(packed) - 1):
            (self.folder / "c.gz").write_bytes(packed[:size])
            self.assert_cannot_run(self.podfit("capacity", "--cluster", "c.gz"), "c.gz")


class Variations(CommandTest):
    def test_kubectls_notices_are_skipped_above_its_output(self):
        series = {"metric": {"__name__": "DCGM_FI_DEV_FB_USED", "UUID": "a"}, "values": [[1740830400, "1000"]]}
        files = {
            "c.json": to_text([*basics(), node()]),
            "top": "NAME CPU(cores) CPU% MEMORY(bytes) MEMORY%\nn1 250m 6% 1024Mi 6%\n",
            "use.json": to_text({"status": "success", "data": {"resultType": "matrix", "result": [series]}}),
        }
        results = []
        for above in ("", NOTICES):
            for name, text in files.items():
                self.write(name, above + text)
            commands = [("capacity", "--top", "top"), ("gpu", "--usage", "use.json")]
            runs = [self.podfit(*each, "--cluster", "c.json", "-o", "json") for each in commands]
            self.assertEqual([each.stderr for each in runs], ["", ""])
            results.append([each.stdout for each in runs])
        self.assertEqual(*results)

    def test_a_misspelt_kind_does_not_make_a_smaller_cluster(self):
        snapshot = self.write("c.json", [node(), {**bound(pod()), "kind": "pod"}])
        self.assert_cannot_run(self.podfit("capacity", "--cluster", snapshot), "c.json:", '"pod"', '"Pod"')

    def test_a_snapshot_may_open_with_a_separator_that_touches_its_comment(self):
        text = json.dumps({"apiVersion": "v1", "kind": "List", "items": [*basics(), node()]})
        for above in ("", "\n", NOTICES):
            done = self.podfit(
                "check", self.write("web.yaml", [pod()]), "--cluster", "-", stdin=f"{above}---# a\n{text}"
            )
            self.assertEqual((done.returncode, done.stderr), (0, ""))
            self.assertIn("runs", done.stdout)

    def test_stray_text_after_json_is_refused_whether_read_as_json_or_as_yaml(self):
        text = json.dumps(node())
        name = self.write("c.json", text + '1"a: b"')
        for command in (("check", name), ("capacity", "--cluster", name)):
            self.assert_cannot_run(self.podfit(*command), f"c.json:1:{len(text) + 1}:", "`kind`")

    def test_what_kubectl_would_refuse_in_a_manifest_is_named(self):
        for text, cause in [
            (NOTICES + to_text(pod()), "line 1 is a message of kubectl's"),
            ("apiVersion:\u00a0v1\nkind: Pod\n", "no-break space"),
            ("```yaml\napiVersion: v1\nkind: Pod\n```\n", "Markdown code block"),
        ]:
            self.assert_cannot_run(self.podfit("check", self.write("web.yaml", text)), "web.yaml:", cause)
