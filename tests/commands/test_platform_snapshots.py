"""What a snapshot withholds of operators' resources and policies, and that its answers are those of a plain dump."""

import json

import test_argo_rollouts as argo
import test_knative as knative
import test_kyverno as kyverno
import test_withholding as withholding
from mock_api import Reply
from serving import kserve_config, live_revision, running, runtime, service, sized
from support import basics, deployment, make, node
from test_training import job_set, leader_worker_set, pytorch_job, ray_cluster, replicated

SECRET = withholding.SECRET
ENV = [{"name": "TOKEN", "value": SECRET}]
RUNS = {"env": ENV, "args": [f"--token={SECRET}"]}
SIGNED = f"https://models.example/iris?sig={SECRET}"
CONTAINERS = [{"name": "app", "image": "app:1", "resources": {"requests": {"cpu": "1"}}, **RUNS}]


def mutation(name, context=(), **body):
    return kyverno.policy(kyverno.rule(mutate=body, context=list(context)), name=name)


def cel_policy(name, expression):
    pods = {"apiGroups": [""], "operations": ["CREATE"], "resources": ["pods"]}
    spec = {
        "matchConstraints": {"resourceRules": [pods]},
        "mutations": [{"applyConfiguration": {"expression": expression}}],
    }
    return make("policies.kyverno.io/v1", "MutatingPolicy", name, spec=spec)


def webhook(name, home):
    hooks = [{"name": name, "clientConfig": {"service": {"name": "webhook", "namespace": home}}}]
    return make("admissionregistration.k8s.io/v1", "MutatingWebhookConfiguration", name, webhooks=hooks)


class CustomKinds(withholding.AnyKinds):
    """Also announces the custom kinds that it holds, and keeps apart those of one name in two groups."""

    def reply_to(self, request):
        parts = request.path.split("/")
        version = "/".join(parts[2:4]) if parts[1] == "apis" else "v1"
        held = [each for each in self.objects if each["apiVersion"] == version]
        if parts[1] == "apis" and len(parts) == 4 and held:
            kinds = {each["kind"]: "namespace" in each["metadata"] for each in held}
            listed = [{"kind": k, "name": withholding.plural(k), "namespaced": inside} for k, inside in kinds.items()]
            return Reply({"kind": "APIResourceList", "groupVersion": version, "resources": listed})
        reply = super().reply_to(request)
        if "items" in reply.body:
            reply.body["items"] = [each for each in reply.body["items"] if each in held]
        return reply


class PlatformSnapshots(withholding.SnapshotTest):
    def serve(self):
        return self.enterContext(CustomKinds([*basics(), node()], identity=None))

    def both(self, change, *cluster):
        """The reports against a snapshot of the cluster, and against a dump of it."""
        self.assertNotIn(b"s3cr3t", self.take(*cluster))
        return self.against_saved(change), self.check(change, self.api.objects)

    def test_no_secret_is_saved(self):
        steps = [
            {"analysis": {"args": ENV}},
            {"setHeaderRoute": {"match": [{"headerName": "Key", "headerValue": {"exact": SECRET}}]}},
            {"plugin": {"name": "gate", "config": {"key": SECRET}}},
        ]
        ray = {"gcsFaultToleranceOptions": {"redisPassword": {"value": SECRET}}, "autoscalerOptions": {"env": ENV}}
        patch = f"- {{op: add, path: PATH, value: {SECRET}}}"
        objects = [
            service(model={"storageUri": SIGNED, **RUNS}, logger={"url": f"http://me:{SECRET}@log"}),
            service("stored", model={"storage": {"parameters": {"key": SECRET}}}, storageUris=[{"uri": SIGNED}]),
            runtime(containers=CONTAINERS, mirrors=[SIGNED]),
            kserve_config(logger={"defaultUrl": SIGNED}, credentials={"key": SECRET}),
            make(
                "serving.kserve.io/v1alpha2", "LLMInferenceService", "llm", "default", spec={"model": {"uri": SIGNED}}
            ),
            knative.knative(
                annotations={"config.linkerd.io/proxy-additional-env": json.dumps(ENV)}, containers=CONTAINERS
            ),
            argo.rollout({"canary": {"steps": steps}}, containers=CONTAINERS),
            pytorch_job(containers=CONTAINERS),
            ray_cluster({"rayStartParams": {"redis-password": SECRET}}, ray, containers=CONTAINERS),
            leader_worker_set(containers=CONTAINERS),
            job_set(replicated(containers=CONTAINERS)),
            make(
                "keda.sh/v1alpha1", "ScaledObject", "web", "default", spec={"triggers": [{"metadata": {"key": SECRET}}]}
            ),
            mutation("anchor", [{"name": "a", "apiCall": {"data": ENV}}], **kyverno.each_container(**{"+(env)": ENV})),
            mutation("data", patchStrategicMerge={"stringData": {"password": SECRET}, "+(data)": {"key": SECRET}}),
            mutation("patch", patchesJson6902=patch.replace("PATH", "/spec/containers/0/env/0/value")),
            mutation("patch-data", patchesJson6902=patch.replace("PATH", "/stringData/password")),
            cel_policy(
                "env", f'Object.spec.containers{{env: [Object.spec.containers.env{{name: "A", value: "{SECRET}"}}]}}'
            ),
            cel_policy("args", f"Object.spec.containers{{args: ['-t', '{SECRET}']}}"),
            cel_policy("note", f'Object.metadata{{annotations: Object.metadata.annotations{{"key": "{SECRET}"}}}}'),
        ]
        saved = json.loads(self.take(*objects))["items"]
        self.assertEqual([each["metadata"]["name"] for each in saved if SECRET in json.dumps(each)], [])
        self.assertLessEqual({each["kind"] for each in objects}, {each["kind"] for each in saved})

    def test_what_is_unchanged_starts_no_rollout(self):
        model = service(model={"storageUri": SIGNED, **RUNS})
        server = {"name": "kserve-container", "image": "sklearn:1", "resources": sized("1"), **RUNS}
        labels = {"app": "isvc.iris-predictor"}
        served = knative.knative("hello", containers=CONTAINERS)
        rollout = argo.rollout(argo.BLUE_GREEN, 1, containers=CONTAINERS)
        cluster = [runtime(containers=[server]), model, *running("iris-predictor", labels, {"containers": [server]}, 1)]
        cluster += [served, *live_revision("hello", 1, CONTAINERS[0], 1), *argo.live(rollout)]
        for report in self.both([model, served, rollout], *cluster):
            found = {name: (each["verdict"], each["scheduled"]) for name, each in report.workloads.items()}
            self.assertEqual(found, dict.fromkeys(["iris", "hello", "web"], ("runs", 0)), report.text)

    def test_a_policy_works_or_is_said_not_to(self):
        sized_up = mutation("sized", **kyverno.each_container(env=ENV, resources={"requests": {"cpu": "9"}}))
        patch = mutation(
            "patch", patchesJson6902=json.dumps([{"op": "add", "path": "/spec/containers/0/env", "value": ENV}])
        )
        saved, dumped = self.both(deployment(), sized_up, patch)
        self.assertEqual([saved.verdicts, dumped.verdicts], [{"web": "pending"}] * 2)
        self.assert_says(saved.finding("not-evaluated")["message"], "ClusterPolicy patch", "withholds")

    def test_a_patch_that_adds_a_sidecar_is_not_passed_over(self):
        sidecar = {**CONTAINERS[0], "name": "agent", "resources": {"requests": {"cpu": "9"}}}
        patch = json.dumps([{"op": "add", "path": "/spec/containers/-", "value": sidecar}])
        saved, dumped = self.both(
            deployment(automountServiceAccountToken=False), mutation("agent", patchesJson6902=patch)
        )
        self.assertEqual([saved.verdicts, dumped.verdicts], [{"web": "unknown"}, {"web": "pending"}])

    def test_cel_that_adds_a_sidecar_still_shows_it(self):
        sidecar = f'Object.spec.containers{{name: "agent", image: "agent:1", args: ["{SECRET}"]}}'
        for report in self.both(deployment(), cel_policy("agent", sidecar)):
            self.assertEqual(report.verdicts, {"web": "unknown"})

    def test_settings_that_cannot_be_read_are_named(self):
        hook = webhook("inferenceservice.kserve-webhook-server.pod-mutator", "models-system")
        self.take(hook, runtime(), kserve_config(deploy={}), node("n2"))
        self.assertNotIn("not-evaluated", self.against_saved(service()).rules)
        self.forbid("/configmaps", "/inferenceservice-config")
        self.take()
        report = self.against_saved([service(), deployment()])
        self.assertEqual(report.verdicts, {"iris": "runs", "web": "runs"})
        self.assert_says(
            report.finding("not-evaluated")["message"],
            "ConfigMap models-system/inferenceservice-config may act on InferenceService default/iris: ",
            "shipped defaults",
        )
