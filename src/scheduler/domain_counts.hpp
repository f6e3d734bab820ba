#pragma once

#include <vector>

#include "model/topology.hpp"

namespace podfit::scheduler {

/// A number for each domain of a topology. Most stay zero, and cost nothing in the node loop.
class DomainCounts {
 public:
  explicit DomainCounts(const Topology& topology)
      : m_topology(&topology), m_counts(topology.values.size()), m_used(topology.values.size(), false) {}

  const Topology& topology() const { return *m_topology; }
  std::int64_t of(std::uint32_t domain) const { return m_counts[domain]; }
  std::int64_t around(NodeId node) const { return of(m_topology->domain_of[node]); }

  /// Nothing is added for a node that lacks the label, and then it is false.
  bool add(NodeId node, std::int64_t amount) {
    const auto domain = m_topology->domain_of[node];
    if (domain != 0) m_used.set(domain, (m_counts[domain] += amount) != 0);
    return domain != 0;
  }

  /// Visits the domains whose count is not zero.
  template <class Visitor>
  void for_each(const Visitor& visit) const {
    m_used.for_each([&](std::uint32_t domain) { visit(domain, m_counts[domain]); });
  }

  /// The nodes that have the label, and a count for which `holds`.
  template <class Predicate>
  NodeSet nodes_where(const Predicate& holds) const {
    const bool holds_for_zero = holds(0);
    auto nodes = holds_for_zero ? m_topology->labelled : NodeSet(m_topology->domain_of.size(), false);
    for_each([&](std::uint32_t domain, std::int64_t count) {
      if (holds(count) != holds_for_zero) m_topology->set_members(nodes, domain, !holds_for_zero);
    });
    return nodes;
  }

 private:
  const Topology* m_topology;
  std::vector<std::int64_t> m_counts;
  NodeSet m_used;  ///< A bit for each domain.
};

}  // namespace podfit::scheduler
