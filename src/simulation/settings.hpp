#pragma once

#include <functional>
#include <string>
#include <vector>

#include "admission/admission.hpp"
#include "model/delivery.hpp"
#include "scheduler/profile.hpp"

namespace podfit {

/// What a real cluster chose where it had a free choice. A simulation follows each only among its own equal best, so
/// that it ends as that cluster did only if it agrees on every step.
struct TieBreaks {
  std::vector<Symbol> bindings;        ///< Node names, in the order of the scheduler's decisions.
  std::vector<std::string> deletions;  ///< `namespace/name` of pods, in the order that they were deleted.

  /// The pod's place in `deletions`, or its size.
  std::size_t deletion_rank(const Cluster& cluster, PodId pod) const {
    const auto name = deletions.empty() ? std::string() : cluster.full_name(pod);
    std::size_t rank = 0;
    while (rank < deletions.size() && deletions[rank] != name) ++rank;
    return rank;
  }
};

struct SimulationSettings {
  EnabledPlugins plugins;
  SchedulerConfig scheduler = SchedulerConfig::standard();
  TieBreaks tie_breaks;
  bool keeps_scores = false;
  Delivery delivery;
  bool scales = true;  ///< Whether autoscalers add nodes.
  Value node_groups;   ///< The `clusterAutoscaler` section of the settings.
  /// If set, it is shown each pod as submitted with podfit's own result, and may put a real server's in its place.
  std::function<void(const Value& submitted, const Cluster&, Admitted&)> dry_run;
};

/// The most pods that one workload is simulated with: as many as the largest supported cluster holds.
inline constexpr std::size_t k_most_pods = 150'000;

}  // namespace podfit
