#pragma once

#include <string>

#include "simulation/outcome.hpp"

namespace podfit {

/// Why the workload's verdict cannot be relied on, given the kinds that could not be listed and the values that were
/// withheld. Empty if it would be the same whatever those are.
std::string blind_spot(const Cluster& cluster, const AppliedObject& applied, const WorkloadOutcome& workload);

}  // namespace podfit
