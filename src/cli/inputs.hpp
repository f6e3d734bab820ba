#pragma once

#include "cli/cluster_source.hpp"
#include "remedy/file_edits.hpp"
#include "rules/baseline.hpp"
#include "rules/config.hpp"
#include "simulation/change.hpp"
#include "simulation/settings.hpp"
#include "source/manifests.hpp"
#include "source/targets/target.hpp"

namespace podfit::cli {

/// One version of a target.
struct Side {
  Manifests manifests;
  Change change;
  Delivery delivery;
};

/// All that the flags name, read: the settings, one cluster, and the target in hand.
struct Inputs {
  Target target;
  Manifests manifests;
  Change change;
  std::optional<Side> base;  ///< Of `--base`.
  ClusterSource source;
  Cluster cluster;
  Value instance_types;  ///< Of `--instance-types`.
  SimulationSettings settings;
  std::vector<Finding> assumptions;
  std::string config_path;  ///< Empty if there are no settings.
  Config config;
  Baseline baseline;
  std::optional<double> max_utilization;
  std::optional<usage::Observations> measured;
  bool is_drawn = false;  ///< A report shows each node and each series, so results must keep them.

  /// Swaps the side in hand with this one.
  void exchange(Side& side);
  Rendering rendering() const { return {manifests.editor.get(), change.indexes}; }

  /// It opens `source` too.
  Result<> read_settings(const Options& options, bool is_live);
  Result<> read_cluster(const Options& options, const Wanted& wanted);
  /// For a question that admits no pod: takes back the assumptions that bear only on admission.
  void drop_admission_assumptions();
};

}  // namespace podfit::cli
