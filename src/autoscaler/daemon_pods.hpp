#pragma once

#include <set>
#include <vector>

#include "autoscaler/autoscaler.hpp"

namespace podfit::autoscaler {

/// The pods that the cluster's DaemonSets would put on a new node. Each template is admitted once, when this is made.
class DaemonPods {
 public:
  explicit DaemonPods(const Context& context);

  /// `node` need not be in the cluster.
  std::vector<PodShape> on(const Node& node) const;

 private:
  struct Daemon {
    PodShape shape;
    NodeSelector required_nodes = {};
    Symbol node_name = {};
    /// For a set that is known only by its pods, which have lost its node affinity: where it is seen to pass over
    /// nodes, the pools in which it does run.
    std::optional<std::set<Symbol>> pools = {};

    bool runs_on(const Node& node) const;
  };

  void add_sets_without_objects(const Cluster& cluster);

  std::vector<Daemon> m_daemons;
};

}  // namespace podfit::autoscaler
