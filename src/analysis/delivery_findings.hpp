#pragma once

#include "analysis/check.hpp"
#include "simulation/sync_plan.hpp"

namespace podfit {

/// Says which failures come of the order or of pruning, and adds what only these bring about: a delivery that stops,
/// running workloads that lose what they need, and data that goes. `cluster` is as it was before the change.
void explain_delivery(const SyncPlan& plan, std::span<const std::size_t> blockers, const Cluster& cluster,
                      CheckResult& result);

/// Brings forward what a workload needs and a later stage makes. Nothing if there is no such edit.
std::optional<Candidate> close_gaps(const SyncPlan& plan, std::size_t slot);

}  // namespace podfit
