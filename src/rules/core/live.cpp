#include "rules/core/table.hpp"

namespace podfit::rules {
namespace {

const Rule k_dry_run_differs{
    "dry-run-differs", Severity::Warning, "the server admits a pod otherwise than podfit does",
    "With --server-dry-run, a webhook or a policy changed or refused the pod. The verdict is that of the pod as the "
    "server returned it, so a check without the flag may come to another.",
    "Nothing, if the difference is meant. Keep --server-dry-run in the gate for this workload."};

const Rule k_container_oom_killed{
    "container-oom-killed", Severity::Error, "a container is killed for lack of memory",
    "It reached its memory limit, or its node ran out. The limit may come from a LimitRange. It is a warning while the "
    "container is ready again.",
    "Raise the limit, and the request with it, or make the program use less."};

const Rule k_container_exits{
    "container-exits", Severity::Error, "a container ends well and is restarted",
    "It exits with 0, and restartPolicy Always starts it again, with a growing delay that shows as CrashLoopBackOff.",
    "Run a task as a Job or an init container. Keep a server in the foreground."};

const Rule k_container_crashes{
    "container-crashes", Severity::Error, "a container fails",
    "It exits with an error, or the kubelet kills it for a failed liveness or startup probe. It is a warning while the "
    "container is ready again, or its Job is still trying.",
    "Read the log of its last run with the command that the finding gives."};

const Rule k_container_cannot_start{
    "container-cannot-start", Severity::Error, "a pod has a node, and its container does not start",
    "The runtime cannot create or run the container, a volume does not attach or mount, or the pod gets no network.",
    "Go by the kubelet's message."};

const Rule k_image_pull_failed{"image-pull-failed", Severity::Error, "an image cannot be pulled",
                               "The name or tag is wrong, the registry wants credentials, or the node cannot reach it.",
                               "Go by the registry's answer, which the finding quotes."};

const Rule k_config_not_found{"config-not-found", Severity::Error, "a pod waits for a ConfigMap, a Secret or a key",
                              "The pod has its node, and the kubelet starts it once what it refers to exists.",
                              "Create it in the pod's namespace, correct the name, or mark the reference optional."};

const Rule k_pod_evicted{
    "pod-evicted", Severity::Error, "the kubelet evicted a pod",
    "Its node ran short of memory, disk or processes, or the pod went over a storage limit. It is a warning once the "
    "pod has been replaced.",
    "Request what the pod really uses: those furthest above their requests go first."};

const Rule k_pod_failed{"pod-failed", Severity::Error, "a pod or a Job has failed for good",
                        "It passed a deadline or its retries, or its node shut down, and nothing starts it again.",
                        "Cure the cause, and create it again."};

const Rule k_pod_not_ready{"pod-not-ready", Severity::Warning, "a pod has a node and gets no traffic",
                           "A readiness or startup probe fails, a readiness gate is closed, it is slow to start, or "
                           "its node is not reporting.",
                           "Go by the probe's message, or look at the node."};

const Rule k_pod_stuck_terminating{
    "pod-stuck-terminating", Severity::Warning, "a deleted pod does not go",
    "Its node is unreachable, or a finalizer holds it. It keeps its name, so a StatefulSet does not replace it.",
    "Bring the node back or delete it, or see to the controller that owns the finalizer."};

const Rule k_rollout_stalled{
    "rollout-stalled", Severity::Error, "a rollout does not go on",
    "Old pods remain or pods are missing, and no other finding says why. It is a warning until the rollout is past "
    "its deadline.",
    "Resume it, or go by the controller's message."};

}  // namespace

std::span<const Rule* const> live_rules() {
  static const Rule* const k_table[] = {&k_dry_run_differs,
                                        &k_container_oom_killed,
                                        &k_container_exits,
                                        &k_container_crashes,
                                        &k_container_cannot_start,
                                        &k_image_pull_failed,
                                        &k_config_not_found,
                                        &k_pod_evicted,
                                        &k_pod_failed,
                                        &k_pod_not_ready,
                                        &k_pod_stuck_terminating,
                                        &k_rollout_stalled};
  return k_table;
}

}  // namespace podfit::rules
