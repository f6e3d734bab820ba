#include "rules/neighbours.hpp"

#include <algorithm>

#include "analysis/placement_edits.hpp"
#include "simulation/sync_plan.hpp"
#include "workload/controller.hpp"

namespace podfit::rules {
namespace {

class Namespaces {
 public:
  explicit Namespaces(const Surroundings& around) {
    for (std::size_t slot = 0; slot < around.outcomes.size(); ++slot)
      m_slots[around.outcomes[slot].applied.manifest["metadata"]["namespace"].str()].push_back(slot);
  }

  const Neighbours& of(const Subject& subject) {
    const std::string name(subject.namespace_name());
    const auto [entry, is_new] = m_neighbours.try_emplace(name, subject.around.cluster, name);
    auto& neighbours = entry->second;
    if (!is_new) return neighbours;
    std::vector<Value> refused_budgets;
    for (const auto slot : m_slots[name]) {
      const auto& outcome = subject.around.outcomes[slot];
      if (is_skipped(outcome)) continue;
      if (outcome.applied.refusals.empty()) {
        neighbours.in_change[kind_and_name(outcome.applied.manifest)] = outcome.applied.manifest;
      } else if (outcome.workload) {
        neighbours.has_refused_workload = true;
      } else if (outcome.applied.manifest["kind"].text() == "PodDisruptionBudget") {
        refused_budgets.push_back(outcome.applied.manifest);
      }
    }
    neighbours.refused_budgets = SelectorIndex(std::move(refused_budgets));
    return neighbours;
  }

 private:
  std::map<std::string, std::vector<std::size_t>> m_slots;
  std::map<std::string, Neighbours> m_neighbours;
};

}  // namespace

const Neighbours& neighbours_of(const Subject& subject) { return subject.around.shared<Namespaces>().of(subject); }

Span replicas_span(const Value& manifest) {
  const auto& replicas = manifest["spec"]["replicas"];
  return (replicas ? replicas : manifest["metadata"]["name"]).span();
}

NodeSet suitable_nodes(const PodSpec& spec, const Nodes& nodes) {
  auto suitable = nodes.matching(spec.node_selector);
  suitable &= nodes.matching(spec.required_nodes);
  for (const auto& need : spec.amounts) {
    const auto& sizes = nodes.allocatable(need.resource);
    suitable &= NodeSet::where(nodes.size(), [&](NodeId node) { return sizes[node] >= need.amount; });
  }
  return suitable;
}

NodeSet eligible_nodes(const PodSpec& spec, const Nodes& nodes) {
  auto eligible = suitable_nodes(spec, nodes);
  eligible &= nodes.tolerated_by(spec.tolerations);
  eligible &= nodes.uncordoned();
  return eligible;
}

const Value& written_anti_affinity(const Subject& subject) {
  return value_at(subject.manifest(), subject.pod_spec_path)["affinity"]["podAntiAffinity"];
}

Cure prefer_anti_affinity(const Subject& subject, std::optional<std::size_t> only) {
  return {"make the anti-affinity preferred", "when room is short, those pods may run together, and fail together",
          prefer_terms(subject.manifest(), subject.pod_spec_path / Path{"affinity", "podAntiAffinity"}, only)};
}

}  // namespace podfit::rules
