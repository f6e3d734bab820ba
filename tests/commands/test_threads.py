"""The number of threads changes no result. PODFIT_THREADS makes even small work use them."""

import json

import yaml

from support import ZONE, CommandTest, basics, deployment, live_deployment, make, node, pod_rule, quota, to_text


def busy_cluster():
    """Tight enough that outages do harm, with more objects than the reader hands over at once."""
    names = [f"n{index}" for index in range(9)]
    objects = [*basics(), quota({"pods": "100"})]
    objects += [node(name, cpu="4", labels={ZONE: f"z{index % 3}"}) for index, name in enumerate(names)]
    for index in range(9):
        app = f"app{index}"
        rule = {"maxSkew": 1, "topologyKey": ZONE, "whenUnsatisfiable": "DoNotSchedule"}
        rules = [
            {"affinity": pod_rule("podAntiAffinity", app)},
            {"topologySpreadConstraints": [rule | {"labelSelector": {"matchLabels": {"app": app}}}]},
            {},
        ]
        objects += live_deployment(deployment(app, 3, **rules[index % 3]), (names * 2)[index : index + 3])
    return objects + [make("v1", "ServiceAccount", f"account{index}", "default") for index in range(600)]


class Threads(CommandTest):
    def same_on_any_threads(self, *arguments):
        runs = []
        for count in ("1", "2", "5"):
            self.environment["PODFIT_THREADS"] = count
            done = self.podfit(*arguments)
            runs.append((done.returncode, done.stdout, done.stderr))
        self.assertEqual(runs[1], runs[0])
        self.assertEqual(runs[2], runs[0])
        return runs[0]

    def test_outages(self):
        self.write("cluster.json", busy_cluster())
        for flags in ([], ["--drain"]):
            with self.subTest(flags=flags):
                _, report, _ = self.same_on_any_threads(
                    "outage", "--cluster", "cluster.json", "--no-fixes", "-o", "json", *flags
                )
                self.assertEqual(len(json.loads(report)["scenarios"]), 12)
                self.assertTrue(json.loads(report)["findings"])

    def test_documents_keep_their_order_and_lines_wherever_the_file_is_cut(self):
        self.write("cluster.json", busy_cluster())
        documents = [yaml.safe_dump(json.loads(json.dumps(deployment(f"new{index}", 2)))) for index in range(8)]
        for separator in ("---\n", "---\n---\n", "---\n# note\n---\n"):
            with self.subTest(separator=separator):
                self.write("change.yaml", separator.join(each + "kind: Deployment\n" for each in documents))
                _, text, _ = self.same_on_any_threads("check", "change.yaml", "--cluster", "cluster.json", "-o", "json")
                report = json.loads(text)
                self.assertEqual([each["name"] for each in report["workloads"]], [f"new{index}" for index in range(8)])
                self.assertEqual(sum(each["rule"] == "duplicate-key" for each in report["findings"]), 8)

    def test_the_files_of_a_folder_keep_their_order_and_first_fault(self):
        """There are more files than are parsed ahead at once, and one is too large for that."""
        names = [f"app{index:03}" for index in range(270)]
        deployments = names[::53]
        (self.folder / "deploy").mkdir()
        for name in names:
            manifest = deployment(name) if name in deployments else make("v1", "ConfigMap", name, "default")
            padding = "#" * 40_000 + "\n" if name == deployments[1] else ""
            self.write(f"deploy/{name}.yaml", padding + json.dumps(manifest))
        self.write("deploy/other.yaml", "not: [a manifest\n")
        _, text, _ = self.same_on_any_threads("check", "deploy", "deploy/app000.yaml", "-o", "json")
        self.assertEqual([each["name"] for each in json.loads(text)["workloads"]], deployments)
        for name in ("app200", "app100"):
            self.write(f"deploy/{name}.yaml", "apiVersion: v1\nkind: ]\n")
        status, _, complaint = self.same_on_any_threads("check", "deploy")
        self.assertEqual(status, 2)
        self.assertIn("app100.yaml:2:", complaint)

    def test_the_first_fault_of_a_manifest_is_the_one_named(self):
        self.write("change.yaml", "---\n".join(["a: 1\n"] * 5 + ["b: ]\n"] + ["a: 1\n"] * 5 + ["c: ]\n"]))
        status, _, complaint = self.same_on_any_threads("check", "change.yaml")
        self.assertEqual(status, 2)
        self.assertIn("change.yaml:11:", complaint)

    def test_the_first_fault_of_a_snapshot_is_the_one_named(self):
        objects = busy_cluster()
        for place, cause in ((3, "not a quantity"), (len(objects) - 9, "not a quantity"), (None, "cut off")):
            with self.subTest(place=place):
                spoiled = objects if place is None else [*objects[:place], node("bad", cpu="lots"), *objects[place:]]
                self.write("cluster.json", to_text(spoiled)[:-40])
                status, _, complaint = self.same_on_any_threads("capacity", "--cluster", "cluster.json")
                self.assertEqual(status, 2)
                self.assertIn(cause, complaint)

    def test_a_bad_count_is_refused(self):
        for count in ("0", "two", "65"):
            self.environment["PODFIT_THREADS"] = count
            done = self.podfit("rules")
            self.assertEqual(done.returncode, 2)
            self.assertIn("PODFIT_THREADS", done.stderr)
