"""PyTorchJob, RayCluster, LeaderWorkerSet and JobSet, and groups that fit only in part."""

from support import GPU, ZONE, CommandTest, bound, limit_range, make, node, owned, pod_spec, quota

LWS = "leaderworkerset.sigs.k8s.io/"


def template(name="app", **fields):
    spec = pod_spec(**fields)
    spec["containers"][0]["name"] = name
    return {"spec": spec}


def gpu_node(name="n1", gpus=4, **labels):
    return node(name, cpu="64", offers={GPU: str(gpus)}, **labels)


def live_pod(name, labels, kind, owner, **fields):
    return owned(bound(make("v1", "Pod", name, "default", labels, **template(**fields))), kind, owner)


def roles(entry):
    return [(each["name"], each["running"], each["desired"]) for each in entry["roles"]]


def pytorch_job(workers=3, spec=None, container="pytorch", **fields):
    types = {"Master": {"replicas": 1}, "Worker": {"replicas": workers}}
    specs = {name: {**each, "template": template(container, **fields)} for name, each in types.items()}
    return make(
        "kubeflow.org/v1", "PyTorchJob", "train", "default", spec={"pytorchReplicaSpecs": specs, **(spec or {})}
    )


def ray_cluster(group=None, spec=None, **fields):
    workers = {"groupName": "gpu", "replicas": 2, "template": template(**fields), **(group or {})}
    body = {"headGroupSpec": {"template": template()}, "workerGroupSpecs": [workers], **(spec or {})}
    return make("ray.io/v1", "RayCluster", "ray", "default", spec=body)


def leader_worker_set(replicas=2, size=2, annotations=None, spec=None, **fields):
    body = {"replicas": replicas, "leaderWorkerTemplate": {"size": size, "workerTemplate": template(**fields)}}
    return make(
        "leaderworkerset.x-k8s.io/v1", "LeaderWorkerSet", "llm", "default", None, annotations, spec=body | (spec or {})
    )


def replicated(name="work", replicas=2, pods=2, more=None, **fields):
    spec = {"parallelism": pods, "completions": pods, "template": template(**fields)}
    return {"name": name, "replicas": replicas, "template": {"spec": spec}, **(more or {})}


def job_set(*jobs, annotations=None, **spec):
    body = {"replicatedJobs": list(jobs), **spec}
    return make("jobset.x-k8s.io/v1alpha2", "JobSet", "set", "default", None, annotations, spec=body)


class PyTorchJob(CommandTest):
    def live(self):
        prefix = "training.kubeflow.org/"
        pods = [
            live_pod(
                f"train-{kind}-{index}",
                {prefix + "job-name": "train", prefix + "replica-type": kind, prefix + "replica-index": str(index)},
                "PyTorchJob",
                "train",
            )
            for kind, index in [("master", 0), ("worker", 0), ("worker", 1), ("worker", 2)]
        ]
        return [node(cpu="5"), pytorch_job(), *pods]

    def test_part_of_it_holds_gpus(self):
        report = self.check(pytorch_job(gpus=2), [gpu_node(gpus=6)])
        self.assert_counts(report.workload, "pending", 4, 3, 1)
        self.assertEqual(roles(report.workload), [("Master", 1, 1), ("Worker", 2, 3)])
        self.assert_says(report.prose, "Worker has 2 of 3", "3 of 4 pods, holding 6 nvidia.com/gpu", "Kueue or Volcano")
        self.assertEqual(
            report.workload["partialGroups"],
            [{"name": None, "size": 4, "placed": 3, "holds": {"cpu": "3", "memory": "20Mi", GPU: "6"}}],
        )
        self.assertEqual(
            [each["pod"] for each in report.workload["placements"]][:2], ["train-master-0", "train-worker-0"]
        )

    def test_a_quota_may_split_it_too(self):
        report = self.check(pytorch_job(gpus=1), [gpu_node(), quota({f"requests.{GPU}": "2"})])
        self.assertEqual(report.workload["verdict"], "rejected")
        self.assert_says(report.prose, "2 of 4 pods, holding 2 nvidia.com/gpu")

    def test_an_elastic_one_is_no_group(self):
        change = pytorch_job(spec={"elasticPolicy": {"minReplicas": 1}}, gpus=2)
        self.assertEqual(self.check(change, [gpu_node()]).workload["partialGroups"], [])

    def test_the_workers_init_container_meets_the_limit_range(self):
        report = self.check(pytorch_job(), [node(), limit_range(min={"cpu": "200m"})])
        self.assertEqual(roles(report.workload), [("Master", 1, 1), ("Worker", 0, 3)])
        self.assert_says(report.workload["message"], "minimum cpu usage per Container is 200m, but request is 50m")

    def test_live_pods_stay(self):
        self.assert_counts(self.check(pytorch_job(), self.live()).workload, "runs", 4, 0, 0)
        grown = self.check(pytorch_job(4, image="app:2"), self.live())
        self.assertEqual(grown.workload["placements"], [{"pod": "train-worker-3", "node": "n1"}])
        self.assert_says(grown.prose, "leaves running pods as they are")

    def test_a_suspended_or_finished_one_has_no_pods(self):
        suspended = self.check(pytorch_job(spec={"runPolicy": {"suspend": True}}), self.live())
        self.assertEqual(roles(suspended.workload), [("Master", 0, 0), ("Worker", 0, 0)])
        finished = {**pytorch_job(), "status": {"conditions": [{"type": "Succeeded", "status": "True"}]}}
        self.assert_counts(self.check(pytorch_job(), [node(), finished]).workload, "runs", 0, 0, 0)

    def test_its_webhook_wants_a_container_named_pytorch(self):
        self.assertIn(
            "with name pytorch",
            self.check(pytorch_job(container="app"), [node()]).finding("invalid-object")["kubernetesMessage"],
        )

    def test_kueue_decides_for_one_in_a_queue(self):
        change = pytorch_job(gpus=8)
        change["metadata"]["labels"] = {"kueue.x-k8s.io/queue-name": "research"}
        self.assertEqual(self.check(change, [gpu_node()]).workload["verdict"], "unknown")


class RayCluster(CommandTest):
    def live(self, **spec):
        def labels(kind, group):
            return {"ray.io/cluster": "ray", "ray.io/node-type": kind, "ray.io/group": group}

        workers = [live_pod(f"ray-gpu-{i}", labels("worker", "gpu"), "RayCluster", "ray") for i in range(2)]
        head = live_pod("ray-head", labels("head", "headgroup"), "RayCluster", "ray")
        return [node(cpu="3"), ray_cluster(spec=spec), head, *workers]

    def test_replicas_are_clamped_and_multiplied_by_hosts(self):
        for group, count in [({"minReplicas": 3, "numOfHosts": 2}, 6), ({"maxReplicas": 1}, 1), ({"suspend": True}, 0)]:
            entry = self.check(ray_cluster(group), [gpu_node()]).workload
            self.assertEqual(roles(entry), [("head", 1, 1), ("gpu", count, count)])

    def test_injected_containers_take_room(self):
        change = ray_cluster(spec={"enableInTreeAutoscaling": True}, cpu="50m")
        self.assertEqual(self.check(change, [node(cpu="1900m")]).workload["verdict"], "runs")
        self.assertEqual(self.check(change, [node(cpu="1899m")]).workload["verdict"], "pending")

    def test_only_recreate_replaces_live_pods(self):
        self.assert_counts(self.check(ray_cluster(image="app:2"), self.live()).workload, "runs", 3, 0, 0)
        change = ray_cluster(spec={"upgradeStrategy": {"type": "Recreate"}}, image="app:2")
        self.assert_counts(self.check(change, self.live()).workload, "runs", 3, 3, 0)

    def test_only_the_autoscaler_takes_its_workers_away(self):
        for spec, left in [({}, 1), ({"enableInTreeAutoscaling": True}, 2)]:
            entry = self.check(ray_cluster({"replicas": 1}, spec), self.live(**spec)).workload
            self.assertEqual(roles(entry)[1], ("gpu", left, 1))

    def test_volcano_is_not_modelled(self):
        change = ray_cluster(gpus=8)
        change["metadata"]["labels"] = {"ray.io/scheduler-name": "volcano"}
        self.assert_says(self.check(change, [gpu_node()]).finding("not-evaluated")["message"], '"volcano"')


class LeaderWorkerSet(CommandTest):
    def update(self, cpus, cpu="1", **rolling):
        pods = [
            live_pod(
                f"llm-{group}-{worker}".removesuffix("-0"),
                {LWS + "name": "llm", LWS + "group-index": str(group), LWS + "worker-index": str(worker)},
                "StatefulSet",
                "llm",
            )
            for group in range(3)
            for worker in range(2)
        ]
        spec = {"rolloutStrategy": {"rollingUpdateConfiguration": rolling}}
        change = leader_worker_set(3, spec=spec, cpu=cpu, image="app:2" if rolling else "app:1")
        return self.check(change, [node(cpu=cpus), leader_worker_set(3), *pods]).workload

    def test_the_size_includes_the_leader(self):
        entry = self.check(leader_worker_set(2, 3), [gpu_node()]).workload
        self.assertEqual(roles(entry), [("leader", 2, 2), ("worker", 4, 4)])
        self.assertEqual(
            sorted(each["pod"] for each in entry["placements"]),
            ["llm-0", "llm-0-1", "llm-0-2", "llm-1", "llm-1-1", "llm-1-2"],
        )

    def test_groups_that_fit_in_part_are_listed(self):
        report = self.check(leader_worker_set(2, 4, gpus=1), [gpu_node(gpus=3)])
        self.assertEqual(
            [(each["name"], each["placed"]) for each in report.workload["partialGroups"]],
            [("group 0", 2), ("group 1", 1)],
        )
        self.assert_says(report.prose, "2 groups fit only in part, holding 3 nvidia.com/gpu")

    def test_each_group_needs_a_domain_of_its_own(self):
        nodes = [gpu_node(f"n{i}", labels={ZONE: zone}) for i, zone in enumerate("aab")]
        exclusive = {LWS + "exclusive-topology": ZONE}
        self.assert_counts(self.check(leader_worker_set(2, 2, exclusive), nodes).workload, "runs", 4, 4, 0)
        self.assert_counts(self.check(leader_worker_set(3, 2, exclusive), nodes).workload, "pending", 6, 4, 1)

    def test_it_rolls_by_group(self):
        self.assert_counts(self.update("6"), "runs", 6, 0, 0)
        self.assert_counts(self.update("6", maxUnavailable=1), "runs", 6, 6, 0)
        self.assert_counts(self.update("6", partition=2), "runs", 6, 2, 0)
        stuck = self.update("6", cpu="2")
        self.assertEqual([stuck[key] for key in ("verdict", "oldPods", "updatedPods")], ["pending", 4, 1])

    def test_a_surge_is_a_whole_group(self):
        self.assert_counts(self.update("8", maxSurge=1, maxUnavailable=0), "runs", 6, 6, 0)
        self.assertEqual(self.update("7", maxSurge=1, maxUnavailable=0)["oldPods"], 6)

    def test_a_huge_count_stops_at_the_first_refusal(self):
        entry = self.check(leader_worker_set(2**31 - 1, 2**31 - 1), [node(), quota({"pods": "3"})]).workload
        self.assertEqual((entry["verdict"], entry["scheduled"]), ("rejected", 3))


class JobSet(CommandTest):
    def test_each_replica_is_a_job(self):
        report = self.check(job_set(replicated("driver", 1, 1), replicated(gpus=1)), [gpu_node(gpus=3)])
        self.assertEqual(roles(report.workload), [("driver", 1, 1), ("work", 3, 4)])
        self.assert_says(report.prose, "4 of 5 pods, holding 3 nvidia.com/gpu")
        self.assertTrue(report.workload["placements"][-1]["pod"].startswith("set-work-1-"))

    def test_each_job_needs_a_domain_of_its_own(self):
        nodes = [gpu_node(f"n{i}", labels={ZONE: zone}) for i, zone in enumerate("aab")]
        exclusive = {"alpha.jobset.sigs.k8s.io/exclusive-topology": ZONE}
        self.assert_counts(
            self.check(job_set(replicated(replicas=3), annotations=exclusive), nodes).workload, "pending", 6, 4, 2
        )

    def test_a_job_that_others_wait_out_does_not_run_beside_them(self):
        after = {"dependsOn": [{"name": "fetch", "status": "Complete"}]}
        report = self.check(job_set(replicated("fetch"), replicated(more=after)), [node()])
        self.assert_counts(report.workload, "runs", 4, 4, 0)
        self.assert_says(report.prose, "fetch in JobSet set")

    def test_a_live_one_keeps_its_jobs(self):
        manifest = job_set(replicated(replicas=1))
        spec = {**replicated(restartPolicy="OnFailure")["template"]["spec"], "completionMode": "Indexed"}
        job = owned(make("batch/v1", "Job", "set-work-0", "default", spec=spec), "JobSet", "set")
        cluster = [node(cpu="2"), manifest, job, *(live_pod(f"p{i}", {}, "Job", "set-work-0") for i in range(2))]
        self.assert_counts(self.check(manifest, cluster).workload, "runs", 2, 0, 0)
        self.assertEqual(
            roles(self.check(job_set(replicated(replicas=1), suspend=True), cluster).workload), [("work", 0, 0)]
        )
        changed = self.check(job_set(replicated(replicas=1, image="app:2")), cluster).workload
        self.assertEqual(changed["verdict"], "invalid")
        self.assertIn("field is immutable", changed["message"])

    def test_claim_templates_and_later_fields_are_no_errors(self):
        jobs = replicated(schedulingGroup={})
        jobs["template"]["spec"]["template"]["spec"]["containers"][0]["volumeMounts"] = [
            {"name": "data", "mountPath": "/data"}
        ]
        claims = [{"metadata": {"name": "data"}}]
        group = leader_worker_set()
        group["spec"]["leaderWorkerTemplate"] |= {
            "workerTemplate": jobs["template"]["spec"]["template"],
            "volumeClaimTemplates": claims,
        }
        report = self.check([job_set(jobs, volumeClaimPolicies=[{"templates": claims}]), group], [node(cpu="8")])
        self.assertEqual(report.verdicts, {"set": "unknown", "llm": "unknown"})

    def test_a_finished_one_makes_no_pods(self):
        manifest = job_set(replicated())
        finished = {**manifest, "status": {"conditions": [{"type": "Completed", "status": "True"}]}}
        self.assert_counts(self.check(manifest, [node(), finished]).workload, "runs", 0, 0, 0)
