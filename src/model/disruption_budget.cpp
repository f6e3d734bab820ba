#include "model/disruption_budget.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "model/owners.hpp"

namespace podfit {
namespace {

/// The object whose replica count a pod is one of; missing if there is none with such a count.
Value scaled_owner(const Cluster& cluster, const PodShape& shape) {
  if (auto deployment = deployment_of(cluster, shape)) return deployment;
  const auto& objects = cluster.objects();
  const auto owner = objects.find(shape.owner_kind.text(), shape.namespace_name.text(), shape.owner_name.text());
  const auto& above = controller_of(owner);
  const auto top = objects.find(above["kind"].text(), shape.namespace_name.text(), above["name"].text());
  return top ? top : owner;
}

DisruptionBudget count_budget(const Cluster& cluster, Symbol namespace_name, const Value& budget) {
  const auto selector = Selector::decode(budget["spec"]["selector"]);
  std::int64_t pods = 0;
  std::int64_t healthy = 0;
  std::map<std::pair<std::string, std::string>, std::int64_t> scales;
  bool has_unscaled_owner = false;
  for (const auto id : cluster.shapes_in(namespace_name)) {
    const auto& shape = cluster.shape(id);
    if (!selector.matches(shape.labels)) continue;
    const auto before = pods;
    for (const auto pod : cluster.pods_of(id)) {
      pods += cluster.pod(pod).phase != Pod::Phase::Deleted ? 1 : 0;
      healthy += cluster.pod(pod).is_available() ? 1 : 0;
    }
    if (pods == before || shape.owner_name.empty()) continue;
    const auto owner = scaled_owner(cluster, shape);
    // With neither the owner nor the controller's figure, the pods that there are stand for its scale.
    if (!owner && !budget["status"]["expectedPods"] &&
        (shape.owner_kind == "ReplicaSet" || shape.owner_kind == "StatefulSet") &&
        !cluster.saw(shape.owner_kind.text())) {
      scales[{shape.owner_kind.str(), shape.owner_name.str()}] += std::ranges::count_if(
          cluster.pods_of(id), [&](PodId pod) { return cluster.pod(pod).created < k_simulated_epoch; });
      continue;
    }
    has_unscaled_owner = has_unscaled_owner || !owner["spec"]["replicas"];
    scales[{owner["kind"].str(), owner["metadata"]["name"].str()}] =
        static_cast<std::int32_t>(owner["spec"]["replicas"].integer_or(0));
  }

  DisruptionBudget counted{.selector = selector, .healthy = healthy, .object = budget};
  const auto& spec = budget["spec"];
  std::int64_t expected = 0;
  for (const auto& entry : scales) expected += entry.second;
  if (spec["minAvailable"].type() == Value::Type::Integer) {
    counted.desired = scaled_count(spec["minAvailable"], pods, true);
  } else if (has_unscaled_owner) {
    // An owner that the snapshot lacks may still have a scale, which the controller's own figure then reflects.
    const auto& status = budget["status"];
    if (status["expectedPods"].integer_or(0) > 0) counted.desired = scaled_count(status["desiredHealthy"], 0, true);
  } else if (expected > 0 && spec["minAvailable"]) {
    counted.desired = scaled_count(spec["minAvailable"], expected, true);
  } else if (expected > 0 && spec["maxUnavailable"]) {
    counted.desired = std::max<std::int64_t>(expected - scaled_count(spec["maxUnavailable"], expected, true), 0);
  }
  counted.allowed = std::max<std::int64_t>(healthy - counted.desired.value_or(healthy), 0);
  return counted;
}

}  // namespace

std::vector<DisruptionBudget> disruption_budgets(const Cluster& cluster, Symbol namespace_name) {
  std::vector<DisruptionBudget> budgets;
  for (const auto& budget : cluster.objects().list("PodDisruptionBudget", namespace_name.text()))
    budgets.push_back(count_budget(cluster, namespace_name, budget));
  return budgets;
}

std::int64_t scaled_count(const Value& count_or_percent, std::int64_t total, bool round_up) {
  const auto text = count_or_percent.text();
  const bool is_percent = text.ends_with('%');
  const auto number = std::clamp<std::int64_t>(parse_integer(text.substr(0, text.find('%'))).value_or(0), 0, INT32_MAX);
  return is_percent ? (number * std::min<std::int64_t>(total, INT32_MAX) + (round_up ? 99 : 0)) / 100 : number;
}

}  // namespace podfit
