"""The rules about a pod's own spec: where each points, that its edit clears it, and when it stays quiet."""

import json

from support import CommandTest, cron_job, deployment, job, limit_range, make, node, workload

HARDENED = {
    "runAsNonRoot": True,
    "allowPrivilegeEscalation": False,
    "readOnlyRootFilesystem": True,
    "seccompProfile": {"type": "RuntimeDefault"},
    "capabilities": {"drop": ["ALL"]},
}
HTTP = [{"name": "http", "containerPort": 8080}]
DRAIN = "podfit/drain-seconds"


def container(name="app", **fields):
    return {"name": name, "image": "app:1", **fields}


def app(spec=None, name="web", **fields):
    """A Deployment whose container has these fields."""
    return deployment(name, containers=[container(**fields)], **(spec or {}))


def bare(spec=None, **fields):
    return make("v1", "Pod", "web", "default", spec={"containers": [container(**fields)], **(spec or {})})


def amounts(resource, request=None, limit=None):
    return {side: {resource: each} for side, each in (("requests", request), ("limits", limit)) if each is not None}


def sized(resource, request=None, limit=None, spec=None):
    return app(spec, resources=amounts(resource, request, limit))


def script(text, **fields):
    return app(command=["sh", "-c", text], **fields)


def variables(*pairs):
    return [{"name": name, "value": value} for name, value in pairs]


def grace(seconds):
    return {"terminationGracePeriodSeconds": seconds}


def sleeping(seconds):
    return {"preStop": {"sleep": {"seconds": seconds}}}


def hook(*command):
    return {"preStop": {"exec": {"command": command}}}


def draining(seconds, manifest, on_template=False):
    (manifest["spec"]["template"] if on_template else manifest)["metadata"]["annotations"] = {DRAIN: seconds}
    return manifest


def probing(port, **handler):
    return {"httpGet": {"port": port, **handler}}


class PodRules(CommandTest):
    def run_rule(self, rule, cluster=None, **thresholds):
        settings = {"version": 1, "sets": ["default"], "rules": {rule: thresholds} if thresholds else {}}
        flags = ["--config", self.write("settings.json", settings)]
        if cluster:
            flags += ["--cluster", self.write("cluster.json", cluster)]
        done = self.podfit("check", "change.json", "-o", "json", *flags)
        self.assertIn(done.returncode, (0, 1), done.stderr)
        findings = json.loads(done.stdout)["findings"]
        self.assertEqual([each["message"] for each in findings if each["rule"] == "invalid-object"], [])
        self.rejected = any(each["rule"] == "pod-rejected" for each in findings)
        return [each for each in findings if each["rule"] == rule]

    def assert_fires(self, rule, severity, *cases, curable=True):
        """Each case is a change, the start of the line pointed at, and words of the message."""
        for change, line, *words in cases:
            with self.subTest(words=words):
                self.write("change.json", change)
                (finding,) = self.run_rule(rule)
                self.assertEqual(finding["severity"], severity)
                self.assert_points_at(finding, line)
                self.assert_says(finding["message"], *words)
                self.assertEqual(bool(finding["fixes"]), curable)
                if curable:
                    self.podfit(
                        "fix", "change.json", "--write", "--unsafe", "--rule", rule, "--config", "settings.json"
                    )
                    self.assertEqual(self.run_rule(rule), [])
                    self.assertFalse(self.rejected)

    def assert_quiet(self, rule, *changes, **settings):
        for index, change in enumerate(changes):
            with self.subTest(quiet=index):
                self.write("change.json", change)
                self.assertEqual(self.run_rule(rule, **settings), [])

    def test_missing_requests(self):
        whole = {"requests": {"cpu": "1", "memory": "1Gi"}}
        self.assert_fires(
            "missing-requests",
            "warning",
            (app(), '"name": "app"', "no CPU or memory request"),
            (sized("cpu", "1"), '"name": "app"', "no memory request"),
            (sized("memory", limit="1Gi"), '"name": "app"', "no CPU request"),
            (cron_job(), '"name": "app"', "no memory request"),
            (app({"initContainers": [container("setup")]}, resources=whole), '"name": "setup"', "init container"),
        )
        self.assert_quiet(
            "missing-requests",
            app(resources=whole),
            app(resources={"limits": whole["requests"]}),
            app({"resources": whole}),
            [limit_range(defaultRequest=whole["requests"]), app()],
        )
        self.assert_quiet("missing-requests", app(), cluster=[limit_range(max=whole["requests"])])

    def test_missing_memory_limit(self):
        self.assert_fires(
            "missing-memory-limit",
            "warning",
            (app(), '"name": "app"', "no memory limit"),
            (sized("memory", "3Gi"), '"name": "app"', "no memory limit"),
            (sized("memory", limit="0"), '"memory": "0"', "no memory limit"),
            (app({"resources": amounts("memory", "64Mi")}), '"memory": "64Mi"', "the pod requests 64Mi"),
        )
        self.assert_quiet(
            "missing-memory-limit",
            sized("memory", limit="1Gi"),
            app({"resources": amounts("memory", limit="1Gi")}),
            [limit_range(default={"memory": "1Gi"}), app()],
        )

    def test_memory_limit_too_tight(self):
        rule, tight = "memory-limit-too-tight", sized("memory", "512Mi", "600Mi")
        given = limit_range(default={"memory": "700Mi"})
        self.assert_fires(
            rule,
            "note",
            (tight, '"memory": "600Mi"', "only 1.17× its request of 512Mi"),
            ([given, sized("memory", "512Mi")], '"memory": "700Mi"', "700Mi (from LimitRange default/bounds)"),
            ([given, app()], '"memory": "700Mi"', "no more than its request"),
            ([limit_range(max={"memory": "640Mi"}), tight], '"memory": "600Mi"', "600Mi"),
        )
        self.assert_quiet(
            rule,
            sized("memory", "512Mi", "768Mi"),
            sized("memory", "1Gi", "1024Mi"),
            sized("memory", limit="1Gi"),
            sized("memory", "1Gi"),
            sized("memory", "500", "512"),
        )
        self.assert_quiet(rule, tight, ratio=1.1)

    def test_cpu_limit_too_tight(self):
        rule, tight = "cpu-limit-too-tight", sized("cpu", "100m", "200m")
        self.assert_fires(
            rule,
            "note",
            (tight, '"cpu": "200m"', "only 2× its request of 100m"),
            (sized("cpu", "500m", "0.5"), '"cpu": "0.5"', "no more than"),
            (sized("cpu", limit="1500m"), '"cpu": "1500m"', "copied from the limit"),
            ([limit_range(default={"cpu": "2"}), sized("cpu", "1")], '"cpu": "2"', "from LimitRange"),
        )
        self.assert_quiet(
            rule,
            sized("cpu", "100m", "400m"),
            sized("cpu", "2", "2000m"),
            sized("cpu", limit="2"),
            sized("cpu", "100m"),
            sized("cpu", "100m", "200m", {"resources": amounts("cpu", limit="300m")}),
            [limit_range(maxLimitRequestRatio={"cpu": "2"}), tight],
            [limit_range(max={"cpu": "300m"}), tight],
        )
        self.assert_quiet(rule, tight, ratio=2)

    def test_suspicious_quantity(self):
        rule = "suspicious-quantity"
        self.assert_fires(
            rule,
            "warning",
            (sized("memory", "256m"), '"memory": "256m"', "0.256 bytes"),
            (sized("memory", limit=512), '"memory": 512', "512 bytes"),
            (sized("cpu", 500, 1000), '"cpu": 500', "500 cores", "1000 cores"),
            (sized("ephemeral-storage", "2"), '"ephemeral-storage"', "2 bytes"),
            (app({"resources": amounts("memory", "64m")}), '"memory": "64m"', "the pod's resources"),
        )
        self.assert_fires(rule, "warning", (sized("cpu", 1, 500), '"cpu": 500', "500 cores"), curable=False)
        self.assert_quiet(
            rule,
            sized("memory", "134217728", "1288490188800m"),
            sized("memory", "0", "256M"),
            sized("cpu", "500m", 64),
            app(resources={"requests": {"cpu": 128, "memory": "1Ti"}}),
        )
        self.assert_quiet(rule, sized("cpu", 128), cluster=[node(cpu="192")])

    def test_batch_restarts_forever(self):
        rule = "batch-restarts-forever"
        self.assert_fires(
            rule,
            "warning",
            (bare(command=["python", "manage.py", "migrate"]), '"python"', "`python manage.py migrate`"),
            (app(command=["python", "/app/train.py", "--epochs=3"]), '"python"', "train.py"),
            (script("pg_dump shop 2>&1 | gzip > /out/shop.gz"), '"pg_dump', "`pg_dump shop"),
            (script("until pg_isready; do sleep 1; done\nalembic upgrade head"), '"until', "alembic upgrade"),
            (bare(command=["echo", "hello"]), '"echo"', "echo hello"),
            (app(name="db-migrate"), '"kind"', "named like a one-off task"),
        )
        beside = deployment(containers=[container(), container("schema", args=["migrate"])])
        self.assert_fires(rule, "warning", (beside, '"migrate"', '"schema"'), curable=False)
        self.assert_quiet(
            rule,
            app(),
            script("python manage.py migrate && exec gunicorn shop.wsgi"),
            script("while true; do pg_dump shop; sleep 3600; done"),
            script("./shop; echo stopped"),
            script("echo ready; sleep infinity"),
            app(command=["cat"]),
            app(command=["nvidia-smi", "-l", "5"]),
            app(command=["celery", "-A", "train", "worker"]),
            app(command=["rsyncd", "/backup"]),
            app(args=["migrate"], ports=HTTP),
            app({"initContainers": [container("schema", args=["migrate"])]}),
            app(name="migration-controller"),
            app(name="mail-job"),
            app(name="migration", args=["worker"]),
            app(command=["/scripts/backup.sh"]),
            bare({"restartPolicy": "OnFailure"}, args=["migrate"]),
            job(containers=[container(args=["migrate"])]),
        )

    def test_host_namespace(self):
        rule = "host-namespace"
        self.assert_fires(
            rule,
            "warning",
            (app({"hostNetwork": True}), '"hostNetwork"', "the node's network"),
            (bare({"hostPID": True, "hostIPC": True}), '"hostPID"', "hostPID and hostIPC"),
        )
        self.assert_fires(rule, "note", (workload("DaemonSet", hostPID=True), '"hostPID"', "processes"), curable=False)
        self.assert_quiet(
            rule,
            app({"hostNetwork": False}),
            bare({"hostNetwork": True, "priorityClassName": "system-node-critical"}),
        )

    def test_grace_period_too_short(self):
        rule, period = "grace-period-too-short", '"terminationGracePeriodSeconds"'
        self.assert_fires(
            rule,
            "warning",
            (app(lifecycle=sleeping(30)), '"seconds"', "uses up the default grace period of 30s"),
            (app(grace(45), lifecycle=hook("sh", "-c", "touch /tmp/stop && sleep 1m")), period, "sleeps 60s"),
            (app(lifecycle=hook("/bin/sleep", "40")), '"40"', "sleeps 40s"),
            (draining("20", app()), f'"{DRAIN}"', "under 2× the drain time of 20s"),
            (draining("60", app(grace(100)), on_template=True), period, DRAIN),
            (draining("15", app(lifecycle=sleeping(20))), '"seconds"', "and then drains for 15s"),
            (app(args=["--graceful-timeout", "25"]), '"--graceful-timeout"', "25s"),
            (script("exec shop --shutdown-timeout=1m30s"), '"exec', "90s"),
            (app(env=variables(("SHOP_DRAIN_TIMEOUT_MS", "20000"))), '"value"', "20s"),
        )
        self.assert_fires(rule, "warning", (draining("soon", app()), f'"{DRAIN}"', '"soon"'), curable=False)
        self.assert_quiet(
            rule,
            app(grace(0)),
            app(lifecycle=sleeping(10)),
            app(lifecycle=hook("sh", "-c", "while busy; do echo waiting; sleep 60; done")),
            draining("15", app()),
            draining("5", app(args=["--graceful-timeout=120"])),
            app(args=["--timeout=120", "--node-drain-timeout=10m"]),
            app(env=variables(("SHUTDOWN_TIMEOUT", "10000"), ("DRAIN_TIMEOUT", "$(LATER)"))),
        )
        self.assert_quiet(rule, draining("20", app()), ratio=1.5)

    def test_weak_security_context(self):
        rule, context = "weak-security-context", '"securityContext"'
        writable = {**HARDENED, "readOnlyRootFilesystem": False}
        self.assert_fires(
            rule,
            "note",
            (app(), '"name": "app"', "runAsNonRoot", "Escalation", "readOnlyRoot", "seccomp", "capabilities"),
            (app(securityContext=writable), context, '"app" lacks readOnlyRootFilesystem'),
            (app(securityContext={**HARDENED, "runAsUser": 0}), context, "lacks runAsNonRoot"),
            (app(securityContext={**HARDENED, "capabilities": {"drop": ["NET_RAW"]}}), context, "lacks capabilities"),
            (app({"initContainers": [container("setup")]}, securityContext=writable), '"name": "setup"', "between"),
        )
        self.assert_fires(rule, "note", (app(securityContext={"privileged": True}), context, "lacks"), curable=False)
        shared = {"runAsUser": 1000, "seccompProfile": HARDENED["seccompProfile"]}
        own = {key: value for key, value in HARDENED.items() if key not in ("runAsNonRoot", "seccompProfile")}
        self.assert_quiet(
            rule,
            app(securityContext=HARDENED),
            app({"securityContext": shared}, securityContext=own),
            app({"os": {"name": "windows"}}),
        )

    def test_probe_on_undeclared_port(self):
        rule = "probe-on-undeclared-port"
        self.assert_fires(
            rule,
            "warning",
            (app(ports=HTTP, readinessProbe=probing(80)), '"port": 80', "only 8080 (http)"),
            (app(ports=HTTP, readinessProbe=probing("web"), livenessProbe=probing("web")), '"port"', "and liveness"),
            (app(ports=HTTP, args=["--port=8080"], startupProbe={"grpc": {"port": 80}}), '"port": 80', "startup"),
        )
        elsewhere = deployment(containers=[container(readinessProbe=probing("http")), container("proxy", ports=HTTP)])
        self.assert_fires(rule, "warning", (elsewhere, '"port": "http"', "declares no ports"), curable=False)
        several = [{"containerPort": 8080}, {"containerPort": 8443}]
        for port, severity in [(10254, "note"), (80, "warning"), (8434, "warning"), ("health", "warning")]:
            probed = app(ports=several, readinessProbe=probing(port))
            self.assert_fires(rule, severity, (probed, '"port"', "only 8080 and 8443"), curable=False)
        self.assert_quiet(
            rule,
            app(ports=HTTP, readinessProbe=probing("http"), livenessProbe=probing(8080)),
            app(readinessProbe=probing(80)),
            app(ports=HTTP, args=["--health=:9000"], readinessProbe=probing(9000)),
            app(ports=HTTP, env=variables(("ADMIN_PORT", "9000")), readinessProbe=probing(9000)),
            app(
                {"initContainers": [container("proxy", restartPolicy="Always", ports=HTTP)]},
                readinessProbe=probing(8080),
            ),
        )

    def test_duplicate_env_var(self):
        rule = "duplicate-env-var"
        self.assert_fires(
            rule,
            "warning",
            (app(env=variables(("A", "1"), ("B", "2"), ("A", "3"))), '"name": "A"', "sets A more than once"),
            (app(env=variables(("A", "1"), ("B", "$(A)"), ("A", "2"), ("B", "3"))), '"name": "A"', "A and B"),
        )
        self.assert_quiet(
            rule,
            app(env=variables(("A", "1"), ("a", "2"))),
            app(env=variables(("OPTS", "-a"), ("OPTS", "$(OPTS) -b"))),
            deployment(containers=[container(name, env=variables(("A", "1"))) for name in ("app", "proxy")]),
        )
