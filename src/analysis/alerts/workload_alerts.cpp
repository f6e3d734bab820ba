#include <fmt/core.h>

#include "analysis/alerts/alert.hpp"

namespace podfit::alerts {
namespace {

Alert pods_pending(const Fitting& fitting) {
  struct Middle {
    std::string_view kind;
    std::string_view label;
    std::string_view metric;
  };
  constexpr Middle k_middles[] = {{"ReplicaSet", "replicaset", "kube_replicaset_owner"},
                                  {"Job", "job_name", "kube_job_owner"}};
  const auto counted_pods =
      fmt::format(R"(count by (namespace, owner_kind, owner_name) (
  max by (namespace, pod, owner_kind, owner_name) ({})
  and on (namespace, pod) {} == 1
))",
                  fitting.state(R"(kube_pod_owner{owner_is_controller!="false"})", {"namespace", "pod"}),
                  fitting.state(R"(kube_pod_status_phase{phase="Pending"})", {"namespace", "pod"}));
  constexpr std::string_view k_pending = "podfit:controller:pending_pods";
  std::string parts;
  for (const auto& [kind, label, metric] : k_middles) {
    const auto pods = relabelled(selecting(k_pending, fmt::format(R"(owner_kind="{}")", kind)), label, "owner_name");
    // There are no such series while there is no object of the kind, and its pods then stay under their own owner.
    const auto owners = fitting.state(selecting(metric, R"(owner_is_controller="true")"), {"namespace"});
    parts += fmt::format(R"(
  or (
    {0}
    * on (namespace, {1}) group_left (owner_kind, owner_name)
      topk by (namespace, {1}) (1, {2})
    or on (namespace, {1}) {0}
  ))",
                         pods, label, owners);
  }
  return {.name = "PodfitPodsPending",
          .why =
              "Pods that wait to start. They are counted by their Deployment, CronJob or other owner, so that one "
              "cause pages once.",
          .expression = fmt::format("sum by (namespace, owner_kind, owner_name) (\n  {}{}\n)",
                                    selecting(k_pending, R"(owner_kind!~"ReplicaSet|Job")"), parts),
          .duration = "15m",
          .summary =
              "{{ if $labels.owner_name }}{{ $labels.owner_kind }} {{ $labels.namespace }}/{{ $labels.owner_name }}"
              "{{ else }}Namespace {{ $labels.namespace }}{{ end }} has {{ $value }} Pending.",
          .advice = "Run podfit why -n {{ $labels.namespace }}.",
          .records = {{std::string(k_pending), counted_pods}},
          .obstacle = fitting.lacking({"kube_pod_status_phase", "kube_pod_owner"})};
}

Alert cpu_throttled(const Fitting& fitting) {
  constexpr std::string_view k_throttled = "container_cpu_cfs_throttled_periods_total";
  constexpr std::string_view k_periods = "container_cpu_cfs_periods_total";
  const auto rate_of = [&](std::string_view metric) {
    // The series with no container is the whole pod's.
    const auto rate = fmt::format("rate({}[5m])", selecting(metric, R"(container!="")"));
    const auto named = [&](std::string vector, const std::string& label) {
      return relabelled(std::move(vector), label,
                        fitting.inventory.pick_label(k_periods, {"exported_" + label}, label));
    };
    return fmt::format("sum by (namespace, pod, container) ({})", named(named(rate, "namespace"), "pod"));
  };
  return {.name = "PodfitCpuThrottled",
          .why = "A container that meets its CPU limit is paused, which shows as latency and as a GPU that waits.",
          .expression = fmt::format("{}\n/ {} > 0.25", rate_of(k_throttled), rate_of(k_periods)),
          .duration = "15m",
          .summary =
              "Container {{ $labels.container }} of {{ $labels.namespace }}/{{ $labels.pod }} is throttled in {{ "
              "$value | humanizePercentage }} of its periods.",
          .advice = "Raise its CPU limit, or remove it.",
          .obstacle = fitting.lacking({k_throttled, k_periods})};
}

Alert oom_killed(const Fitting& fitting) {
  const auto by_container = [&](const char* vector) {
    return fmt::format("max by (namespace, pod, container) ({})",
                       fitting.state(vector, {"namespace", "pod", "container"}));
  };
  return {
      .name = "PodfitContainerOomKilled",
      .why =
          "The kernel killed a container for its memory. The reason stays for the pod's life, so only a new "
          "restart or a new end counts. A full GPU never shows here.",
      .expression =
          fmt::format("{} > 0\nand {} == 1\nor {} == 1\nunless {} == 1",
                      by_container("increase(kube_pod_container_status_restarts_total[15m])"),
                      by_container(R"(kube_pod_container_status_last_terminated_reason{reason="OOMKilled"})"),
                      by_container(R"(kube_pod_container_status_terminated_reason{reason="OOMKilled"})"),
                      by_container(R"(kube_pod_container_status_terminated_reason{reason="OOMKilled"} offset 15m)")),
      .summary =
          "Container {{ $labels.container }} of {{ $labels.namespace }}/{{ $labels.pod }} was killed for its memory.",
      .advice = "Raise its memory request and limit. podfit check --prometheus compares them with its use.",
      .obstacle = fitting.lacking({"kube_pod_container_status_restarts_total"})};
}

Alert quota_nearly_used(const Fitting& fitting) {
  const auto by_quota = [&](const char* vector) {
    return fmt::format("max by (namespace, resourcequota, resource) ({})", fitting.state(vector, {"namespace"}));
  };
  return {.name = "PodfitQuotaNearlyUsed",
          .why = "Above a quota the API server refuses pods, so a rollout stalls with nothing Pending to show for it.",
          .expression = fmt::format("{}\n/ ({} > 0) > 0.9", by_quota(R"(kube_resourcequota{type="used"})"),
                                    by_quota(R"(kube_resourcequota{type="hard"})")),
          .duration = "15m",
          .summary =
              "{{ $labels.namespace }} uses {{ $value | humanizePercentage }} of {{ $labels.resource }} in quota {{ "
              "$labels.resourcequota }}.",
          .advice = "Raise the quota, or free some of it, before the next rollout.",
          .obstacle = fitting.lacking({"kube_resourcequota"})};
}

}  // namespace

std::vector<Alert> workload_alerts(const Fitting& fitting) {
  return {pods_pending(fitting), cpu_throttled(fitting), oom_killed(fitting), quota_nearly_used(fitting)};
}

}  // namespace podfit::alerts
