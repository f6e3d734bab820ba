"""podfit why on hand-written snapshots, for what only a kubelet would report."""

from support import (
    GPU,
    CommandTest,
    basics,
    bound,
    cron_job,
    deployment,
    job,
    limit_range,
    live_deployment,
    make,
    node,
    owned,
    pod,
    quota,
    stateful_set,
    taint,
)

RAN = {"startedAt": "2025-01-01T10:00:00Z", "finishedAt": "2025-01-01T10:00:04Z"}


def waiting(reason, message=""):
    return {"state": {"waiting": {"reason": reason, "message": message}}}


def looping(code, reason="Error"):
    return waiting("CrashLoopBackOff") | {
        "restartCount": 7,
        "lastState": {"terminated": {"exitCode": code, "reason": reason, **RAN}},
    }


def with_status(live, container=None, phase="Running", **fields):
    statuses = [{"name": "app", "ready": False, **container}] if container else []
    conditions = [{"type": "Ready", "status": str(bool(container and container.get("ready")))}]
    return {**live, "status": {"phase": phase, "conditions": conditions, "containerStatuses": statuses, **fields}}


def web(container=None, replicas=1, **fields):
    owner, replica_set, *pods = live_deployment(deployment(replicas=replicas), ["n1"] * replicas)
    return [owner, replica_set, *(with_status(each, container, **fields) for each in pods)]


def event(reason, message, name="web-old-0", **subject):
    about = {"kind": "Pod", "name": name, "namespace": "default", **subject}
    return make("v1", "Event", f"{name}.{reason}", "default", reason=reason, message=message, involvedObject=about)


class WhyTest(CommandTest):
    def why(self, objects, *arguments, nodes=None):
        self.write("cluster.json", basics() + ([node()] if nodes is None else nodes) + objects)
        report = self.answer("why", "--cluster", "cluster.json", *arguments)
        self.causes = [each["summary"] for each in report.data["causes"]]
        return report


class RootCauses(WhyTest):
    def test_a_taint_is_the_cause_only_where_the_pod_has_no_nodes_of_its_own(self):
        pods = [bound(pod(cpu="2", ports=[80]), None), bound(pod("large", cpu="3", ports=[80]))]
        for own, key, cause in [
            (node(), "batch", "too little free cpu"),
            (node(), "node.kubernetes.io/disk-pressure", "the taint node.kubernetes.io/disk-pressure"),
            (node(cpu="1"), "batch", "the taint batch"),
        ]:
            self.why(pods, nodes=[own, node("aside", taints=[taint(key)])])
            self.assertIn(cause, self.causes[0])


class PlacedPods(WhyTest):
    def test_an_oom_kill_stands_beside_the_limit_and_its_origin(self):
        objects = web(looping(137, "OOMKilled"), replicas=2)
        for each in objects[2:]:
            resources = {"requests": {"cpu": "1", "memory": "64Mi"}, "limits": {"memory": "64Mi"}}
            each["spec"] = {**each["spec"], "containers": [{"name": "app", "image": "app:1", "resources": resources}]}
        report = self.why([limit_range(default={"memory": "64Mi"}), *objects])
        self.assertEqual((report.status, report.rules, report.verdicts), (1, ["container-oom-killed"], {"web": "runs"}))
        self.assert_says(
            report.prose, "OOMKilled at its memory limit of 64Mi", "did not set: from LimitRange default/bounds"
        )
        self.assertEqual(
            self.causes, ["2 pods of Deployment default/web, all from the memory limit of LimitRange default/bounds"]
        )

    def test_an_oom_kill_with_no_limit_is_the_nodes(self):
        self.assert_says(
            self.why(web(looping(137, "OOMKilled"))).prose, "has no memory limit", "its node ran out of memory"
        )

    def test_a_container_that_has_recovered_is_a_warning(self):
        report = self.why(web(looping(137, "OOMKilled") | {"ready": True, "state": {"running": {}}}))
        self.assertEqual((report.status, report.finding("container-oom-killed")["severity"]), (0, "warning"))

    def test_exit_zero_is_told_from_a_crash_and_from_a_probes_kill(self):
        self.assertEqual(self.why(web(looping(0, "Completed"))).rules, ["container-exits"])
        crash = self.why(web(looping(127))).finding("container-crashes")
        self.assertIn("exits with 127 (the command was not found)", crash["message"])
        self.assertIn("kubectl logs -n default web-old-0 -c app --previous", crash["help"])
        killing = event(
            "Killing", "Container app failed liveness probe, will be restarted", fieldPath="spec.containers{app}"
        )
        self.assertIn(
            "its liveness probe fails",
            self.why([*web(looping(0, "Completed")), killing]).finding("container-crashes")["message"],
        )

    def test_an_init_container_that_succeeded_is_no_trouble(self):
        done = {"name": "init", "ready": True, "restartCount": 1, "state": {"terminated": {"exitCode": 0, **RAN}}}
        live = bound(pod(initContainers=[{"name": "init", "image": "init:1"}]))
        self.assertEqual(self.why([with_status(live, {"ready": True}, initContainerStatuses=[done])]).rules, [])

    def test_an_image_pull_quotes_the_registry(self):
        failed = event("Failed", 'Failed to pull image "app:1": pull access denied')
        found = self.why([*web(waiting("ImagePullBackOff", "Back-off"), phase="Pending"), failed]).finding(
            "image-pull-failed"
        )
        self.assertEqual(found["kubernetesMessage"], failed["message"])
        self.assertIn("no imagePullSecrets", found["help"])

    def test_missing_configuration(self):
        mount = event("FailedMount", 'MountVolume.SetUp failed for volume "v" : configmap "setings" not found')
        report = self.why(
            [*web(waiting("ContainerCreating"), phase="Pending"), mount, make("v1", "ConfigMap", "settings", "default")]
        )
        self.assertEqual(report.finding("config-not-found")["help"], 'did you mean the ConfigMap "settings"?')
        for message, what in [
            ('secret "db" not found', "Secret default/db"),
            ("couldn't find key url in Secret default/db", "key url in Secret default/db"),
        ]:
            report = self.why(web(waiting("CreateContainerConfigError", message), phase="Pending"))
            self.assertIn(what, report.finding("config-not-found")["message"])
        report = self.why(
            web(
                waiting("CreateContainerConfigError", "container has runAsNonRoot and image will run as root"),
                phase="Pending",
            )
        )
        self.assertIn("runAsUser", report.finding("container-cannot-start")["help"])

    def test_an_event_of_an_earlier_pod_with_the_same_name_is_ignored(self):
        objects = web(waiting("ContainerCreating"), phase="Pending")
        objects[2]["metadata"]["uid"] = "new"
        report = self.why([*objects, event("FailedMount", 'secret "db" not found', uid="old")])
        self.assertEqual(report.rules, ["pod-not-ready"])

    def test_a_pod_that_does_not_run_is_never_passed_over(self):
        lost = {"state": {"terminated": {"exitCode": 137, "reason": "ContainerStatusUnknown"}}}
        for objects, rule, words in [
            (web(waiting("ContainerCreating"), phase="Pending"), "pod-not-ready", "has not started"),
            (web(phase="Pending"), "pod-not-ready", "kubelet has not taken it up"),
            (web(phase="Unknown"), "pod-not-ready", "its node does not report"),
            (web(lost, phase="Failed"), "pod-failed", "does not say why"),
            (web(waiting("CrashLoopBackOff")), "container-crashes", "is in CrashLoopBackOff"),
        ]:
            self.assertIn(words, self.why(objects).finding(rule)["message"])

    def test_a_name_in_a_message_is_not_taken_for_its_reason(self):
        message = (
            "The node was low on resource: ephemeral-storage. Container memory-cache was using 9Gi, request is 0, "
            "has larger consumption of ephemeral-storage. "
        )
        self.why([with_status(bound(pod()), phase="Failed", reason="Evicted", message=message)])
        self.assertEqual(self.causes, ["Pod default/web, from ephemeral-storage pressure on n1"])
        pull = waiting("ErrImagePull", 'failed to resolve reference "a.io/denied-page:1": not found')
        report = self.why([with_status(bound(pod(image="a.io/denied-page:1")), pull, phase="Pending")])
        self.assertEqual(report.finding("image-pull-failed")["help"], "the registry has no such repository or tag")

    def test_an_eviction_is_a_warning_once_the_pod_is_replaced(self):
        fields = {"phase": "Failed", "reason": "Evicted", "message": "The node was low on resource: memory."}
        self.assertEqual(self.why([with_status(bound(pod()), **fields)]).finding("pod-evicted")["severity"], "error")
        *objects, second = live_deployment(deployment(), ["n1", "n1"])
        report = self.why([*objects, with_status(second, **fields)])
        self.assertEqual(
            (report.status, self.causes), (0, ["1 pod of Deployment default/web, from memory pressure on n1"])
        )

    def test_a_kubelets_refusal_is_a_rejection(self):
        message = "Pod was rejected: Node didn't have enough resource: cpu, requested: 9000, used: 0, capacity: 4000"
        report = self.why([with_status(bound(pod(cpu="9")), phase="Failed", reason="OutOfcpu", message=message)])
        self.assertEqual((report.workload["verdict"], report.workload["message"]), ("rejected", message))
        self.assertIn("skips the scheduler", report.finding("pod-rejected")["help"])

    def test_a_pod_on_a_lost_node(self):
        live = bound(pod())
        live["metadata"]["deletionTimestamp"] = "2025-01-01T10:00:00Z"
        self.assertEqual(self.why([live]).rules, [])
        lost = node(taints=[taint("node.kubernetes.io/unreachable")])
        self.assertEqual(self.why([live], nodes=[lost]).rules, ["pod-stuck-terminating"])

    def test_a_secret_in_a_status_is_not_shown(self):
        container = looping(1)
        container["lastState"]["terminated"]["message"] = "hunter2-in-the-log"
        objects = web(container)
        objects[2]["spec"] = {
            **objects[2]["spec"],
            "containers": [{"name": "app", "image": "app:1", "args": ["hunter2"]}],
        }
        report = self.why(objects, "--explain", "--verbose")
        self.assert_says(report.prose, "containers[app].args")
        self.assertNotIn("hunter2", report.text + (self.folder / "report.json").read_text())


class Owners(WhyTest):
    def test_only_a_cron_jobs_latest_failure_counts(self):
        def run(name, hour, outcome):
            made = owned(job(name), "CronJob", "nightly")
            made["metadata"]["creationTimestamp"] = f"2025-01-01T0{hour}:00:00Z"
            return made | {
                "status": {
                    "conditions": [
                        {"type": outcome, "status": "True", "reason": "DeadlineExceeded", "message": "too long"}
                    ]
                }
            }

        self.assertEqual(self.why([run("nightly-1", 1, "Failed"), run("nightly-2", 2, "Complete")]).rules, [])
        report = self.why([run("nightly-1", 1, "Complete"), run("nightly-2", 2, "Failed")], "cronjob/nightly")
        self.assertEqual(report.finding("pod-failed")["object"]["name"], "nightly-2")

    def test_a_paused_rollout(self):
        owner, *rest = live_deployment(deployment(), ["n1"])
        report = self.why([deployment(image="app:2", spec={"paused": True}), *rest])
        self.assertEqual(report.finding("rollout-stalled")["help"], "kubectl rollout resume -n default deployment/web")

    def test_pods_of_a_custom_resource_stand_together(self):
        pods = [owned(bound(pod(f"worker-{index}", cpu="9"), None), "RayCluster", "ray") for index in range(3)]
        report = self.why(pods, "raycluster/ray")
        self.assert_counts(report.workload, "pending", 3, 0, 3)
        self.assertEqual(report.workload["kind"], "RayCluster")
        self.assertIn("in RayCluster default/ray", report.finding("pod-pending")["fixes"][0]["title"])

    def test_no_command_deletes_a_pod_that_nothing_brings_back(self):
        live = bound(pod(gpus=1), None)
        note = f"LimitRanger plugin set: {GPU} request for container app; {GPU} limit for container app"
        live["metadata"]["annotations"] = {"kubernetes.io/limit-ranger": note}
        (fix,) = self.why([live]).finding("pod-pending")["fixes"]
        self.assertEqual(
            (fix["title"], fix["verified"], fix["commands"]), ("delete the Pod and create it again", True, [])
        )


class MissingPods(WhyTest):
    def test_with_no_reason_they_are_unknown(self):
        report = self.why([stateful_set(replicas=2)], "--fail-on-unknown")
        self.assertEqual((report.status, report.verdicts), (1, {"db": "unknown"}))
        self.assert_says(report.prose, "only 0 of 2 pods exist", "podfit sees no Events")

    def test_a_refused_cron_job_counts_until_it_next_runs(self):
        denial = 'admission webhook "jobs.example.com" denied the request: no'
        refusal = event("FailedCreate", f"Error creating job: {denial}", "nightly", kind="CronJob")
        refusal["lastTimestamp"] = "2025-01-02T03:00:00Z"
        report = self.why([cron_job() | {"status": {"lastScheduleTime": "2025-01-01T03:00:00Z"}}, refusal])
        self.assertEqual((report.verdicts, report.workload["message"]), ({"nightly": "rejected"}, denial))
        report = self.why([cron_job() | {"status": {"lastScheduleTime": "2025-01-03T03:00:00Z"}}, refusal])
        self.assertEqual(report.rules, [])

    def test_a_quota_on_jobs_is_named_and_is_no_disagreement(self):
        message = 'Error creating job: jobs.batch "nightly-1" is forbidden: exceeded quota: budget, requested: a=1'
        refusal = event("FailedCreate", message, "nightly", kind="CronJob")
        for hard in ({"count/jobs.batch": "0"}, {"count/jobs.batch": "0", "pods": "0"}):
            self.assertNotIn("podfit differs", self.why([quota(hard), cron_job(), refusal]).text)
            self.assertEqual(self.causes, ["1 pod of CronJob default/nightly, from ResourceQuota default/budget"])

    def test_a_refused_rollout_shows_without_replica_sets(self):
        owner, _, live = live_deployment(deployment(), ["n1"])
        failure = {"type": "ReplicaFailure", "status": "True", "message": "exceeded quota: budget"}
        report = self.why([owner | {"status": {"replicas": 1, "conditions": [failure]}}, live])
        self.assertEqual(report.verdicts, {"web": "rejected"})
        self.assertNotIn("podfit differs", report.text)

    def test_a_job_with_no_pods_need_not_be_made_again(self):
        fixes = self.why([quota({"requests.cpu": "500m"}), job()]).finding("pod-rejected")["fixes"]
        (raised,) = (each["title"] for each in fixes if each["title"].startswith("raise"))
        self.assertEqual(raised, "raise requests.cpu from 500m to 1 in ResourceQuota default/budget")

    def test_a_suspended_job_is_said_to_be(self):
        self.assertIn("is suspended", self.why([job(spec={"suspend": True})], "job/task").text)


class PendingPods(WhyTest):
    def stuck(self, manifest, **added):
        *objects, live = live_deployment(manifest, [None])
        return [*objects, live | {"spec": live["spec"] | added}]

    def test_a_fix_counts_with_a_webhooks_sidecar(self):
        rule = {"operations": ["CREATE"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["pods"]}
        hooks = [{"name": "mesh.example.com", "rules": [rule]}]
        mesh = make("admissionregistration.k8s.io/v1", "MutatingWebhookConfiguration", "mesh", webhooks=hooks)
        proxy = {"name": "proxy", "image": "proxy:1", "resources": {"requests": {"cpu": "2"}}}
        objects = self.stuck(deployment(cpu="3"), containers=[*pod(cpu="3")["spec"]["containers"], proxy])
        first, *_ = self.why([mesh, *objects]).finding("pod-pending")["fixes"]
        self.assertIn("lower the cpu request from 3 to 2", first["title"])

    def test_a_deletion_is_no_fix_if_the_next_pod_is_the_same(self):
        self.assertEqual(self.why(self.stuck(deployment(cpu="9")), nodes=[]).finding("pod-pending")["fixes"], [])

    def test_a_runtime_class_that_cannot_be_read_is_not_taken_for_a_webhook(self):
        report = self.why(self.stuck(deployment(runtimeClassName="kata"), nodeSelector={"kata": "yes"}))
        self.assertEqual(self.causes, ["1 pod of Deployment default/web, from RuntimeClass kata, most likely"])
        self.assertNotIn("unknown", report.text)

    def test_a_missing_claim_is_neither_a_disagreement_nor_the_controllers_doing(self):
        claims = {"volumeClaimTemplates": [{"metadata": {"name": "data"}}]}
        volumes = [{"name": "data", "persistentVolumeClaim": {"claimName": "data-db-0"}}]
        live = owned(bound(pod("db-0", {"app": "db"}, volumes=volumes), None), "StatefulSet", "db")
        sentence = '0/1 nodes are available: persistentvolumeclaim "data-db-0" not found.'
        live["status"]["conditions"][0]["message"] = f"{sentence} not found"
        other = make("v1", "PersistentVolumeClaim", "other", "default")
        report = self.why([stateful_set(spec=claims), live, other])
        self.assertEqual(report.workload["message"], sentence)
        self.assertNotIn("podfit differs", report.text)
        self.assertNotIn("StatefulSet controller", report.text)


class Reports(WhyTest):
    def test_both_are_shown_where_the_cluster_and_podfit_differ(self):
        live = bound(pod(cpu="9"), None)
        live["status"]["conditions"][0]["message"] = "0/3 nodes are available: 3 Too many pods. preemption: none"
        report = self.why([live])
        self.assertEqual(report.workload["message"], "0/3 nodes are available: 3 Too many pods.")
        self.assert_says(report.prose, "it expects: 0/1 nodes are available: 1 Insufficient cpu.")
        live["spec"] = pod()["spec"]
        report = self.why([live])
        self.assertEqual((report.status, report.workload["verdict"], report.workload["blockers"]), (1, "pending", []))
        self.assert_says(report.prose, "podfit differs, and finds a node for it")

    def test_a_scheduler_that_is_silent(self):
        report = self.why([pod(schedulerName="volcano") | {"status": {"phase": "Pending"}}])
        self.assert_says(report.prose, 'The scheduler "volcano" has said nothing')

    def test_all_is_well_in_one_line(self):
        objects = live_deployment(deployment(), ["n1"])
        self.assertEqual(self.why(objects, "-n", "default").text, "nothing is stuck in the namespace default\n")
        for name in ("web-old-0", "pod/web-old-0", "deploy/web", "Deployments.apps/web", "rs/web-old", "web"):
            report = self.why(objects, name)
            self.assertEqual((report.status, report.verdicts), (0, {"web": "runs"}), name)

    def test_a_pods_name_picks_that_pod(self):
        *objects, second = live_deployment(deployment(replicas=2), ["n1", "n1"])
        objects.append(with_status(second, looping(1)))
        self.assertEqual(self.why(objects, "web-old-0").rules, [])
        self.assertEqual(self.why(objects, "web-old-1").rules, ["container-crashes"])

    def test_what_is_not_there_is_an_error(self):
        self.why(live_deployment(deployment(), ["n1"]))
        run = lambda *words: self.podfit("why", "--cluster", "cluster.json", *words)  # noqa: E731
        self.assert_cannot_run(run("sts/web"), "there is no sts/web", "did you mean deployment/web?")
        self.assert_cannot_run(run("-n", "nowhere"), 'there is no namespace "nowhere"')
        self.assert_cannot_run(run("deploy/"), "kind/name")
        self.write("cluster.json", [node()])
        self.assert_cannot_run(run(), "no pods")
        self.write("cluster.json", [deployment() | {"status": {"replicas": 1}}])
        self.assert_cannot_run(run(), "none of their pods")

    def test_a_dry_run_needs_a_live_cluster(self):
        self.assert_cannot_run(
            self.podfit("check", self.write("web.json", deployment()), "--server-dry-run"), "needs --live"
        )
