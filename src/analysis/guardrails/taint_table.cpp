#include <algorithm>

#include "analysis/guardrails/planner.hpp"
#include "base/text.hpp"
#include "document/building.hpp"

namespace podfit::guardrails {
namespace {

/// Those who have the same tolerations. A cluster has few such lists.
struct Tolerant {
  std::vector<Toleration> tolerations;
  std::vector<std::string> names;
};

std::map<std::string, Tolerant> tolerant_in(const Planner& planner) {
  std::map<std::string, Tolerant> found;
  const auto note = [&](const std::vector<Toleration>& tolerations, const std::string& name) {
    std::string key;
    for (const auto& each : tolerations)
      key += Taint{each.key, each.value, each.effect}.str() + (each.any_value ? "*\n" : "\n");
    auto& names = found.try_emplace(key, Tolerant{tolerations, {}}).first->second.names;
    if (names.empty() || names.back() != name) names.push_back(name);
  };
  const auto& cluster = planner.cluster;
  for (const auto& [name, home] : planner.inventory.homes) {
    for (const auto& workload : home.workloads) {
      const auto whose = workload.name();
      for (const auto& sample : workload.samples)
        note(Toleration::decode_all(sample.admitted["spec"]["tolerations"]), whose);
      if (!workload.pods.empty()) note(cluster.spec_of(workload.pods.front()).tolerations, whose);
    }
    for (const auto pod : home.strays) note(cluster.spec_of(pod).tolerations, "Pod " + cluster.full_name(pod));
  }
  return found;
}

}  // namespace

void tabulate_taints(Planner& planner) {
  std::map<Taint, std::vector<std::string>> nodes;
  for (const auto& node : planner.cluster.nodes()) {
    for (const auto& taint : node.taints) nodes[taint].push_back(node.name.str());
  }
  const auto tolerant = nodes.empty() ? std::map<std::string, Tolerant>() : tolerant_in(planner);
  Table table{"Taints", {{"TAINT", "NODES", "TOLERATED BY"}}};
  std::vector<Value> entries;
  for (auto& [taint, holders] : nodes) {
    std::set<std::string> distinct;
    for (const auto& [key, each] : tolerant) {
      if (tolerates(each.tolerations, taint)) distinct.insert(each.names.begin(), each.names.end());
    }
    const std::vector names(distinct.begin(), distinct.end());
    std::ranges::sort(holders);
    table.rows.push_back({taint.str(), abridged(holders, 2), names.empty() ? "nobody" : abridged(names)});
    entries.push_back(Value::object({{"taint", Value::string(taint.str())},
                                     {"nodes", array_of_texts(holders)},
                                     {"toleratedBy", array_of_texts(names)}}));
  }
  if (!entries.empty()) planner.plan.tables.push_back(std::move(table));
  planner.plan.extra = planner.plan.extra.with("taints", Value::array(std::move(entries)));
}

}  // namespace podfit::guardrails
