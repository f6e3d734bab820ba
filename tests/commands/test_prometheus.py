"""`--prometheus URL`, against a real Prometheus, and through a relay for what stands in front of one."""

import contextlib
import http.server
import json
import threading
import time
import unittest
import urllib.parse
import urllib.request

from measuring import GIB, MIB, MeasuringTest, dcgm
from mock_api import certificate
from prometheus import Prometheus, series
from support import cron_job, deployment, live_deployment, node
from test_gpu import sliced

NOW = int(time.time())
DAY = 86400
TOKEN = "a-token-for-tests"
# The bcrypt digest of "open sesame".
DIGEST = "$2b$04$dzGvE694rYZlyPZqgtj4DeMgQQ/eKZcKQQmUID0g8yfUycAbRjbYe"
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def lately(value_at, count=120):
    """A sample every 30 seconds, until ten minutes ago."""
    return [(NOW - 600 - 30 * (count - at), value_at(at)) for at in range(count)]


def history():
    steady = [(NOW - 600 * at, 1000) for at in range(20 * 144, 0, -1)]
    spike = [(NOW - 3 * DAY + at, 9000 if at == 7 else 1000) for at in (6, 7, 8)]
    web = {"namespace": "default", "pod": "web-old-0", "container": "app"}
    calm = {**web, "pod": "calm-old-0"}
    nightly = {**web, "pod": "nightly-29000000-x2x4z"}
    return [
        series("container_memory_working_set_bytes", lately(lambda _: 50 * MIB), **calm),
        series("container_cpu_cfs_periods_total", lately(lambda at: 300 * at), **calm),
        series("container_cpu_cfs_throttled_periods_total", lately(lambda at: at), **calm),
        series("container_memory_working_set_bytes", lately(lambda _: GIB), **nightly),
        series("kube_pod_container_status_restarts_total", lately(lambda at: at // 30), namespace="ml", pod="b0"),
        dcgm("a", sorted([*steady, *spike, (NOW - 19 * DAY + 7, 12000)]), "spiky"),
        dcgm("b", lately(lambda at: 8000 + at), "b0", vgpu="0"),
        dcgm("b", lately(lambda at: 8000 + at), "b1", vgpu="1"),
        dcgm("b", lately(lambda at: 8000 - at), "b0", "DEV_FB_FREE", vgpu="0"),
        dcgm("b", lately(lambda _: 1), "b0", "PROF_GR_ENGINE_ACTIVE", vgpu="0"),
        dcgm("b", lately(lambda _: 1), "b0", "DEV_MEM_COPY_UTIL", vgpu="0"),
        dcgm("c", lately(lambda _: 500)[:61], "before"),
        dcgm("c", lately(lambda _: 700)[61:], "after"),
        dcgm("idle", lately(lambda _: 0)),
        series("hami_vgpu_memory_used_bytes", lately(lambda _: GIB), namespace="ml", pod='odd".(x', device_uuid="h"),
        series("vllm:gpu_cache_usage_perc", lately(lambda at: at // 119 / 2), namespace="ml", pod="after"),
        series("vllm:num_requests_waiting", lately(lambda _: 3), namespace="ml", pod="after"),
        series("container_memory_working_set_bytes", lately(lambda at: (250 if at == 9 else 100) * MIB), **web),
        series("container_cpu_usage_seconds_total", lately(lambda at: 30 * at), **web),
        series("container_cpu_cfs_periods_total", lately(lambda at: 300 * at), **web),
        series("container_cpu_cfs_throttled_periods_total", lately(lambda at: 180 * at), **web),
        series("kube_pod_container_status_restarts_total", lately(lambda at: 5 + at // 40), **web),
        series("kube_pod_container_status_last_terminated_reason", lately(lambda _: 1)[40:], reason="OOMKilled", **web),
    ]


def setUpModule():
    global SERVER
    # So few samples that a week in one request is too many.
    SERVER = unittest.enterModuleContext(Prometheus(history(), "--query.max-samples=900"))


@contextlib.contextmanager
def relay(respond):
    """Yields its URL. `respond` takes the request, and returns a status and a body."""

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            status, body = respond(self)
            self.send_response(status)
            self.send_header("Location", "/login")
            self.end_headers()
            self.wfile.write(body.encode())

        do_POST = do_GET

        def log_message(self, *_):
            pass

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


class Reading(MeasuringTest):
    def test_a_week(self):
        use = self.use("--prometheus", SERVER.url)
        self.assertEqual(use.peaks, {"spiky": 9000 * MIB, "before": 500 * MIB, "after": 700 * MIB, 'odd".(x': GIB})
        self.assertEqual(use.pods["spiky"]["medianBytes"], 1000 * MIB)
        shared = use.cards["b"]
        self.assertEqual((shared["peakBytes"], shared["memoryBytes"]), (8119 * MIB, 16000 * MIB))
        self.assertEqual((shared["shareComputeSaturated"], shared["shareBandwidthSaturated"]), (1, 0))
        self.assertEqual([use.workloads["after"][key] for key in ("cachePeak", "queuePeak")], [0.5, 3])
        self.assertIn("repeats the whole card's value", use.gaps)

    def test_a_split_range_loses_no_sample(self):
        use = self.use("--prometheus", SERVER.url + "/api/v1/", "--since", "3w")
        self.assertEqual(use.peaks["spiky"], 12000 * MIB)
        self.assertGreaterEqual(use.pods["spiky"]["samples"], 20 * 144)

    def test_a_time_with_no_samples(self):
        use = self.use("--prometheus", SERVER.url, "--since", "1m")
        self.assertEqual((use.peaks, use.cards), ({}, {}))

    def test_a_saved_function_with_its_name_put_back(self):
        query = (
            'label_replace(max_over_time(DCGM_FI_DEV_FB_USED{UUID="c"}[1d]), "__name__", "DCGM_FI_DEV_FB_USED", "", "")'
        )
        with DIRECT.open(f"{SERVER.url}/api/v1/query?{urllib.parse.urlencode({'query': query})}") as saved:
            use = self.use("--usage", "-", stdin=saved.read().decode())
        self.assertEqual(use.cards["c"]["peakBytes"], 700 * MIB)

    def test_a_busy_card_and_its_restarts(self):
        done = self.gpu("--prometheus", SERVER.url, "--since", "3h", cluster=[sliced("node-b")])
        data = json.loads(done.stdout)
        (message,) = [each["message"] for each in data["findings"] if each["rule"] == "gpu-contention"]
        self.assertEqual(message, "card 0 of node-b: its compute is saturated for 100% of the time")
        self.assertEqual([(row["tenants"], row["restarts"]) for row in data["usage"]["densities"]], [(2, 3)])


def limited(name="web", sidecar=None, **limits):
    manifest = deployment(name, cpu="900m")
    containers = manifest["spec"]["template"]["spec"]["containers"]
    containers[0]["resources"]["limits"] = limits
    if sidecar:
        containers.append({"name": "proxy", "image": "proxy:1", "resources": {"limits": sidecar}})
    return manifest


class Limits(MeasuringTest):
    """The pod of `web` has used 250Mi and a core, was OOM-killed twice, and is throttled in 60% of its periods."""

    def advice(self, change, live=None):
        """The messages of the limit rules, by rule."""
        self.write(".podfit.yaml", "version: 1\n")
        cluster = [node(), *(live_deployment(live, ["n1"]) if live else [])]
        self.last = self.check(change, cluster, "--prometheus", SERVER.url, "--since", "3h")
        return {each["rule"]: each["message"] for each in self.last.findings if "limit" in each["rule"]}

    def test_peaks_kills_and_throttling_decide(self):
        web = limited(cpu="1", memory="256Mi")
        found = self.advice(web, web)
        self.assertIn("has used 250Mi and was OOM-killed 2 times", found["memory-limit-too-tight"])
        self.assertIn("throttled in 60% of its periods", found["cpu-limit-too-tight"])
        self.assertEqual({self.last.finding(rule)["severity"] for rule in found}, {"warning"})

    def test_calm_use_silences_the_rule_of_thumb(self):
        calm = limited("calm", cpu="1", memory="256Mi")
        calm["spec"]["template"]["spec"]["containers"][0]["resources"]["requests"]["memory"] = "250Mi"
        self.assertEqual(self.advice(calm, calm), {})
        self.assertIn("memory-limit-too-tight", self.check(calm).rules)

    def test_a_change_that_raises_the_limits_is_judged_by_the_peaks_alone(self):
        live = limited(cpu="1", memory="256Mi")
        self.assertEqual(self.advice(limited(cpu="4", memory="512Mi"), live), {})
        # An average shows no bursts, so with the throttling unknown the rule of thumb speaks.
        self.assertIn("only 2.22× its request", self.advice(limited(cpu="2"), live)["cpu-limit-too-tight"])
        message = self.advice(limited(cpu="2", memory="260Mi"), live)["memory-limit-too-tight"]
        self.assertTrue(message.endswith("has used 250Mi"), message)

    def test_another_containers_higher_limit_cures_nothing(self):
        live = limited(sidecar={"cpu": "1", "memory": "64Mi"}, cpu="1", memory="512Mi")
        found = self.advice(limited(sidecar={"cpu": "2", "memory": "1Gi"}, cpu="1", memory="512Mi"), live)
        self.assertIn("OOM-killed 2 times", found["memory-limit-too-tight"])
        self.assertIn("throttled in 60%", found["cpu-limit-too-tight"])

    def test_a_missing_limit_gets_the_peak(self):
        web = limited()
        del web["metadata"]["namespace"]
        self.assertIn("has used 250Mi", self.advice(web, limited())["missing-memory-limit"])

    def test_a_cron_job_is_judged_by_its_earlier_runs(self):
        self.assertIn("has used 1Gi", self.advice(cron_job())["missing-memory-limit"])

    def test_a_namespace_that_is_not_scraped_is_said(self):
        web = limited()
        web["metadata"]["namespace"] = "ml"
        self.advice(web)
        self.assertIn("has no container_memory_working_set_bytes for ml", self.last.prose)


class Access(MeasuringTest):
    def test_tls_login_and_path_prefix(self):
        public, key = certificate("prometheus")
        web = {"tls_server_config": {"cert_file": public, "key_file": key}, "basic_auth_users": {"me": DIGEST}}
        with Prometheus([dcgm("a", lately(lambda _: 5), "x")], "--web.route-prefix=/metrics", web=web) as server:
            url = server.url.replace("//", "//me:open%20sesame@")
            trust = ("--ca-file", str(public))
            self.assertEqual(self.use("--prometheus", url + "/metrics", *trust).peaks, {"x": 5 * MIB})
            untrusted = self.gpu("--prometheus", url + "/metrics")
            self.assert_cannot_run(untrusted, "certificate is not trusted")
            self.assertNotIn("sesame", untrusted.stderr)
            self.assert_cannot_run(self.gpu("--prometheus", server.url + "/metrics", *trust), "401", "credentials")
            self.assert_cannot_run(self.gpu("--prometheus", url, *trust), "404", "path")

    def test_an_error_that_no_split_cures(self):
        with Prometheus([dcgm("a", lately(lambda _: 5), "x")], "--query.max-samples=1") as server:
            self.assert_cannot_run(self.gpu("--prometheus", server.url), "execution: query processing would load")

    def test_token_headers_and_a_gateway_that_takes_only_get(self):
        def gateway(request):
            if (request.headers["Authorization"], request.headers["X-Scope-OrgID"]) != (f"Bearer {TOKEN}", "ml"):
                return 403, f"refused {request.headers['Authorization']}"
            if request.command == "POST":
                return 405, ""
            with DIRECT.open(SERVER.url + request.path) as real:
                return 200, json.dumps({**json.load(real), "warnings": ["a store is down"], "infos": ["a hint"]})

        with relay(gateway) as url, relay(lambda _: (502, "a proxy")) as proxy:
            self.environment["http_proxy"] = proxy
            flags = ("--prometheus", url, "--since", "2h")
            use = self.use(*flags, "--header", "X-Scope-OrgID: ml", "--token-file", self.write("token", TOKEN + "\n"))
            self.assertEqual((use.peaks["after"], use.warnings), (700 * MIB, ["a store is down", "a hint"]))
            self.environment["PODFIT_PROMETHEUS_TOKEN"] = TOKEN
            self.assert_cannot_run(self.gpu(*flags), '403: "refused Bearer ***"')

    def test_answers_that_are_not_the_apis(self):
        cases = {(200, "<html>Sign in</html>"): "login page", (302, ""): "redirect", (200, '{"a"'): "not valid JSON"}
        for response, words in cases.items():
            with self.subTest(words), relay(lambda _, response=response: response) as url:
                self.assert_cannot_run(self.gpu("--prometheus", url), words)

    def test_bad_flags(self):
        self.assert_cannot_run(self.gpu("--prometheus", f"file://localhost{self.folder}/x"), "not an http://")
        for header, words in {"X-A: secret\r\nX-B: 1": "line break", "secret": "Name: value"}.items():
            done = self.gpu("--prometheus", SERVER.url, "--header", header)
            self.assert_cannot_run(done, words)
            self.assertNotIn("secret", done.stderr)
