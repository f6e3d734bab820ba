#pragma once

#include <string>
#include <vector>

#include "base/result.hpp"
#include "source/targets/target.hpp"

namespace podfit {

struct TargetQuery {
  std::vector<std::string> paths = {};      ///< With none, the targets of the settings.
  std::string config_path = {};             ///< Empty if there are no settings.
  std::string folder = ".";                 ///< Where to look if there are neither paths nor targets in the settings.
  std::string checkout = {};                ///< Where an Application's path starts. Empty to go by `.git`.
  std::vector<std::string> names = {};      ///< Of `--target`; with none, all.
  bool takes_all = false;                   ///< The caller chooses among several, so the user need not.
  HelmOptions helm = {};                    ///< Of the flags.
  bool names_cluster = false;               ///< The flags name one cluster, so the targets must not be for several.
  bool overrides_clusters = false;          ///< That holds even for targets with a snapshot or context of their own.
  std::vector<std::string> snapshots = {};  ///< Of the flags. A walk does not take them for manifests.
};

struct FoundTargets {
  std::vector<Target> targets;  ///< At least one. Their names are distinct, and the same in any copy of the checkout.
  std::int64_t skipped_files = 0;  ///< YAML and JSON files in the walked folders that are not Kubernetes objects.
};

/// It renders only what may hold objects of Argo CD or Flux. Where the choice among targets is the user's, the error
/// lists them.
Result<FoundTargets> find_targets(const TargetQuery& query);

}  // namespace podfit
