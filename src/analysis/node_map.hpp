#pragma once

#include <string>
#include <vector>

#include "model/cluster.hpp"

namespace podfit {

/// A node at one moment. Amounts are in the scheduler's units.
struct NodeState {
  Symbol name;
  Symbol pool;
  Symbol zone;
  Symbol added_by;  ///< The autoscaler; empty for a node that exists.
  bool is_cordoned = false;
  bool is_ready = true;
  std::vector<Taint> taints = {};  ///< Those that a pod must tolerate.
  std::vector<Amount> allocatable = {};
  std::vector<std::int64_t> requested = {};  ///< Of each that is allocatable.

  bool operator==(const NodeState&) const = default;
};

/// What a report needs to draw one cluster, and what one target does to it.
struct NodeMap {
  std::vector<NodeState> nodes;         ///< In the order of their names, as are the next.
  std::vector<NodeState> changed = {};  ///< As the change leaves those that it alters or adds.
  bool shows_pods = true;               ///< If not, `requested` is only a lower bound.
  std::string target = {};

  /// Of the cluster as it is.
  explicit NodeMap(const Cluster& cluster);
  /// `cluster` is the same one, as a change has left it.
  void note_change(const Cluster& cluster);
};

}  // namespace podfit
