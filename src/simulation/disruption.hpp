#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "model/disruption_budget.hpp"

namespace podfit {

class Simulation;

/// Why a node is never emptied.
struct DrainBlock {
  enum class Kind { Budget, SeveralBudgets, NoController, ProtectedPod, ProtectedNode };

  Kind kind;
  Symbol node;
  PodId pod = 0;                               ///< Of all but `ProtectedNode`.
  std::vector<DisruptionBudget> budgets = {};  ///< Those that select the pod, as they stand in the end.
  std::string annotation = {};                 ///< Of `ProtectedPod`.
};

/// DaemonSet and mirror pods, which no drain evicts and nobody misses on a node that is gone.
bool belongs_to_node(const PodShape& shape);

/// Takes nodes away from a simulation, and leaves it at rest.
class Disruption {
 public:
  /// It is shown the pods that have just stopped, before anything replaces them.
  using Observer = std::function<void(std::span<const PodId>)>;

  Disruption(Cluster& cluster, Simulation& simulation, Observer observer)
      : m_cluster(cluster), m_simulation(simulation), m_observer(std::move(observer)) {}

  /// The nodes stop answering, and stay.
  void fail(std::span<const NodeId> nodes);
  void remove(std::span<const NodeId> nodes);
  /// `kubectl drain --ignore-daemonsets --delete-emptydir-data`.
  std::vector<DrainBlock> drain(std::span<const NodeId> nodes);
  /// Adds `surge` nodes like as many old ones, drains and deletes those, and so on. With no surge, one node goes before
  /// its successor comes. A node that cannot be emptied stays, and the others still have their turn.
  std::vector<DrainBlock> upgrade(std::span<const NodeId> nodes, std::size_t surge);

 private:
  std::vector<PodId> movable_pods(std::span<const NodeId> nodes) const;
  std::vector<DrainBlock> empty(std::span<const NodeId> nodes, bool is_upgrade);
  void add_successor(const Node& old, NodeId like);

  Cluster& m_cluster;
  Simulation& m_simulation;
  Observer m_observer;
};

}  // namespace podfit
