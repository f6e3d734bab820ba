#include "analysis/alerts/inventory.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace podfit::alerts {
namespace {

using TextPair = std::pair<std::string_view, std::string_view>;

/// Each with a metric that its exporter always has.
constexpr TextPair k_occasional_metrics[] = {
    {"DCGM_FI_DEV_XID_ERRORS", "DCGM_FI_DEV_FB_USED"},
    {"karpenter_nodes_created_total", "karpenter_nodepools_usage"},
    {"karpenter_nodes_terminated_total", "karpenter_nodepools_usage"},
    {"cluster_autoscaler_scaled_down_nodes_total", "cluster_autoscaler_scaled_up_nodes_total"},
    {"kube_job_failed", "kube_pod_status_phase"},
    {"kube_node_spec_taint", "kube_node_status_allocatable"},
    {"kube_pod_container_status_last_terminated_exitcode", "kube_pod_container_status_restarts_total"},
    {"kube_pod_container_status_last_terminated_reason", "kube_pod_container_status_restarts_total"},
    {"kube_pod_container_status_terminated_reason", "kube_pod_container_status_restarts_total"},
    {"kube_pod_container_status_waiting_reason", "kube_pod_container_status_restarts_total"},
    {"kube_pod_deletion_timestamp", "kube_pod_status_phase"},
    {"kube_pod_status_unschedulable", "kube_pod_status_phase"},
    {"kube_resourcequota", "kube_pod_status_phase"},
};

/// By the start of a metric's name.
constexpr TextPair k_exporters[] = {
    {"DCGM_", "Scrape dcgm-exporter, with that field in its list of counters."},
    {"kube_", "Scrape kube-state-metrics, which has a kind's metrics only while there is an object of the kind."},
    {"container_cpu_cfs_", "Scrape the kubelets' /metrics/cadvisor, which has it for containers with a CPU limit."},
    {"container_", "Scrape the kubelets' /metrics/cadvisor."},
    {"scheduler_", "Scrape kube-scheduler, which a managed control plane may not allow."},
    {"karpenter_", "Scrape Karpenter's controller."},
    {"hami_", "Scrape the monitor in HAMi's device plugin."},
    {"vllm", "Scrape /metrics of the vLLM pods."},
    {"nv_inference_", "Scrape port 8002 of the Triton pods."},
    {"kn_serving_", "Collect the request metrics of Knative's queue-proxy."},
};

constexpr TextPair k_mistaken_metrics[] = {{"scheduler_attempts_total", "scheduler_schedule_attempts_total"}};

constexpr TextPair k_renamed_metrics[] = {
    {"DCGM_FI_DEV_CLOCK_THROTTLE_REASONS", "DCGM_FI_DEV_CLOCKS_EVENT_REASONS"},
    {"HostCoreUtilization", "hami_host_gpu_utilization_ratio"},
    {"HostGPUMemoryUsage", "hami_host_gpu_memory_used_bytes"},
    {"karpenter_nodes_created", "karpenter_nodes_created_total"},
    {"karpenter_nodes_terminated", "karpenter_nodes_terminated_total"},
    {"revision_queue_depth", "kn_serving_queue_depth"},
    {"vGPU_device_memory_limit_in_bytes", "hami_vgpu_memory_limit_bytes"},
    {"vGPU_device_memory_usage_in_bytes", "hami_vgpu_memory_used_bytes"},
    {"vllm:gpu_cache_usage_perc", "vllm:kv_cache_usage_perc"},
};

}  // namespace

bool Inventory::shows(std::string_view metric, std::string_view matchers) const {
  return shows(metric) && m_probe(fmt::format("{}{{{}}}", metric, matchers));
}

bool Inventory::shows_label(std::string_view metric, std::string_view label) const {
  return shows(metric, fmt::format(R"({}!="")", label));
}

bool Inventory::may_have(std::string_view metric) const {
  // Prometheus makes these two itself, for as long as an alert is active.
  if (!is_known() || shows(metric) || metric == "ALERTS" || metric == "ALERTS_FOR_STATE") return true;
  return std::ranges::any_of(k_occasional_metrics,
                             [&](const TextPair& each) { return each.first == metric && shows(each.second); });
}

std::string Inventory::pick(std::initializer_list<std::string_view> metrics) const {
  for (const auto metric : metrics) {
    if (may_have(metric)) return std::string(metric);
  }
  return {};
}

std::string Inventory::pick_label(std::string_view metric, std::initializer_list<std::string_view> labels,
                                  std::string_view fallback) const {
  for (const auto label : labels) {
    if (shows_label(metric, label)) return std::string(label);
  }
  return std::string(fallback);
}

std::string how_to_export(std::string_view metric) {
  for (const auto& [start, advice] : k_exporters) {
    if (metric.starts_with(start)) return std::string(advice);
  }
  return {};
}

std::string_view meant_by(std::string_view metric) {
  for (const auto& [written, meant] : k_mistaken_metrics) {
    if (metric == written) return meant;
  }
  return {};
}

std::set<std::string_view> other_names_of(std::string_view metric) {
  std::set<std::string_view> names;
  for (const auto& [old_name, new_name] : k_renamed_metrics) {
    if (metric == old_name) names.insert(new_name);
    if (metric == new_name) names.insert(old_name);
  }
  return names;
}

}  // namespace podfit::alerts
