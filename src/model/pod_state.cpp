#include "model/pod_state.hpp"

#include <algorithm>

#include "base/duration.hpp"
#include "base/text.hpp"
#include "model/kinds.hpp"

namespace podfit {
namespace {

/// Whether the kubelet has tried to start a container of the pod, and failed.
bool fails_to_start(const Value& status) {
  const auto has_failed = [](const Value& container) {
    const auto reason = container["state"]["waiting"]["reason"].text();
    return !reason.empty() && reason != "ContainerCreating" && reason != "PodInitializing";
  };
  return std::ranges::any_of(status["containerStatuses"].items(), has_failed) ||
         std::ranges::any_of(status["initContainerStatuses"].items(), has_failed);
}

/// A hand-written pod with a node and no status is taken to be running.
Pod::Phase phase_of(const Value& pod) {
  const auto phase = pod["status"]["phase"].text();
  if (phase == "Succeeded" || phase == "Failed") return Pod::Phase::Finished;
  if (pod["spec"]["nodeName"].empty()) return Pod::Phase::Pending;
  if (phase == "Pending") return fails_to_start(pod["status"]) ? Pod::Phase::Unready : Pod::Phase::Pending;
  const auto& ready = condition_of(pod, "Ready");
  return !ready || ready["status"].text() == "True" ? Pod::Phase::Ready : Pod::Phase::Unready;
}

bool is_in_trouble(const Value& pod) {
  const auto& status = pod["status"];
  const auto has_restarted = [](const Value& container) { return container["restartCount"].integer_or(0) > 0; };
  return status["phase"].text() != "Succeeded" &&
         (phase_of(pod) != Pod::Phase::Ready || pod["metadata"]["deletionTimestamp"] ||
          std::ranges::any_of(status["containerStatuses"].items(), has_restarted) ||
          std::ranges::any_of(status["initContainerStatuses"].items(), has_restarted));
}

/// A duration protects a pod only for that long after its start, but any moment may fall within it.
Symbol protection_of(const Value& annotations) {
  static const Symbol k_do_not_disrupt("karpenter.sh/do-not-disrupt");
  static const Symbol k_safe_to_evict("cluster-autoscaler.kubernetes.io/safe-to-evict");
  const auto asked = annotations[k_do_not_disrupt.text()].text();
  if (asked == "true" || parse_duration(asked).value_or(0) > 0) return k_do_not_disrupt;
  return annotations[k_safe_to_evict.text()].text() == "false" ? k_safe_to_evict : Symbol();
}

std::int32_t restarts_of(const Value& status) {
  std::int64_t sum = 0;
  for (const auto& container : status["containerStatuses"].items())
    sum += std::clamp<std::int64_t>(container["restartCount"].integer_or(0), 0, INT32_MAX);
  return static_cast<std::int32_t>(std::min<std::int64_t>(sum, INT32_MAX));
}

Symbol recorded_cards(const Value& annotations) {
  for (const auto* key : {"hami.io/vgpu-devices-allocated", "volcano.sh/vgpu-ids-new", "ALIYUN_COM_GPU_MEM_IDX"}) {
    if (const auto& recorded = annotations[key]) return Symbol(recorded.text());
  }
  return {};
}

}  // namespace

PodState PodState::decode(const Value& live) {
  const auto& annotations = live["metadata"]["annotations"];
  const auto& status = live["status"];
  const auto cost = parse_integer(annotations["controller.kubernetes.io/pod-deletion-cost"].text());
  const auto& scheduled = condition_of(live, "PodScheduled");
  return {.pod = {.name = {},
                  .phase = phase_of(live),
                  .terminating = static_cast<bool>(live["metadata"]["deletionTimestamp"]),
                  .preempted = condition_of(live, "DisruptionTarget")["reason"].text() == "PreemptionByScheduler",
                  .deletion_cost = static_cast<std::int32_t>(cost.value_or(0)),
                  .restarts = restarts_of(status),
                  .reported = Symbol(scheduled["status"].text() == "False" ? scheduled["message"].text() : ""),
                  .protection = protection_of(annotations),
                  .cards = recorded_cards(annotations)},
          .nominated = Symbol(status["nominatedNodeName"].text()),
          .of_daemon_set = controller_of(live)["kind"].text() == "DaemonSet",
          .is_troubled = is_in_trouble(live)};
}

}  // namespace podfit
