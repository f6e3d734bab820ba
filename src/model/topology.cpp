#include "model/topology.hpp"

#include <unordered_map>

namespace podfit {

Topology::Topology(std::span<const Node> nodes, Symbol key) : values(1), m_first_of_domain(1, k_no_node) {
  constexpr std::size_t k_most_sets = 64;
  std::unordered_map<Symbol, std::uint32_t> domains;
  for (NodeId node = 0; node < nodes.size(); ++node) {
    const auto* value = nodes[node].labels.find(key);
    const auto domain = value != nullptr ? domains.try_emplace(*value, values.size()).first->second : 0;
    if (domain == values.size()) {
      values.push_back(*value);
      m_first_of_domain.push_back(k_no_node);
    }
    domain_of.push_back(domain);
    m_next_in_domain.push_back(std::exchange(m_first_of_domain[domain], node));
  }
  labelled = NodeSet::where(nodes.size(), [&](NodeId node) { return domain_of[node] != 0; });
  if (values.size() > k_most_sets) return;
  m_sets.assign(values.size(), NodeSet(nodes.size(), false));
  for (NodeId node = 0; node < nodes.size(); ++node) m_sets[domain_of[node]].set(node, true);
}

void Topology::set_members(NodeSet& nodes, std::uint32_t domain, bool member) const {
  if (m_sets.empty()) {
    for (auto node = m_first_of_domain[domain]; node != k_no_node; node = m_next_in_domain[node])
      nodes.set(node, member);
  } else if (member) {
    nodes |= m_sets[domain];
  } else {
    nodes -= m_sets[domain];
  }
}

std::size_t Topology::domains_among(const NodeSet& nodes) const {
  if (!m_sets.empty())
    return std::ranges::count_if(m_sets, [&](const NodeSet& each) { return each.intersects(nodes); });
  const bool is_one_node_each = values.size() == domain_of.size() + 1;
  if (is_one_node_each) return nodes.count();
  std::vector<char> seen(values.size());
  nodes.for_each([&](NodeId node) { seen[domain_of[node]] = 1; });
  return std::ranges::count(seen, 1);
}

}  // namespace podfit
