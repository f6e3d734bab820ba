"""The counts that podfit predicts under an HPA, against the real controller, which gets no metrics."""

import json

from live import LiveTest, make, workload

from recorder.api import wait_until
from recorder.controlplane import ControlPlane

# Each workload's kind, its replicas, the API version by which its HPA names it, and the count that it ends with.
CASES = {
    "low": ("Deployment", 1, "apps/v1", 2),
    "within": ("Deployment", 3, "apps/v1", 3),
    "high": ("Deployment", 6, "apps/v1", 4),
    "off": ("Deployment", 0, "apps/v1", 0),
    "ordered": ("StatefulSet", 1, "apps/v1", 2),
    "misnamed": ("Deployment", 1, "extensions/v1beta1", 1),
}


class ReplicaBounds(LiveTest):
    def test_an_hpa_keeps_the_count_within_its_bounds(self):
        plane = self.enterContext(ControlPlane(more_controllers=["horizontalpodautoscaling"]))
        objects = []
        for name, (kind, replicas, api_version, _) in CASES.items():
            target = {"apiVersion": api_version, "kind": kind, "name": name}
            spec = {"scaleTargetRef": target, "minReplicas": 2, "maxReplicas": 4}
            objects.append(workload(name, "default", kind, replicas))
            objects.append(make("HorizontalPodAutoscaler", name, "default", "autoscaling/v2", spec=spec))
        change = json.dumps({"apiVersion": "v1", "kind": "List", "items": objects})
        predicted = self.report(plane.kubeconfig, "check", "-", stdin=change).workloads

        def get(kinds):
            return json.loads(plane.kubectl("get", kinds, "-o", "json").stdout)["items"]

        applied = plane.kubectl("apply", "-f-", stdin=change)
        self.assertEqual(applied.returncode, 0, applied.stderr)
        # The controller writes its conditions after it has scaled.
        wait_until("the HPAs", lambda: all(each["status"].get("conditions") for each in get("hpa")))
        real = {each["metadata"]["name"]: each["spec"]["replicas"] for each in get("deployments,statefulsets")}
        self.assertEqual(real, {name: case[-1] for name, case in CASES.items()})
        self.assertEqual({name: each["desired"] for name, each in predicted.items()}, real)
