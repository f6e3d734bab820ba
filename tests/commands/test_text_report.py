"""What the text report says once, and what it leaves to --verbose."""

import json

from support import CommandTest, basics, deployment, make, node, quota, taint

HARDENED = {
    "runAsNonRoot": True,
    "allowPrivilegeEscalation": False,
    "readOnlyRootFilesystem": True,
    "capabilities": {"drop": ["ALL"]},
}


def container(name, cpu_limit="200m"):
    resources = {"requests": {"cpu": "100m", "memory": "64Mi"}, "limits": {"cpu": cpu_limit, "memory": "128Mi"}}
    return {"name": name, "image": "app:1", "resources": resources, "securityContext": HARDENED}


class TextTest(CommandTest):
    def text(self, change, cluster=None, *flags, command="check"):
        if cluster is not None:
            flags = ("--cluster", self.write("cluster.json", basics() + cluster), *flags)
        done = self.podfit(command, self.write("app.json", change), *flags, "-o", "text", "-o", "json=report.json")
        self.assertIn(done.returncode, (0, 1), done.stderr)
        self.data = json.loads((self.folder / "report.json").read_bytes())
        return done.stdout + done.stderr


class NoCluster(TextTest):
    def test_it_says_what_passed_and_lists_no_bare_unknowns(self):
        change = [deployment("a"), deployment("b")]
        text = self.text(change)
        self.assert_says(text, "2 unknown, of 2 workloads: all passed validation", "scheduling needs a cluster")
        self.assertNotIn("default/a", text)
        self.assertEqual([each["verdict"] for each in self.data["workloads"]], ["unknown"] * 2)
        self.assertIn("unknown  Deployment default/a", self.text(change, None, "--verbose"))

    def test_what_failed_or_has_another_doubt_keeps_its_row(self):
        custom = make("example.com/v1", "Server", "c", "default", spec=deployment()["spec"])
        text = self.text([deployment("a"), deployment("b", replicas=-1), custom])
        self.assert_says(text, "invalid  Deployment default/b", "unknown  Server default/c", "workloads: 1 passed")

    def test_nothing_is_said_to_pass_where_nodes_were_given(self):
        self.assertNotIn("passed", self.text(deployment(schedulerName="other"), [node()]))


class Failures(TextTest):
    def test_one_shortage_is_one_block_with_a_row_for_each(self):
        change = [deployment("first", cpu="3500m")] + [
            deployment(f"w{each}", cpu=str(each % 3 + 1)) for each in range(10)
        ]
        text = self.text(change, [node()])
        self.assertEqual((text.count("[pod-pending]"), text.count("Kubernetes will say")), (1, 1))
        for each in range(10):
            self.assertRegex(text, rf"app.json:\d+:\d+ +Deployment default/w{each}: .*needs {each % 3 + 1}, 500m free")
        self.assert_says(text, "10 workloads", "for the first, lower", "each fix was simulated alone")
        self.assertEqual(sum(each["rule"] == "pod-pending" for each in self.data["findings"]), 10)
        self.assertEqual(self.text(change, [node()], "--verbose").count("[pod-pending]"), 10)

    def test_one_quota_is_one_block(self):
        text = self.text(
            [deployment("a", cpu="2"), deployment("b", cpu="1500m")], [node(), quota({"requests.cpu": "1"})]
        )
        self.assertEqual(text.count("[pod-rejected]"), 1, text)
        self.assert_says(text, "Deployment default/a: ", "Deployment default/b: ")

    def test_causes_that_kubernetes_words_alike_stay_apart(self):
        change = [deployment("a", nodeSelector={"disk": "ssd"}), deployment("b", nodeSelector={"team": "ml"})]
        self.assertEqual(self.text(change, [node()]).count("[pod-pending]"), 2)

    def test_a_lone_fix_needs_no_caveat(self):
        self.assertNotIn("simulated alone", self.text(deployment(), [node(taints=[taint("team")])]))


class Advice(TextTest):
    def setUp(self):
        super().setUp()
        self.write(".podfit.yaml", "version: 1\n")

    def test_a_line_of_notes_gives_the_cause_that_they_share(self):
        two = deployment("b", containers=[container("api", "300m")], initContainers=[container("setup")])
        text = self.text([deployment("a", containers=[container("server")]), two])
        self.assert_says(text, "default/b: a container lacks a seccompProfile\n", "(under 4× the request)\n")
        self.assertIn("These are 6 notes; --verbose (-v) shows each in full.", text)

    def test_different_causes_are_not_passed_off_as_one(self):
        bare = {**container("api"), "securityContext": {}}
        text = self.text([deployment("a", containers=[container("server")]), deployment("b", containers=[bare])])
        self.assertIn("default/b: a container lacks some of", text)

    def test_fix_ends_with_what_it_did_and_leaves_out_other_advice(self):
        text = self.text(deployment(replicas=2), [node()], command="fix")
        self.assertRegex(text, r"No edit was made.\n--unsafe .*\n\n1 will run, .*\n\Z")
        self.assertIn("add a PodDisruptionBudget", text)
        self.assertNotIn("weak-security-context", text)

    def test_fix_gives_a_line_to_the_rules_that_it_was_not_asked_about(self):
        flags = ("--rule", "missing-requests")
        text = self.text(deployment(replicas=2), [node()], *flags, command="fix")
        self.assertEqual(text.count("fix (unsafe):"), 1, text)
        self.assertIn("warning[missing-pdb]", text)
        self.assertIn(
            "add a PodDisruptionBudget", self.text(deployment(replicas=2), [node()], *flags, "-v", command="fix")
        )
