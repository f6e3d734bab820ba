#pragma once

#include "analysis/gpu/arrivals.hpp"
#include "simulation/settings.hpp"

namespace podfit::gpu {

/// Gives the first few `gpu-memory-exceeds-card` errors the smallest edit with which, in a simulation, the workload
/// runs and the cards hold it: fewer replicas, or else a lower declaration. `cluster` is without the change.
void add_card_cures(const Arrivals& arrivals, Cluster& cluster, std::span<const Value> objects,
                    const SimulationSettings& settings, CheckResult& result);

/// Once those cures are described as fixes, says of them that they were simulated.
void mark_card_cures(CheckResult& result);

}  // namespace podfit::gpu
