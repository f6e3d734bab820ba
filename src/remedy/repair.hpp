#pragma once

#include "remedy/search.hpp"

namespace podfit {

struct Repair {
  Plan plan;  ///< Every edit to make.
  std::vector<Fix> taken;
  std::vector<Error> refused;  ///< Why a fix that works could not be written into its file.
};

/// Chooses, for each workload in turn, the least invasive fix that can be made in the change's own files. The whole
/// change is replayed with each, so the fixes work together. It goes on until no more can be made.
Repair repair(Cluster& cluster, const SimulationSettings& settings, std::span<const Value> objects, bool allows_unsafe);

}  // namespace podfit
