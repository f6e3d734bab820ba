"""KServe's InferenceService and LLMInferenceService, down to their pods."""

from serving import MODE, kserve_config, live_revision, running, runtime, service, sized
from support import GPU, CommandTest, bound, limit_range, make, namespace, node, owned, pod, quota, taint

PREDICTOR = {"app": "isvc.iris-predictor", "serving.kserve.io/inferenceservice": "iris", "component": "predictor"}


def live_predictor(count, cpu="1"):
    """It has more in it than podfit's model of it, as a real one does."""
    container = {"name": "kserve-container", "image": "sklearn:1", "resources": sized(cpu), "env": [{"name": "MORE"}]}
    return running("iris-predictor", PREDICTOR, {"containers": [container]}, count, {"app": PREDICTOR["app"]})


def custom(name="main", **fields):
    return {"containers": [{"name": name, "image": "own:1", **fields}]}


class ServingTest(CommandTest):
    def cpu_of(self, change, cluster=()):
        """What the first pod of each workload requests, as a quota of nothing reports it."""
        report = self.check(change, [node(), quota({"requests.cpu": "0"}), *cluster])
        return {
            name: each["message"].split("requested: requests.cpu=")[1].split(",")[0]
            for name, each in report.workloads.items()
        }


class RuntimeTest(ServingTest):
    def test_selection(self):
        runtimes = [
            runtime("low", "1"),
            runtime("high", "2", priority=2, protocolVersions=["v1"]),
            runtime("off", "3", priority=9, disabled=True),
            runtime("shared", "4", priority=9, multiModel=True),
            runtime("second", "5", priority=3, protocolVersions=["v2"]),
        ]
        change = [
            service("auto"),
            service("named", model={"runtime": "low"}),
            service("protocol", model={"protocolVersion": "v2"}),
            service("older", model=False, sklearn={"storageUri": "s3://a/b"}),
        ]
        self.assertEqual(self.cpu_of(change, runtimes), {"auto": "2", "named": "1", "protocol": "5", "older": "2"})

    def test_a_namespaces_own_runtime_comes_first(self):
        own = runtime("own", "3", "default")
        del own["metadata"]["namespace"]
        cluster = [runtime("all", "2", priority=9), runtime("other", "4", "elsewhere")]
        self.assertEqual(self.cpu_of([own, service()], cluster), {"iris": "3"})

    def test_a_cluster_runtime_that_kustomize_gave_a_namespace_replaces_the_live_one(self):
        changed = runtime(cpu="3")
        changed["metadata"]["namespace"] = "ml"
        self.assertEqual(self.cpu_of([changed, service()], [runtime()]), {"iris": "3"})

    def test_a_missing_runtime_is_refused_only_where_runtimes_are_shown(self):
        change = [service("named", model={"runtime": "sklaern"}), service("auto", model={"modelFormat": {"name": "x"}})]
        report = self.check(change, [node(), runtime()])
        self.assertEqual(report.verdicts, {"named": "rejected", "auto": "rejected"})
        self.assert_says(report.prose, 'did you mean "sklearn"?', "no runtime found to support predictor")
        report = self.check(change, [node()])
        self.assertEqual((report.status, report.verdicts), (0, {"named": "unknown", "auto": "unknown"}))
        self.assert_says(report.prose, "neither the change nor the snapshot")

    def test_a_request_above_an_inherited_limit_points_at_both_lines(self):
        self.write("runtime.json", runtime())
        change = service(model={"resources": {"requests": {"cpu": "4"}}})
        finding = self.check(change, [node()], "runtime.json").finding("pod-rejected")
        self.assertIn("must be less than or equal to cpu limit of 1", finding["kubernetesMessage"])
        labels = {each["location"]["file"]: each for each in finding["labels"]}
        self.assert_points_at(labels["runtime.json"], '"cpu": "1"')
        self.assert_points_at(labels["change.yaml"], '"cpu": "4"')

    def test_a_predictors_tolerations_replace_the_runtimes(self):
        inherited = runtime(tolerations=[{"key": "ml", "operator": "Exists"}], nodeSelector={"pool": "ml"})
        change = [service("kept"), service("replaced", tolerations=[{"key": "other", "operator": "Exists"}])]
        report = self.check(change, [node(labels={"pool": "ml"}, taints=[taint("ml")]), node("n2"), inherited])
        self.assertEqual(report.verdicts, {"kept": "runs", "replaced": "pending"})

    def test_explain_shows_the_layers_in_order(self):
        change = service(mode=None, model={"runtimeVersion": "2", "args": ["--own"]})
        text = self.check(change, [node(), runtime()], "--explain").text
        layers = ["ClusterServingRuntime sklearn", "InferenceService default/iris", "KServe defaults", "Knative"]
        places = [text.index(f". {each}\n") for each in [*layers, "KServe pod webhook"]]
        self.assertEqual(places, sorted(places))
        self.assert_says(text, "sklearn:2", "--name=iris", "--own")


class PodTest(ServingTest):
    def test_what_kserve_adds(self):
        small = {"resources": sized("50m")}
        change = [
            service("download", model=small),
            service("claim", model={**small, "storageUri": "pvc://models/iris"}),
            service("car", model={**small, "storageUri": "oci://models/iris:1"}),
            service("logged", logger={"mode": "all"}),
            service("serverless", mode="Serverless"),
            service("custom", model=False, **custom()),
        ]
        self.assertEqual(
            self.cpu_of(change, [runtime()]),
            {"download": "100m", "claim": "50m", "car": "60m", "logged": "1100m", "serverless": "1025m", "custom": "1"},
        )

    def test_the_configuration_and_a_storage_container_change_it(self):
        config = kserve_config(
            deploy={"defaultDeploymentMode": "RawDeployment"}, inferenceService={"resource": {"cpuRequest": "300m"}}
        )
        spec = {"container": {"resources": sized("3")}, "supportedUriFormats": [{"regex": "^hf://.+"}]}
        storage = make("serving.kserve.io/v1alpha1", "ClusterStorageContainer", "hub", spec=spec)
        change = [
            service("custom", None, False, **custom()),
            service("hub", None, {"storageUri": "hf://a/b"}),
            service("bucket", None),
        ]
        self.assertEqual(
            self.cpu_of(change, [runtime(), config, storage]), {"custom": "300m", "hub": "3", "bucket": "1"}
        )

    def test_a_missing_claim_keeps_the_pod_pending(self):
        report = self.check(service(model={"storageUri": "pvc://models/iris"}), [node(), runtime()])
        self.assertIn('persistentvolumeclaim "models" not found', report.workload["message"])

    def test_each_component_has_its_pods(self):
        more = {"transformer": {**custom(), "minReplicas": 2}, "explainer": {"art": {"type": "SquareAttack"}}}
        self.assert_counts(self.check(service(spec=more), [node(), runtime()]).workload, "runs", 4, 4, 0)

    def test_a_limit_ranges_max_reaches_every_container(self):
        cluster = [node(), runtime(), limit_range(max={GPU: "1"})]
        report = self.check([service(), service("serverless", "Knative")], cluster)
        self.assertEqual(report.verdicts, {"iris": "pending", "serverless": "pending"})
        self.assertIn(f"Insufficient {GPU}", report.workloads["iris"]["message"])

    def test_the_validator(self):
        change = [
            service("crossed", minReplicas=3, maxReplicas=2),
            service("empty", model=False),
            service("both", **custom("kserve-container")),
            service("a.b"),
            service("moved", "Knative"),
        ]
        report = self.check(change, [node(), runtime(), {**service("moved"), "status": {"deploymentMode": "Standard"}}])
        self.assertEqual(set(report.verdicts.values()), {"invalid"})
        self.assertIn("'MinReplicas' cannot be greater than MaxReplicas", report.workloads["crossed"]["message"])

    def test_what_is_not_modelled_is_stated(self):
        change = [service("mesh", "ModelMesh"), service("wide", workerSpec={}), service("slip", model={"resorces": {}})]
        report = self.check(change, [node(), runtime()])
        self.assertEqual(set(report.verdicts.values()), {"unknown"})
        self.assert_says(report.prose, "ModelMesh", "workerSpec", "spec.predictor.model.resorces")
        report = self.check(service(), [node(), runtime(), kserve_config(deploy="{")])
        self.assert_says(report.prose, "data.deploy of ConfigMap models-system/inferenceservice-config")

    def test_values_of_the_wrong_type_get_a_verdict(self):
        odd = [
            service("a", model={"resources": [1], "args": 3, "modelFormat": "x", "runtime": "sklearn"}),
            service("b", None, False, containers="x", minReplicas="two"),
            service("c", None, False, containers=[1], storageUris=[None], labels=[1]),
        ]
        self.assertNotIn("runs", self.check(odd, [node(), runtime()]).verdicts.values())


class UpdateTest(ServingTest):
    def live(self, count=3):
        return [node(cpu="3"), runtime(), service(maxReplicas=5), *live_predictor(count)]

    def test_an_unchanged_service_keeps_the_autoscalers_count(self):
        self.assert_counts(self.check([runtime(), service(maxReplicas=5)], self.live()).workload, "runs", 3, 0, 0)

    def test_a_changed_runtime_or_model_starts_a_rollout(self):
        for change in (
            [runtime(image="sklearn:2"), service(maxReplicas=5)],
            [service(maxReplicas=5, model={"storageUri": "s3://models/next"})],
        ):
            workload = self.check(change, self.live()).workload
            self.assertEqual((workload["verdict"], workload["oldPods"]), ("pending", 3))

    def test_a_stopped_service_has_no_pods(self):
        stopped = service()
        stopped["metadata"]["annotations"]["serving.kserve.io/stop"] = "true"
        self.assert_counts(self.check(stopped, self.live()).workload, "runs", 0, 0, 0)

    def test_knative_mode_overlaps_its_revisions(self):
        container = {"name": "kserve-container", "image": "sklearn@sha256:00", "resources": sized("1")}
        before = service(mode=None, minReplicas=2)
        live = [node(), runtime(), before, *live_revision("iris-predictor", 4, container, 2)]
        self.assert_counts(self.check([runtime(), before], live).workload, "runs", 2, 0, 0)
        self.assert_counts(self.check([runtime(cpu="1100m"), before], live).workload, "pending", 2, 1, 1)

    def test_an_older_block_is_the_model_that_the_webhook_stored(self):
        stored = service(maxReplicas=5, model={"name": "", "resources": {}})
        change = service(maxReplicas=5, model=False, sklearn={"storageUri": "s3://models/iris"})
        self.assertEqual(stored["metadata"]["annotations"], {MODE: "Standard"})
        live = [node(cpu="3"), runtime(), stored, *live_predictor(3)]
        self.assert_counts(self.check(change, live).workload, "runs", 3, 0, 0)


def llm(name="chat", kind="LLMInferenceService", **spec):
    return make("serving.kserve.io/v1alpha2", kind, name, "default", spec={"model": {"uri": "hf://a/b"}, **spec})


class LlmTest(ServingTest):
    def test_configurations_merge_under_the_service(self):
        base = llm("gpu", "LLMInferenceServiceConfig", replicas=2, template=custom(resources={"limits": {GPU: "1"}}))
        change = llm(baseRefs=[{"name": "gpu"}], template=custom(resources=sized("1")), router={"scheduler": {}})
        self.assert_counts(self.check([base, change], [node(offers={GPU: "2"})]).workload, "runs", 3, 3, 0)
        self.assert_counts(self.check([base, change], [node(offers={GPU: "1"})]).workload, "pending", 3, 2, 1)

    def test_a_preset_with_template_expressions(self):
        probe = {"httpGet": {"port": 8000, "scheme": "{{ if .GlobalConfig.EnableTLS }}HTTPS{{else}}HTTP{{- end }}"}}
        template = custom(resources=sized("2"), livenessProbe=probe, args=["{{ .Spec.Model.Name }}"])
        preset = llm("kserve-config-llm-template", "LLMInferenceServiceConfig", template=template)
        preset["metadata"]["namespace"] = "kserve"
        self.assertEqual(self.cpu_of(llm(), [preset]), {"chat": "2"})

    def test_prefill_runs_and_the_rest_is_stated(self):
        change = [
            llm("split", prefill={"replicas": 2}),
            llm("wide", worker=custom()),
            llm("lost", baseRefs=[{"name": "absent"}]),
            llm("templated", template={"nodeSelector": {"pool": "{{ .Spec.Model.Name }}"}}),
        ]
        report = self.check(change, [node()])
        self.assert_counts(report.workloads.pop("split"), "runs", 3, 3, 0)
        self.assertEqual({each["verdict"] for each in report.workloads.values()}, {"unknown"})

    def wide(self, gpus="2", **more):
        worker = custom(resources={"limits": {GPU: gpus}})
        leader = custom(resources={"limits": {GPU: "1"}})
        return llm(template=leader, worker=worker, parallelism={"data": 6, "dataLocal": 2}, **more)

    def test_a_worker_makes_groups_of_data_over_data_local(self):
        entry = self.check(self.wide(replicas=2), [node(offers={GPU: "10"})]).workload
        self.assertEqual([(each["name"], each["running"]) for each in entry["roles"]], [("leader", 2), ("worker", 4)])
        report = self.check(self.wide(), [node(offers={GPU: "4"})])
        self.assert_counts(report.workload, "pending", 3, 2, 1)
        self.assert_points_at(report.finding("pod-pending"), f'"{GPU}": "2"')

    def test_live_groups_roll_only_for_a_change(self):
        def member(index):
            own = {"name": "chat-kserve-mn", "group-index": "0", "worker-index": str(index)}
            labels = {f"leaderworkerset.sigs.k8s.io/{key}": value for key, value in own.items()}
            return owned(bound(pod(f"chat-{index}", labels, cpu="100m", gpus=1)), "StatefulSet", "chat-kserve-mn-0")

        live = [node(offers={GPU: "5"}), self.wide(), *map(member, range(3))]
        self.assert_counts(self.check(self.wide(), live).workload, "runs", 3, 0, 0)
        self.assert_counts(self.check(self.wide("3"), live).workload, "pending", 3, 2, 1)

    def test_the_shipped_presets_pass_pod_security(self):
        restricted = namespace(labels={"pod-security.kubernetes.io/enforce": "restricted"})
        change = llm(prefill={"replicas": 1}, router={"scheduler": {}})
        self.assert_counts(self.check(change, [node(), restricted]).workload, "runs", 3, 3, 0)
