"""podfit's refusal of a mistyped field in a custom resource, against the API server's own."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

from recorder.controlplane import ControlPlane

COUNT = {"type": "integer", "format": "int32"}


def mapping(**properties):
    return {"type": "object", "properties": properties}


GROUPS = {"type": "array", "items": mapping(replicas=COUNT)}
SCHEMA = mapping(spec=mapping(suspend={"type": "boolean"}, workerGroupSpecs=GROUPS))
DEFINITION = {
    "apiVersion": "apiextensions.k8s.io/v1",
    "kind": "CustomResourceDefinition",
    "metadata": {"name": "rayclusters.ray.io"},
    "spec": {
        "group": "ray.io",
        "scope": "Namespaced",
        "names": {"kind": "RayCluster", "plural": "rayclusters"},
        "versions": [{"name": "v1", "served": True, "storage": True, "schema": {"openAPIV3Schema": SCHEMA}}],
    },
}


class MistypedFields(unittest.TestCase):
    def test_the_cause_is_the_servers(self):
        plane = self.enterContext(ControlPlane())
        path = Path(self.enterContext(tempfile.TemporaryDirectory())) / "object.json"
        path.write_text(json.dumps(DEFINITION))
        plane.kubectl("create", "-f", str(path)).check_returncode()
        plane.kubectl("wait", "--for=condition=Established", "crd/rayclusters.ray.io").check_returncode()
        groups = [[{"replicas": "3"}], [{"replicas": 1.5}], [{"replicas": True}], {"replicas": 1}]
        for spec in [{"suspend": "true"}, *({"workerGroupSpecs": each} for each in groups)]:
            with self.subTest(spec):
                cluster = {"apiVersion": "ray.io/v1", "kind": "RayCluster", "metadata": {"name": "ray"}, "spec": spec}
                path.write_text(json.dumps(cluster))
                command = [os.environ["PODFIT"], "check", str(path), "-o", "json"]
                environment = os.environ | {"KUBECONFIG": str(plane.kubeconfig)}
                done = subprocess.run(command, capture_output=True, env=environment, check=False)
                (workload,) = json.loads(done.stdout)["workloads"]
                said = plane.kubectl("create", "--validate=false", "-f", str(path)).stderr
                self.assertIn(workload["message"].removeprefix('RayCluster.ray.io "ray" is invalid: '), said)
