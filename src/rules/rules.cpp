#include "rules/rules.hpp"

#include "model/kinds.hpp"

namespace podfit {

std::vector<Finding> run_rules(const std::vector<ObjectOutcome>& outcomes, const Cluster& cluster) {
  std::vector<Finding> findings;
  for (const auto* rule : {&rules::k_injected_extended_resource, &rules::k_limitrange_max_becomes_default}) {
    for (const auto& outcome : outcomes) {
      if (!outcome.applied.refusals.empty()) continue;
      for (auto& finding : rule->check(outcome, cluster)) {
        finding.rule = rule->id;
        finding.object = name_of(outcome.applied.manifest);
        finding.message.insert(0, finding.object->str() + ": ");
        findings.push_back(std::move(finding));
      }
    }
  }
  return findings;
}

}  // namespace podfit
