#pragma once

#include <span>
#include <vector>

#include "model/node_set.hpp"

namespace podfit {

/// Nodes divided by the value of one label.
class Topology {
 public:
  Topology(std::span<const Node> nodes, Symbol key);

  /// Puts the nodes of a domain into `nodes`, or takes them out.
  void set_members(NodeSet& nodes, std::uint32_t domain, bool member) const;
  /// How many domains have one of `nodes`. Domain 0 counts like any other.
  std::size_t domains_among(const NodeSet& nodes) const;

  /// Domain 0 holds the nodes that lack the label; the others have `values[domain]`.
  std::vector<std::uint32_t> domain_of;
  std::vector<Symbol> values;
  NodeSet labelled;

 private:
  /// Zones are few and large, and are quickest as sets. Hosts and racks are many, and are chained.
  std::vector<NodeSet> m_sets;
  std::vector<NodeId> m_first_of_domain;
  std::vector<NodeId> m_next_in_domain;
};

}  // namespace podfit
