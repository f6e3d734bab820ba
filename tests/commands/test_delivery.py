"""Pruning, waves, hooks, Replace and Force."""

import copy
import json

from support import (
    CommandTest,
    annotated,
    bound,
    cron_job,
    deployment,
    job,
    limit_range,
    live_deployment,
    live_stateful_set,
    make,
    namespace,
    node,
    owned,
    pod,
    priority_class,
    quota,
    stateful_set,
)

HOOK = "argocd.argoproj.io/hook"
WAVE = "argocd.argoproj.io/sync-wave"
OPTIONS = "argocd.argoproj.io/sync-options"
HELM = "helm.sh/hook"
WEIGHT = "helm.sh/hook-weight"
POLICY = "helm.sh/hook-delete-policy"
ACCOUNT = make("v1", "ServiceAccount", "runner", "default")
SETTINGS = make("v1", "ConfigMap", "settings", "default", data={"a": "b"})
OTHER = make("v1", "ConfigMap", "other", "default")


def reading(manifest, source="configMapRef", **reference):
    changed = copy.deepcopy(manifest)
    changed["spec"]["template"]["spec"]["containers"][0]["envFrom"] = [{source: {"name": "settings", **reference}}]
    return changed


def claim(name="data", **spec):
    wanted = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
    return make("v1", "PersistentVolumeClaim", name, "default", spec=wanted | spec)


MOUNT = [{"name": "data", "persistentVolumeClaim": {"claimName": "data"}}]
DISKS = make("storage.k8s.io/v1", "StorageClass", "disks", provisioner="csi.example.com")


class Pruning(CommandTest):
    def change(self, old, new, cluster=None, **options):
        self.write("old/change.yaml", old)
        self.write("new/change.yaml", new)
        flags = ["--base", "old"]
        if cluster is not None:
            self.check([OTHER], cluster, **options)
            flags += ["--cluster", "cluster.json"]
        return self.report("new", *flags)

    def rename(self, annotations=None, live_annotations=None, more=()):
        old = deployment("old", cpu="3")
        live = live_deployment(annotated(old, live_annotations or {}), ["n1"])
        return self.change([annotated(old, annotations or {})], [deployment(cpu="3")], [node(), *live, *more])

    def test_a_renamed_deployment_frees_its_room_and_its_quota(self):
        report = self.rename(more=[quota({"requests.cpu": "3", "count/deployments.apps": "1"})])
        self.assertEqual((report.verdicts, report.rules), ({"web": "runs"}, []))

    def test_what_is_kept_holds_its_room(self):
        for annotations in [
            {OPTIONS: "Validate=false, Prune=false"},
            {"helm.sh/resource-policy": "keep"},
            {"kustomize.toolkit.fluxcd.io/prune": "disabled"},
            {HOOK: "PreSync"},
        ]:
            with self.subTest(annotations):
                self.assertEqual(self.rename(annotations).verdicts, {"web": "pending"})
                self.assertEqual(self.rename(live_annotations=annotations).verdicts, {"web": "pending"})

    def test_prune_last_waits_for_what_needs_the_room(self):
        report = self.rename({OPTIONS: "PruneLast=true"})
        self.assertEqual(report.verdicts, {"web": "pending"})
        self.assert_says(report.finding("sync-blocked")["message"], "Deployment default/old is never pruned")

    def test_a_pre_sync_job_comes_before_the_pruning(self):
        old = deployment("old", cpu="3")
        report = self.change(
            [old], [annotated(job(cpu="3"), {HOOK: "PreSync"})], [node(), *live_deployment(old, ["n1"])]
        )
        self.assertEqual(report.verdicts, {"task": "pending"})

    def test_a_cron_job_takes_its_jobs_along(self):
        run = owned(job("nightly-1"), "CronJob", "nightly")
        live = [node(), cron_job(), run, owned(bound(pod("nightly-1-x", cpu="4")), "Job", "nightly-1")]
        self.assertEqual(self.change([cron_job()], [deployment()], live).verdicts, {"web": "runs"})

    def test_a_pruned_quota_refuses_nothing(self):
        budget = quota({"pods": "1"})
        report = self.change([budget], [deployment(replicas=2)], [node(), budget])
        self.assertEqual(report.verdicts, {"web": "runs"})

    def test_what_is_pruned_is_known_to_be_gone_with_no_snapshot(self):
        runtime = make("node.k8s.io/v1", "RuntimeClass", "safe", handler="runsc")
        for gone, user, words in [
            (ACCOUNT, deployment(serviceAccountName="runner"), 'serviceaccount "runner" not found'),
            (priority_class("gold", 5), deployment(priorityClassName="gold"), "no PriorityClass with name gold"),
            (runtime, deployment(runtimeClassName="safe"), 'RuntimeClass "safe" not found'),
            (SETTINGS, reading(deployment()), 'configmap "settings" not found'),
        ]:
            with self.subTest(gone["kind"]):
                bystander = deployment("api", serviceAccountName="api", priorityClassName="silver")
                report = self.change([gone, user, bystander], [user, bystander])
                self.assertEqual(report.verdicts, {"web": "rejected", "api": "unknown"})
                self.assert_says(report.prose, words, "which this change removes")

    def test_workloads_that_only_run_break_on_restart(self):
        self.write(".podfit.yaml", "version: 1\nsets: []\nrules: {breaks-on-restart: warning}\n")
        web = deployment(serviceAccountName="runner")
        cluster = [node(), ACCOUNT, *live_deployment(web, ["n1"])]
        inside = self.change([ACCOUNT, web], [web], cluster)
        self.assertEqual(inside.verdicts, {"web": "runs"})
        self.assert_points_at(inside.finding("breaks-on-restart"), '"serviceAccountName"')
        outside = self.change([ACCOUNT, OTHER], [OTHER], cluster).finding("breaks-on-restart")
        self.assert_says(outside["message"], "ServiceAccount default/runner", "Deployment default/web")
        self.assertEqual(self.change([ACCOUNT, web, OTHER], [OTHER], cluster).rules, [])

    def test_another_failure_is_not_put_down_to_the_pruning(self):
        self.write(".podfit.yaml", "version: 1\nsets: []\nrules: {breaks-on-restart: warning}\n")
        report = self.change([ACCOUNT], [deployment(replicas=-1, serviceAccountName="runner")])
        self.assertEqual(report.rules, ["invalid-object", "breaks-on-restart"])

    def test_a_pruned_storage_class_leaves_a_new_claim_unbound(self):
        db = stateful_set(spec={"volumeClaimTemplates": [claim(storageClassName="disks")]})
        report = self.change([DISKS], [db], [node()], whole=False)
        self.assertEqual(report.verdicts, {"db": "pending"})
        self.assert_says(report.prose, "It needs StorageClass disks, which this change removes")

    def test_a_pruned_limit_range_leaves_a_quota_unmet(self):
        self.write(".podfit.yaml", "version: 1\nsets: []\nrules: {breaks-on-restart: warning}\n")
        defaults = limit_range(defaultRequest={"cpu": "1"})
        cluster = [node(), defaults, quota({"requests.cpu": "4"}), *live_deployment(deployment(cpu=None), ["n1"])]
        report = self.change([defaults, OTHER], [OTHER], cluster)
        self.assert_says(report.finding("breaks-on-restart")["message"], "LimitRange default/bounds", "default/web")
        self.assert_says(report.prose, "must specify requests.cpu")

    def test_a_secret_that_an_operator_takes_over_is_not_missed(self):
        secret, web = make("v1", "Secret", "settings", "default"), reading(deployment(), "secretRef")
        sealed = make("bitnami.com/v1alpha1", "SealedSecret", "settings", "default")
        self.assertEqual(self.change([secret, web], [web], [node()]).verdicts, {"web": "rejected"})
        self.assertEqual(self.change([secret, web], [sealed, web], [node()]).verdicts, {"web": "runs"})
        optional = reading(deployment(), "secretRef", optional=True)
        self.assertEqual(self.change([secret, optional], [optional], [node()]).verdicts, {"web": "runs"})

    def test_a_claim_in_use_is_protected_and_serves_no_new_pod(self):
        live = claim(volumeName="disk")
        cluster = [node(), live, bound(pod("user", volumes=MOUNT))]
        report = self.change([claim()], [deployment(volumes=MOUNT)], cluster)
        self.assertEqual(report.verdicts, {"web": "pending"})
        self.assert_says(report.workload["message"], 'persistentvolumeclaim "data" is being deleted')
        self.assert_says(report.finding("prunes-live-data")["message"], "the data on the volume disk")

    def test_a_stateful_sets_claims_follow_its_retention_policy(self):
        for policy, rules in [("Retain", []), ("Delete", ["prunes-live-data"])]:
            spec = {"volumeClaimTemplates": [claim()], "persistentVolumeClaimRetentionPolicy": {"whenDeleted": policy}}
            old = stateful_set(spec=spec)
            cluster = [node(), claim("data-db-0", volumeName="disk"), *live_stateful_set(old, ["n1"])]
            self.assertEqual(self.change([old, OTHER], [OTHER], cluster).rules, rules)

    def test_a_namespace_takes_its_contents_along(self):
        tenant = json.loads(json.dumps(bound(pod("tenant", cpu="4"))).replace('"default"', '"shop"'))
        report = self.change([namespace("shop")], [deployment()], [node(), namespace("shop"), tenant])
        self.assertEqual(report.verdicts, {"web": "runs"})
        self.assert_says(report.finding("prunes-live-data")["message"], "Pod shop/tenant")

    def test_fixes_are_tried_after_the_pruning(self):
        old = deployment("old", cpu="3")
        self.change([old], [deployment(cpu="4500m")], [node(), *live_deployment(old, ["n1"])])
        done = self.podfit("check", "new", "--base", "old", "--cluster", "cluster.json", "-o", "json")
        (finding,) = json.loads(done.stdout)["findings"]
        self.assertRegex(finding["fixes"][0]["diff"], r'\+ +"cpu": "4"')


class Order(CommandTest):
    def test_a_job_gives_its_room_and_quota_back(self):
        cluster = [node(), quota({"requests.cpu": "4"})]
        for annotations in [{HOOK: "PreSync"}, {HOOK: "Sync"}, {WAVE: "-1"}, {HELM: "pre-install"}]:
            with self.subTest(annotations):
                report = self.check([annotated(job(cpu="3"), annotations), deployment(cpu="3")], cluster)
                self.assertEqual(report.verdicts, {"task": "runs", "web": "runs"})
        self.assertEqual(self.check([job(cpu="3"), deployment(cpu="3")], cluster).verdicts["web"], "rejected")

    def test_a_post_sync_job_gets_the_room_that_is_left(self):
        report = self.check([annotated(job(cpu="3"), {HOOK: "PostSync"}), deployment(cpu="3")], [node()])
        self.assertEqual((report.verdicts, report.rules), ({"task": "pending", "web": "runs"}, ["pod-pending"]))

    def test_a_hook_lacks_what_comes_later_and_holds_it_back(self):
        hook = annotated(job(serviceAccountName="runner"), {HOOK: "PreSync"})
        report = self.check([ACCOUNT, hook, deployment(), deployment("api", cpu="9")], [node()])
        self.assertEqual(report.verdicts, {"task": "rejected", "web": "unknown", "api": "unknown"})
        self.assertEqual(report.rules, ["pod-rejected", "sync-blocked"])
        self.assert_says(report.prose, "ServiceAccount default/runner comes later in the same change")
        self.assertEqual(self.check([ACCOUNT, hook], [node(), ACCOUNT]).rules, [])

    def test_what_is_held_back_is_still_validated(self):
        report = self.check([annotated(job(cpu="9"), {WAVE: "-1"}), deployment(replicas=-1)], [node()])
        self.assertEqual(report.verdicts, {"task": "pending", "web": "invalid"})

    def test_with_no_snapshot_it_is_certain_only_of_an_install(self):
        for annotations, rule in [
            ({HELM: "pre-install,pre-upgrade"}, "pod-rejected"),
            ({HELM: "pre-upgrade"}, "needed-too-early"),
            ({HOOK: "PreSync"}, "needed-too-early"),
        ]:
            for needed, user in [(ACCOUNT, job(serviceAccountName="runner")), (SETTINGS, reading(job()))]:
                with self.subTest(annotations, kind=needed["kind"]):
                    finding = self.check([needed, annotated(user, annotations)]).finding(rule)
                    self.assertEqual(finding["severity"], "error" if rule == "pod-rejected" else "warning")

    def test_the_fix_brings_the_account_forward(self):
        for annotations in [{HOOK: "PreSync", WAVE: "-2"}, {WAVE: "-1"}, {HELM: "pre-install", WEIGHT: "-5"}]:
            with self.subTest(annotations):
                self.check([ACCOUNT, annotated(job(serviceAccountName="runner"), annotations), deployment()], [node()])
                arguments = ["change.yaml", "--cluster", "cluster.json"]
                self.assert_says(self.podfit("check", *arguments).stdout, "apply ServiceAccount default/runner earlier")
                self.podfit("fix", *arguments, "--write", "--unsafe")
                self.assertEqual(self.report(*arguments).verdicts, {"task": "runs", "web": "runs"})

    def test_helm_takes_hooks_by_weight_and_then_by_name(self):
        for name, weight, verdict in [("a", "0", "rejected"), ("a", "1", "runs"), ("runner", "0", "runs")]:
            hook = annotated(job(name, serviceAccountName="runner"), {HELM: "pre-install", WEIGHT: weight})
            report = self.check([hook, annotated(ACCOUNT, {HELM: "pre-install"})], [node()])
            self.assertEqual(report.verdicts, {name: verdict})

    def test_helm_deletes_a_hook_that_succeeded(self):
        account = annotated(ACCOUNT, {HELM: "pre-install", POLICY: "hook-succeeded"})
        hook = annotated(job(serviceAccountName="runner"), {HELM: "pre-install"})
        report = self.check([account, hook, deployment(serviceAccountName="runner")], [node()])
        self.assertEqual(report.verdicts, {"task": "runs", "web": "rejected"})

    def test_a_hook_of_both_phases_is_there_for_the_second(self):
        account = annotated(ACCOUNT, {HELM: "pre-install,post-install", POLICY: "hook-succeeded"})
        hook = annotated(job(serviceAccountName="runner"), {HELM: "post-install"})
        self.assertEqual(self.check([account, hook, deployment()], [node()]).verdicts, {"task": "runs", "web": "runs"})

    def test_helm_does_not_wait_for_the_release_itself(self):
        change = [deployment(serviceAccountName="runner"), annotated(ACCOUNT, {HELM: "post-install"})]
        self.assertEqual(self.check(change, [node()]).verdicts, {"web": "runs"})

    def test_an_install_is_told_from_an_upgrade(self):
        change = [deployment(), *(annotated(job(each), {HELM: f"pre-{each}"}) for each in ("install", "upgrade"))]
        live = live_deployment(deployment(), ["n1"])
        self.assertEqual(set(self.check(change, [node()]).verdicts), {"web", "install"})
        self.assertEqual(set(self.check(change, [node(), *live]).verdicts), {"web", "upgrade"})
        self.assertEqual(set(self.check(change).verdicts), {"web", "install", "upgrade"})

    def test_hooks_of_other_occasions_get_no_verdict_and_no_advice(self):
        self.write(".podfit.yaml", "version: 1\n")
        others = [{HELM: each} for each in ("test", "test-success", "pre-delete", "post-rollback")]
        others += [{HOOK: each, HELM: "pre-install"} for each in ("Skip", "SyncFail", "PostDelete")]
        report = self.check([annotated(job(f"j{i}", cpu=None), each) for i, each in enumerate(others)], [node()])
        self.assertEqual((report.verdicts, report.rules), ({}, []))

    def test_a_live_hook_is_made_anew(self):
        for annotations, verdict in [
            ({HELM: "pre-install,pre-upgrade"}, "runs"),
            ({HOOK: "PreSync"}, "runs"),
            ({HOOK: "PreSync", "argocd.argoproj.io/hook-delete-policy": "HookFailed"}, "invalid"),
        ]:
            report = self.check([annotated(job(image="app:2"), annotations)], [node(), job()])
            self.assertEqual(report.verdicts, {"task": verdict})

    def test_generated_names_may_share_a_prefix(self):
        hook = {**job(cpu="3"), "metadata": {"generateName": "migrate-", "annotations": {HOOK: "PreSync"}}}
        self.assertEqual(list(self.check([hook, hook], [node()]).verdicts.values()), ["runs", "runs"])

    def test_a_namespace_comes_with_its_first_object(self):
        hook = annotated(job(), {HOOK: "PreSync"})
        hook["metadata"]["namespace"] = "shop"
        self.assertEqual(self.check([hook, namespace("shop")], [node()]).verdicts, {"task": "runs"})

    def test_a_cron_job_meets_what_later_waves_bring(self):
        change = [annotated(cron_job(serviceAccountName="runner"), {WAVE: "-1"}), ACCOUNT]
        self.assertEqual(self.check(change, [node()]).verdicts, {"nightly": "runs"})

    def test_a_claim_that_waits_for_a_later_pod_stops_the_sync(self):
        cluster = [node(), {**DISKS, "volumeBindingMode": "WaitForFirstConsumer"}]
        data = claim(storageClassName="disks")
        report = self.check([annotated(data, {WAVE: "-1"}), deployment(volumes=MOUNT)], cluster)
        self.assertEqual((report.status, report.rules), (1, ["sync-blocked"]))
        together = self.check([data, deployment(volumes=MOUNT), annotated(OTHER, {WAVE: "1"})], cluster)
        self.assertEqual(together.rules, [])


class Recreating(CommandTest):
    def reselect(self, annotations):
        new = deployment(cpu="3")
        new["spec"]["selector"]["matchLabels"]["tier"] = "front"
        return self.check([annotated(new, annotations)], [node(), *live_deployment(deployment(cpu="3"), ["n1"])])

    def test_force_makes_it_anew_once_its_old_pods_are_gone(self):
        flux = {"kustomize.toolkit.fluxcd.io/force": "Enabled"}
        for annotations in [{OPTIONS: "Force=true,Replace=true"}, {OPTIONS: "Force=true"}, flux]:
            self.assert_counts(self.reselect(annotations).workload, "runs", 1, 1, 0)

    def test_replace_alone_is_an_update(self):
        report = self.reselect({OPTIONS: "Replace=true"})
        self.assertEqual(report.verdicts, {"web": "invalid"})
        self.assert_says(report.prose, "field is immutable", "Force=true,Replace=true")

    def test_force_alone_updates_where_it_can(self):
        cluster = [node(), *live_deployment(deployment(cpu="3"), ["n1"])]
        for options, verdict in [("Force=true", "pending"), ("Force=true,Replace=true", "runs")]:
            report = self.check([annotated(deployment(cpu="3", image="app:2"), {OPTIONS: options})], cluster)
            self.assertEqual(report.verdicts, {"web": verdict})

    def test_replace_drops_what_the_manifest_omits(self):
        cluster = [node(), *live_deployment(deployment(replicas=3), ["n1"] * 3)]
        for options, desired in [("Validate=false", 3), ("Replace=true", 1)]:
            report = self.check([annotated(deployment(replicas=None), {OPTIONS: options})], cluster)
            self.assertEqual(report.workload["desired"], desired)
