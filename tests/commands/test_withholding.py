"""podfit's own snapshots: the file, what it withholds, and that it gives the answers of the cluster itself."""

import copy
import datetime
import gzip
import hmac
import json
import pathlib
import signal
import subprocess
import threading

from mock_api import LiveTest, MockApi, Reply, failure
from support import PROGRAM, CommandTest, basics, bound, deployment, job, live_deployment, make, node, pod, to_text

TESTS = pathlib.Path(__file__).parents[1]
SAMPLE = TESTS / "formats/snapshot-v1.json"
SECRET = "s3cr3t-value"
LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"


def plural(kind):
    name = kind.lower()
    return name[:-1] + "ies" if name.endswith("y") else name + ("es" if name.endswith("s") else "s")


def with_fields(manifest, **fields):
    """With more fields in the first container."""
    changed = copy.deepcopy(manifest)
    changed["spec"].get("template", changed)["spec"]["containers"][0].update(fields)
    return changed


def web(value=SECRET, cpu="3", **fields):
    """Its node has no room for a second pod, so a rollout shows as `pending`."""
    return with_fields(deployment(cpu=cpu), env=[{"name": "MODE", "value": value}], **fields)


def applied(manifest):
    return {**manifest, "metadata": {**manifest["metadata"], "annotations": {LAST_APPLIED: json.dumps(manifest)}}}


def event(name, reason, message, kind="Pod"):
    about = {"apiVersion": "v1", "kind": kind, "namespace": "default", "name": "web"}
    return make("v1", "Event", name, "default", reason=reason, message=message, involvedObject=about)


class AnyKinds(MockApi):
    """Serves every kind that it holds an object of."""

    def reply_to(self, request):
        if request.path == "/version":
            return super().reply_to(request)
        parts = request.path.split("/")[3 if request.path.startswith("/api/") else 4 :]
        namespace = parts[1] if len(parts) > 2 else None
        if not parts:
            return failure(404)
        resource, *name = parts[2:] if namespace else parts
        found = [each for each in self.objects if plural(each["kind"]) == resource]
        found = [each for each in found if namespace in (None, each["metadata"].get("namespace"))]
        if not name:
            return Reply({"kind": "List", "apiVersion": "v1", "metadata": {}, "items": found})
        named = [each for each in found if each["metadata"]["name"] == name[0]]
        return Reply(named[0]) if named else failure(404)


class SnapshotTest(LiveTest):
    def serve(self):
        return self.enterContext(AnyKinds([*basics(), node()], identity=None))

    def configure(self):
        super().configure(user={})

    def take(self, *objects, name="saved.json"):
        self.api.objects += objects
        done = self.podfit("snapshot", name)
        self.assertEqual((done.returncode, done.stdout), (0, ""), done.stderr)
        return (self.folder / name).read_bytes()

    def items(self, kind, *objects):
        text = self.take(*objects)
        self.assertNotIn(b"s3cr3t", text)
        return [each for each in json.loads(text)["items"] if each["kind"] == kind]

    def against_saved(self, change, *flags):
        return self.report(self.write("change.json", change), "--cluster", "saved.json", *flags)

    def forbid(self, *paths):
        self.api.intercept = lambda request: failure(403) if request.path.endswith(paths) else None


class Writing(SnapshotTest):
    def test_the_record_comes_first_and_each_item_has_a_line(self):
        text = self.take()
        record, *items = json.loads(text)["items"]
        self.assertEqual(
            [record[key] for key in ("apiVersion", "kind", "version", "serverVersion", "context", "forbidden")],
            ["podfit/v1", "Snapshot", 1, "v1.34.3", "test", {}],
        )
        self.assertLessEqual({"Node", "LimitRange", "Event"}, set(record["covered"]))
        self.assertEqual([json.loads(line.rstrip(b",")) for line in text.splitlines()[2:-1]], items)
        self.assertEqual(len(items), len(self.api.objects))
        self.assertEqual(self.api.asked_for("secrets"), [])

    def test_gzip_and_standard_output_hold_the_same_objects(self):
        many = [bound(pod(f"web-{index}", {"filler": "x" * 4000})) for index in range(300)]
        plain = json.loads(self.take(*many))["items"][1:]
        self.assertEqual(json.loads(gzip.decompress(self.take(name="saved.json.gz")))["items"][1:], plain)
        self.assertEqual(json.loads(self.podfit("snapshot", "-").stdout)["items"][1:], plain)

    def test_only_a_snapshot_or_a_dump_is_replaced(self):
        def stored(*objects):
            return [{**each, "metadata": {**each["metadata"], "uid": "u"}} for each in objects]

        self.take(name="again.gz")
        for name in ("again.gz", self.write("empty", ""), self.write("dump.json", stored(node(), bound(pod())))):
            self.take(name=name)
        kept = {
            "manifest.json": [deployment(), node(), pod()],
            "exported.json": stored(pod()),
            "notes.txt": "to do\n",
            "kubeconfig": (self.folder / "kubeconfig").read_text(),
        }
        for name, content in kept.items():
            with self.subTest(name):
                self.assert_cannot_run(self.podfit("snapshot", self.write(name, content)), "will not be overwritten")
                self.assertEqual((self.folder / name).read_text(), to_text(content))

    def test_a_path_that_cannot_be_written_fails_before_any_request(self):
        self.assert_cannot_run(self.podfit("snapshot", "absent/saved.json"), "absent/saved.json", "cannot write")
        self.assert_cannot_run(self.podfit("snapshot", "."), "folder")
        self.assert_cannot_run(self.podfit("snapshot"), "name the file")
        self.assertEqual(self.api.requests, [])

    def test_a_failure_or_an_interrupt_leaves_the_folder_as_it_was(self):
        def contents():
            return {each.name: each.read_bytes() for each in self.folder.iterdir()}

        self.take()
        before = contents()
        self.api.intercept = lambda request: failure(400) if request.path.endswith("/pods") else None
        self.assert_cannot_run(self.podfit("snapshot", "saved.json"), "pods")
        self.assertEqual(contents(), before)

        is_asking, may_go_on = threading.Event(), threading.Event()

        def stall(request):
            if request.path.endswith("/pods"):
                is_asking.set()
                may_go_on.wait()

        self.api.intercept = stall
        with subprocess.Popen([PROGRAM, "snapshot", "saved.json"], cwd=self.folder, env=self.environment) as process:
            is_asking.wait(60)
            process.send_signal(signal.SIGTERM)
            process.wait()
            may_go_on.set()
        self.assertEqual((process.returncode, contents()), (-signal.SIGTERM, before))


class Withholding(SnapshotTest):
    def test_each_kind_of_place(self):
        runs = {"exec": {"command": [SECRET]}}
        container = {
            "command": [SECRET],
            "args": [SECRET],
            "livenessProbe": {"httpGet": {"port": 80, "httpHeaders": [{"name": "Authorization", "value": SECRET}]}},
            "readinessProbe": runs,
            "lifecycle": {"preStop": runs},
        }
        volumes = [
            {"name": "a", "csi": {"driver": "d", "volumeAttributes": {"key": SECRET}}},
            {"name": "b", "flexVolume": {"driver": "d", "options": {"key": SECRET}}},
        ]
        workload = web(**container)
        workload["spec"]["template"]["spec"]["volumes"] = volumes
        ended = {"lastState": {"terminated": {"reason": "Error", "message": SECRET}}}
        hook = {"name": "h", "clientConfig": {"url": f"https://127.0.0.1/{SECRET}", "caBundle": SECRET}}
        (saved,) = self.items(
            "Deployment",
            applied(workload),
            make("apps/v1", "ControllerRevision", "r", "default", data={"spec": workload["spec"]}),
            make("v1", "ConfigMap", "c", "default", data={"a": SECRET}, binaryData={"b": SECRET}),
            make("v1", "Service", "s", "default", annotations={"note": SECRET, LAST_APPLIED: "{" + SECRET}),
            make("storage.k8s.io/v1", "StorageClass", "s", parameters={"key": SECRET}, mountOptions=[SECRET]),
            make("admissionregistration.k8s.io/v1", "MutatingWebhookConfiguration", "m", webhooks=[hook]),
            {**pod(), "status": {"containerStatuses": [ended]}},
        )
        self.assertEqual(json.loads(saved["metadata"]["annotations"][LAST_APPLIED])["spec"], saved["spec"])

    def test_labels_and_modelled_annotations_stay(self):
        labels = {"env": "prod", "command": "serve"}
        kept = {"controller.kubernetes.io/pod-deletion-cost": "5", "kubernetes.io/limit-ranger": "set cpu", "empty": ""}
        live = make("v1", "Pod", "web", "default", labels, kept, spec={"nodeSelector": labels})
        self.assertEqual(self.items("Pod", live), [live])

    def test_a_digest_is_an_hmac_under_a_new_salt(self):
        self.api.objects.append(make("v1", "ConfigMap", "c", "default", data={"a": SECRET}))
        digests = set()
        for _ in range(2):
            record, *items = json.loads(self.take())["items"]
            (digest,) = [each["data"]["a"] for each in items if each["kind"] == "ConfigMap"]
            expected = hmac.new(record["salt"].encode(), b"s" + SECRET.encode(), "sha256").hexdigest()[:32]
            self.assertEqual(digest, f"withheld:{expected}")
            digests.add(digest)
        self.assertEqual(len(digests), 2)

    def test_messages_lose_what_they_quote(self):
        start = "unable to start container process: "
        kept = [
            "0/4 nodes are available: 4 Insufficient nvidia.com/gpu.",
            'spec.containers[0].resources.requests: Invalid value: "2": must be less than or equal to cpu limit of 1',
            "Liveness probe failed: HTTP probe failed with statuscode: 500",
            'secret "login" not found',
        ]
        scrubbed = [
            ('env[0].name: Invalid value: "{}": bad, args: Unsupported value: "{}"', f'a\\"{SECRET}'),
            ("spec.template: Invalid value: {}", json.dumps({"args": [SECRET]})),
            (start + 'exec: "{}": stat {}: no such file or directory: unknown', f"/{SECRET}"),
            (start + "exec {}: no such file or directory: unknown", f"/{SECRET}"),
            ("Readiness probe failed: {}", f"cannot log in\nwith {SECRET}"),
            ("Exec lifecycle hook {}", f"([login {SECRET}]) failed"),
            ('failed to call webhook: Post "{}": refused', f"https://127.0.0.1/{SECRET}"),
            ('admission webhook "a" denied the request: MODE may not be {}, says the policy', SECRET),
        ]
        messages = kept + [text.replace("{}", value) for text, value in scrubbed]
        live = with_fields(pod(), args=[SECRET])
        live["status"] = {"conditions": [{"type": "Ready", "message": each} for each in messages]}
        events = [event(f"e{index}", "Failed", each) for index, each in enumerate(messages)]
        noise = [event("pulled", "Pulled", SECRET), event("node", "Failed", SECRET, kind="Node")]
        expected = kept + [text.replace("{}", "<withheld>") for text, _ in scrubbed]
        self.assertEqual([each["message"] for each in self.items("Event", live, *events, *noise)], expected)
        self.assertEqual([each["message"] for each in self.items("Pod")[0]["status"]["conditions"]], expected)

    def test_a_denial_about_an_object_that_is_gone_loses_its_reason(self):
        (saved,) = self.items("Event", event("e", "Failed", f'admission webhook "a" denied the request: {SECRET}'))
        self.assertEqual(saved["message"], 'admission webhook "a" denied the request: <withheld>')


class Answers(SnapshotTest):
    def test_the_same_value_is_unchanged_and_another_rolls_out(self):
        self.take(*live_deployment(web(), ["n1"]))
        self.assertIn("unchanged", self.against_saved(web()).text)
        self.assertEqual(self.against_saved(web("other")).verdicts, {"web": "pending"})

    def test_a_value_that_only_the_cluster_has_is_kept_unless_it_was_applied(self):
        wider = web(args=["--flag"])
        _, *made = live_deployment(wider, ["n1"])
        self.take({**applied(web()), "spec": wider["spec"]}, *made)
        self.assertIn("unchanged", self.against_saved(web()).text)
        self.api.objects = [*basics(), node()]
        self.take(applied(wider), *made)
        self.assertEqual(self.against_saved(web()).verdicts, {"web": "pending"})

    def test_two_snapshots_have_two_salts(self):
        owner, *made = live_deployment(web(), ["n1"])
        self.take(owner, name="first.json")
        self.take(*made)
        self.assertIn("unchanged", self.report(self.write("c.json", web()), *self.both()).text)
        self.assertEqual(self.report(self.write("c.json", web("other")), *self.both()).verdicts, {"web": "pending"})

    def both(self):
        return "--cluster", "first.json", "--cluster", "saved.json"

    def test_an_immutable_value_is_compared_and_not_shown(self):
        live = with_fields(job(), args=[SECRET])
        self.take(live)
        self.assertNotIn("invalid-object", self.against_saved(live).rules)
        report = self.against_saved(with_fields(job(), args=["s3cr3t-too"]), "--explain")
        self.assertIn("immutable", report.finding("invalid-object")["kubernetesMessage"])
        self.assertNotRegex(report.text + (self.folder / "report.json").read_text(), "s3cr3t|withheld:")

    def test_recorded_clusters_give_the_answers_of_their_dumps(self):
        cases = sorted(each.parent for each in TESTS.glob("cases/advanced/*/change.yaml"))
        self.assertGreater(len(cases), 10)
        for case in cases:
            with self.subTest(case.name):
                self.api.objects = json.loads((case / "snapshot.json").read_bytes())["items"]
                self.take()
                dump, saved = (
                    self.report(case / "change.yaml", "--cluster", each)
                    for each in (case / "snapshot.json", "saved.json")
                )
                self.assertEqual((saved.workloads, saved.findings), (dump.workloads, dump.findings))

    def test_a_covered_kind_with_no_object_is_known_to_have_none(self):
        self.api.objects = [each for each in self.api.objects if each["kind"] != "PriorityClass"]
        self.take()
        report = self.against_saved(deployment(priorityClassName="gold"))
        self.assertEqual((report.verdicts, report.rules), ({"web": "rejected"}, ["pod-rejected"]))

    def test_a_namespace_that_cannot_exist_is_a_finding(self):
        change = make("v1", "ConfigMap", "c", "%NAMESPACE%")
        self.take()
        live = self.report(self.write("change.json", change), "--live")
        self.assertEqual((live.rules, live.findings), (["invalid-object"], self.against_saved(change).findings))

    def test_a_rule_does_not_guess_at_a_withheld_value(self):
        self.write(".podfit.yaml", "version: 1\nsets: []\nrules: {probe-on-undeclared-port: warning}\n")
        probed = {"ports": [{"containerPort": 80}], "livenessProbe": {"tcpSocket": {"port": 9000}}}
        self.take()
        self.assertIn("probe-on-undeclared-port", self.against_saved(with_fields(deployment(), **probed)).rules)
        self.take(with_fields(deployment(), args=["--admin=:9000"], **probed))
        self.assertEqual(self.against_saved(with_fields(deployment(), **probed)).rules, [])


class Forbidden(SnapshotTest):
    def test_a_kind_is_named_and_read_where_it_may_be(self):
        self.forbid("/v1/serviceaccounts", "/runtimeclasses", "/roles")
        self.assert_says(self.podfit("snapshot", "saved.json").stderr, "forbidden-kinds", "Role, RuntimeClass")
        change = deployment(serviceAccountName="robot")
        live, saved = self.report(self.write("change.json", change), "--live"), self.against_saved(change)
        self.assertEqual(
            live.finding("forbidden-kinds")["message"],
            "the account may not read RuntimeClass; nor ServiceAccount outside default",
        )
        self.assertEqual(live.verdicts, {"web": "rejected"})
        self.assertEqual(saved.findings, live.findings)

    def test_no_rule_misses_what_it_may_not_read(self):
        self.write(".podfit.yaml", "version: 1\nsets: []\nrules: {missing-config: warning, missing-pdb: warning}\n")
        change = self.write("c.json", with_fields(deployment(replicas=3), envFrom=[{"configMapRef": {"name": "c"}}]))
        self.assertCountEqual(self.report(change, "--live").rules, ["missing-config", "missing-pdb"])
        self.forbid("/configmaps", "/poddisruptionbudgets")
        self.assertEqual(self.report(change, "--live").rules, ["forbidden-kinds"])

    def test_another_file_fills_the_gap(self):
        self.forbid("/nodes")
        self.take()
        report = self.against_saved(deployment(), "--cluster", self.write("nodes.json", node()))
        self.assertEqual((report.verdicts, report.rules), ({"web": "runs"}, []))

    def test_an_account_that_may_read_nothing_is_an_error(self):
        self.api.intercept = lambda request: None if request.path == "/version" else failure(403)
        self.assert_refused("may read nothing")
        self.assert_cannot_run(self.podfit("check", self.write("c.json", deployment()), "--live"), "may read nothing")


class Reports(SnapshotTest):
    MANIFEST = """
        apiVersion: v1
        kind: Pod
        metadata: {name: web, annotations: {"note": 's3cr3t-é€😀'}, labels: {app: -bad}}
        spec:
          containers:
            - {name: app, image: app:1, args: [s3cr3t-plain, "s3cr3t: quoted"], resources: {requests: {cpu: 9}}}
        ---
        apiVersion: v1
        kind: Pod
        metadata: {name: flow}
        spec:
          containers:
            - {name: app, image: app:1, args: [s3cr3t-a, 's3cr3t-b'], resources: {requests: {cpu: 9}},
               env: [{name: A, value: s3cr3t-c}]}
        ---
        apiVersion: v1
        kind: Pod
        metadata: {name: block}
        spec:
          containers:
            - name: app
              image: app:1
              env:
                - name: A
                  value: s3cr3t-dropped
                  value: s3cr3t-kept
              args:
              - s3cr3t-dropped
              args: []
              command:
                - sh
                - -c
                - |
                  echo s3cr3t-script
              resources: {requests: {cpu: 9}}
              livenessProbe: {exec: {command: [s3cr3t-probe]}}
        ---
        apiVersion: v1
        kind: Pod
        metadata: {name: brief}
        spec:
          containers:
            - name: app
              image: app:1
              command: [echo, s3cr3t-word]
    """

    def setUp(self):
        super().setUp()
        self.write(".podfit.yaml", "version: 1\n")
        self.write("change.yaml", self.MANIFEST)
        self.write("dump.json", self.api.objects)
        self.take()

    def shown(self, command, cluster, *flags):
        done = self.podfit(command, "change.yaml", "--cluster", cluster, "-v", "--explain", *flags)
        self.assertIn(done.returncode, (0, 1), done.stderr)
        return done

    def test_no_excerpt_diff_or_pod_shows_a_value(self):
        for output in ("text", "json", "sarif", "junit", "markdown"):
            with self.subTest(output):
                self.assertIn("s3cr3t", self.shown("check", "dump.json", "-o", output).stdout)
                self.assertNotIn("s3cr3t", self.shown("check", "saved.json", "-o", output).stdout)
        text = self.shown("check", "saved.json").stdout
        self.assert_says(text, "value: ***********\n", "args: [********, **********]", "+      resources: {requests:")

    def test_no_sarif_fix_writes_a_blot_over_a_value(self):
        def fixes(cluster):
            results = json.loads(self.shown("check", cluster, "-o", "sarif").stdout)["runs"][0]["results"]
            return [fix for each in results for fix in each.get("fixes", [])]

        self.assertEqual(fixes("saved.json"), [each for each in fixes("dump.json") if "s3cr3t" not in json.dumps(each)])
        self.assertLess(0, len(fixes("saved.json")))
        self.assertLess(len(fixes("saved.json")), len(fixes("dump.json")))

    def test_places_are_those_of_the_real_file(self):
        dump, saved = (
            json.loads(self.shown("check", each, "-o", "json").stdout) for each in ("dump.json", "saved.json")
        )
        self.assertEqual([each["labels"] for each in saved["findings"]], [each["labels"] for each in dump["findings"]])

    def test_the_diff_of_fix_stays_exact(self):
        dump, saved = (self.shown("fix", each, "--unsafe") for each in ("dump.json", "saved.json"))
        self.assertIn("s3cr3t", saved.stdout)
        self.assertEqual(saved.stdout, dump.stdout)
        self.assertNotIn("s3cr3t", saved.stderr)
        self.assertNotIn("s3cr3t", self.shown("fix", "saved.json", "--unsafe", "--write").stderr)


class Reading(CommandTest):
    def run_on(self, content, *flags):
        (self.folder / "saved").write_bytes(content)
        return self.podfit("check", self.write("change.json", web()), "--cluster", "saved", *flags)

    def edited(self, **fields):
        snapshot = json.loads(SAMPLE.read_bytes())
        snapshot["items"][0].update(fields)
        return json.dumps(snapshot).encode()

    def test_the_sample_of_version_1_opens_and_its_digests_still_match(self):
        self.assert_says(self.run_on(SAMPLE.read_bytes()).stdout, "unchanged", "days old")
        self.assertEqual(self.report(self.write("c.json", web("other")), "--cluster", SAMPLE).status, 1)

    def test_gzip_is_known_by_its_content(self):
        text = SAMPLE.read_bytes()
        self.assertIn("unchanged", self.run_on(gzip.compress(text[:99]) + gzip.compress(text[99:])).stdout)
        with (self.folder / "saved").open() as packed:
            command = [PROGRAM, "check", "change.json", "--cluster", "-"]
            piped = subprocess.run(command, stdin=packed, cwd=self.folder, capture_output=True, check=True)
        self.assertIn(b"unchanged", piped.stdout)

    def test_a_damaged_file_is_an_error(self):
        text = SAMPLE.read_bytes()
        packed = gzip.compress(text)
        lines = text.splitlines(keepends=True)
        damaged = [
            (packed[:-1], "cut off"),
            (packed[:200], "cut off"),
            (packed[:-8] + bytes(8), "corrupt"),
            (packed + b"more", "corrupt"),
            (gzip.compress(b" " * (20 << 20)), "gzip limit"),
            (b"".join(lines[:-1]), "cut off"),
            (b"".join(lines[:1] + lines[2:]), "Snapshot record"),
            (self.edited(version=2), "upgrade podfit"),
            (self.edited(apiVersion="podfit/v2"), "upgrade podfit"),
            (self.edited(takenAt="yesterday"), "takenAt"),
            (self.edited(forbidden=["Node"]), "forbidden"),
        ]
        for index, (content, cause) in enumerate(damaged):
            with self.subTest(index):
                self.assert_cannot_run(self.run_on(content), "saved", cause)

    def test_the_age_gate(self):
        then = datetime.datetime.now(datetime.UTC) - datetime.timedelta(hours=30)
        snapshot = self.edited(takenAt=then.strftime("%Y-%m-%dT%H:%M:%SZ"))
        for limit, status in {"2d": 0, "1d7h": 0, "1.5d": 0, "24h": 1, "1799m": 1}.items():
            with self.subTest(limit):
                done = self.run_on(snapshot, "--max-snapshot-age", limit)
                self.assertEqual((done.returncode, "error[stale-snapshot]" in done.stdout), (status, bool(status)))
                self.assertIn("30 hours old", done.stdout)
        report = self.check(deployment(), [node()], "--max-snapshot-age", "7d")
        self.assertIn("does not say when", report.finding("stale-snapshot")["message"])
        for limit in ("7", "-1h", "1w", "h", "1..2h"):
            self.assert_cannot_run(self.run_on(snapshot, f"--max-snapshot-age={limit}"), "not a duration")

    def test_another_minor_version_is_a_warning(self):
        versions = {"v1.34.1-eks-113cf36": False, "v1.34.0+k3s1": False, "v1.33.5-gke.1": True, "v1.340.0": True}
        for version, warns in versions.items():
            with self.subTest(version):
                self.assertEqual("[server-version]" in self.run_on(self.edited(serverVersion=version)).stdout, warns)

    def test_flags_that_would_mislead(self):
        change = self.write("change.json", deployment())
        self.assert_cannot_run(self.podfit("check", change, "--live", "--cluster", SAMPLE), "leave one out")
        self.assert_cannot_run(self.podfit("check", change, "--context", "prod"), "add --live")
        self.assert_cannot_run(self.podfit("check", change, "--as", "me", "--cluster", SAMPLE), "--as")
        self.assert_cannot_run(self.podfit("check", change, "--max-snapshot-age", "1h"), "--cluster")
