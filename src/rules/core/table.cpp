#include "rules/core/table.hpp"

namespace podfit::rules {
namespace {

// These have no check of their own: the simulation, the readers and the settings report them.

constexpr std::string_view k_one_node = R"(apiVersion: v1
kind: Node
metadata: {name: small}
status:
  allocatable: {cpu: "2", memory: 4Gi, pods: "110"}
)";

const Rule k_invalid_object{"invalid-object",
                            Severity::Error,
                            "the API server refuses the object",
                            "The apply fails: a field is unknown or mistyped, a value is not allowed or may not "
                            "change, the API version is gone, or the namespace does not exist. An object other than a "
                            "workload that a quota or a LimitRange refuses is reported here too.",
                            "Edit the line that is pointed at.",
                            R"(apiVersion: batch/v1
kind: Job
metadata: {name: migrate}
spec:
  template:
    spec:
      containers:
      - {name: main, image: migrate:1.0}
)"};

const Rule k_pod_pending{
    "pod-pending",
    Severity::Error,
    "a pod gets no node",
    "The pod is created, and stays Pending. Kubernetes names only each node's first reason, and podfit lists them all. "
    "It is a warning if the pod was Pending before, and the change does not add to that.",
    "Take one of the simulated fixes, or cure each cause on the nodes that are nearest to fitting.",
    R"(apiVersion: v1
kind: Pod
metadata: {name: large}
spec:
  containers:
  - name: main
    image: app:1.0
    resources:
      requests: {cpu: "3"}
)",
    k_one_node};

const Rule k_pod_rejected{
    "pod-rejected",
    Severity::Error,
    "a pod is never created or never started",
    "Admission forbids the pod, or its kubelet refuses it. The workload itself is accepted, so the apply succeeds and "
    "only an event tells. It is a warning if the pods were refused before, and the change does not add to that.",
    "Bring the pod within the quota, LimitRange or Pod Security level, change that policy, or add the object that is "
    "missing.",
    R"(apiVersion: v1
kind: ResourceQuota
metadata: {name: budget}
spec:
  hard: {requests.cpu: 500m}
---
apiVersion: v1
kind: Pod
metadata: {name: large}
spec:
  containers:
  - name: main
    image: app:1.0
    resources:
      requests: {cpu: "1"}
)"};

const Rule k_preempts_pods{"preempts-pods", Severity::Warning, "the change evicts pods of lower priority",
                           "The workload fits only because the scheduler evicts running pods for it. The finding names "
                           "them, and says whether their replacements find a node.",
                           "Add room, lower the priority, or use a PriorityClass with preemptionPolicy: Never."};

const Rule k_sync_blocked{
    "sync-blocked", Severity::Warning, "a wave or hook holds back the rest of the change",
    "Argo CD starts a wave only when the one before is healthy, and Helm goes on only when a hook has succeeded. What "
    "follows is validated and advised on, but its pods are not predicted. It is an error if a claim waits for a pod of "
    "a later wave, since no other finding says so.",
    "Cure the failure of the object that is named, or give it a later wave."};

const Rule k_needed_too_early{
    "needed-too-early",
    Severity::Warning,
    "a hook or wave needs an object that comes after it",
    "The ServiceAccount, class, claim, ConfigMap or Secret is applied only once the workload is healthy, so the first "
    "delivery never ends. It is a warning where nothing shows whether an earlier delivery has left the object in the "
    "cluster. Where the object is known to be missing, the pod's failure is predicted instead, or this is an error.",
    "Make the object a hook too, or give it an earlier wave.",
    R"(apiVersion: v1
kind: ServiceAccount
metadata: {name: migrate}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: migrate
  annotations: {argocd.argoproj.io/hook: PreSync}
spec:
  template:
    spec:
      serviceAccountName: migrate
      restartPolicy: Never
      containers:
      - {name: main, image: migrate:1.0}
)"};

const Rule k_prunes_live_data{"prunes-live-data", Severity::Warning, "pruning deletes what Git cannot bring back",
                              "With `--base`, the change removes a namespace that holds other objects, a claim that "
                              "has a volume, or a StatefulSet whose retention policy deletes its claims.",
                              "If that is not meant, first deliver the object with `Prune=false`, Helm's `keep` policy "
                              "or Flux's `prune: disabled`, and remove it afterwards."};

const Rule k_immutable_field_changed{
    "immutable-field-changed", Severity::Warning, "an immutable field differs from the old side",
    "With `--base`, for an object that the cluster does not hold: it can be created, but the update is refused "
    "wherever the old side is deployed. It stays quiet for hooks, for Jobs that delete themselves, and for objects "
    "that Argo CD or Flux is told to make anew.",
    "Keep the old value, give the object a new name, or have it deleted and made anew."};

const Rule k_daemonset_matches_no_node{
    "daemonset-matches-no-node",
    Severity::Note,
    "a DaemonSet matches no node",
    "It is accepted and makes no pod, so its verdict is `runs`. That is right for an agent of nodes that come later. "
    "It is a warning if the snapshot's nodes lack a label that every kubelet sets, since then its pods went unchecked.",
    "Correct its selector or its tolerations, or label the nodes.",
    R"(apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent}
spec:
  selector:
    matchLabels: {app: agent}
  template:
    metadata:
      labels: {app: agent}
    spec:
      nodeSelector: {disk: ssd}
      containers:
      - {name: main, image: agent:1.0}
)",
    k_one_node};

const Rule k_pod_security_warning{"pod-security-warning",
                                  Severity::Warning,
                                  "pods break the level that their namespace warns of",
                                  "The pods run today. They will be refused once the namespace enforces that level.",
                                  "Set what Kubernetes' message asks for.",
                                  R"(apiVersion: v1
kind: Namespace
metadata:
  name: shop
  labels: {pod-security.kubernetes.io/warn: baseline}
---
apiVersion: v1
kind: Pod
metadata: {name: debug, namespace: shop}
spec:
  hostPID: true
  containers:
  - {name: main, image: app:1.0}
)"};

const Rule k_live_drift{
    "live-drift", Severity::Error, "a live object differs from its manifest",
    "Reported by podfit drift. Somebody changed, added or removed a field, or the manifest is not applied yet. It is "
    "an error where an apply would change the object, as for kubectl diff. It is a warning for additions that an apply "
    "would leave, which GitOps tools do not show.",
    "Apply the manifest, or copy the live value into it."};

const Rule k_consequential_default{
    "consequential-default", Severity::Warning, "pods get a value that nobody wrote",
    "Reported by podfit drift. The API server or admission fills in a value that changes pods, such as a GPU from a "
    "LimitRange's max. GitOps shows Synced, and the value comes back when the object is made again. It is an error if "
    "it keeps a pod Pending.",
    "Edit the line that is pointed at, and then make the pods again."};

const Rule k_missing_object{"missing-object", Severity::Error, "the cluster lacks an object of the manifests",
                            "Reported by podfit drift. The object was deleted, or was never applied. Hooks, Jobs that "
                            "delete themselves and objects with a generated name are not missed.",
                            "Apply the manifest, or take it out of Git."};

const Rule k_harmless_difference{"harmless-difference", Severity::Note, "a live object differs in ways that do no harm",
                                 "Reported by podfit drift --verbose: defaults, other spellings of an amount, and "
                                 "what Kubernetes and deployment tools keep on an object.",
                                 "None is needed."};

const Rule k_not_evaluated{
    "not-evaluated", Severity::Note, "podfit cannot tell whether the pods run",
    "The verdict is unknown, because it depends on something that is not modelled or not in the snapshot.",
    "Give what the finding asks for. Pass --fail-on-unknown where an unknown must not pass."};

const Rule k_partial_snapshot{
    "partial-snapshot", Severity::Note, "the snapshot lacks kinds that every cluster has",
    "The namespaces, accounts and classes that the change names are assumed to exist, and "
    "quotas and LimitRanges may be missing too.",
    "Take a whole one with `podfit snapshot FILE`, or with the kubectl command that the finding gives."};

const Rule k_unknown_snapshot_field{
    "unknown-snapshot-field", Severity::Warning, "a hand-written snapshot has a field that podfit does not read",
    "Kubernetes 1.34 has no such field or value, so it has no effect on the answer. One that is plainly misspelt or "
    "misplaced ends the run with exit status 2 instead. Objects that have a uid come from a server, and are trusted.",
    "Correct it or remove it."};

const Rule k_forbidden_kinds{"forbidden-kinds", Severity::Note, "the account may not read some kinds",
                             "What depends on those kinds is unknown. A kind that is forbidden cluster-wide is still "
                             "read in the namespaces that matter.",
                             "Bind the ClusterRole in deploy/rbac/read-only.yaml to the account."};

const Rule k_server_version{
    "server-version", Severity::Warning, "the server's minor version is not the one modelled",
    "podfit models Kubernetes 1.34. Another version may have other fields, defaults and messages.",
    "Confirm with check --live --server-dry-run, and turn this rule off in .podfit.yaml once the difference is "
    "accepted."};

const Rule k_stale_snapshot{
    "stale-snapshot", Severity::Error, "the snapshot is older than --max-snapshot-age",
    "The cluster may have changed since. kubectl's output does not say when it was taken, so it never passes.",
    "Take a new one with podfit snapshot."};

const Rule k_assumed_admission_plugins{
    "assumed-admission-plugins", Severity::Note, "optional admission plugins are taken to be on",
    "The API does not say which plugins run, so podfit goes by the provider and by what live pods have gained.",
    "State them with --enable-admission-plugins."};

const Rule k_duplicate_object{"duplicate-object", Severity::Warning, "an object is given twice",
                              "The later one overwrites the earlier, whose content never takes effect.",
                              "Remove or rename one of them."};

const Rule k_duplicate_key{"duplicate-key", Severity::Warning, "a key is repeated in one mapping",
                           "kubectl silently keeps the last value, and does not merge the two.",
                           "Merge them into one."};

const Rule k_content_dropped{"content-dropped", Severity::Warning, "kubectl silently drops part of a file",
                             "What follows is never applied, and kubectl still succeeds.",
                             "Separate documents with ---, and end the file with a newline."};

const Rule k_invalid_ignore{"invalid-ignore",
                            Severity::Warning,
                            "an ignore annotation has no effect",
                            "It names no rule, gives no reason, is forbidden by the settings, or is for a predicted "
                            "failure, which no annotation can silence.",
                            "Correct it or remove it.",
                            R"(apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  annotations: {ignore.podfit/missing-pbd: one replica is enough}
)"};

const Rule k_unused_ignore{
    "unused-ignore",  Severity::Note, "an ignore silences nothing", "It would hide the next real finding of its rule.",
    "Remove it.",
    R"(apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  annotations: {ignore.podfit/host-namespace: it was a node agent}
)"};

}  // namespace

std::span<const Rule* const> core_rules() {
  static const Rule* const k_table[] = {&k_invalid_object,
                                        &k_pod_pending,
                                        &k_pod_rejected,
                                        &k_preempts_pods,
                                        &k_scales_up,
                                        &k_node_group_without_template,
                                        &k_node_provision_timeout,
                                        &k_headroom_exceeded,
                                        &k_hpa_maximum_unreachable,
                                        &k_sync_blocked,
                                        &k_needed_too_early,
                                        &k_prunes_live_data,
                                        &k_immutable_field_changed,
                                        &k_daemonset_matches_no_node,
                                        &k_injected_extended_resource,
                                        &k_limitrange_max_becomes_default,
                                        &k_pod_security_warning,
                                        &k_live_drift,
                                        &k_consequential_default,
                                        &k_missing_object,
                                        &k_harmless_difference,
                                        &k_not_evaluated,
                                        &k_partial_snapshot,
                                        &k_unknown_snapshot_field,
                                        &k_forbidden_kinds,
                                        &k_server_version,
                                        &k_stale_snapshot,
                                        &k_assumed_admission_plugins,
                                        &k_duplicate_object,
                                        &k_duplicate_key,
                                        &k_content_dropped,
                                        &k_invalid_ignore,
                                        &k_unused_ignore};
  return k_table;
}

}  // namespace podfit::rules
