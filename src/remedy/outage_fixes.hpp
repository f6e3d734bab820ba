#pragma once

#include "analysis/outage/findings.hpp"
#include "remedy/file_edits.hpp"

namespace podfit {

/// Its fixes are edits of the files for the workloads of the change, and kubectl commands for the others. The cluster
/// and the settings must outlive it.
outage::Fixer outage_fixer(Cluster& cluster, const SimulationSettings& settings, Rendering change);

}  // namespace podfit
