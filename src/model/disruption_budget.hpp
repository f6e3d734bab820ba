#pragma once

#include <vector>

#include "model/cluster.hpp"

namespace podfit {

/// A PodDisruptionBudget, as the disruption controller would count it now.
struct DisruptionBudget {
  Selector selector;
  std::int64_t allowed = 0;
};

std::vector<DisruptionBudget> disruption_budgets(const Cluster& cluster, Symbol namespace_name);

/// A count, or a percentage of `total`.
std::int64_t scaled_count(const Value& count_or_percent, std::int64_t total, bool round_up);

}  // namespace podfit
