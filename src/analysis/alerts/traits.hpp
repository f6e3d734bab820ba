#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "simulation/settings.hpp"

namespace podfit::alerts {

/// What decides which alerts a cluster needs, and their constants.
struct Traits {
  bool has_nvidia = false;
  bool has_other_gpus = false;
  bool shares_cards = false;
  bool has_hami = false;
  std::set<std::string> gpu_resources = {};               ///< All by which a pod gets a GPU or a part of one.
  std::map<std::string, std::int64_t> memory_units = {};  ///< Of those in which pods declare memory, in bytes.

  bool has_vllm = false;
  bool has_triton = false;
  bool has_knative = false;
  /// By namespace and `containerConcurrency`, patterns for the names of the pods of Knative Services.
  std::map<std::pair<std::string, std::int64_t>, std::vector<std::string>> limited_pods = {};

  std::int64_t nodes = 0;
  std::vector<std::string> pool_labels = {};  ///< The first that a node has names its pool.
  bool has_karpenter = false;
  bool has_karpenter_limits = false;
  bool has_cluster_autoscaler = false;
  std::set<std::string> karpenter_pools = {};
  std::map<std::string, std::vector<Amount>> ceilings = {};  ///< Of the pools that Cluster Autoscaler can grow.
  bool has_hpas = false;

  bool is_autoscaled() const { return has_karpenter || has_cluster_autoscaler; }
};

/// `pool_label` is that of the settings, or empty. The cluster is left as it was.
Traits traits_of(Cluster& cluster, const SimulationSettings& settings, const std::string& pool_label);

}  // namespace podfit::alerts
