#pragma once

#include <string>
#include <utility>
#include <vector>

#include "base/result.hpp"
#include "model/pod.hpp"

namespace podfit {

struct Weighted {
  Symbol name;
  std::int64_t weight = 1;
};

/// One scheduler of a KubeSchedulerConfiguration.
struct Profile {
  enum class Strategy { LeastAllocated, MostAllocated, RequestedToCapacityRatio };

  Symbol name;
  std::vector<Weighted> pre_filters;
  std::vector<Weighted> filters;
  std::vector<Weighted> scorers;
  bool honors_gates = true;
  bool preempts = true;
  bool is_hami = false;
  std::string unmodelled;  ///< A plugin or extender that makes its decisions unknown; empty if there is none.

  Strategy strategy = Strategy::LeastAllocated;
  std::vector<Weighted> scored_resources;
  std::vector<std::pair<std::int64_t, std::int64_t>> ratio_shape;  ///< Utilisation and score, both from 0 to 100.
  std::vector<Weighted> balanced_resources;
  Value ignored_resources;
  Value ignored_resource_groups;

  NodeSelector added_required_nodes;
  std::vector<NodeTerm> added_preferred_nodes;
  std::vector<SpreadConstraint> default_spread;
  bool spread_is_system_default = true;
  std::int64_t hard_affinity_weight = 1;
  bool ignores_existing_preferences = false;
};

struct SchedulerConfig {
  std::vector<Profile> profiles;

  /// What kube-scheduler does with no configuration.
  static SchedulerConfig standard();
  /// An unknown field, or a value that kube-scheduler would refuse, is an error.
  static Result<SchedulerConfig> decode(const Value& configuration);
  /// Null if pods that name this scheduler are another's business.
  const Profile* find(Symbol scheduler_name) const;
};

}  // namespace podfit
