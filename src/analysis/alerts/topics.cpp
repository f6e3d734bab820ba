#include "analysis/alerts/topics.hpp"

#include <algorithm>
#include <initializer_list>
#include <stdexcept>

#include "base/text.hpp"

namespace podfit::alerts {
namespace {

using Starts = std::initializer_list<std::string_view>;

bool selects(const SeriesSelector& selector, Starts starts) {
  return std::ranges::any_of(selector.names, [&](std::string_view name) {
    return std::ranges::any_of(starts, [&](std::string_view start) { return name.starts_with(start); });
  });
}

/// Whether it reads a metric whose name starts with any of these.
bool reads(const Watch& watch, Starts starts) {
  return std::ranges::any_of(watch.inputs, [&](const SeriesSelector* each) { return selects(*each, starts); });
}

/// The same, with a matcher that asks for `value` and not for `unwanted`.
bool reads_value(const Watch& watch, Starts starts, std::string_view value, std::string_view unwanted = {}) {
  const auto asks = [&](const Matcher& each) {
    return each.op.starts_with('=') && each.value.find(value) != k_nowhere &&
           (unwanted.empty() || each.value.find(unwanted) == k_nowhere);
  };
  return std::ranges::any_of(watch.inputs, [&](const SeriesSelector* each) {
    return selects(*each, starts) && std::ranges::any_of(each->matchers, asks);
  });
}

/// An alert on idle cards or on waste reads the same metrics, and looks below a threshold.
bool reads_high(const Watch& watch, Starts starts) { return watch.expression.looks_above && reads(watch, starts); }

bool watches_requests(const Watch& watch) {
  return reads_high(watch, {"kube_pod_container_resource_requests"}) &&
         reads(watch, {"kube_node_status_allocatable", "kube_node_status_capacity"});
}

bool is_by_node(const Watch& watch) { return watch.expression.grouping.contains("node"); }

bool watches_declarations(const Watch& watch) {
  return reads(watch, {"DCGM_FI_DEV_FB_USED"}) && reads(watch, {"kube_pod_container_resource_"});
}

bool watches_card_memory(const Watch& watch) {
  return !watches_declarations(watch) &&
         (reads_high(watch, {"DCGM_FI_DEV_FB_USED", "hami_host_gpu_memory_used", "HostGPUMemoryUsage",
                             "nvidia_smi_memory_used"}) ||
          (reads(watch, {"DCGM_FI_DEV_FB_FREE"}) && !reads(watch, {"DCGM_FI_DEV_FB_USED"})));
}

bool watches_clocks(const Watch& watch) {
  return reads(watch, {"DCGM_FI_DEV_CLOCKS_EVENT_REASON", "DCGM_FI_DEV_CLOCK_THROTTLE_REASONS", "DCGM_EXP_CLOCK_EVENTS",
                       "DCGM_FI_DEV_THERMAL_VIOLATION", "DCGM_FI_DEV_POWER_VIOLATION"});
}

bool watches_compute(const Watch& watch) {
  return !reads(watch, {"DCGM_FI_DEV_FB_", "kube_pod_container_resource_"}) &&
         reads_high(watch, {"DCGM_FI_DEV_GPU_UTIL", "DCGM_FI_PROF_GR_ENGINE_ACTIVE", "DCGM_FI_PROF_SM_ACTIVE",
                            "hami_host_gpu_utilization", "HostCoreUtilization"});
}

bool watches_nodes(const Watch& watch) { return watches_requests(watch) && is_by_node(watch); }

bool watches_pools(const Watch& watch) {
  return watches_requests(watch) && !is_by_node(watch) &&
         (reads(watch, {"kube_node_labels"}) ||
          std::ranges::any_of(watch.expression.grouping, [](std::string_view label) {
            return label.find("pool") != k_nowhere || label.find("group") != k_nowhere;
          }));
}

bool watches_attempts(const Watch& watch) {
  return reads_value(watch, {"scheduler_schedule_attempts_total", "scheduler_pending_pods"}, "unschedulable") ||
         reads(watch, {"scheduler_unschedulable_pods", "kube_pod_status_unschedulable",
                       "cluster_autoscaler_unschedulable_pods"});
}

bool watches_node_churn(const Watch& watch) {
  return reads_high(watch, {"karpenter_nodes_terminated", "karpenter_nodeclaims_terminated",
                            "karpenter_nodeclaims_disrupted", "cluster_autoscaler_scaled_down_nodes"});
}

bool watches_replica_churn(const Watch& watch) {
  // Alerts on an HPA that is stuck, or at its maximum, compare this metric with another.
  return reads_high(watch, {"kube_horizontalpodautoscaler_status_"}) &&
         std::ranges::all_of(watch.inputs,
                             [&](const SeriesSelector* each) { return each->names == watch.inputs.front()->names; });
}

bool watches_oom_kills(const Watch& watch) {
  return reads(watch, {"container_oom_events_total", "node_vmstat_oom_kill"}) ||
         reads_value(
             watch, {"kube_pod_container_status_last_terminated_reason", "kube_pod_container_status_terminated_reason"},
             "OOMKilled");
}

constexpr Topic k_topics[] = {
    {"PodfitGpuMemoryPressure", "GPU memory pressure", watches_card_memory},
    {"PodfitGpuUseAboveDeclaration", "GPU use above the declaration", watches_declarations},
    {"PodfitNodeGpuUseAboveDeclarations", "GPU use above the declaration", watches_declarations},
    {"PodfitGpuUseNearLimit", "GPU use above the declaration",
     [](const Watch& watch) { return reads_high(watch, {"hami_vgpu_memory_used", "vGPU_device_memory_usage"}); }},
    {"PodfitGpuThrottled", "GPU throttling", watches_clocks},
    {"PodfitGpuXidError", "XID errors",
     [](const Watch& watch) { return reads(watch, {"DCGM_FI_DEV_XID_ERRORS", "DCGM_EXP_XID_ERRORS"}); }},
    {"PodfitGpuComputeSaturated", "GPU compute saturation", watches_compute},
    {"PodfitVllmQueueDeep", "vLLM queue depth",
     [](const Watch& watch) {
       return reads_high(watch, {"vllm:num_requests_waiting", "vllm_num_requests_waiting", "vllm:request_queue_time"});
     }},
    {"PodfitVllmCacheFull", "vLLM cache",
     [](const Watch& watch) {
       return reads_high(
           watch, {"vllm:kv_cache_usage", "vllm:gpu_cache_usage", "vllm_kv_cache_usage", "vllm_gpu_cache_usage"});
     }},
    {"PodfitTritonQueueDeep", "Triton queue depth",
     [](const Watch& watch) {
       return reads_high(watch, {"nv_inference_pending_request_count", "nv_inference_queue_"});
     }},
    {"PodfitKnativeQueueDeep", "Knative queue depth",
     [](const Watch& watch) { return reads_high(watch, {"kn_serving_queue_depth", "revision_queue_depth"}); }},
    {"PodfitNodeSaturated", "node saturation", watches_nodes},
    {"PodfitPoolSaturated", "pool saturation", watches_pools},
    {"PodfitNodePoolNearLimit", "pool saturation",
     [](const Watch& watch) { return reads(watch, {"karpenter_nodepools_limit", "karpenter_nodepool_limit"}); }},
    {"PodfitUnschedulableAttempts", "unschedulable attempts", watches_attempts},
    {"PodfitNodeChurn", "node autoscaler churn", watches_node_churn},
    {"PodfitReplicaChurn", "HPA churn", watches_replica_churn},
    {"PodfitPodsPending", "Pending pods",
     [](const Watch& watch) { return reads_value(watch, {"kube_pod_status_phase"}, "Pending", "Running"); }},
    {"PodfitCpuThrottled", "CPU throttling",
     [](const Watch& watch) { return reads(watch, {"container_cpu_cfs_throttled_"}); }},
    {"PodfitContainerOomKilled", "OOM kills", watches_oom_kills},
    {"PodfitQuotaNearlyUsed", "quota nearly used",
     [](const Watch& watch) { return reads_value(watch, {"kube_resourcequota"}, "used"); }},
};

}  // namespace

const Topic& topic_of(std::string_view alert) {
  const auto* const found = std::ranges::find(k_topics, alert, &Topic::alert);
  if (found == std::end(k_topics)) throw std::logic_error("an alert has no topic");
  return *found;
}

bool is_own_alert(std::string_view name) { return std::ranges::count(k_topics, name, &Topic::alert) > 0; }

bool is_for_some_workloads(const SeriesSelector& selector) {
  return std::ranges::any_of(selector.matchers, [](const Matcher& each) {
    std::string_view label = each.label;
    if (constexpr std::string_view k_renamed = "exported_"; label.starts_with(k_renamed))
      label.remove_prefix(k_renamed.size());
    const bool picks =
        each.op == "=" ? !each.value.empty() : each.op == "=~" && each.value != ".*" && each.value != ".+";
    return picks && (label == "namespace" || label == "pod" || label == "container");
  });
}

}  // namespace podfit::alerts
