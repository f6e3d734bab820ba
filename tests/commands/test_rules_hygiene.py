"""The opt-in rules: what each reports and where, what it leaves alone, and that its edits clear it."""

import json
import pathlib
import re

from support import GPU, CommandTest, cron_job, hpa, job, limit_range, make

DOCS = pathlib.Path(__file__).parents[2] / "docs"
LABELS = {"app": "web"}
HEALTH = {"httpGet": {"path": "/health", "port": 8080}}
RECREATE = {"strategy": {"type": "Recreate"}}
CLAIM = {"volumes": [{"name": "data", "persistentVolumeClaim": {"claimName": "data"}}]}
SECRET = "s3cr3t-Value"


def web(kind="Deployment", top=None, pod=None, **container):
    spec = {"containers": [{"name": "app", "image": "web:1", **container}], **(pod or {})}
    body = {"selector": {"matchLabels": LABELS}, "template": {"metadata": {"labels": LABELS}, "spec": spec}}
    return make("apps/v1", kind, "web", "default", spec={**body, **(top or {})})


def replicas(count, **fields):
    return {"replicas": count, **fields}


def service(port=None, namespace="default", **spec):
    return make("v1", "Service", "web", namespace, spec={"selector": LABELS, "ports": [port or {"port": 8080}], **spec})


def budget(**spec):
    return make(
        "policy/v1", "PodDisruptionBudget", "web", "default", spec={"selector": {"matchLabels": LABELS}, **spec}
    )


def members(count=3):
    return web("StatefulSet", replicas(count, serviceName="web"))


def with_spec(manifest, **fields):
    return {**manifest, "spec": {**manifest["spec"], **fields}}


def config_map(name="settings", **data):
    return make("v1", "ConfigMap", name, "default", data=data)


def secret(name="settings", **data):
    return make("v1", "Secret", name, "default", stringData=data)


def reading(source, key, **fields):
    return web(env=[{"name": "LEVEL", "valueFrom": {source: {"name": "settings", "key": key, **fields}}}])


def mounting(source, kind="Deployment", mount=None, **container):
    mounts = [{"name": "data", "mountPath": "/data", **(mount or {})}]
    return web(kind, pod={"volumes": [{"name": "data", **source}]}, volumeMounts=mounts, **container)


def host_path(path, kind="Deployment", **mount):
    return mounting({"hostPath": {"path": path}}, kind, mount)


def adding(*capabilities, pod=None):
    return web(pod=pod, securityContext={"capabilities": {"add": list(capabilities)}})


def sysctls(*names):
    return web(pod={"securityContext": {"sysctls": [{"name": name, "value": "1"} for name in names]}})


def variable(name, value):
    return web(env=[{"name": name, "value": value}])


def policy(selector, namespace="default", **spec):
    return make("networking.k8s.io/v1", "NetworkPolicy", "only", namespace, spec={"podSelector": selector, **spec})


def fires(change, line, says="", cluster=None, cured=True):
    return {"change": change, "cluster": cluster, "line": line, "says": says, "cured": cured}


def advises(change, line, says="", cluster=None):
    """A finding with no edit."""
    return fires(change, line, says, cluster, cured=False)


def quiet(change, cluster=None):
    return {"change": change, "cluster": cluster, "line": None}


HOST_PORT = [{"containerPort": 80, "hostPort": 80}]
SERVER = web(ports=[{"containerPort": 8080}])
ROLE_BINDING = make(
    "rbac.authorization.k8s.io/v1",
    "RoleBinding",
    "view",
    "default",
    roleRef={"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": "view"},
    subjects=[{"kind": "ServiceAccount", "name": "default"}],
)
OTHER_SERVICE = make("v1", "Service", "other", "default", spec={"ports": [{"port": 80}]})
OTHER_POLICY = policy({"matchLabels": {"app": "db"}})

CASES = {
    "unpinned-image": [
        advises([web(image="web:latest")], '"image"', "web:latest"),
        advises([web(image="web")], '"image"', "no tag"),
        advises([web(image="example.com:5000/web")], '"image"', "no tag"),
        quiet([web(image="example.com:5000/web:1")]),
        quiet([web(image="web:latest@sha256:" + "0" * 64)]),
        quiet([web(image="${IMAGE}")]),
        quiet([web(image="auto")]),
    ],
    "missing-readiness-probe": [
        fires([web(), service()], '"name": "app"', "Service web"),
        fires([web()], '"name": "app"', cluster=[service()]),
        fires(
            [web(ports=[{"name": "http", "containerPort": 8080}]), service({"port": 80, "targetPort": "http"})],
            '"name": "app"',
        ),
        quiet([web()]),
        quiet([web(readinessProbe=HEALTH), service()]),
        quiet([web(startupProbe=HEALTH), service()]),
        quiet([web(image="kube-rbac-proxy:1", ports=[{"containerPort": 8080}]), service()]),
        quiet([web(), service(namespace="other")]),
        quiet([web(), service(selector={"app": "web", "tier": "back"})]),
        quiet([web(), service({"name": "http-metrics", "port": 9090})]),
        quiet([web(), service({"port": 53, "protocol": "UDP"})]),
        quiet([web(), service(publishNotReadyAddresses=True)]),
    ],
    "missing-liveness-probe": [
        fires([web(), service()], '"name": "app"'),
        fires([web(readinessProbe=HEALTH)], '"name": "app"', cluster=[service()]),
        quiet([web()]),
        quiet([web(livenessProbe=HEALTH), service()]),
        quiet([web(), service({"port": 5432})]),
        quiet([members(), service()]),
    ],
    "identical-probes": [
        fires([web(readinessProbe=HEALTH, livenessProbe=HEALTH)], '"livenessProbe"', "after 30s"),
        fires([web(readinessProbe=HEALTH, livenessProbe={**HEALTH, "periodSeconds": 7})], '"livenessProbe"', "21s"),
        quiet([web(readinessProbe=HEALTH, livenessProbe={**HEALTH, "failureThreshold": 6})]),
        quiet([web(readinessProbe=HEALTH, livenessProbe={"httpGet": {"path": "/live", "port": 8080}})]),
        quiet([web(readinessProbe={"tcpSocket": {"port": 80}}, livenessProbe={"tcpSocket": {"port": 80}})]),
    ],
    "too-few-replicas": [
        fires([web(top=replicas(1)), service()], '"replicas"', "1 replica"),
        fires([web(), service(), hpa(least=1, most=2)], '"minReplicas"'),
        fires([hpa(least=1, most=5)], '"minReplicas"', cluster=[web(), service()]),
        fires([web()], '"name": "web"', cluster=[service()]),
        quiet([web(), service()]),
        quiet([web(top=replicas(1))]),
        quiet([web(top=replicas(0)), service()]),
        quiet([web(top=replicas(2)), service()]),
        quiet([web(top=replicas(1)), service({"port": 6379})]),
        quiet([web(top=replicas(1)), service()], [hpa(least=2, most=5)]),
        quiet([web(top=replicas(1, **RECREATE)), service()]),
        quiet([web(top=replicas(1), pod=CLAIM), service()]),
    ],
    "hpa-cannot-scale": [
        fires([hpa(least=3, most=3)], '"maxReplicas"', "both 3"),
        fires([hpa(least=1, most=1)], '"maxReplicas"'),
        quiet([hpa(least=3, most=4)]),
    ],
    "recreate-causes-downtime": [
        fires([web(top=replicas(3, **RECREATE)), service()], '"type"', "all 3 replicas"),
        fires([web(top=replicas(2, **RECREATE))], '"type"', cluster=[service()]),
        quiet([web(top=replicas(3, **RECREATE))]),
        quiet([web(top=replicas(3, **RECREATE)), service({"port": 2379})]),
        quiet([web(top=replicas(1, **RECREATE)), service()]),
        quiet([web(top=replicas(3, **RECREATE), pod=CLAIM), service()]),
        quiet([web(top=replicas(3, **RECREATE), resources={"limits": {GPU: 1}}), service()]),
    ],
    "pdb-keeps-unhealthy-pods": [
        fires([budget(maxUnavailable=1)], '"spec"'),
        fires([budget(minAvailable="50%")], '"spec"'),
        quiet([budget(minAvailable=0)]),
        quiet([budget(maxUnavailable=1, unhealthyPodEvictionPolicy="IfHealthyBudget")]),
    ],
    "missing-headless-service": [
        advises([members(), service()], '"serviceName"', "not headless"),
        advises([members(), service(clusterIP="None", selector={"app": "db"})], '"serviceName"', "app=db"),
        fires([members()], '"serviceName"', "does not exist", [OTHER_SERVICE]),
        quiet([members()]),
        quiet([members()], []),
        quiet([members()], [service(clusterIP="None")]),
        quiet([members(1), service()]),
    ],
    "cronjob-without-deadline": [
        fires([cron_job()], '"schedule"', "0 3 * * *"),
        fires([with_spec(cron_job(), schedule="@weekly")], '"schedule"'),
        quiet([with_spec(cron_job(), schedule="*/5 * * * *")]),
        quiet([with_spec(cron_job(), startingDeadlineSeconds=60)]),
    ],
    "job-without-ttl": [
        fires([job()], '"spec"'),
        quiet([job(spec={"ttlSecondsAfterFinished": 0})]),
        quiet([{**job(), "metadata": {"name": "task", "annotations": {"helm.sh/hook": "pre-install"}}}]),
        quiet([cron_job()]),
    ],
    "missing-config": [
        fires([reading("configMapKeyRef", "levl"), config_map(level="1")], '"key"', 'no key "levl"'),
        advises([reading("secretKeyRef", "token"), secret(level="1")], '"key"', "Secret settings"),
        advises([reading("configMapKeyRef", "level")], '"name": "settings"', "does not exist", [config_map("other")]),
        advises([web(envFrom=[{"secretRef": {"name": "db"}}])], '"name": "db"', "Secret db", [secret()]),
        advises([mounting({"secret": {"secretName": "tls"}})], '"secretName"', cluster=[secret()]),
        advises([mounting({"projected": {"sources": [{"secret": {"name": "tls"}}]}})], '"name": "tls"', "", [secret()]),
        quiet([reading("configMapKeyRef", "level")]),
        quiet([reading("secretKeyRef", "level")], [config_map("other")]),
        quiet([reading("secretKeyRef", "level"), secret(level="1")]),
        quiet([reading("secretKeyRef", "level"), secret()]),
        quiet([reading("configMapKeyRef", "level", optional=True)], [config_map("other")]),
        quiet([mounting({"configMap": {"name": "kube-root-ca.crt"}})], [config_map()]),
        quiet([web(pod={"volumes": [{"name": "unused", "secret": {"secretName": "tls"}}]})], [secret()]),
        quiet(
            [mounting({"secret": {"secretName": "tls"}}), make("cert-manager.io/v1", "Certificate", "tls", "default")],
            [secret()],
        ),
    ],
    "unbounded-empty-dir": [
        fires([mounting({"emptyDir": {}})], '"emptyDir"', '"data"'),
        quiet([mounting({"emptyDir": {"sizeLimit": "1Gi"}})]),
        quiet([mounting({"emptyDir": {"medium": "Memory"}})]),
        quiet([mounting({"name": "serving-cert", "emptyDir": {}}, mount={"name": "serving-cert"})]),
        quiet([mounting({"emptyDir": {}}, mount={"readOnly": True})]),
        quiet([mounting({"emptyDir": {}})], [limit_range(default={"ephemeral-storage": "1Gi"})]),
    ],
    "privileged-container": [
        fires([web(securityContext={"privileged": True})], '"privileged"'),
        fires([web(securityContext={"privileged": True, "capabilities": {"add": ["SYS_ADMIN"]}})], '"privileged"'),
        fires([adding("NET_ADMIN", "CHOWN", "SYS_PTRACE")], '"NET_ADMIN"', "NET_ADMIN and SYS_PTRACE"),
        fires([adding("ALL")], '"ALL"'),
        advises(
            [web(pod={"hostNetwork": True, "securityContext": {"windowsOptions": {"hostProcess": True}}})],
            '"hostProcess"',
        ),
        advises(
            [
                mounting(
                    {"emptyDir": {}}, mount={"mountPropagation": "Bidirectional"}, securityContext={"privileged": True}
                )
            ],
            '"privileged"',
        ),
        quiet([web(securityContext={"privileged": False})]),
        quiet([adding("NET_BIND_SERVICE")]),
        quiet([adding("SYS_ADMIN", pod={"hostUsers": False})]),
    ],
    "host-path-mount": [
        fires([host_path("/var/log")], '"name": "data"', "write to /var/log"),
        advises([host_path("/var/run/docker.sock", readOnly=True)], '"path"', "every container"),
        advises([host_path("/run/", readOnly=True)], '"path"', "every container"),
        advises([host_path("/", readOnly=True)], '"path"', "whole file system"),
        advises([host_path("/etc", readOnly=True)], '"path"', "private"),
        quiet([host_path("/etc/ssl/certs", readOnly=True)]),
        quiet([host_path("/dev/log")]),
        quiet([host_path("/etc", readOnly=True, subPath="localtime")]),
    ],
    "host-port": [
        fires([web(ports=HOST_PORT)], '"hostPort"', "port 80"),
        quiet([web(ports=[{"containerPort": 80}])]),
        quiet([web("DaemonSet", ports=HOST_PORT)]),
        quiet([web(pod={"hostNetwork": True}, ports=HOST_PORT)]),
    ],
    "unsafe-sysctl": [
        fires([sysctls("net.core.somaxconn")], '"name": "net.core.somaxconn"'),
        fires([sysctls("kernel.msgmax", "net.ipv4.tcp_syncookies", "kernel.sem")], '"name": "kernel.msgmax"'),
        quiet([sysctls("net.ipv4.tcp_keepalive_time")]),
        quiet([sysctls("net/ipv4/tcp_syncookies")]),
    ],
    "default-account-token": [
        fires([web()], '"spec"'),
        fires([web(pod={"serviceAccountName": "default"})], '"serviceAccountName"'),
        advises([web(), ROLE_BINDING], '"spec"', "roles"),
        quiet([web(pod={"serviceAccountName": "web"})]),
        quiet([web(pod={"automountServiceAccountToken": True})]),
        quiet([web()], [make("v1", "ServiceAccount", "default", "default", automountServiceAccountToken=False)]),
    ],
    "secret-in-env": [
        advises([variable("PGPASSWORD", SECRET)], '"name": "PGPASSWORD"'),
        advises([variable("CLIENT_SECRET", SECRET)], '"name": "CLIENT_SECRET"'),
        advises([variable("DATABASE_URL", f"postgres://app:{SECRET}@db/app")], '"name": "DATABASE_URL"'),
        quiet([variable("DATABASE_URL", "postgres://app:$(PASSWORD)@db/app")]),
        quiet([variable("DATABASE_URL", "postgres://app@db:5432/app")]),
        quiet([variable("ALLOW_EMPTY_PASSWORD", "yes")]),
        quiet([variable("PASSWORD_FILE", "password.txt")]),
        quiet([variable("TLS_SECRET", "webhook-tls")]),
        quiet([variable("API_TOKEN", "INSERT_API_TOKEN")]),
        quiet([variable("MINIO_ACCESS_KEY", "minio")]),
        quiet([variable("API_TOKEN", "<your token>")]),
    ],
    "missing-network-policy": [
        fires([SERVER], '"name": "web"', cluster=[OTHER_POLICY]),
        fires([SERVER], '"name": "web"', cluster=[policy({}, policyTypes=["Egress"])]),
        fires([SERVER], '"name": "web"', cluster=[policy({}, "other")]),
        quiet([SERVER, OTHER_POLICY]),
        quiet([SERVER], []),
        quiet([web()], [OTHER_POLICY]),
        quiet([SERVER], [policy({})]),
        quiet([SERVER, policy({"matchLabels": LABELS})], [OTHER_POLICY]),
        quiet([web(pod={"hostNetwork": True}, ports=HOST_PORT)], [OTHER_POLICY]),
        quiet([SERVER], [OTHER_POLICY, make("cilium.io/v2", "CiliumNetworkPolicy", "all", "default")]),
    ],
}


class HygieneTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.config = ("--config", self.write("config.yaml", {"version": 1, "sets": ["hygiene"]}))

    def run_case(self, rule, case):
        names = [
            self.write(f"{index}.yaml", "---\n" + json.dumps(each, indent=1) + "\n")
            for index, each in enumerate(case["change"])
        ]
        flags = self.config
        if case["cluster"] is not None:
            flags += ("--cluster", self.write("cluster.json", [make("v1", "Namespace", "default"), *case["cluster"]]))
        report = self.report(*names, *flags)
        self.assertNotIn("invalid-object", report.rules, report.text)
        if case["line"] is None:
            self.assertNotIn(rule, report.rules, report.text)
            return
        finding = report.finding(rule)
        self.assert_points_at(finding, case["line"])
        self.assertIn(case["says"], finding["message"])
        done = self.podfit("fix", *names, *flags, "--write", "--unsafe", "--rule", rule)
        after = self.report(*names, *flags)
        self.assertNotIn("invalid-object", after.rules, after.text)
        self.assertEqual(rule not in after.rules, case["cured"], done.stdout + done.stderr)

    def test_cases(self):
        for rule, cases in CASES.items():
            for index, case in enumerate(cases):
                with self.subTest(rule=rule, case=index):
                    self.run_case(rule, case)

    def test_the_set_is_off_by_default(self):
        self.assertFalse(set(self.check([web(image="web"), service()]).rules) & set(CASES))

    def test_a_well_made_workload_gets_nothing(self):
        probes = {"readinessProbe": HEALTH, "livenessProbe": {**HEALTH, "failureThreshold": 9}}
        workload = web(top=replicas(2), pod={"automountServiceAccountToken": False}, **probes)
        report = self.check([workload, service()], [policy({})], *self.config)
        self.assertFalse(set(report.rules) & set(CASES), report.text)

    def test_reaching_the_node_is_a_note_for_an_agent(self):
        for kind, severity in (("Deployment", "warning"), ("DaemonSet", "note")):
            agent = mounting({"hostPath": {"path": "/"}}, kind, securityContext={"privileged": True})
            report = self.check([agent], None, *self.config)
            for rule in ("host-path-mount", "privileged-container"):
                self.assertEqual(report.finding(rule)["severity"], severity)

    def test_the_fewest_replicas_is_a_setting(self):
        self.write("config.yaml", {"version": 1, "sets": ["hygiene"], "rules": {"too-few-replicas": {"minimum": 3}}})
        report = self.check([web(top=replicas(2)), service()], None, *self.config)
        self.assertIn("2 replicas, fewer than 3", report.finding("too-few-replicas")["message"])

    def test_a_credential_is_never_quoted(self):
        head = "apiVersion: v1\nkind: Pod\nmetadata: {name: web}\nspec:\n  automountServiceAccountToken: false\n"
        head += "  containers:\n  - name: app\n    image: web:1\n"
        for text in (
            f"{head}    env:\n    - name: PASSWORD\n      value: {SECRET}\n",
            f"{head}    env:\n    - {{name: PASSWORD, value: {SECRET}}}\n",
            f"{head}    env: [{{value: {SECRET}, name: PASSWORD}}]\n",
            json.dumps(web(pod={"serviceAccountName": "web"}, env=[{"name": "PASSWORD", "value": SECRET}])),
        ):
            with self.subTest(text):
                name = self.write("change.yaml", text)
                done = self.podfit("check", name, *self.config, "--verbose", "-o", "text", "-o", "json=report.json")
                self.assertIn("secret-in-env", done.stdout)
                self.assertNotIn(SECRET, done.stdout + done.stderr + (self.folder / "report.json").read_text())

    def test_the_map_of_linters_names_real_rules(self):
        rows = [line.split("|") for line in (DOCS / "linters.md").read_text().splitlines() if line.startswith("| ")]
        named = {rule for row in rows for rule in re.findall(r"`([a-z]+(?:-[a-z]+)+)`", row[4])}
        self.assertLessEqual(set(CASES), named)
        known = set(re.findall(r"[a-z-]+", self.podfit("rules").stdout))
        self.assertEqual(named - known, set())
