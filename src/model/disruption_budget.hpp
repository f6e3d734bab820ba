#pragma once

#include <optional>
#include <vector>

#include "model/cluster.hpp"

namespace podfit {

/// A PodDisruptionBudget, as the disruption controller would count it now.
struct DisruptionBudget {
  Selector selector;
  std::int64_t allowed = 0;
  std::int64_t healthy = 0;
  std::optional<std::int64_t> desired = {};  ///< How many must stay healthy; nothing if it cannot count its pods.
  Value object = {};
};

std::vector<DisruptionBudget> disruption_budgets(const Cluster& cluster, Symbol namespace_name);

/// A count, or a percentage of `total`.
std::int64_t scaled_count(const Value& count_or_percent, std::int64_t total, bool round_up);

}  // namespace podfit
