#pragma once

#include <span>
#include <vector>

#include "simulation/sync_plan.hpp"

namespace podfit {

/// `immutable-field-changed`, for each object that the cluster does not hold, and that could not be an update of its
/// version in `before`.
std::vector<Finding> refused_as_updates(std::span<const Value> before, std::span<const ObjectOutcome> outcomes,
                                        const SyncPlan& plan, const Delivery& delivery, const Cluster& cluster);

}  // namespace podfit
