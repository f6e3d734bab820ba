"""A way to run `podfit gpu` on measurements, and builders for dcgm-exporter's series."""

import json

from prometheus import series
from support import CommandTest, basics, node

MIB = 1 << 20
GIB = 1 << 30


def dcgm(card, samples, pod=None, field="DEV_FB_USED", **labels):
    """As the exporter's own chart has it scraped: `pod` is the exporter, and the workload is in `exported_pod`."""
    workload = {"exported_namespace": "ml", "exported_pod": pod} if pod else {}
    own = {"UUID": card, "gpu": "0", "Hostname": f"node-{card}", "namespace": "monitoring", "pod": "metrics-x1"}
    return series(f"DCGM_FI_{field}", samples, **{**own, **workload, **labels})


class Use:
    def __init__(self, data):
        self.pods = {each["name"]: each for each in data["pods"]}
        self.peaks = {name: each["peakBytes"] for name, each in self.pods.items() if each["peakBytes"] is not None}
        self.all_cards = data["usage"]["cards"]
        # `dcgm` puts each card on a node that is named after it.
        self.cards = {
            each["node"].removeprefix("node-") if each["node"] else each["id"]: each for each in self.all_cards
        }
        self.workloads = {each["name"]: each for each in data["usage"]["workloads"]}
        self.gaps = "\n".join(f"{each['what']}; {each['cure']}" for each in data["usage"]["gaps"])
        self.warnings = data["usage"]["warnings"]
        self.window = (data["usage"]["start"], data["usage"]["end"])


class MeasuringTest(CommandTest):
    def gpu(self, *flags, cluster=None, stdin=""):
        snapshot = self.write("cluster.json", basics() + (cluster or [node()]))
        return self.podfit("gpu", "--cluster", snapshot, "-o", "json", *flags, stdin=stdin)

    def use(self, *flags, **more):
        done = self.gpu(*flags, **more)
        self.assertIn(done.returncode, (0, 1), done.stderr)
        return Use(json.loads(done.stdout))
