"""Custom resources that .podfit.yaml describes under `kinds`."""

import pathlib

from support import CommandTest, bound, make, node, owned, pod_spec

SIMPLE = "- {kind: Server.example.com, template: spec.template, replicas: spec.size}"


def server(size=2, name="web", **fields):
    return make(
        "example.com/v1", "Server", name, "default", spec={"size": size, "template": {"spec": pod_spec(**fields)}}
    )


def custom(**spec):
    return make("example.com/v1", "Server", "web", "default", spec=spec)


class DescribedKinds(CommandTest):
    def describe(self, entries):
        self.write(".podfit.yaml", f"version: 1\nsets: []\nkinds:\n{entries}\n")

    def test_an_unknown_kind_points_at_the_setting(self):
        self.assert_says(self.check(server(), [node()]).finding("not-evaluated")["message"], "kinds in .podfit.yaml")

    def test_a_template_and_a_count(self):
        self.describe(SIMPLE)
        report = self.check([server(), server(1, "big", cpu="9")], [node()])
        self.assert_counts(report.workloads["web"], "runs", 2, 2, 0)
        self.assert_points_at(report.finding("pod-pending"), '"cpu": "9"')

    def test_several_roles_with_indexes_dotted_keys_and_a_bare_spec(self):
        self.describe(
            "- kind: Server.example.com\n  pods:\n"
            "  - {name: front, template: 'spec[\"a.b\"]'}\n"
            "  - {name: pool, template: 'spec.pools[1].template', replicas: '.spec.pools[1].size'}\n"
            "  - {name: cache, template: spec.cache, optional: true}"
        )
        entry = self.check(custom(**{"a.b": pod_spec()}, pools=[{}, server(5)["spec"]]), [node()]).workload
        self.assertEqual(
            entry["roles"],
            [{"name": "front", "desired": 1, "running": 1}, {"name": "pool", "desired": 5, "running": 3}],
        )

    def test_no_pods_is_said_by_an_empty_list(self):
        self.describe("- {kind: Server.example.com, pods: []}")
        report = self.check(server(), [node()])
        self.assertEqual((report.workload["verdict"], report.rules), ("runs", []))

    def test_a_path_that_leads_nowhere_is_said(self):
        self.describe(SIMPLE)
        report = self.check(custom(size=1), [node()])
        self.assertEqual(report.workload["verdict"], "unknown")
        self.assert_says(report.prose, "no pod template at spec.template", ".podfit.yaml:4")
        self.assert_says(self.check(server(None), [node()]).prose, "spec.size", "one pod is assumed")
        self.assertEqual(self.check(server("many"), [node()]).workload["verdict"], "unknown")

    def test_live_pods_under_a_chain_of_owners_count_once(self):
        self.describe(SIMPLE)
        between = owned(make("example.com/v1", "Shard", "shard", "default"), "Server", "web")
        stateful = owned(make("apps/v1", "StatefulSet", "pods", "default"), "Shard", "shard")
        pods = [
            owned(bound(make("v1", "Pod", f"p{i}", "default", spec=pod_spec())), "StatefulSet", "pods")
            for i in range(2)
        ]
        cluster = [node(cpu="3"), server(), between, stateful, *pods]
        self.assert_counts(self.check(server(), cluster).workload, "runs", 2, 0, 0)
        self.assert_counts(self.check(server(4), cluster).workload, "pending", 4, 1, 1)
        self.assert_counts(self.check(server(3, image="app:2"), cluster).workload, "runs", 3, 3, 0)

    def test_a_circle_of_owners_ends(self):
        self.describe(SIMPLE)
        circle = owned(make("example.com/v1", "Shard", "shard", "default"), "Shard", "shard")
        stray = owned(bound(make("v1", "Pod", "stray", "default", spec=pod_spec())), "Shard", "shard")
        self.assert_counts(self.check(server(), [node(), circle, stray]).workload, "runs", 2, 2, 0)

    def test_faulty_descriptions_are_errors(self):
        faults = {
            "- {kind: Server, template: spec}": "as Kind.group",
            "- {template: spec}": "as Kind.group",
            "- {kind: Deployment.apps, template: spec}": "models Deployment.apps itself",
            "- {kind: Rollout.argoproj.io, template: spec}": "models Rollout.argoproj.io itself",
            "- {kind: A.b}": "expected template",
            "- {kind: A.b, templat: spec}": 'did you mean "template"',
            "- {kind: A.b, template: 'spec..a'}": "expected a path",
            "- {kind: A.b, template: 'spec[*]'}": "expected a path",
            "- {kind: A.b, template: spec, replicas: 3}": "expected a path",
            "- {kind: A.b, template: spec, pods: []}": "either pods",
            "- {kind: A.b, pods: [{template: spec}]}": "needs a name",
            " [{kind: A.b, pods: []}, {kind: A.b, pods: []}]": "described twice",
        }
        change = self.write("change.yaml", server())
        for entries, words in faults.items():
            self.describe(entries)
            self.assert_cannot_run(self.podfit("check", change), ".podfit.yaml:4:", words)

    def test_version_1_opens(self):
        workers = {"Worker": {"replicas": 3, "template": {"spec": pod_spec()}}}
        change = make("kubeflow.org/v1", "TFJob", "train", "default", spec={"tfReplicaSpecs": workers})
        settings = pathlib.Path(__file__).parents[1] / "formats/settings-v1.yaml"
        self.assert_counts(self.check(change, [node()], "--config", settings).workload, "runs", 3, 3, 0)
