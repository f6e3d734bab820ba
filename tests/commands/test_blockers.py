"""Why each node turns a pod down."""

from support import GPU, HOST, ZONE, CommandTest, bound, deployment, make, node, pod, pod_rule, quota, taint


def details(report, plugin):
    reasons = [reason for blocker in report.workload["blockers"] for reason in blocker["reasons"]]
    return " ".join(each["detail"] for each in reasons if each["plugin"] == plugin)


class Details(CommandTest):
    def test_every_filter_speaks(self):
        cluster = [node(taints=[taint("team", "ml")]), bound(pod("rival", {"app": "rival"}, cpu="3500m", ports=[80]))]
        web = deployment(ports=[80], nodeSelector={"disk": "ssd"}, affinity=pod_rule("podAntiAffinity", "rival"))
        report = self.check(web, cluster)
        self.assertEqual(report.workload["message"], "0/1 nodes are available: 1 node(s) had untolerated taint(s).")
        self.assert_says(details(report, "TaintToleration"), "team=ml:NoSchedule")
        self.assert_says(details(report, "NodeAffinity"), "disk=ssd")
        self.assert_says(details(report, "NodePorts"), "80", "default/rival")
        self.assert_says(details(report, "NodeResourcesFit"), "needs 1", "500m free", "4")
        self.assert_says(details(report, "InterPodAffinity"), "default/rival")

    def test_the_pod_whose_anti_affinity_is_in_the_way(self):
        cluster = [node(), bound(pod("loner", affinity=pod_rule("podAntiAffinity", "web")))]
        self.assertIn("default/loner", details(self.check(deployment(), cluster), "InterPodAffinity"))

    def test_near_misses(self):
        for labels, words in (({"disktype": "sdd"}, "sdd"), ({"disk-type": "ssd"}, "disk-type")):
            report = self.check(deployment(nodeSelector={"disktype": "ssd"}), [node(labels=labels)])
            self.assertIn(words, details(report, "NodeAffinity"))

    def test_the_skew_of_each_domain(self):
        spread = {"maxSkew": 1, "topologyKey": ZONE, "whenUnsatisfiable": "DoNotSchedule"}
        spread["labelSelector"] = {"matchLabels": {"app": "web"}}
        cluster = [node(labels={ZONE: "east"}), node("n2", labels={ZONE: "west"}, taints=[taint("a")])]
        report = self.check(deployment(replicas=2, topologySpreadConstraints=[spread]), cluster)
        self.assertRegex(details(report, "PodTopologySpread"), r"(?=.*east\D+1)(?=.*west\D+0)")

    def test_the_zone_of_a_volume(self):
        size = {"storage": "1Gi"}
        modes = {"accessModes": ["ReadWriteOnce"]}
        volume = make("v1", "PersistentVolume", "disk", labels={ZONE: "west"}, spec={"capacity": size, **modes})
        claim = make("v1", "PersistentVolumeClaim", "data", "default", None, {"pv.kubernetes.io/bind-completed": "yes"})
        claim.update(spec={"volumeName": "disk", "resources": {"requests": size}, **modes}, status={"phase": "Bound"})
        web = deployment(volumes=[{"name": "data", "persistentVolumeClaim": {"claimName": "data"}}])
        self.assertIn("west", details(self.check(web, [node(labels={ZONE: "east"}), volume, claim]), "VolumeZone"))

    def test_a_quota_shows_used_asked_and_hard(self):
        report = self.check(deployment(cpu="2"), [node(), quota({"requests.cpu": "2500m"}), bound(pod(cpu="700m"))])
        self.assertIn("requested: requests.cpu=2, used: requests.cpu=700m, limited: requests.cpu=2500m", report.prose)


class Remarks(CommandTest):
    def test_larger_than_any_node(self):
        self.assertIn("larger than any node", self.check(deployment(cpu="9"), [node(), node("n2", cpu="8")]).prose)

    def test_room_in_total_only(self):
        cluster = [node(), node("n2"), bound(pod("a", cpu="2")), bound(pod("b", cpu="2"), "n2")]
        self.assertIn("no single node", self.check(deployment(cpu="3"), cluster).prose)

    def test_no_remark_on_a_full_cluster(self):
        self.assertNotRegex(self.check(deployment(replicas=5), [node()]).prose, "no single node|larger than any")


class Groups(CommandTest):
    def test_nearest_first(self):
        cluster = [node("a", cpu="1", taints=[taint("x")]), node("b", cpu="1"), node("c", cpu="1")]
        blockers = self.check(deployment(cpu="2"), cluster).workload["blockers"]
        self.assertEqual([each["nodes"] for each in blockers], [["b", "c"], ["a"]])

    def test_thousands_of_nodes_fit_on_a_screen(self):
        def member(index):
            pool = f"pool-{index % 40}"
            taints = [taint("team", pool)] if index % 40 else []
            return node(f"n{index}", labels={"eks.amazonaws.com/nodegroup": pool}, taints=taints)

        report = self.check(deployment(cpu="5"), [member(index) for index in range(2000)])
        self.assertLessEqual(len(report.text.splitlines()), 40)
        self.assertIn("pool-1 (50 nodes)", report.text)
        self.assertEqual(sum(len(each["nodes"]) for each in report.workload["blockers"]), 2000)

    def test_verbose_shows_nodes_against_plugins(self):
        cluster = [node(), node("n2", offers={GPU: "1"})]
        text = self.check(deployment(gpus=1, nodeSelector={HOST: "n1"}), cluster, "--verbose").text
        self.assertRegex(text, r"(?m)^ +node (?=.*NodeAffinity)(?=.*NodeResourcesFit)")
        self.assertRegex(text, r"(?m)^ +n1 (?=.*\bok\b)(?=.*nvidia.com/gpu)")
