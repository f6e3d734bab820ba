"""podfit why and check --server-dry-run, on a real control plane with a real mutating webhook."""

import itertools
import json
import shlex
import unittest

import yaml
from live import GPU, ROOT, SIDECAR_TOKEN, LiveTest, make, node, pod_spec, webhook, workload

from recorder.api import wait_until
from recorder.controlplane import ControlPlane
from recorder.driver import Driver
from recorder.loading import load_cluster, put

plane: ControlPlane
driver: Driver


def setUpModule():
    global plane, driver
    plane = unittest.enterModuleContext(ControlPlane(users=["gate", "reader", "tenant", "guest"], audit=True))
    driver = Driver(plane)
    load_cluster(plane, driver, [node("n1"), node("n2")])
    unittest.enterModuleContext(webhook(plane))
    plane.kubectl("apply", "-f", str(ROOT / "deploy/rbac")).check_returncode()
    for user, role in [("gate", "podfit-read-only"), ("gate", "podfit-dry-run"), ("reader", "podfit-read-only")]:
        plane.grant(user, role)


def listed(objects):
    return json.dumps({"apiVersion": "v1", "kind": "List", "items": objects})


class Scene(LiveTest):
    """Each test has a namespace of its own."""

    def setUp(self):
        super().setUp()
        self.space = self.id().rpartition(".test_")[2].replace("_", "-")[:30].strip("-")
        self.addCleanup(plane.kubectl, "delete", "-n", self.space, "deploy,sts,ds,jobs,rs,pods", "--all", "--force")

    def given(self, *objects, labels=None):
        put(plane, make("Namespace", self.space, labels=labels))
        for each in objects:
            plane.wait_for_quiet()
            self.kubectl("apply", "-f-", stdin=json.dumps(each))
        driver.run_freely()

    def kubectl(self, *arguments, stdin=""):
        done = plane.kubectl(*arguments, stdin=stdin)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def phantom_gpu(self):
        written = (ROOT / "tests/cases/basic/phantom-gpu/change.yaml").read_text()
        return list(yaml.safe_load_all(written.replace("namespace: ml", f"namespace: {self.space}")))


class Why(Scene):
    def why(self, *arguments, user="reader"):
        return self.report(plane.write_kubeconfig(user, namespace=self.space), "why", *arguments)

    def take(self, fix):
        """Runs the fix as it is printed, and sees that it cures all."""
        self.assertTrue(fix["verified"] and fix["commands"], fix)
        for command in fix["commands"]:
            self.kubectl(*shlex.split(command)[1:])
        if fix["manifest"]:
            self.kubectl("apply", "-f-", stdin=fix["manifest"])
        driver.run_freely()
        after = self.why()
        self.assertEqual((after.status, after.rules), (0, []), after.text)

    def test_a_phantom_gpu_is_traced_and_cured(self):
        self.given(
            *self.phantom_gpu(), workload("ranker", self.space, "StatefulSet"), workload("ui", self.space, replicas=2)
        )
        report = self.why()
        limit_range = f"LimitRange {self.space}/ml-limits"
        self.assertEqual((report.status, set(report.verdicts.values())), (1, {"pending"}))
        self.assertEqual(
            [each["summary"] for each in report.data["causes"]], [f"4 pods of 3 workloads, all from {limit_range}"]
        )
        self.assertEqual(report.workloads["ui"]["message"], f"0/2 nodes are available: 2 Insufficient {GPU}.")
        self.assert_says(report.progress, limit_range, GPU)
        self.assert_says(
            report.prose,
            "webhook inject.example.com it is for namespaces with mesh=on",
            "webhook certs.example.com its rules do not cover new pods",
        )
        self.assertNotIn("podfit differs", report.text)
        self.assertNotIn("unknown", report.text)

        self.kubectl("delete", "-n", self.space, "sts/ranker", "deploy/ui")
        driver.run_freely()
        self.take(self.why("deploy/classifier").finding("pod-pending")["fixes"][0])

    def test_rights_in_one_namespace_are_enough(self):
        self.given(*self.phantom_gpu())
        plane.grant("tenant", "podfit-read-only", self.space)
        report = self.why(user="tenant")
        self.assertEqual(report.verdicts, {"classifier": "pending"})
        self.assertEqual(report.data["causes"][0]["cause"], f"LimitRange {self.space}/ml-limits")
        self.assertIn("Node", report.data["snapshot"]["forbiddenKinds"])
        self.assertNotIn("the cluster has none", report.text)
        self.assertFalse(any(each["verified"] for each in report.finding("pod-pending")["fixes"]))

        kubeconfig = plane.write_kubeconfig("tenant", namespace=self.space)
        checked = self.report(kubeconfig, "check", "--live", "-", stdin=listed([workload("new", self.space)]))
        self.assertEqual(checked.verdicts, {"new": "unknown"})
        self.assertIn("could not be listed", checked.finding("not-evaluated")["message"])

    def test_one_who_may_list_only_pods_is_not_told_that_all_is_well(self):
        self.given(workload("web", self.space), workload("nameless", self.space, serviceAccountName="nobody"))
        self.kubectl("create", "clusterrole", "pods", "--verb=list", "--resource=pods")
        plane.grant("guest", "pods", self.space)
        report = self.why("--fail-on-unknown", user="guest")
        self.assertEqual((report.status, sorted(report.rules)), (1, ["forbidden-kinds", "not-evaluated"]))
        self.assertIn("nothing that podfit can see is stuck", report.text)
        self.assertIn("with 1 pod on a node", self.why("deploy/web", user="guest").text)

    def test_the_namespace_is_read_before_the_cluster(self):
        self.given(*self.phantom_gpu())
        before = len(plane.audited())
        self.why()
        lists = [each.uri for each in plane.audited()[before:] if each.verb == "list"]
        first = itertools.takewhile(lambda uri: f"/namespaces/{self.space}/" in uri, lists)
        kinds = {uri.partition("?")[0].rpartition("/")[2] for uri in first}
        self.assertLessEqual({"pods", "replicasets", "limitranges", "events"}, kinds)

    def test_a_limit_range_that_is_gone_is_still_named(self):
        self.given(*self.phantom_gpu())
        self.kubectl("delete", "-n", self.space, "limitrange/ml-limits")
        report = self.why()
        self.assertEqual(report.data["causes"][0]["cause"], "a LimitRange that has since been changed or deleted")
        self.take(report.finding("pod-pending")["fixes"][0])

    def test_a_sidecar_is_put_down_to_its_webhook(self):
        bare = make("Pod", "bare", self.space, labels={"sidecar": "3"}, spec=pod_spec())
        self.given(workload("web", self.space, labels={"sidecar": "3"}), labels={"mesh": "on"})
        self.kubectl("create", "-f-", stdin=json.dumps(bare))
        driver.run_freely()
        report = self.why("--explain")
        self.assertEqual(
            [each["summary"] for each in report.data["causes"]],
            ["2 pods of 2 workloads, all from webhook inject.example.com"],
        )
        self.assertEqual(
            report.prose.count("containers[proxy] a container that requests cpu 3, from webhook inject.example.com"), 2
        )
        self.assertNotIn(SIDECAR_TOKEN, report.text + json.dumps(report.data) + report.progress)

    def test_pods_of_every_controller_are_as_their_templates(self):
        job = make("Job", "job", self.space, "batch/v1", spec={"completionMode": "Indexed", "completions": 1})
        job["spec"]["template"] = {"spec": pod_spec("3", restartPolicy="Never")}
        kinds = [
            workload(kind.lower(), self.space, kind, cpu="3")
            for kind in ("Deployment", "StatefulSet", "DaemonSet", "ReplicaSet")
        ]
        self.given(*kinds, job, make("Pod", "bare", self.space, spec=pod_spec("3")), labels={"mesh": "on"})
        report = self.why()
        self.assertEqual(list(report.verdicts.values()), ["pending"] * 6)
        self.assertEqual(report.prose.count("but for what every pod gains"), 6, report.text)
        self.assertEqual(report.prose.count("it is called, and changed nothing in this pod"), 6)
        self.assertNotIn("podfit differs", report.text)

        self.podfit(plane.kubeconfig, "snapshot", "saved.json").check_returncode()
        saved = self.report("", "why", "--cluster", "saved.json", "-n", self.space)
        self.assertEqual(saved.data | {"snapshot": None}, report.data | {"snapshot": None})

    def test_a_patch_is_offered_for_a_live_workload(self):
        self.given(workload("web", self.space, nodeSelector={"pool": "generl"}))
        report = self.why()
        self.assertEqual(report.workloads["web"]["blockers"][0]["reasons"][0]["plugin"], "NodeAffinity")
        self.take(report.finding("pod-pending")["fixes"][0])

    def test_pods_that_were_never_created(self):
        quota = make("ResourceQuota", "budget", self.space, spec={"hard": {"requests.cpu": "100m"}})
        self.given(
            quota,
            workload("large", self.space, cpu="500m"),
            workload("nameless", self.space, "StatefulSet", serviceAccountName="nobody"),
            workload("host", self.space, "DaemonSet", hostPID=True),
            workload("denied", self.space, labels={"refuse": "yes"}),
            labels={"mesh": "on", "pod-security.kubernetes.io/enforce": "baseline"},
        )
        events = f"/api/v1/namespaces/{self.space}/events?fieldSelector=reason=FailedCreate"
        wait_until("the events", lambda: len({e["involvedObject"]["name"] for e in plane.api.items(events)}) == 4)
        report = self.why()
        self.assertEqual(list(report.verdicts.values()), ["rejected"] * 4)
        causes = {each["workloads"][0]["name"]: each["cause"] for each in report.data["causes"]}
        expected = {
            "large": f"ResourceQuota {self.space}/budget",
            "nameless": f"the missing ServiceAccount {self.space}/nobody",
            "host": f"Pod Security in the namespace {self.space}",
            "denied": "webhook inject.example.com",
        }
        self.assertEqual(causes, expected)
        self.assertRegex(report.workloads["nameless"]["message"], '^pods "nameless-0" is forbidden: error looking up')
        self.assertNotIn("podfit differs", report.text)
        self.assertNotIn("podfit's prediction", report.text)

    def test_a_stalled_rollout(self):
        self.given(workload("web", self.space, replicas=2, cpu="1500m"))
        self.kubectl("set", "image", "-n", self.space, "deploy/web", "app=app:2")
        driver.run_freely()
        report = self.why("deployment/web")
        self.assert_says(report.prose, "sticks with 2 old pods and 0 new pods running")
        fix = report.finding("pod-pending")["fixes"][0]
        self.assertIn("maxSurge 0", fix["title"])
        self.take(fix)


class DryRun(Scene):
    def check(self, *objects, user="gate", flags=("--server-dry-run",)):
        return self.report(plane.write_kubeconfig(user), "check", "--live", "-", *flags, stdin=listed(objects))

    def test_a_sidecar_counts(self):
        self.given(labels={"mesh": "on"})
        change = [
            workload("large", self.space, labels={"sidecar": "3"}),
            workload("plain", self.space, "StatefulSet", 3),
        ]
        self.assertEqual(self.check(*change, flags=()).verdicts, {"large": "runs", "plain": "runs"})

        before = len(plane.audited())
        report = self.check(*change, flags=("--server-dry-run", "--explain"))
        self.assertEqual((report.status, report.verdicts), (1, {"large": "pending", "plain": "runs"}))
        self.assertEqual(report.finding("dry-run-differs")["object"]["name"], "large")
        self.assert_says(
            report.prose, "containers[proxy] gains a container that requests cpu 3 (webhook inject.example.com)"
        )
        self.assertNotIn(SIDECAR_TOKEN, report.text + json.dumps(report.data))
        writes = [each for each in plane.audited()[before:] if each.verb not in ("get", "list")]
        self.assertTrue(writes)
        self.assertEqual({(each.verb, "dryRun=All" in each.uri) for each in writes}, {("create", True)})
        self.assertEqual(plane.api.items(f"/api/v1/namespaces/{self.space}/pods"), [])

        self.kubectl("apply", "-f-", stdin=listed(change))
        (stuck,) = (each for each in driver.settle() if each["metadata"]["name"].startswith("large"))
        self.assertTrue(stuck["status"]["conditions"][0]["message"].startswith(report.workloads["large"]["message"]))

    def test_a_live_pod_shows_the_sidecar_that_the_next_one_gets(self):
        def bounds(memory):
            limits = [{"type": "Container", "default": {"memory": memory}}]
            return make("LimitRange", "bounds", self.space, spec={"limits": limits})

        def change(cpu):
            kinds = {"web": "Deployment", "db": "StatefulSet"}
            return [workload(name, self.space, kinds[name], labels={"sidecar": "20m"}, cpu=cpu) for name in kinds]

        def resources(pod):
            return {each["name"]: each["resources"] for each in pod["spec"]["containers"]}

        self.given(bounds("64Mi"), *change("10m"), labels={"mesh": "on"})
        self.kubectl("apply", "-f-", stdin=json.dumps(bounds("96Mi")))
        report = self.check(*change("30m"), user="reader", flags=("--explain",))
        self.assertEqual(report.verdicts, {"web": "runs", "db": "runs"})
        self.assert_says(report.prose, "webhook inject.example.com, as observed in pod db-0", "LimitRanger (reinvoked)")
        self.assertIn("podfit does not call webhooks", report.finding("not-evaluated")["message"])
        self.assertNotIn(SIDECAR_TOKEN, report.text + json.dumps(report.data))
        self.assertEqual(self.check(*change("30m")).rules.count("not-evaluated"), 0)

        self.kubectl("apply", "-f-", stdin=listed(change("30m")))
        driver.run_freely()
        real = plane.api.items(f"/api/v1/namespaces/{self.space}/pods")
        self.assertEqual(len(real), 2)
        for pod in real:
            self.assertEqual(resources(pod)["proxy"]["limits"], {"memory": "96Mi"})
            self.assertEqual(resources(report.workloads[pod["metadata"]["labels"]["app"]]["pod"]), resources(pod))

    def test_a_webhook_and_a_policy_refuse(self):
        rule = {"apiGroups": [""], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": ["pods"]}
        spec = {"matchConstraints": {"resourceRules": [rule], "objectSelector": {"matchLabels": {"app": "ruled"}}}}
        spec["validations"] = [{"expression": "has(object.spec.priorityClassName)", "message": "name a class"}]
        group = "admissionregistration.k8s.io/v1"
        policy = make("ValidatingAdmissionPolicy", "classy", None, group, spec=spec)
        binding = make(
            "ValidatingAdmissionPolicyBinding",
            "classy",
            None,
            group,
            spec={"policyName": "classy", "validationActions": ["Deny"]},
        )
        self.given(policy, binding, labels={"mesh": "on"})
        probe = json.dumps(make("Pod", "probe", self.space, labels={"app": "ruled"}, spec=pod_spec()))
        wait_until("the policy", lambda: plane.kubectl("create", "--dry-run=server", "-f-", stdin=probe).returncode)

        change = [
            workload("denied", self.space, labels={"refuse": "yes"}),
            workload("ruled", self.space),
            policy,
            binding,
        ]
        report = self.check(*change)
        self.assertEqual(report.verdicts, {"denied": "rejected", "ruled": "rejected"})
        self.assertIn("no pods on a Friday", report.workloads["denied"]["message"])
        self.assertIn("name a class", report.workloads["ruled"]["message"])
        self.assertEqual(report.text, self.check(*change).text)

    def test_where_the_server_agrees_nothing_is_said(self):
        self.given(self.phantom_gpu()[0], labels={"pod-security.kubernetes.io/warn": "restricted"})
        job = make("Job", "job", self.space, "batch/v1", spec={"template": {"spec": pod_spec(restartPolicy="Never")}})
        change = [
            *self.phantom_gpu(),
            job,
            workload("ds", self.space, "DaemonSet"),
            make("Pod", "bare", self.space, spec=pod_spec()),
        ]
        change.append(workload("nameless", self.space, serviceAccountName="nobody"))
        offline = self.check(*change, flags=("--no-fixes",))
        self.assertEqual(self.check(*change, flags=("--no-fixes", "--server-dry-run")).text, offline.text)

    def test_a_change_to_admission_keeps_the_offline_result(self):
        limits, classifier = self.phantom_gpu()
        self.given(limits)
        del limits["spec"]["limits"][0]["max"][GPU]
        report = self.check(limits, classifier)
        self.assertEqual(report.verdicts, {"classifier": "runs"})
        self.assertIn(
            f"the change alters LimitRange {self.space}/ml-limits", report.finding("not-evaluated")["message"]
        )

    def test_a_full_quota_does_not_stop_a_rollout_in_place(self):
        quota = make("ResourceQuota", "budget", self.space, spec={"hard": {"requests.cpu": "10m"}})
        web = workload("web", self.space)
        web["spec"]["strategy"] = {"type": "Recreate"}
        self.given(quota, web)
        web["spec"]["template"]["spec"]["containers"][0]["image"] = "app:2"
        self.assertEqual(self.check(web).verdicts, {"web": "runs"})
        self.assertEqual(self.check(workload("more", self.space)).verdicts, {"more": "rejected"})

    def test_without_the_right_the_verdict_is_unknown(self):
        self.given()
        report = self.check(workload("web", self.space), user="reader")
        self.assertEqual(report.verdicts, {"web": "unknown"})
        self.assertIn("the server refuses the dry run", report.finding("not-evaluated")["message"])
