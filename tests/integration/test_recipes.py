"""The CronJob on a real control plane, and the pipelines' own scripts on the snapshot that it pushes."""

import http.server
import json
import os
import pathlib
import re
import shutil
import subprocess
import tempfile
import threading
import unittest
import urllib.parse
import xml.etree.ElementTree as ElementTree

import yaml
from live import PROGRAM, ROOT, make, node, workload

from recorder.api import wait_until
from recorder.controlplane import ControlPlane

MANIFESTS = (ROOT / "deploy/rbac/read-only.yaml", ROOT / "deploy/snapshot-cronjob.yaml")
ACCOUNT = "system:serviceaccount:ci:podfit-snapshot"
ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
WORKFLOW = yaml.safe_load((ROOT / "deploy/ci/github.yml").read_text())
BOT = "github-actions[bot]"


def succeeded(done):
    if done.returncode != 0:
        raise AssertionError(f"{done.args} ended with {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


def run(*command, folder, **variables):
    environment = {
        "PATH": f"{FOLDER}/bin:{os.defpath}",
        "HOME": str(folder.parent),
        "TMPDIR": str(folder.parent),
        "KUBECONFIG": str(FOLDER / "no-kubeconfig"),
    }
    return subprocess.run(command, cwd=folder, env=environment | variables, capture_output=True, text=True)


def git(folder, *words):
    return succeeded(run("git", "-c", "user.name=test", "-c", "user.email=test@example.com", *words, folder=folder))


def start_pod(name):
    """The pod that the Job controller makes of the CronJob, as admitted."""
    succeeded(PLANE.kubectl("create", "job", name, "--from=cronjob/podfit-snapshot", "-n", "ci"))
    path = f"/api/v1/namespaces/ci/pods?labelSelector=job-name%3D{name}"
    wait_until("the Job's pod", lambda: PLANE.api.call("GET", path)["items"])
    return PLANE.api.call("GET", path)["items"][0]


def run_pod(pod):
    """Does a kubelet's part, in a mount namespace for each container. Returns the first to fail, or else the last."""
    spec, name = pod["spec"], pod["metadata"]["name"]
    bound = ("--bound-object-kind=Pod", f"--bound-object-name={name}")
    account = {
        "token": succeeded(PLANE.kubectl("create", "token", spec["serviceAccountName"], "-n", "ci", *bound)),
        "ca.crt": (PLANE.folder / "apiserver.crt").read_text(),
        "namespace": "ci",
    }
    volumes = FOLDER / name
    for volume in spec["volumes"]:
        (volumes / volume["name"]).mkdir(parents=True)
        files = account if "projected" in volume else {"url": str(REMOTE)} if "secret" in volume else {}
        for file, text in files.items():
            (volumes / volume["name"] / file).write_text(text)
    server = {"KUBERNETES_SERVICE_HOST": "127.0.0.1", "KUBERNETES_SERVICE_PORT": PLANE.server.rpartition(":")[2]}
    for container in spec["initContainers"] + spec["containers"]:
        script = ["mount -t tmpfs pod /run"]
        for mount in container["volumeMounts"]:
            script += [f"mkdir -p {mount['mountPath']}", f"mount --bind {mount['name']} {mount['mountPath']}"]
        script += [f"cd {container['workingDir']}", 'exec "$@"']
        confined = ("unshare", "--map-root-user", "--mount", "sh", "-ec", "\n".join(script), "-")
        done = run(*confined, *container["command"], folder=volumes, **server)
        if done.returncode != 0:
            break
    return done


def setUpModule():
    global FOLDER, PLANE, REMOTE
    FOLDER = pathlib.Path(unittest.enterModuleContext(tempfile.TemporaryDirectory()))
    (FOLDER / "bin").mkdir()
    (FOLDER / "bin/podfit").symlink_to(PROGRAM)
    REMOTE = FOLDER / "snapshots.git"
    git(FOLDER / "bin", "init", "--bare", REMOTE)
    PLANE = unittest.enterModuleContext(ControlPlane(audit=True))
    machine = node("n1")
    machine["status"]["allocatable"]["ephemeral-storage"] = "20Gi"
    PLANE.api.create(machine)
    levels = {f"pod-security.kubernetes.io/{mode}": "restricted" for mode in ("enforce", "warn")}
    PLANE.api.create(make("Namespace", "ci", labels=levels))
    succeeded(PLANE.kubectl("apply", "--warnings-as-errors", *(f"--filename={each}" for each in MANIFESTS)))
    wait_for_rights("yes")
    succeeded(run_pod(start_pod("first")))


def wait_for_rights(answer):
    question = ("auth", "can-i", "list", "nodes", f"--as={ACCOUNT}")
    wait_until("the account's rights", lambda: PLANE.kubectl(*question).stdout.startswith(answer))


class CronJob(unittest.TestCase):
    def test_podfit_has_nothing_to_say_of_it(self):
        (FOLDER / "all-sets.yaml").write_text("version: 1\nsets: [default, hygiene]\n")
        flags = ("--live", f"--kubeconfig={PLANE.kubeconfig}", "--config=../all-sets.yaml", "-o", "json")
        report = json.loads(succeeded(run("podfit", "check", *MANIFESTS, *flags, folder=FOLDER / "bin")))
        self.assertEqual((report["findings"], [each["verdict"] for each in report["workloads"]]), ([], ["runs"]))

    def test_it_reads_as_its_account_and_replaces_the_branch(self):
        before = git(REMOTE, "rev-list", "podfit-snapshot")
        succeeded(run_pod(start_pod("second")))
        (after,) = git(REMOTE, "rev-list", "podfit-snapshot").split()
        self.assertNotIn(after, before)
        self.assertEqual(git(REMOTE, "ls-tree", "--name-only", after), "cluster.json.gz\n")
        asked = {(each.user, each.verb) for each in PLANE.audited() if each.user_agent == "podfit"}
        self.assertEqual(asked, {(ACCOUNT, "get"), (ACCOUNT, "list")})

    def test_without_its_role_it_fails_and_the_old_snapshot_stays(self):
        before = git(REMOTE, "rev-list", "podfit-snapshot")
        succeeded(PLANE.kubectl("delete", "clusterrolebinding", "podfit-snapshot"))
        self.addCleanup(wait_for_rights, "yes")
        self.addCleanup(PLANE.kubectl, "apply", f"--filename={MANIFESTS[1]}")
        wait_for_rights("no")
        self.assertEqual(run_pod(start_pod("forbidden")).returncode, 2)
        self.assertEqual(git(REMOTE, "rev-list", "podfit-snapshot"), before)


class PipelineTest(unittest.TestCase):
    """The last commit of `self.checkout` makes a Deployment too large for the cluster's one node."""

    def setUp(self):
        self.home = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.checkout = self.home / "checkout"
        (self.checkout / "deploy").mkdir(parents=True)
        (self.checkout / ".podfit.yaml").write_text("version: 1\nsets: []\n")
        git(self.checkout, "init")
        self.commit(cpu="100m")
        self.commit(cpu="5")

    def commit(self, cpu):
        (self.checkout / "deploy/web.yaml").write_text(yaml.dump(workload("web", "default", cpu=cpu)))
        git(self.checkout, "add", ".")
        git(self.checkout, "commit", "-m", "Resize")


class GitLab(PipelineTest):
    def test_the_job_fails_and_leaves_its_artifacts(self):
        job = yaml.safe_load((ROOT / "deploy/ci/gitlab.yml").read_text())["podfit"]
        variables = {
            "CI_PROJECT_DIR": str(self.checkout),
            "CI_MERGE_REQUEST_DIFF_BASE_SHA": git(self.checkout, "rev-parse", "HEAD^").strip(),
            "PODFIT_SNAPSHOT_URL": REMOTE.as_uri(),
        }
        done = run("bash", "-ec", "\n".join(job["script"]), folder=self.checkout, **variables)
        self.assertEqual(done.returncode, 1, done.stderr)
        reports = job["artifacts"]["reports"]
        quality = json.loads((self.checkout / reports["codequality"]).read_text())
        self.assertIn(("pod-pending", "deploy/web.yaml"), [(i["check_name"], i["location"]["path"]) for i in quality])
        self.assertTrue(ElementTree.parse(self.checkout / reports["junit"]).findall(".//failure"))
        self.assertIn("pod-pending", (self.checkout / job["artifacts"]["paths"][0]).read_text())


class Comments(http.server.BaseHTTPRequestHandler):
    """The comments of pull request 7, one on each page."""

    def reply(self, content, link=None):
        body = json.dumps(content).encode()
        self.send_response(200)
        headers = {"Content-Type": "application/json", "Content-Length": len(body), "Link": link}
        for name, value in headers.items():
            if value:
                self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def sent_body(self):
        return json.loads(self.rfile.read(int(self.headers["Content-Length"])))["body"]

    def do_GET(self):
        url, comments = urllib.parse.urlsplit(self.path), self.server.comments
        assert url.path == "/repos/shop/gitops/issues/7/comments"
        page = int(dict(urllib.parse.parse_qsl(url.query)).get("page", 1))
        link = f'<http://{self.headers["Host"]}{url.path}?page={page + 1}>; rel="next"'
        self.reply(comments[page - 1 : page], link if page < len(comments) else None)

    def do_POST(self):
        assert self.path == "/repos/shop/gitops/issues/7/comments"
        self.server.comments.append({"id": len(self.server.comments), "user": {"login": BOT}, "body": self.sent_body()})
        self.reply({})

    def do_PATCH(self):
        self.server.comments[int(self.path.removeprefix("/repos/shop/gitops/issues/comments/"))]["body"] = (
            self.sent_body()
        )
        self.reply({})

    def log_message(self, *_):
        pass


class GitHub(PipelineTest):
    def step(self, step, known, **variables):
        """Runs a step's script as the runner does. `known` has the value of each expression in its `env`."""
        self.assertNotIn("${{", step["run"])
        for name in ("output", "summary"):
            (self.home / name).write_text("")
        variables |= {name: self.evaluate(text, known) for name, text in step["env"].items()}
        variables |= {
            "GITHUB_ACTION_PATH": str(ROOT),
            "GITHUB_OUTPUT": str(self.home / "output"),
            "GITHUB_STEP_SUMMARY": str(self.home / "summary"),
            "GITHUB_WORKSPACE": str(self.checkout),
            "RUNNER_TEMP": str(self.home),
        }
        done = run(shutil.which("bash"), "-eo", "pipefail", "-c", step["run"], folder=self.checkout, **variables)
        self.outputs = dict(line.split("=", 1) for line in (self.home / "output").read_text().splitlines())
        return done

    def evaluate(self, text, known):
        return re.sub(r"\$\{\{ (\S+) \}\}", lambda found: known[found[1]], str(text))

    def action(self, inputs, **variables):
        """Its exit status, and the workflow commands that a runner would obey."""
        self.assertLessEqual(inputs.keys(), ACTION["inputs"].keys())
        (step,) = ACTION["runs"]["steps"]
        done = self.step(step, {f"inputs.{name}": inputs.get(name, "") for name in ACTION["inputs"]}, **variables)
        self.log = done.stdout + done.stderr
        heard = re.sub(r"^::stop-commands::(\w{32})\n.*^::\1::\n", "", self.log, flags=re.M | re.S)
        self.assertEqual(self.outputs["status"], str(done.returncode), self.log)
        return done.returncode, heard.splitlines()

    def check_job(self):
        steps = {each.get("id"): each for each in WORKFLOW["jobs"]["check"]["steps"]}
        succeeded(self.step(steps["snapshot"], {"secrets.PODFIT_SNAPSHOT_URL": REMOTE.as_uri()}))
        known = {"steps.snapshot.outputs.file": self.outputs["file"]}
        return self.action({name: self.evaluate(text, known) for name, text in steps["podfit"]["with"].items()})

    def test_the_check_annotates_and_leaves_its_reports(self):
        status, commands = self.check_job()
        self.assertEqual(status, 1)
        self.assertRegex("\n".join(commands), r"(?m)^::error file=deploy/web\.yaml,line=\d+.*can be scheduled")
        self.assertIn("error[pod-pending]", self.log)
        reports = pathlib.Path(self.outputs["reports"])
        self.assertCountEqual(
            os.listdir(reports), re.findall(r"podfit\.\w+", ACTION["outputs"]["reports"]["description"])
        )
        self.assertEqual((self.home / "summary").read_text(), (reports / "podfit.md").read_text())
        (sarif,) = json.loads((reports / "podfit.sarif").read_text())["runs"]
        self.assertIn("pod-pending", [each["ruleId"] for each in sarif["results"]])

    def test_one_comment_follows_the_pull_request(self):
        server = self.enterContext(http.server.ThreadingHTTPServer(("127.0.0.1", 0), Comments))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        self.addCleanup(server.shutdown)
        others = [(BOT, "Another workflow's"), ("someone", "<!-- podfit -->\nA copy")]
        server.comments = [{"id": i, "user": {"login": who}, "body": body} for i, (who, body) in enumerate(others)]
        (comment,) = (each for each in WORKFLOW["jobs"]["publish"]["steps"] if each.get("name") == "Comment")
        known = {"github.token": "test", "github.event.pull_request.number": "7"}
        where = {"GITHUB_API_URL": f"http://127.0.0.1:{server.server_port}", "GITHUB_REPOSITORY": "shop/gitops"}
        for status in (1, 0):
            if status == 0:
                self.commit(cpu="200m")
            self.assertEqual(self.check_job()[0], status, self.log)
            report = (self.home / "summary").read_text()
            shutil.copytree(self.outputs["reports"], self.home / "podfit", dirs_exist_ok=True)
            succeeded(self.step(comment, known, GH_NO_UPDATE_NOTIFIER="1", **where))
            expected = [*(body for _, body in others), f"<!-- podfit -->\n{report}"]
            self.assertEqual([each["body"] for each in server.comments], expected)
        shutil.rmtree(self.home / "podfit")
        succeeded(self.step(comment, known, GH_NO_UPDATE_NOTIFIER="1", **where))
        self.assertRegex(server.comments[2]["body"], "^<!-- podfit -->\n### ❌ podfit could not do the job")

    def test_inputs_stay_text(self):
        odd = "-a b $(touch planted) *"
        (self.checkout / "deploy").rename(self.checkout / odd)
        self.assertEqual(self.action({"paths": f"\n  {odd}\r\n"})[0], 0, self.log)
        self.assertEqual(self.action({"paths": odd, "fail-on": "note"})[0], 1, self.log)
        self.assertEqual(self.action({"paths": odd, "arguments": "--no-fixes\n--fail-on-unknown"})[0], 1, self.log)
        self.assertFalse((self.checkout / "planted").exists())

    def test_a_job_that_cannot_be_done_says_so_and_has_no_reports(self):
        status, commands = self.action({"paths": "##[warning]gone"})
        self.assertEqual((status, list(self.outputs)), (2, ["status"]))
        self.assertEqual(commands, ["::error::podfit could not do the job. The log of this step says why."])
        self.assertIn("gone: No such file", self.log)

        (self.home / "bare").mkdir()
        (self.home / "bare/bash").symlink_to(shutil.which("bash"))
        status, (command,) = self.action({}, PATH=str(self.home / "bare"))
        self.assertEqual(status, 2)
        self.assertIn("podfit is not on PATH", command)
