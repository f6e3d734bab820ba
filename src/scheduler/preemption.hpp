#pragma once

#include <vector>

#include "scheduler/cycle.hpp"

namespace podfit::scheduler {

struct Preemption {
  NodeId node;
  std::vector<PodId> victims;  ///< The most important first.
  int broken_budgets = 0;      ///< How many of them a PodDisruptionBudget would have kept.
};

/// Whether the pod has preempted already, and waits for its victims to go.
bool waits_for_victims(const Cluster& cluster, PodId pod);

/// For a pod that fits nowhere: the equally best ways to make room, in the order of their nodes' names.
/// Every node is tried, where upstream stops at a tenth of a large cluster.
std::vector<Preemption> best_preemptions(Cycle& cycle);

}  // namespace podfit::scheduler
