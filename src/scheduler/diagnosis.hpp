#pragma once

#include <string>
#include <vector>

#include "model/node.hpp"

namespace podfit {

/// One thing that keeps a pod off a node.
struct Cause {
  /// The kinds that an edit of the pod may cure.
  enum class Kind { Other, Resource, Taint, NodeLabel, Affinity, AntiAffinity, Spread };

  std::string detail;
  Value at = {};  ///< The pod's own value that has a part in it, if any.
  Kind kind = Kind::Other;
  Symbol resource = {};   ///< For `Resource`.
  std::int64_t free = 0;  ///< For `Resource`: how much of it the node has left.
  std::int64_t allocatable = 0;
  Taint taint = {};              ///< For `Taint`.
  Labels::Entry near_miss = {};  ///< For `NodeLabel`: the node's label that was likely meant.
  bool permanent = false;        ///< It would hold on an empty node too.
  std::string_view plugin = {};
};

/// Nodes that fail for the same causes. The details are those of the first, which is the nearest to fitting.
struct Blocker {
  std::vector<Symbol> nodes;
  std::vector<Cause> causes;

  bool is_permanent() const;
};

/// Why a pod has no node.
struct Diagnosis {
  std::string message;               ///< Kubernetes' sentence, up to its preemption clause.
  std::vector<Blocker> blockers;     ///< Every filter on every node, nearest to fitting first.
  std::vector<std::string> remarks;  ///< What only the cluster as a whole shows.
  bool fits = false;                 ///< Some node passes every filter after all.
};

namespace scheduler {
class Cycle;
Diagnosis diagnose(Cycle& cycle);
}  // namespace scheduler

}  // namespace podfit
