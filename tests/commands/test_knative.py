"""A Knative Service: its queue-proxy, its features, and its revisions."""

from serving import knative_config, live_revision
from support import GPU, CommandTest, limit_range, make, node, quota

SCALE = "autoscaling.knative.dev/"
QUEUE = "queue.sidecar.serving.knative.dev/"


def container(image="app:1", cpu="1", **fields):
    return {"image": image, "resources": {"requests": {"cpu": cpu}}, **fields}


def knative(name="web", annotations=None, traffic=None, containers=None, **spec):
    pod = {"containers": containers or [container()], **spec}
    body = {"template": {"metadata": {"annotations": annotations or {}}, "spec": pod}}
    return make("serving.knative.dev/v1", "Service", name, "default", spec={**body, "traffic": traffic or []})


def live(count, annotations=None):
    """As Knative's webhook has stored it, with its third revision."""
    stored = container(name="user-container", readinessProbe={"successThreshold": 1, "tcpSocket": {"port": 0}})
    service = knative("web", annotations, None, [stored], containerConcurrency=0, timeoutSeconds=300)
    return [service, *live_revision("web", 3, container("app@sha256:00", name="user-container"), count)]


class PodTest(CommandTest):
    def requested(self, change, *cluster):
        report = self.check(change, [node(), quota({"requests.cpu": "0"}), *cluster])
        return [
            each["message"].split("requested: requests.cpu=")[1].split(",")[0] for each in report.workloads.values()
        ]

    def test_queue_proxy(self):
        change = [
            knative("a"),
            knative("b", {QUEUE + "cpu-resource-request": "200m"}),
            knative("c", {QUEUE + "resource-percentage": "5"}),
            knative("d", {QUEUE + "resource-percentage": "50"}),
        ]
        self.assertEqual(self.requested(change), ["1025m", "1200m", "1050m", "1100m"])

    def test_the_clusters_settings(self):
        settings = [
            knative_config("deployment", {"queue-sidecar-cpu-request": "40m", "_example": "x"}),
            knative_config("defaults", {"revision-cpu-request": "400m"}),
            knative_config("defaults", {"default-timeout-minutes": "60"}, "a-tekton"),
        ]
        self.assertEqual(self.requested(knative(containers=[{"image": "app:1"}]), *settings), ["440m"])

    def test_probes_need_no_port_and_containers_no_name(self):
        server = container(ports=[{"name": "h2c", "containerPort": 81}], readinessProbe={"httpGet": {"path": "/"}})
        report = self.check(knative(containers=[container(), server], timeoutSeconds=9), [node()], "--explain")
        self.assert_counts(report.workload, "runs", 1, 1, 0)
        self.assertIn("user-container-1", report.text)

    def test_a_field_is_refused_only_if_its_feature_is_seen_to_be_off(self):
        change = knative(nodeSelector={"pool": "a"})
        nodes = [node(labels={"pool": "a"})]
        self.assertEqual(self.check(change, nodes).workload["verdict"], "runs")
        enabled = knative_config("features", {"kubernetes.podspec-nodeselector": "Enabled"})
        self.assertEqual(self.check(change, [*nodes, enabled]).workload["verdict"], "runs")
        report = self.check(change, [*nodes, knative_config("features", {"_example": "x"})])
        self.assertEqual(report.workload["verdict"], "invalid")
        self.assertIn("must not set the field(s): spec.template.spec.nodeSelector", report.workload["message"])

    def test_it_is_not_a_core_service(self):
        self.write(".podfit.yaml", "version: 1\n")
        report = self.check(knative(), [node(), quota({"services": "0"})])
        self.assertEqual(report.workload["verdict"], "runs")
        self.assertNotIn("selects-nothing", report.rules)


class RevisionTest(CommandTest):
    def test_the_first_count(self):
        change = [knative("a", {SCALE + "initial-scale": "3"}), knative("b", {SCALE + "minScale": "2"}), knative("c")]
        report = self.check(change, [node(cpu="8")])
        self.assertEqual([each["desired"] for each in report.workloads.values()], [3, 2, 1])

    def test_an_unchanged_service_makes_no_revision(self):
        self.assert_counts(self.check(knative(), [node(), *live(3)]).workload, "runs", 3, 0, 0)

    def test_revisions_overlap_fully(self):
        least = {SCALE + "min-scale": "2"}
        change = knative("web", least, containers=[container("app:2")])
        stuck = self.check(change, [node(), *live(2, least)]).workload
        self.assertEqual((stuck["verdict"], stuck["updatedPods"], stuck["oldPods"]), ("pending", 1, 2))
        done = self.check(change, [node(cpu="5"), *live(2, least)]).workload
        self.assertEqual((done["verdict"], done["updatedPods"], done["oldPods"]), ("runs", 2, 0))
        self.assertTrue(done["placements"][0]["pod"].startswith("web-00004-deployment-"))

    def test_a_revision_with_traffic_keeps_its_room(self):
        canary = [{"revisionName": "web-00003", "percent": 90}, {"latestRevision": True, "percent": 10}]
        for traffic, verdict in ((None, "runs"), (canary, "pending")):
            change = [knative("web", None, traffic, [container("app:2")]), knative("worker")]
            self.assertEqual(self.check(change, [node(), *live(2)]).verdicts["worker"], verdict)

    def test_a_service_at_zero_is_checked_for_its_cold_start(self):
        report = self.check([limit_range(max={GPU: "1"}), knative()], [node(), *live(0)])
        self.assertEqual((report.status, report.workload["verdict"]), (1, "pending"))
        self.assertIn("It scales to zero", report.prose)
        report = self.check([quota({"pods": "0"}), knative()], [node(), *live(0)])
        self.assertEqual(report.finding("pod-rejected")["severity"], "error")
