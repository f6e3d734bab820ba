#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "model/nodes.hpp"

namespace podfit::scheduler {

/// A weighted score. A profile whose weights could overflow it is not modelled.
using Points = std::int32_t;

/// The feasible nodes, and each one's total score.
///
/// Its loops run over every node of each block that has a feasible one, with no branch, so that the compiler vectorises
/// them. `bench/vectorised.py` checks that it does.
class Ranking {
 public:
  /// Starts again, with no points.
  void reset(const NodeSet& feasible);

  const NodeSet& nodes() const { return m_nodes; }
  std::int64_t total(NodeId node) const { return m_common + m_totals[node]; }
  /// Of those with the highest total, the first by name. There must be a feasible node.
  NodeId best(const Nodes& nodes) const;

  void add_to_all(Points points) { m_common += points; }
  void add(NodeId node, Points points) { m_totals[node] += points; }
  void add(const NodeSet& nodes, Points points);
  /// `by_node` has `NodeSet::padded_size` entries.
  void add(std::span<const Points> by_node);

 private:
  NodeSet m_nodes;
  std::vector<Points> m_totals;  ///< Only those of feasible nodes mean anything.
  Points m_common = 0;
};

}  // namespace podfit::scheduler
