#pragma once

#include "cli/options.hpp"
#include "rules/baseline.hpp"
#include "rules/config.hpp"
#include "simulation/change.hpp"
#include "simulation/settings.hpp"
#include "source/manifests.hpp"

namespace podfit::cli {

/// All that the flags name, read.
struct Inputs {
  Manifests manifests;
  Change change;
  Cluster cluster;
  SimulationSettings settings;
  std::vector<Finding> assumptions;
  std::string config_path;  ///< Empty if there are no settings.
  Config config;
  Baseline baseline;

  Result<> read(const Options& options);
};

}  // namespace podfit::cli
