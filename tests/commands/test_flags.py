"""Exit statuses, flags, and where input comes from and output goes."""

import json

from support import GPU, CommandTest, basics, deployment, limit_range, namespace, node, to_text


def without_namespace(manifest):
    del manifest["metadata"]["namespace"]
    return manifest


class ExitStatus(CommandTest):
    def test_a_change_that_runs_passes_quietly(self):
        report = self.check(deployment(replicas=2), [node()], "--fail-on", "warning")
        self.assertEqual(report.status, 0)
        self.assert_counts(report.workload, "runs", 2, 2, 0)
        self.assertLessEqual(len(report.text.splitlines()), 8)

    def test_a_pending_pod_fails(self):
        report = self.check(deployment(cpu="5"), [node()])
        self.assertEqual((report.status, report.finding("pod-pending")["severity"]), (1, "error"))

    def test_a_refused_manifest_is_a_finding(self):
        report = self.check(deployment(replicas=-1))
        self.assertEqual((report.status, report.verdicts), (1, {"web": "invalid"}))

    def test_fail_on_sets_the_lowest_severity_that_fails(self):
        for resource, statuses in ((GPU, [0, 1, 1]), ("cpu", [0, 0, 1])):
            change = limit_range(max={resource: "1"})
            found = [self.check(change, None, "--fail-on", each).status for each in ("error", "warning", "note")]
            self.assertEqual(found, statuses, resource)

    def test_unknown_fails_only_on_request(self):
        self.assertEqual(self.check(deployment()).status, 0)
        self.assertEqual(self.check(deployment(), None, "--fail-on-unknown").status, 1)
        self.assertEqual(self.check(deployment(), [node()], "--fail-on-unknown").status, 0)

    def test_bad_flags(self):
        path = self.write("web.json", deployment())
        for flags in (["--fail-on", "never"], ["--bogus"], ["-o", "pdf"], ["--enable-admission-plugins", "Bogus"]):
            with self.subTest(flags):
                self.assert_cannot_run(self.podfit("check", path, *flags), flags[-1])

    def test_help_is_no_failure(self):
        done = self.podfit("check", "--help")
        self.assertEqual(done.returncode, 0)
        self.assertIn("--cluster", done.stdout)


class BadInput(CommandTest):
    def test_no_input(self):
        self.assert_cannot_run(self.podfit("check"))
        self.assert_cannot_run(self.podfit("check", "-"))

    def test_missing_file(self):
        self.assert_cannot_run(self.podfit("check", "gone.yaml"), "gone.yaml", "No such file")

    def test_no_objects(self):
        self.assert_cannot_run(self.podfit("check", self.write("empty.yaml", "# nothing\n---\n")), "empty.yaml")

    def test_broken_yaml_names_its_line(self):
        path = self.write("bad.yaml", "apiVersion: v1\nkind: Pod\nmetadata:\n\tname: web\n")
        self.assert_cannot_run(self.podfit("check", path), "bad.yaml:4")

    def test_one_broken_file_fails_its_folder(self):
        self.write("deploy/good.json", deployment())
        self.write("deploy/bad.json", '{\n"kind": ]}')
        self.assert_cannot_run(self.podfit("check", "deploy"), "bad.json:2")

    def test_an_object_given_twice_shows_both_places(self):
        self.write("deploy/a.json", deployment(replicas=1))
        self.write("deploy/b.json", deployment(replicas=3))
        report = self.report("deploy")
        self.assert_says(report.finding("duplicate-object")["message"], "deploy/a.json:5", "deploy/b.json:5")
        self.assertEqual(report.workload["desired"], 3)

    def test_a_repeated_key_is_warned_of(self):
        report = self.check("apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  x: '1'\n  x: '2'\n")
        self.assertEqual([each["severity"] for each in report.findings], ["warning"])
        self.assertIn(report.findings[0]["location"]["line"], (5, 6))


class Namespaces(CommandTest):
    def test_default(self):
        self.assertEqual(self.check(without_namespace(deployment())).workload["namespace"], "default")

    def test_flag_fills_a_missing_namespace(self):
        report = self.check([without_namespace(deployment()), namespace("shop")], [node()], "-n", "shop")
        self.assertEqual((report.workload["namespace"], report.workload["verdict"]), ("shop", "runs"))

    def test_flag_may_not_contradict_a_manifest(self):
        self.assert_cannot_run(self.podfit("check", self.write("a.json", deployment()), "-n", "shop"), "a.json:6")


class Streams(CommandTest):
    def test_manifests_from_standard_input(self):
        self.assertEqual(self.report("-", stdin=to_text(deployment(replicas=2))).workload["desired"], 2)

    def test_snapshot_from_standard_input(self):
        report = self.report(self.write("a.json", deployment()), "--cluster", "-", stdin=to_text([*basics(), node()]))
        self.assertEqual(report.verdicts, {"web": "runs"})

    def test_standard_input_serves_once(self):
        self.assert_cannot_run(self.podfit("check", "-", "--cluster", "-", stdin=to_text(deployment())))

    def test_cluster_takes_one_file_and_leaves_the_paths(self):
        report = self.report("--cluster", self.write("c.json", [node()]), self.write("a.json", deployment()))
        self.assertEqual(report.verdicts, {"web": "runs"})

    def test_json_has_the_stable_fields(self):
        change, cluster = self.write("a.json", deployment(cpu="5")), self.write("c.json", [*basics(), node()])
        data = json.loads(self.podfit("check", change, "--cluster", cluster, "-o", "json").stdout)
        self.assertEqual(data["schemaVersion"], 1)
        finding = data["findings"][0]
        self.assertLessEqual({"rule", "severity", "message", "object", "location", "fixes"}, finding.keys())
        self.assertEqual(
            finding["object"], {"apiVersion": "apps/v1", "kind": "Deployment", "namespace": "default", "name": "web"}
        )
        self.assertLessEqual({"message", "placements", "preempts", "blockers"}, data["workloads"][0].keys())

    def test_reports_go_to_files(self):
        path = self.write("a.json", deployment())
        done = self.podfit("check", path, "-o", "text=out.txt", "-o", "json=out.json")
        self.assertEqual((done.returncode, done.stdout), (0, ""))
        self.assertEqual((self.folder / "out.txt").read_text(), self.podfit("check", path).stdout)
        self.assertEqual((self.folder / "out.json").read_text(), self.podfit("check", path, "-o", "json").stdout)

    def test_a_report_never_overwrites_an_input(self):
        path = self.write("a.json", deployment())
        self.assert_cannot_run(self.podfit("check", path, "-o", "json=./a.json"), "a.json")
        self.assertEqual((self.folder / path).read_text(), to_text(deployment()))

    def test_a_report_that_cannot_be_written(self):
        done = self.podfit("check", self.write("a.json", deployment()), "-o", "json=gone/out.json")
        self.assert_cannot_run(done, "gone/out.json")
