#include "rules/core/table.hpp"

namespace podfit::rules {
namespace {

constexpr Threshold k_headroom_thresholds[] = {{"percent", 80, "How much of a pool's CPU or memory may be requested."}};

}  // namespace

const Rule k_headroom_exceeded{
    .id = "headroom-exceeded",
    .severity = Severity::Warning,
    .summary = "the change leaves a pool with little room",
    .harm =
        "The change raises a pool's CPU or memory requests, at its end or at its rollout's peak, to above the limit. "
        "The next rollout, or the loss of a node, may then find no room. A pool that an autoscaler can grow is "
        "measured against its own limit. With --max-utilization it is an error. A change that lowers use never gets "
        "it.",
    .cure = "Add nodes, lower requests, or lower maxSurge.",
    .thresholds = k_headroom_thresholds,
    .needs_snapshot = true};

const Rule k_hpa_maximum_unreachable{.id = "hpa-maximum-unreachable",
                                     .severity = Severity::Warning,
                                     .summary = "a workload cannot grow to its autoscaler's maximum",
                                     .harm =
                                         "Under load, a HorizontalPodAutoscaler, KEDA, KServe or Knative asks for pods "
                                         "that get no node or that a quota refuses. Each is "
                                         "tried alone, so two that both fit may not fit together. It is an error if a "
                                         "change of the autoscaler alone sets a minimum that cannot run.",
                                     .cure = "Make room, raise the quota, or lower maxReplicas to what can run.",
                                     .needs_snapshot = true};

const Rule k_scales_up{.id = "scales-up",
                       .severity = Severity::Note,
                       .summary = "pods wait for an autoscaler to add nodes",
                       .harm =
                           "No node has room, and an autoscaler will add what the finding names. That takes minutes, "
                           "costs money, and fails if the cloud has no such instance to give.",
                       .cure = "Nothing, if that is expected.",
                       .needs_snapshot = true};

}  // namespace podfit::rules
