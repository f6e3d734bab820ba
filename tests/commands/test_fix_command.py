"""`podfit fix`: the diff that it prints, and what it does to files."""

import json
import os
import resource
import shutil
import subprocess
import unittest

from support import (
    GPU,
    PROGRAM,
    CommandTest,
    basics,
    deployment,
    limit_range,
    live_deployment,
    make,
    node,
    pod_rule,
    taint,
    to_text,
)

# Its restart policy has a safe fix.
JOB = """\
# Nächtlicher Lauf 🌙
apiVersion: batch/v1
kind: Job
metadata: {name: task}

spec:
    template:
        spec:
            restartPolicy: 'Always'   # why not?
            containers:
            -   name: app
                image: "app:1"
"""
FIXED_JOB = JOB.replace("Always", "OnFailure")

# Its request has an unsafe fix.
POD = """\
apiVersion: v1
kind: Pod
metadata:
  name: big
spec:
  containers:
    - name: app
      image: app:1
      resources:
        requests: {memory: 20Gi, cpu: "1"}  # measured
"""
FIXED_POD = POD.replace("20Gi", "16Gi")

RANGE = f"""\
apiVersion: v1
kind: LimitRange
metadata:
  name: bounds
spec:
  limits:
    - type: Container
      max:
        cpu: 2  # keep this
        {GPU}: 1
"""


class FixTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.use(node())

    def use(self, *cluster):
        self.write("cluster.json", [*basics(), *cluster])

    def put(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def fix(self, *arguments, status=0, stdin=""):
        done = self.podfit("fix", "--cluster", "cluster.json", *arguments, stdin=stdin)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done

    def files(self):
        return {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}

    def assert_holds(self, name, content):
        self.assertEqual((self.folder / name).read_bytes(), content if isinstance(content, bytes) else content.encode())

    def assert_settled(self, *paths):
        self.assertEqual(self.report(*paths, "--cluster", "cluster.json").status, 0)
        before = self.files()
        self.fix(*paths, "--write", "--unsafe")
        self.assertEqual(self.files(), before)

    def assert_rewrites(self, before, after, name="app.yaml"):
        self.put(name, before)
        self.fix(name, "--write", "--unsafe")
        self.assert_holds(name, after)
        self.assert_settled(name)


@unittest.skipUnless(shutil.which("git"), "needs git")
class Diff(FixTest):
    def apply(self, *arguments):
        (self.folder / "fix.patch").unlink(missing_ok=True)
        before = self.files()
        with open(self.folder / "fix.patch", "wb") as patch:
            done = self.podfit("fix", "--cluster", "cluster.json", *arguments, stdout=patch)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertEqual({path: path.read_bytes() for path in before}, before)
        applied = subprocess.run(
            [shutil.which("git"), "apply", "fix.patch"],
            cwd=self.folder,
            env={**self.environment, "GIT_CEILING_DIRECTORIES": str(self.folder.parent)},
            capture_output=True,
            check=False,
        )
        self.assertEqual(applied.returncode, 0, applied.stderr)

    def test_git_takes_several_files(self):
        self.put("deploy/my job.yaml", JOB)
        self.put("deploy/größe/pod.yaml", POD)
        self.apply("./deploy/", "--unsafe")
        self.assert_holds("deploy/my job.yaml", FIXED_JOB)
        self.assert_holds("deploy/größe/pod.yaml", FIXED_POD)

    def test_git_takes_every_line_ending_and_encoding(self):
        for name, convert in {
            "crlf": lambda text: text.replace("\n", "\r\n"),
            "no last newline": str.rstrip,
            "bom": lambda text: text.encode("utf-8-sig"),
            "utf-16": lambda text: text.encode("utf-16"),
        }.items():
            with self.subTest(name):
                self.put("pod.yaml", convert(POD))
                self.apply("pod.yaml", "--unsafe")
                self.assert_holds("pod.yaml", convert(FIXED_POD))

    def test_an_absolute_path_and_a_symlink(self):
        self.put("real/job.yaml", JOB)
        (self.folder / "link.yaml").symlink_to("real/job.yaml")
        self.apply(str(self.folder / "link.yaml"))
        self.assert_holds("real/job.yaml", FIXED_JOB)


class Choices(FixTest):
    def test_a_healthy_change_gets_no_diff(self):
        self.put("job.yaml", FIXED_JOB)
        self.assertEqual(self.fix("job.yaml").stdout, "")

    def test_write_takes_only_safe_fixes(self):
        self.put("app.yaml", f"{JOB}---\n{POD}")
        done = self.fix("app.yaml", "--write", status=1)
        self.assert_holds("app.yaml", f"{FIXED_JOB}---\n{POD}")
        self.assert_says(done.stdout + done.stderr, "--unsafe")

    def test_unsafe_adds_the_others(self):
        self.assert_rewrites(f"{JOB}---\n{POD}", f"{FIXED_JOB}---\n{FIXED_POD}")

    def test_the_diff_holds_no_unsafe_fix_unasked(self):
        self.put("pod.yaml", POD)
        self.assertEqual(self.fix("pod.yaml", status=1).stdout, "")

    def test_what_cannot_be_fixed_is_left(self):
        self.put("job.yaml", JOB)
        self.write("web.json", deployment(nodeSelector={"accelerator": "tpu"}))
        self.fix("job.yaml", "web.json", "--write", "--unsafe", status=1)
        self.assert_holds("job.yaml", FIXED_JOB)

    def test_bad_input_changes_nothing(self):
        self.put("job.yaml", JOB)
        self.put("broken.yaml", "a: [")
        for other in ("broken.yaml", "absent.yaml"):
            self.assert_cannot_run(self.fix("job.yaml", other, "--write", status=2), other)
        self.assert_holds("job.yaml", JOB)

    def test_one_edit_cures_workloads_in_other_files(self):
        self.put("deploy/limits.yaml", RANGE)
        for name in ("a", "b"):
            self.write(f"deploy/{name}.json", deployment(name))
        self.fix("deploy", "--write")
        text = (self.folder / "deploy/limits.yaml").read_text(encoding="utf-8")
        self.assertTrue(text.startswith(RANGE.replace(f"        {GPU}: 1\n", "")), text)
        self.assertEqual(text.count("kind: ResourceQuota"), 1)
        self.assert_holds("deploy/a.json", to_text(deployment("a")))
        self.assert_settled("deploy")

    def test_a_quota_can_be_added_beside_a_lone_json_object(self):
        self.write("deploy/limits.json", limit_range(max={GPU: "1"}))
        self.write("deploy/web.json", deployment())
        self.fix("deploy", "--write")
        json.loads((self.folder / "deploy/limits.json").read_bytes())
        self.assert_settled("deploy")

    def test_two_fixes_do_not_count_on_the_same_room(self):
        self.write("app.json", [deployment("a", cpu="5"), deployment("b", cpu="5")])
        done = self.podfit("fix", "app.json", "--cluster", "cluster.json", "--write", "--unsafe")
        report = self.report("app.json", "--cluster", "cluster.json")
        self.assertEqual(done.returncode, report.status)
        self.assertIn("runs", report.verdicts.values())

    def test_a_fix_outside_the_files_is_only_printed(self):
        self.use(node(), limit_range(max={GPU: "1"}))
        self.write("web.json", deployment())
        before = self.files()
        done = self.fix("web.json", "--write", "--unsafe", status=1)
        self.assertEqual(self.files(), before)
        self.assert_says(done.stdout + done.stderr, "kubectl patch")

    def test_a_rollout_is_freed(self):
        fields = {"replicas": 2, "affinity": pod_rule("podAntiAffinity", "web")}
        self.use(node(), node("n2"), *live_deployment(deployment(**fields), ["n1", "n2"]))
        self.write("web.json", deployment(image="app:2", **fields))
        self.fix("web.json", "--write", "--unsafe")
        self.assert_settled("web.json")

    def test_without_a_cluster(self):
        self.put("job.yaml", JOB)
        done = self.podfit("fix", "job.yaml", "--write")
        self.assertEqual(done.returncode, 0)
        self.assert_holds("job.yaml", FIXED_JOB)
        self.assert_says(" ".join((done.stdout + done.stderr).split()), "not verified")

    def test_standard_input(self):
        self.assert_says(self.fix("-", stdin=JOB).stdout, "+            restartPolicy: 'OnFailure'")
        self.assert_cannot_run(self.fix("-", "--write", stdin=JOB, status=2), "standard input")

    def test_json(self):
        self.put("app.yaml", f"{JOB}---\n{POD}")
        data = json.loads(self.fix("app.yaml", "-o", "json", status=1).stdout)
        self.assertEqual(data["schemaVersion"], 1)
        self.assertEqual([each["object"]["name"] for each in data["findings"] if each["severity"] == "error"], ["big"])
        self.assertEqual([each["safety"] for each in data["repair"]["fixes"]], ["safe"])
        self.assertEqual(data["repair"]["diff"], self.fix("app.yaml", status=1).stdout)
        self.assertFalse(data["repair"]["written"])


class Bytes(FixTest):
    def test_line_endings_and_encodings_survive(self):
        self.use(node(taints=[taint("team", "true")]))
        self.put("plain.yaml", JOB)
        self.fix("plain.yaml", "--write", "--unsafe")
        after = (self.folder / "plain.yaml").read_text(encoding="utf-8")
        self.assertLess(set(FIXED_JOB.splitlines()), set(after.splitlines()))
        for name, convert in {
            "crlf": lambda text: text.replace("\n", "\r\n"),
            "bom": lambda text: text.encode("utf-8-sig"),
            "utf-16-le": lambda text: ("\ufeff" + text.replace("\n", "\r\n")).encode("utf-16-le"),
            "utf-16-be": lambda text: ("\ufeff" + text).encode("utf-16-be"),
        }.items():
            with self.subTest(name):
                self.assert_rewrites(convert(JOB), convert(after))

    def test_json_and_lists_keep_their_layout(self):
        for layout in ({"indent": 4}, {"indent": "\t"}, {"separators": (",", ":")}):
            with self.subTest(layout):
                before, after = (
                    json.dumps({"apiVersion": "v1", "kind": "List", "items": [deployment(cpu=cpu)]}, **layout)
                    for cpu in "54"
                )
                self.assert_rewrites(before, after, "app.json")

    def test_an_addition_to_json_is_json(self):
        self.use(node(taints=[taint("team", "1")]))
        path = self.put("app.json", json.dumps(deployment()))
        self.fix("app.json", "--write", "--unsafe")
        self.assertEqual(
            json.loads(path.read_bytes()), deployment(tolerations=[{**taint("team", "1"), "operator": "Equal"}])
        )

    def test_flow_style_stays(self):
        start = "{apiVersion: batch/v1, kind: Job, metadata: {name: a}, spec: {template: {spec: {"
        path = self.put("app.yaml", start + "containers: [{name: a, image: a}]}}}} # end\n")
        self.fix("app.yaml", "--write")
        self.assertRegex(path.read_text(encoding="utf-8"), r"\A[^\n]*restartPolicy: OnFailure[^\n]*# end\n\Z")

    def test_comments_in_a_softened_rule_survive(self):
        path = self.put(
            "app.yaml",
            to_text("""
            apiVersion: apps/v1
            kind: Deployment
            metadata: {name: web}
            spec:
              replicas: 2
              selector: {matchLabels: {app: web}}
              template:
                metadata: {labels: {app: web}}
                spec:
                  affinity:
                    podAntiAffinity:
                      requiredDuringSchedulingIgnoredDuringExecution:  # one
                        # two
                        - labelSelector:  # three
                            matchLabels: {app: 'web'}
                          # four
                          topologyKey: kubernetes.io/hostname  # five
                  containers: [{name: app, image: app}]
            """),
        )
        self.fix("app.yaml", "--write", "--unsafe")
        self.assert_says(
            path.read_text(encoding="utf-8"), "# one", "# two", "# three", "# four", "# five", "{app: 'web'}"
        )

    def test_an_anchor_that_others_use_is_refused(self):
        text = to_text("""
            apiVersion: v1
            kind: List
            items:
              - apiVersion: batch/v1
                kind: Job
                metadata: {name: task}
                spec:
                  template: &shared
                    metadata: {labels: {app: web}}
                    spec:
                      restartPolicy: Always
                      containers: [{name: app, image: app}]
              - apiVersion: apps/v1
                kind: Deployment
                metadata: {name: web}
                spec:
                  selector: {matchLabels: {app: web}}
                  template: *shared
            """)
        self.put("app.yaml", text)
        self.put("job.yaml", JOB.replace("task", "other"))
        done = self.fix("app.yaml", "job.yaml", "--write", status=1)
        self.assert_holds("app.yaml", text)
        self.assert_holds("job.yaml", FIXED_JOB.replace("task", "other"))
        self.assert_says(done.stdout + done.stderr, "anchor", "shared")

    def test_an_anchor_beside_the_edit_is_no_obstacle(self):
        def anchored(text):
            return text.replace("name: big", "name: &name big").replace("name: app", "name: *name")

        self.assert_rewrites(anchored(POD), anchored(FIXED_POD))


class Files(FixTest):
    def run_as(self, *arguments, **options):
        command = [PROGRAM, "fix", "--write", "--unsafe", *arguments]
        return subprocess.run(
            command, cwd=self.folder, env=self.environment, capture_output=True, text=True, check=False, **options
        )

    def test_mode_and_symlink_are_kept(self):
        real = self.put("real/job.yaml", JOB)
        real.chmod(0o750)
        link = self.folder / "link.yaml"
        link.symlink_to("real/job.yaml")
        self.fix("link.yaml", "--write")
        self.assertEqual((link.is_symlink(), real.stat().st_mode & 0o777), (True, 0o750))
        self.assert_holds("real/job.yaml", FIXED_JOB)

    def test_a_file_that_is_named_twice(self):
        self.put("deploy/job.yaml", JOB)
        (self.folder / "link.yaml").symlink_to("deploy/job.yaml")
        self.fix("deploy", "./deploy/job.yaml", "link.yaml", "--write")
        self.assert_holds("deploy/job.yaml", FIXED_JOB)

    def test_a_read_only_file(self):
        self.put("job.yaml", JOB).chmod(0o444)
        self.folder.chmod(0o777)
        try:
            done = self.run_as("job.yaml", user=65534 if os.geteuid() == 0 else None)
        except OSError:
            self.skipTest("root may write any file, and no other user can run the program")
        self.assert_cannot_run(done, "job.yaml", "Permission denied")
        self.assert_holds("job.yaml", JOB)

    def test_a_full_disk_leaves_every_file_whole(self):
        self.put("a.yaml", JOB)
        self.put("b.yaml", POD + "# padding\n" * 200)
        before = self.files()
        done = self.run_as(
            *("a.yaml", "b.yaml", "--cluster", "cluster.json"),
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1024, 1024)),
        )
        self.assert_cannot_run(done, "b.yaml")
        self.assertEqual(self.files(), before)

    def test_a_report_does_not_overwrite_a_manifest(self):
        self.put("job.yaml", JOB)
        self.fix("job.yaml", "--write", "-o", "json=job.yaml", status=2)
        self.assert_holds("job.yaml", JOB)


class Refusals(CommandTest):
    def test_an_edit_that_the_server_would_refuse_says_why(self):
        self.write(".podfit.yaml", "version: 1\n")
        spec = {"minAvailable": 2, "selector": {"matchLabels": {"app": "web"}}}
        objects = [deployment(replicas=2), make("policy/v1", "PodDisruptionBudget", "web", "default", spec=spec)]
        # With no record of an earlier apply, the live minAvailable stays beside the new maxUnavailable.
        cluster = self.write("cluster.json", [*basics(), node(), *live_deployment(objects[0], ["n1"] * 2), objects[1]])
        flags = ("--cluster", cluster, "--unsafe", "--rule", "pdb-blocks-drain")
        done = self.podfit("fix", self.write("change.json", objects), *flags)
        self.assertEqual(done.stdout, "")
        self.assert_says(done.stderr, "Kubernetes would refuse it", "cannot be both set")
