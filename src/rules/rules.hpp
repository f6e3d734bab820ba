#pragma once

#include <vector>

#include "base/finding.hpp"
#include "simulation/outcome.hpp"

namespace podfit {

/// A check of one applied object, beside the cluster as the change leaves it.
struct Rule {
  std::string_view id;
  /// The findings' rule and object are filled in afterwards.
  std::vector<Finding> (*check)(const ObjectOutcome& outcome, const Cluster& cluster);
};

namespace rules {
extern const Rule k_limitrange_max_becomes_default;
extern const Rule k_injected_extended_resource;
}  // namespace rules

/// The findings of every rule, grouped by rule.
std::vector<Finding> run_rules(const std::vector<ObjectOutcome>& outcomes, const Cluster& cluster);

}  // namespace podfit
