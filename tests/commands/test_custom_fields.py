"""Fields of custom resources that have the wrong type, or a count that is none."""

from serving import runtime, service
from support import CommandTest, node
from test_argo_rollouts import rollout
from test_knative import knative
from test_training import job_set, leader_worker_set, pytorch_job, ray_cluster, replicated


def numbered(*manifests):
    return [{**each, "metadata": {**each["metadata"], "name": f"m{index}"}} for index, each in enumerate(manifests)]


class CustomFields(CommandTest):
    def verdicts(self, *manifests):
        return list(self.check(numbered(*manifests), [node(cpu="64"), runtime()]).verdicts.values())

    def test_a_quoted_count_is_not_taken_for_the_default(self):
        report = self.check(rollout(replicas="30"), [node()])
        self.assertEqual(
            report.workload["message"],
            'Rollout.argoproj.io "web" is invalid: spec.replicas: Invalid value: "string": '
            'spec.replicas in body must be of type integer: "string"',
        )
        self.assert_points_at(report.finding("invalid-object"), '"replicas": "30"', '"30"')

    def test_each_kind(self):
        manifests = [
            pytorch_job(workers="3"),
            ray_cluster({"numOfHosts": 1.5}),
            ray_cluster(spec={"workerGroupSpecs": {"groupName": "gpu"}}),
            leader_worker_set(size=[2]),
            job_set(replicated(), suspend="false"),
            rollout({"canary": {"steps": [{"setWeight": "20%"}]}}),
            rollout({"canary": {"maxSurge": True}}),
            service(minReplicas="2"),
            knative(annotations={"autoscaling.knative.dev/min-scale": 2}),
        ]
        self.assertEqual(self.verdicts(*manifests), ["invalid"] * len(manifests))

    def test_null_and_either_form_of_a_bound_are_taken(self):
        bounded = rollout({"canary": {"maxSurge": "50%", "maxUnavailable": 1}})
        self.assertEqual(self.verdicts(bounded, ray_cluster({"maxReplicas": None})), ["runs", "runs"])

    def test_a_negative_count_does_not_run(self):
        manifests = [rollout(replicas=-1), leader_worker_set(size=-2), job_set(replicated(replicas=-1))]
        self.assertEqual(self.verdicts(*manifests), ["rejected", "unknown", "unknown"])
        self.assertEqual(self.verdicts(rollout({"canary": {"maxSurge": "3"}})), ["unknown"])

    def test_a_pytorch_job_needs_a_label_for_a_name_and_its_masters_count(self):
        dotted, uncounted = pytorch_job(), pytorch_job()
        dotted["metadata"]["name"] = "llama-3.1"
        del uncounted["spec"]["pytorchReplicaSpecs"]["Master"]["replicas"]
        found = self.check([dotted, uncounted], [node()]).workloads
        self.assert_says(found["llama-3.1"]["message"], 'Invalid value: "llama-3.1": should match: a DNS-1035 label')
        self.assert_says(found["train"]["message"], "spec.pytorchReplicaSpecs[Master].replicas: Forbidden: must be 1")

    def test_the_labels_of_rays_batch_schedulers(self):
        manifests = [ray_cluster() for _ in range(3)]
        labels = ["kai.scheduler/queue", "yunikorn.apache.org/queue", "ray.io/gang-scheduling-enabled"]
        for manifest, label in zip(manifests, labels, strict=True):
            manifest["metadata"]["labels"] = {label: "true"}
        self.assertEqual(self.verdicts(*manifests), ["unknown"] * 3)
