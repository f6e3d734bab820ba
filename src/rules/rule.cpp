#include "rules/rule.hpp"

#include <algorithm>

#include "workload/controller.hpp"

namespace podfit {

Surroundings::Surroundings(Cluster& state, std::span<const ObjectOutcome> all, const SimulationSettings& simulated_with)
    : cluster(state), outcomes(all), settings(simulated_with) {
  for (const auto& outcome : all) {
    if (!outcome.workload) continue;
    const auto namespace_name = outcome.applied.manifest["metadata"]["namespace"].str();
    // A workload that is refused still shows that its author means pods to be there.
    if (outcome.workload->pod) {
      m_workloads[namespace_name].push_back(&outcome);
    } else {
      m_unknown_pods[namespace_name] = true;
    }
  }
  for (const auto& kind : state.seen_kinds()) {
    const auto dot = kind.find('.');
    if (dot == std::string::npos || has_controller(state, kind) ||
        !may_make_pods(kind.substr(dot + 1) + "/v1", kind.substr(0, dot)))
      continue;
    for (const auto& object : state.objects().list_everywhere(kind))
      m_unknown_pods[object["metadata"]["namespace"].str()] = true;
  }
}

std::span<const ObjectOutcome* const> Surroundings::workloads_in(std::string_view namespace_name) const {
  const auto found = m_workloads.find(namespace_name);
  return found != m_workloads.end() ? found->second : std::span<const ObjectOutcome* const>();
}

bool Surroundings::may_have_unknown_pods(std::string_view namespace_name) const {
  return m_unknown_pods.contains(namespace_name);
}

const Value& Subject::pod() const {
  static const Value k_missing;
  return outcome.workload ? outcome.workload->pod : k_missing;
}

double Subject::threshold(std::string_view threshold_name) const {
  const auto found = std::ranges::find(thresholds, threshold_name, &Threshold::name);
  return found != thresholds.end() ? found->value : 0;
}

}  // namespace podfit
