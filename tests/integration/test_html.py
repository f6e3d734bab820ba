"""The HTML report, in headless Chromium."""

import json
import math

from browser import ROOT, InBrowser
from selenium.webdriver import Keys

import test_karpenter as karpenter
from loading import BODY, LoadTest
from support import (
    ZONE,
    CommandTest,
    basics,
    bound,
    deployment,
    live_deployment,
    make,
    node,
    pod,
    status,
    taint,
)
from test_control_characters import cluster as troubled_cluster
from test_control_characters import spoiled
from test_gpu import GIB, POOL, container_of, pooled, running, sliced, vllm
from test_gpu_series import used
from test_gpu_usage import table

PHANTOM = (ROOT / "examples/phantom-gpu/deploy", "--cluster", ROOT / "examples/phantom-gpu/snapshot.json")
WITHHOLDING = ROOT / "tests/formats/snapshot-v1.json"
SHOWN_FINDINGS = "#findings .list > details > summary .message"


def gibibytes(size):
    return f"{size / GIB:.4g}Gi"


class PageTest(InBrowser, CommandTest):
    def snapshot(self, *objects):
        return "--cluster", self.write("cluster.json", [*basics(), *objects])

    def check(self, change, *cluster, flags=()):
        return self.open("check", self.write("change.json", change), *self.snapshot(*cluster), *flags)

    def standing(self):
        return self.find("#verdict").get_attribute("class"), self.text("h1")

    def meters(self, selector, resource="cpu"):
        return self.texts(f"{selector} [data-resource='{resource}'] .figure")

    def choose(self, label, value):
        self.browser.find_element("xpath", f"//*[@aria-label='{label}']/*[starts-with(., '{value}')]").click()


class Verdicts(PageTest):
    def test_a_healthy_change_is_quiet(self):
        self.check([deployment(replicas=2)], node(), bound(pod("old")))
        self.assertEqual(self.standing(), ("good", "Deployment default/web will run"))
        self.assertEqual(self.texts("h2"), ["Workloads", "Nodes"])
        self.assertEqual(self.rows("#workloads"), [["runs", "Deployment default/web", "2 of 2", "2 new on n1"]])

    def test_a_failure_leads_with_its_source_and_its_fix(self):
        report = self.open("check", *PHANTOM)
        self.assertEqual(self.standing(), ("bad", "Deployment ml/classifier will not run"))
        self.assertEqual(self.texts(SHOWN_FINDINGS), [each["message"] for each in report["findings"]])
        first = report["findings"][0]
        self.assertEqual(self.text(".source figcaption"), "{file}:{line}:{column}".format(**first["location"]))
        self.assertEqual(self.text(".source mark"), "nvidia.com/gpu: '1'")
        self.assertEqual([each.strip() for each in self.texts(".source .context code")], ["spec:", "limits:", "max:"])
        self.assert_says(self.text(".fix"), first["fixes"][0]["title"], "simulated: 1 of 1 pods run")
        self.assertEqual(self.texts(".diff .removed"), ["-      nvidia.com/gpu: '1'\n"])

    def test_what_is_unknown_does_not_look_healthy(self):
        self.open("check", self.write("change.json", deployment()))
        self.assertEqual(self.standing(), ("unknown", "It is not known whether Deployment default/web will run"))
        self.assertEqual((self.texts(".good"), self.texts("#nodes")), ([], []))
        self.check([deployment()], node())
        self.assert_says(self.text("#nodes"), "may be fuller")
        self.assertEqual((self.meters(".node"), self.meters(".node", "memory")), (["≥ 25%"], ["?"]))
        self.open("capacity", *self.snapshot(node()))
        self.assertEqual((self.standing()[0], self.meters(".node")), ("unknown", ["?"]))

    def test_a_failure_in_the_baseline_does_not_look_healthy(self):
        self.check([deployment(cpu="9")], node(), flags=["--write-baseline", "known.yaml"])
        report = self.check([deployment(cpu="9")], node(), flags=["--baseline", "known.yaml"])
        self.assertEqual((report["findings"], self.standing()), ([], ("warn", "Deployment default/web will not run")))
        self.assert_says(self.text("#verdict"), f"{report['baselined']} in the baseline")

    def test_each_target_has_its_own_map(self):
        self.write("apps/web.json", deployment(replicas=2, cpu="3"))
        for name, cpu in (("large", "8"), ("small", "4"), ("tiny", "1")):
            self.write(f"{name}.json", [*basics(), node(f"{name}-1", cpu), bound(pod("old", cpu=""), f"{name}-1")])
        targets = [{"name": name, "path": "apps", "snapshot": f"{name}.json"} for name in ("large", "small", "tiny")]
        self.write(".podfit.yaml", {"version": 1, "sets": [], "targets": targets})
        self.open("check")
        verdicts = [["large", "1", "runs: 1"], ["small", "1", "pending: 1"], ["tiny", "1", "pending: 1"]]
        self.assertEqual([row[:3] for row in self.rows("#targets")], verdicts)
        self.assertEqual((self.texts(".node .name"), self.meters(".node")), (["large-1"], ["0% → 75%"]))
        self.choose("Target on the map", "tiny")
        self.assertEqual((self.texts(".node .name"), self.meters(".node")), (["tiny-1"], ["0%"]))
        self.find("#workloads .link").click()
        self.assertEqual(self.texts(".marked .name"), ["small-1"])
        self.choose("Target", "tiny")
        self.assertEqual(self.texts("#findings .tag"), ["tiny"])


class Findings(PageTest):
    def test_filters_by_keyboard(self):
        self.write(".podfit.yaml", "version: 1\n")
        report = self.open("check", *PHANTOM)
        error, warning, note = (each["message"] for each in report["findings"])
        self.press("/")
        self.press("RUNASNONROOT classifier")
        self.assertEqual((self.texts(SHOWN_FINDINGS), self.text("#findings [role=status]")), ([note], "1 of 3"))
        self.press("x")
        self.assertEqual(self.text("#findings .empty"), "No finding matches these filters.")
        self.press(Keys.ESCAPE, Keys.TAB, Keys.RIGHT)
        self.assertEqual(self.texts(SHOWN_FINDINGS), [error])
        self.press(Keys.LEFT, Keys.TAB, Keys.DOWN, Keys.DOWN)
        self.assertEqual(self.texts(SHOWN_FINDINGS), [warning])
        self.press(Keys.HOME, Keys.TAB, Keys.ENTER)
        self.assertEqual(self.texts("#findings details[open]"), [])
        self.press(Keys.TAB, Keys.ENTER)
        self.assert_says(self.text("#findings details[open]"), warning, report["findings"][1]["fixes"][0]["title"])

    def test_advice_is_grouped_and_all_of_it_can_be_reached(self):
        self.write(".podfit.yaml", "version: 1\n")
        change = [deployment(f"web-{index}", cpu="10m") for index in range(20)]
        report = self.check([*change, deployment("big", cpu="9")], node(), flags=["--no-fixes"])
        rules = list(dict.fromkeys(each["rule"] for each in report["findings"]))
        self.assertEqual(self.texts("#findings summary .rule"), rules)
        self.choose("Rule", "missing-memory-limit")
        self.find("#findings .more").send_keys(Keys.ENTER)
        expected = [each["message"] for each in report["findings"] if each["rule"] == "missing-memory-limit"]
        self.assertEqual((len(expected), self.texts(SHOWN_FINDINGS)), (21, expected))
        self.assert_says(self.browser.switch_to.active_element.text, expected[12])


class Nodes(PageTest):
    def test_before_and_after(self):
        nodes = [node("a1", labels={POOL: "a"}), node("a2", labels={POOL: "a"}), node("b1", labels={POOL: "b"})]
        live = live_deployment(deployment("old", 1, cpu="2"), ["b1"])
        change = [deployment(replicas=2, cpu="3", nodeSelector={POOL: "a"}), deployment("old", 0, cpu="2")]
        report = self.check(change, *nodes, *live)
        self.assertEqual(self.texts(".pool h3"), ["a", "b"])
        self.assertEqual(self.meters(".node"), ["0% → 75%", "0% → 75%", "50% → 0%"])
        (pool,) = (each for each in report["headroom"] if each["resource"] == "cpu")
        shares = (100 * pool[when] // pool["total"] for when in ("before", "after"))
        self.assertEqual(self.meters(".pool > .head"), ["{}% → {}%".format(*shares)])
        placed = next(each["pod"] for each in report["workloads"][0]["placements"] if each["node"] == "a1")
        self.assertLessEqual(
            {"cpu": "0 → 3 of 4", "1 new pod": f"default/{placed}"}.items(), self.facts(".detail").items()
        )
        self.choose("View", "before")
        self.assertEqual(self.meters(".node"), ["0%", "0%", "50%"])
        self.press(Keys.RIGHT)
        self.assertEqual(self.meters(".node"), ["75%", "75%", "0%"])

    def test_a_node_that_an_autoscaler_adds(self):
        cluster = [karpenter.FULL, karpenter.pinned("m5.large"), karpenter.node_class(), bound(pod(cpu=""), "system")]
        self.check([deployment("api")], *cluster, flags=["--instance-types", karpenter.TYPES])
        self.assertEqual(self.text("h1"), "Deployment default/api will run on new nodes")
        self.assert_says(self.text(".node.new"), "added by Karpenter, 1 new pod")
        self.assert_says(self.text("#blockers"), "Until an autoscaler adds a node")
        self.choose("View", "before")
        self.assert_says(self.text(".node.new"), "not there yet")

    def test_the_grid_shows_every_cause_on_every_node(self):
        batch = [taint("dedicated", "batch")]
        nodes = [
            node("small-1", "1"),
            node("small-2", "1"),
            node("held", taints=batch),
            node("both", "1", taints=batch),
        ]
        report = self.check([deployment(cpu="2")], *nodes)
        self.unfold()
        heads = dict(zip(self.texts(".grid thead .name"), self.texts(".grid thead .aside"), strict=True))
        self.assertEqual(heads, {"cpu": "fails 3 nodes", "TaintToleration": "fails 2 nodes"})
        blockers = report["workloads"][0]["blockers"]
        self.assertEqual(len(blockers), 3)
        for (names, *cells), blocker in zip(self.rows(".grid"), blockers, strict=True):
            self.assert_says(names, *blocker["nodes"])
            details = {each["detail"].removeprefix("cpu: ") for each in blocker["reasons"]}
            self.assertEqual(set(cells) - {"passes"}, details)
        self.find(".grid tbody tr:last-child .link").send_keys(Keys.ENTER)
        self.assertEqual((self.texts(".marked .name"), self.text(".detail h3")), (["both"], "both"))

    def test_five_thousand_nodes(self):
        nodes = [node(f"n{index:04}", labels={POOL: f"p{index % 2}"}) for index in range(5000)]
        change = [deployment(f"big-{index}", cpu="9") for index in range(3)]
        self.check(change, *nodes, bound(pod(cpu="2"), "n0002"), flags=["--no-fixes"])
        self.assertEqual(len(self.texts(".pools .tile")), 5000)
        self.assertLess(self.script("return document.querySelectorAll('*').length"), 5600)
        self.assertLess(self.page.stat().st_size, 900_000)
        pools = self.find(".pools")
        columns = len(
            pools.find_element("css selector", ".tiles").value_of_css_property("grid-template-columns").split()
        )
        # The fullest node comes first, and then the rest by name.
        steps = [(Keys.HOME, 2), (Keys.RIGHT, 0), (Keys.DOWN, 2 * columns + 2), (Keys.UP, 0), (Keys.PAGE_DOWN, 1)]
        for key, index in [*steps, (Keys.LEFT, 4998), (Keys.END, 4999), (Keys.RIGHT, 4999)]:
            pools.send_keys(key)
            self.assertEqual(self.text(".detail h3"), f"n{index:04}")
        self.find("#nodes input").send_keys("n012")
        self.assertEqual((len(self.texts(".marked")), self.text(".detail h3")), (10, "n0120"))


class Questions(PageTest):
    def cluster(self):
        nodes = [node("n1", labels={ZONE: "a"}), node("n2", labels={ZONE: "b"})]
        return self.snapshot(*nodes, *live_deployment(deployment(replicas=2, cpu="3"), ["n1", "n2"]))

    def test_capacity(self):
        cpu = self.open("capacity", *self.cluster())["total"]["resources"]["cpu"]
        self.assertEqual((cpu["requested"], cpu["allocatable"]), (6000, 8000))
        self.assertEqual(self.facts("#room .stats")["cpu"], "75%6 of 8 requested")
        self.assertEqual(self.rows("#room")[0][1:], ["cpu", "6 (75%)", "8", "2", "", "0", "not measured"])
        self.assertEqual(self.meters(".node"), ["75%", "75%"])
        report = self.open("capacity", "--for", self.write("api.json", deployment("api", cpu="300m")), *self.cluster())
        self.assertEqual((report["fits"], self.facts("#fits")["More that fit"]), (6, "6"))
        self.assertEqual(self.texts(".grid thead .aside"), ["fails 2 nodes"])

    def test_outage(self):
        scenarios = self.open("outage", *self.cluster())["scenarios"]
        expected = [[each[key] for key in ("verdict", "name", "displaced", "missing")] for each in scenarios]
        self.assertEqual([row[:4] for row in self.rows("#scenarios")], [list(map(str, row)) for row in expected])
        self.find("#scenarios .link").click()
        self.assertEqual((self.standing()[0], self.texts(".marked .name")), ("bad", scenarios[0]["nodes"]))

    def test_why(self):
        stuck = live_deployment(deployment(replicas=2, cpu="9"), [None, None])
        (cause,) = self.open("why", *self.snapshot(node(), *stuck))["causes"]
        self.assertEqual(self.rows("#causes"), [["2", cause["summary"], "Deployment default/web"]])
        self.assertEqual(self.texts(".grid thead .name"), ["cpu"])

    def test_a_pod_that_has_a_node_and_crashes_does_not_look_healthy(self):
        crashing = bound(pod())
        waiting = {"name": "app", "restartCount": 9, "state": {"waiting": {"reason": "CrashLoopBackOff"}}}
        crashing["status"] = {**status(ready=False), "containerStatuses": [waiting]}
        report = self.open("why", *self.snapshot(node(), crashing))
        self.assertEqual((report["workloads"][0]["verdict"], self.texts(".good")), ("runs", []))
        self.assert_says(self.rows("#workloads")[0][3], "is in CrashLoopBackOff")
        self.assertEqual(self.texts("#workloads td div"), ["on n1"])

    def test_drift(self):
        self.open("drift", self.write("web.json", deployment(replicas=5, cpu="3")), *self.cluster())
        self.assertEqual([row[1:4] for row in self.rows("#differences")], [["spec.replicas", "5", "2"]])

    def test_fix(self):
        (fix, *_) = self.open("fix", *PHANTOM)["repair"]["fixes"]
        self.assert_says(self.text("h1"), "With the fixes below", "will run")
        self.assert_says(self.text("#edits"), "No file was changed", fix["title"])

    def test_guardrails(self):
        report = self.open(
            "guardrails", "--cluster", ROOT / "examples/shared-gpus/snapshot.yaml", "--only", "quotas,policies"
        )
        self.unfold()
        self.assertEqual(self.texts("#guardrails .fix > p"), [each["why"] for each in report["guardrails"]])
        self.assertRegex(self.text("#guardrails"), r"\nkind: \w+\n")


class Gpus(PageTest):
    def test_cards_with_their_tenants_and_use_over_time(self):
        cluster = self.snapshot(pooled(cards=1), *running("web", 6, ["g1"] * 2), *running("idle", 5, ["g1"]))
        pods = self.write("pods.csv", table({"web-old-0": [2, 7, 3, 3], "web-old-1": [1, 1, 1, 1]}))
        memory = used(9000, hours=4)
        del memory["values"][2]
        card = self.write("card.json", {"status": "success", "data": {"resultType": "matrix", "result": [memory]}})
        report = self.open("gpu", *cluster, "--usage", pods, "--usage", card)
        self.assertEqual(self.standing(), ("bad", "The GPUs are not safe"))
        self.assertEqual(report["nodes"][0]["cards"][0]["headroomBytes"], -GIB)
        self.assert_says(self.text(".card .head"), "17Gi declared of 16Gi", "1Gi too much")
        tenants = {row[0][1:]: row[1:3] for row in self.rows(".card")}
        self.assertEqual(tenants["default/web-old-0"], ["6Gi", "7Gi"])
        self.assertEqual(tenants["default/idle-old-0"], ["5Gi", "not measured"])
        self.assertEqual(self.facts(".card")["peak"], gibibytes(report["usage"]["cards"][0]["peakBytes"]))
        line = self.find(".card .plot:not(.spark) .line").get_attribute("d")
        self.assertEqual((line.count("H"), line.count("M"), len(self.texts(".card .spark"))), (3, 2, 2))

    def test_no_measurement_and_no_declaration_is_no_room(self):
        self.open("gpu", *self.snapshot(sliced(), bound(pod(gpus=1), "g1")))
        self.assert_says(self.text("#verdict").lower(), "use was not measured")
        self.assertEqual((self.text(".card .badge.unknown"), len(self.texts(".declared.unsure"))), ("1 undeclared", 1))
        self.assertEqual(self.texts(".good"), [])
        self.open("gpu", *self.snapshot(sliced(), vllm("chat", "g1", 0.4)))
        self.assertEqual(self.rows(".card"), [["1default/chat", "vLLM takes 40%"]])


class Load(InBrowser, LoadTest):
    def load(self, *flags):
        server = self.serve(item=2048)
        steps = ("--duration", "300ms", "--warm-up", "0s")
        return self.open("loadtest", "--url", server.url, *BODY, *steps, *flags)["loadTest"]

    def test_the_curves_are_of_the_steps(self):
        test = self.load("--concurrency", "1,2,8")
        declaration = gibibytes(test["recommendedBytes"])
        self.assertEqual(self.rows("#advice"), [["1", "2", "at 8: brokeHTTP 500"]])
        self.assertEqual(self.text("h1"), f"Declare {declaration} of GPU memory; it broke at concurrency 8, batch 1")
        peaks = [gibibytes(step["peakBytes"]) for step in test["steps"]]
        points = [f"concurrency {level}: {peak}" for level, peak in zip((1, 2, 8), peaks, strict=True)]
        self.assertEqual(self.texts(".chart:first-child title"), points)
        self.assertEqual(self.texts(".chart:first-child .cross"), points[2:])
        for row, step in zip(self.rows("#curves"), test["steps"], strict=True):
            self.assertEqual([int(row[2].replace(",", "")), row[7]], [step["requests"], gibibytes(step["peakBytes"])])
            self.assertTrue(math.isclose(float(row[3]), step["throughput"], abs_tol=0.06), row)

    def test_memory_that_was_not_measured_is_not_drawn(self):
        self.load("--concurrency", "1", "--gpu-source", "none")
        self.assertEqual(self.find("#verdict").get_attribute("class"), "unknown")
        self.assertEqual(self.text(".chart:first-child .unmeasured"), "not measured")


class Safety(PageTest):
    HOSTILE = "</script><!--<script><img src=x onerror=alert(1)>'\"`${x}{data}&lt;</pre>\u202e\n::error::##[error]"

    def test_names_stay_text_in_every_command(self):
        self.write(".podfit.yaml", "version: 1\n")
        hostile = json.dumps(self.HOSTILE)[1:-1]
        change = [deployment(replicas=3, cpu="2", nodeSelector={"disk": "ssd"}), spoiled(pod("odd"))]
        items = spoiled(
            [*troubled_cluster(), node("__proto__", offers={"constructor": "1"})], kept=("default", "web", "app")
        )
        for name, objects in (("change<b>\udcff.json", change), ("cluster.json", items)):
            text = json.dumps({"apiVersion": "v1", "kind": "List", "items": objects}, indent=1)
            self.write(name, text.replace("\\u0007", hostile))
        path = "change<b>\udcff.json"
        commands = [("check", path, "--explain"), ("fix", path, "--unsafe"), ("why", "-A"), ("drift", path)]
        for command in [*commands, ("capacity",), ("capacity", "--for", path), ("outage",), ("gpu",), ("guardrails",)]:
            with self.subTest(command[0]):
                self.open(*command, "--cluster", "cluster.json")
                self.unfold()
                shown = self.text("main")
                self.assertIn(self.HOSTILE[:40], shown.replace("\\", ""))
                self.assertNotRegex(shown, r"[\x1b\x9b\u202e]|undefined|NaN|\[object ")
                self.assertEqual((len(self.texts("script")), self.texts("img, main b")), (2, []))
                source = self.page.read_text(encoding="utf-8")
                self.assertEqual((source.count("</script"), source.count("</pre"), source.count("<!--")), (2, 1, 0))
                self.assertNotRegex(source, r"(?m)^\s*::|##\[")
                if command in commands[:2]:
                    self.assertIn("change<b>\ufffd.json", shown)

    def test_the_policy_lets_nothing_else_run_or_load(self):
        self.open("check", *PHANTOM)
        refused = self.browser.execute_async_script("""
            const [done] = arguments, directives = new Set();
            document.addEventListener('securitypolicyviolation', event => {
              if (directives.add(event.effectiveDirective).size === 3) done([...directives].sort());
            });
            fetch('data:,').catch(() => {});
            document.head.appendChild(document.createElement('style')).append('p {}');
            try { document.body.innerHTML = 'x'; } catch {}""")
        self.assertEqual(refused, ["connect-src", "require-trusted-types-for", "style-src-elem"])
        # Leaving the page first lets every complaint arrive.
        self.browser.get("about:blank")
        self.assertTrue(self.console())

    def test_what_a_snapshot_withholds_is_not_in_the_page(self):
        manifest = deployment("api", cpu="9")
        container_of(manifest).update(env=[{"name": "TOKEN", "value": "s3cr3t-value"}], args=["s3cr3t-argument"])
        change = self.write("change.json", json.dumps(manifest))
        for command in (("check", "--explain"), ("fix", "--unsafe"), ("drift",)):
            report = self.open(*command, change, "--cluster", WITHHOLDING)
            self.assertNotIn("s3cr3t", self.page.read_text())
            self.assertEqual("s3cr3t" in json.dumps(report), command[0] == "fix")

    def test_the_lines_around_an_excerpt_are_not_in_the_page(self):
        secret = make("v1", "Secret", "Bad_Name", "default", stringData={"token": "s3cr3t"})
        self.assertEqual(self.check([secret], node())["findings"][0]["rule"], "invalid-object")
        self.assertNotIn("s3cr3t", self.page.read_text())

    def test_the_same_input_gives_the_same_bytes(self):
        change = self.write("change.json", [deployment("api", cpu="9"), deployment("small", cpu="1m")])
        report = self.open("check", change, "--cluster", WITHHOLDING)
        self.assert_says(self.text("#verdict"), "snapshot of 2025-01-01 00:00 UTC")
        source = self.page.read_text()
        self.assertNotRegex(source, f"(?i)ageSeconds|days old|{report['snapshot']['ageSeconds']}")
        self.assertEqual(self.podfit("check", change, "--cluster", WITHHOLDING, "-o", "html").stdout, source)

    def test_with_no_script_it_shows_the_text_report(self):
        self.open("check", *PHANTOM)
        self.browser.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": True})
        self.addCleanup(self.browser.execute_cdp_cmd, "Emulation.setScriptExecutionDisabled", {"value": False})
        self.reopen()
        self.assertEqual(self.text("#fallback pre"), self.podfit("check", *PHANTOM).stdout)


class Looks(PageTest):
    CONTRASTS = """
        const pixel = document.createElement('canvas').getContext('2d', {willReadFrequently: true});
        const luminance = colours => {
          for (const colour of colours) { pixel.fillStyle = colour; pixel.fillRect(0, 0, 1, 1); }
          const linear = [...pixel.getImageData(0, 0, 1, 1).data].map(c => ((c / 255 + 0.055) / 1.055) ** 2.4);
          return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05;
        };
        const behind = e => e ? [...behind(e.parentElement), getComputedStyle(e).backgroundColor] : [];
        const hasText = e => [...e.childNodes].some(child => child.nodeType === Node.TEXT_NODE);
        return [...document.querySelectorAll('nav *, main *')].filter(hasText).map(e => {
          const pair = [luminance(behind(e)), luminance([getComputedStyle(e).color])];
          return [Math.max(...pair) / Math.min(...pair), e.textContent];
        })"""

    def test_text_stands_out_in_light_and_dark_and_fits_a_phone(self):
        self.addCleanup(self.browser.execute_cdp_cmd, "Emulation.setEmulatedMedia", {})
        self.addCleanup(self.browser.execute_cdp_cmd, "Emulation.clearDeviceMetricsOverride", {})
        phone = {"width": 375, "height": 700, "deviceScaleFactor": 1, "mobile": False}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)
        for command in (("check", *PHANTOM), ("gpu", "--cluster", ROOT / "examples/shared-gpus/snapshot.yaml")):
            self.open(*command)
            self.unfold()
            backgrounds = set()
            for scheme in ("light", "dark"):
                features = [{"name": "prefers-color-scheme", "value": scheme}]
                self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
                backgrounds.add(self.find("body").value_of_css_property("background-color"))
                self.assertEqual([each for each in self.script(self.CONTRASTS) if each[0] < 4.5], [], scheme)
            self.assertEqual(len(backgrounds), 2)
            self.assertLessEqual(self.script("return document.documentElement.scrollWidth"), phone["width"])
