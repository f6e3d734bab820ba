"""podfit capacity against kubectl describe node, and its count against the real scheduler."""

import json
import re
import unittest

from live import LiveTest, make, node, pod_spec, workload

from recorder.controlplane import ControlPlane
from recorder.driver import Driver
from recorder.loading import load_cluster


def container(name, cpu, memory, **fields):
    resources = {"requests": {"cpu": cpu, "memory": memory}, "limits": {"cpu": "3", "memory": "1Gi"}}
    return {"name": name, "image": "app:1", "resources": resources, **fields}


class Capacity(LiveTest):
    def kubectl(self, *arguments, stdin=""):
        done = self.plane.kubectl(*arguments, stdin=stdin)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def apply(self, manifest):
        self.kubectl("apply", "-f-", stdin=json.dumps(manifest))
        self.driver.run_freely()

    def test_the_figures_and_the_count_are_the_cluster_s(self):
        self.plane = self.enterContext(ControlPlane(users=["reader", "tenant"]))
        self.driver = Driver(self.plane)
        load_cluster(self.plane, self.driver, [node("n1"), node("n2", "3")])
        self.plane.grant("reader", "cluster-admin")
        self.plane.grant("tenant", "system:kube-dns")
        starters = [container("proxy", "150m", "64Mi", restartPolicy="Always"), container("setup", "700m", "10Mi")]
        spec = {"nodeName": "n1", "initContainers": starters, "containers": [container("app", "200m", "300Mi")]}
        self.apply(make("Pod", "mixed", "default", spec=spec))
        self.apply(make("Pod", "done", "default", spec=pod_spec("1", nodeName="n1", restartPolicy="Never")))
        self.kubectl("patch", "pod/done", "--subresource=status", "-p", '{"status": {"phase": "Succeeded"}}')
        self.apply(workload("web", "default", replicas=2, cpu="450m"))

        reader = self.plane.write_kubeconfig("reader")
        nodes = self.report(reader, "capacity").data["nodes"]
        self.assertEqual([each["name"] for each in nodes], ["n1", "n2"])
        for each in nodes:
            described = self.kubectl("describe", "node", each["name"]).partition("Allocated resources")[2]
            for resource, units in (("cpu", {"m": 1, "": 1000}), ("memory", {"Mi": 1 << 20, "Gi": 1 << 30, "": 1})):
                line = re.search(rf"^\s+{resource} .*", described, re.MULTILINE)[0]
                theirs = [int(number) * units[unit] for number, unit in re.findall(r"(\d+)(\w*) \(", line)]
                self.assertEqual([each["resources"][resource][key] for key in ("requested", "limits")], theirs)

        web = json.dumps(workload("web", "default", cpu="450m"))
        fits = self.report(reader, "capacity", "--for", "-", stdin=web).data["fits"]
        self.apply(workload("web", "default", replicas=2 + fits + 1, cpu="450m"))
        pods = json.loads(self.kubectl("get", "pods", "-l", "app=web", "-o", "json"))["items"]
        self.assertEqual(sum("nodeName" in each["spec"] for each in pods), 2 + fits)

        refused = self.podfit(self.plane.write_kubeconfig("tenant"), "capacity")
        self.assertEqual((refused.returncode, refused.stdout), (2, ""))
        self.assertIn("may not list all nodes", refused.stderr)


if __name__ == "__main__":
    unittest.main()
