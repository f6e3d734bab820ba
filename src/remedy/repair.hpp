#pragma once

#include "analysis/check.hpp"
#include "remedy/file_edits.hpp"
#include "remedy/search.hpp"

namespace podfit {

struct Repair {
  Plan plan;  ///< Every edit to make.
  std::vector<Fix> taken;
  std::vector<Error> refused;  ///< Why a fix that works could not be written into its file.
};

/// The findings to act on, for the change as it stands.
using Assessor = std::function<CheckResult(std::span<const Value> objects)>;

/// Chooses, for each failing workload in turn, the least invasive fix that can be made in the change's own files, and
/// then takes the cures of the advice. The whole change is replayed with each, and none may make anything worse.
Repair repair(Cluster& cluster, const SimulationSettings& settings, std::span<const Value> objects,
              const Rendering& rendering, bool allows_unsafe, const Assessor& assess);

}  // namespace podfit
