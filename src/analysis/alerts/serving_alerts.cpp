#include <fmt/core.h>

#include "analysis/alerts/alert.hpp"
#include "base/text.hpp"

namespace podfit::alerts {
namespace {

/// The requests that may wait in one replica.
constexpr std::int64_t k_longest_queue = 5;
constexpr std::string_view k_queue_advice = "Add replicas. podfit loadtest finds how many requests one can take.";

/// Some collectors write `_` for the colon in vLLM's names.
std::string vllm_name(const Inventory& inventory, std::initializer_list<std::string_view> names) {
  for (const auto name : names) {
    if (auto found = inventory.pick({name, sanitized(name)}); !found.empty()) return found;
  }
  return std::string(*names.begin());
}

Alert vllm_queue(const Fitting& fitting, const std::string& waiting) {
  return {.name = "PodfitVllmQueueDeep",
          .why = "vLLM's memory stays flat under any load, so overload shows only as requests that wait.",
          .expression = fmt::format("avg by (namespace, model_name) ({}) > {}", fitting.served(waiting, waiting),
                                    k_longest_queue),
          .duration = "5m",
          .summary =
              "{{ $value | humanize }} requests wait in each replica of {{ $labels.model_name }} in {{ "
              "$labels.namespace }}.",
          .advice = std::string(k_queue_advice),
          .obstacle = fitting.lacking({waiting})};
}

Alert vllm_cache(const Fitting& fitting, const std::string& waiting) {
  const auto cache = vllm_name(fitting.inventory, {"vllm:kv_cache_usage_perc", "vllm:gpu_cache_usage_perc"});
  return {.name = "PodfitVllmCacheFull",
          .why = "With its KV cache full, vLLM keeps requests waiting although it has compute to spare.",
          .expression = fmt::format(
              "max by (namespace, model_name) (\n  {} > 0.95\n  and on (namespace, pod, model_name, engine) {} > 0\n)",
              fitting.served(cache, cache), fitting.served(waiting, waiting)),
          .duration = "10m",
          .summary = "The KV cache of {{ $labels.model_name }} in {{ $labels.namespace }} is full, and requests wait.",
          .advice = "Add replicas, give it more of the card, or lower --max-model-len.",
          .obstacle = fitting.lacking({cache, waiting})};
}

Alert triton_queue(const Fitting& fitting, const std::string& pending) {
  return {
      .name = "PodfitTritonQueueDeep",
      .why = "Requests that Triton has taken and not begun add their wait to every answer.",
      .expression = fmt::format("avg by (namespace, model, version) ({}) > {}", fitting.served(pending, pending),
                                k_longest_queue),
      .duration = "5m",
      .summary =
          "{{ $value | humanize }} requests wait in each replica of {{ $labels.model }} in {{ $labels.namespace }}.",
      .advice = std::string(k_queue_advice),
      .obstacle = fitting.lacking({pending})};
}

Alert knative_queue(const Fitting& fitting) {
  const auto& inventory = fitting.inventory;
  const auto metric = inventory.pick({"kn_serving_queue_depth", "revision_queue_depth", "queue_depth"});
  const Record depth{
      "podfit:pod:knative_requests",
      fmt::format("max by (namespace, pod) ({})",
                  inventory.is_known() ? fitting.served(metric, metric)
                                       : R"({__name__=~"kn_serving_queue_depth|revision_queue_depth"})")};
  std::vector<std::string> queues;
  for (const auto& [key, pods] : fitting.traits.limited_pods) {
    const auto matchers = fmt::format("namespace={},pod=~{}", quote(key.first), quote(join(pods, "|")));
    queues.push_back(fmt::format("{} - {}", selecting(depth.name, matchers), key.second));
  }
  Alert alert{.name = "PodfitKnativeQueueDeep",
              .why =
                  "Requests above a revision's containerConcurrency wait in its queue-proxy. The metric counts "
                  "those that run too, so each Service's limit is taken off.",
              .expression = fmt::format("(\n  {}\n) > {}", join(queues, "\n  or "), k_longest_queue),
              .duration = "5m",
              .summary = "{{ $value | humanize }} requests wait in pod {{ $labels.namespace }}/{{ $labels.pod }}.",
              .advice = "Raise the Service's max-scale, or run podfit why to see whether its new pods start.",
              .records = {depth}};
  if (metric.empty()) alert.obstacle = fitting.lacking({"kn_serving_queue_depth"});
  if (queues.empty())
    alert.obstacle = "No Knative Service sets containerConcurrency, and without it nothing is queued.";
  return alert;
}

}  // namespace

std::vector<Alert> serving_alerts(const Fitting& fitting) {
  std::vector<Alert> alerts;
  const auto waiting = vllm_name(fitting.inventory, {"vllm:num_requests_waiting"});
  if (fitting.traits.has_vllm || fitting.inventory.shows(waiting))
    alerts = {vllm_queue(fitting, waiting), vllm_cache(fitting, waiting)};
  const std::string pending = "nv_inference_pending_request_count";
  if (fitting.traits.has_triton || fitting.inventory.shows(pending)) alerts.push_back(triton_queue(fitting, pending));
  if (fitting.traits.has_knative) alerts.push_back(knative_queue(fitting));
  return alerts;
}

}  // namespace podfit::alerts
