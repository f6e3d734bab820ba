#pragma once

#include <map>
#include <optional>

#include "analysis/check.hpp"
#include "simulation/settings.hpp"

namespace podfit {

/// The requests and the allocatable amount of CPU and of memory, by pool and resource.
struct PoolUse {
  std::int64_t requested = 0;
  std::int64_t allocatable = 0;
};
using PoolUses = std::map<std::pair<Symbol, Symbol>, PoolUse>;
PoolUses pool_uses(const Cluster& cluster);

/// In percent.
struct HeadroomLimits {
  double warning = 0;
  std::optional<double> error = {};
};

/// Adds `headroom-exceeded`, and to `result.extra` each pool that the change raises. `cluster` is as the change left
/// it.
void report_headroom(const PoolUses& before, Cluster& cluster, const SimulationSettings& settings,
                     const HeadroomLimits& limits, CheckResult& result);

/// The figure that a `headroom-exceeded` finding of this result is about, in percent.
double utilization_of(const Finding& finding, const CheckResult& result);

/// Takes each workload that an HPA, KEDA or its own operator scales to its maximum, alone and after the change. It sets
/// `at_maximum`, and adds a finding where the pods would not run. `cluster` is as the change left it, and stays so.
void report_hpa_maxima(Cluster& cluster, const SimulationSettings& settings, CheckResult& result);

}  // namespace podfit
