#pragma once

#include "cli/cluster_source.hpp"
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
  ClusterSource source;
  Cluster cluster;
  SimulationSettings settings;
  std::vector<Finding> assumptions;
  std::string config_path;  ///< Empty if there are no settings.
  Config config;
  Baseline baseline;

  /// The settings, the change and then the cluster.
  Result<> read(const Options& options, Wanted::Purpose purpose = Wanted::Purpose::Check);

  /// The two halves of `read`, for a command that has no manifests. The first opens `source`.
  Result<> read_settings(const Options& options, bool is_live);
  Result<> read_cluster(const Options& options, const Wanted& wanted);
};

}  // namespace podfit::cli
