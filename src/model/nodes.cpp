#include "model/nodes.hpp"

#include <map>
#include <numeric>

namespace podfit {

NodeId Nodes::find(Symbol name) const {
  const auto found = m_ids.find(name);
  return found == m_ids.end() ? k_no_node : found->second;
}

const NodeSet& Nodes::present() const {
  if (!m_indexes.present) {
    m_indexes.present.emplace(size(), false);
    for (NodeId node = 0; node < size(); ++node) m_indexes.present->set(node, !m_nodes[node].is_deleted);
  }
  return *m_indexes.present;
}

NodeId Nodes::put(Node node) {
  if (const auto* pool = node.labels.find(m_pool_label)) node.named_pool = *pool;
  m_indexes = {};
  const auto [entry, is_new] = m_ids.try_emplace(node.name, size());
  if (is_new) m_nodes.emplace_back();
  m_nodes[entry->second] = std::move(node);
  return entry->second;
}

void Nodes::remove_last() {
  m_indexes = {};
  m_ids.erase(m_nodes.back().name);
  m_nodes.pop_back();
}

const std::vector<std::int64_t>& Nodes::allocatable(Symbol resource) const {
  const auto [entry, is_new] = m_indexes.allocatable.try_emplace(resource);
  if (is_new) {
    for (const auto& node : m_nodes) entry->second.push_back(amount_of(node.allocatable, resource));
  }
  return entry->second;
}

const Topology& Nodes::topology(Symbol key) const {
  const auto [entry, is_new] = m_indexes.topologies.try_emplace(key);
  auto& topology = entry->second;
  if (!is_new) return topology;
  topology.values.emplace_back();
  std::unordered_map<Symbol, std::uint32_t> domains;
  for (const auto& node : m_nodes) {
    const auto* value = node.labels.find(key);
    if (value != nullptr && domains.try_emplace(*value, topology.values.size()).second)
      topology.values.push_back(*value);
    topology.domain_of.push_back(value != nullptr ? domains[*value] : 0);
  }
  return topology;
}

const TaintGroups& Nodes::taint_groups() const {
  if (!m_indexes.taint_groups) {
    auto& groups = m_indexes.taint_groups.emplace();
    std::map<std::vector<Taint>, std::uint32_t> known;
    for (const auto& node : m_nodes) {
      const auto [entry, is_new] = known.try_emplace(node.taints, groups.taints.size());
      if (is_new) groups.taints.push_back(node.taints);
      groups.group_of.push_back(entry->second);
    }
  }
  return *m_indexes.taint_groups;
}

const NodeSet& Nodes::uncordoned() const {
  if (!m_indexes.uncordoned) {
    m_indexes.uncordoned = NodeSet::where(size(), [&](NodeId node) { return !m_nodes[node].unschedulable; });
  }
  return *m_indexes.uncordoned;
}

const ImageSpread* Nodes::image(Symbol name) const {
  if (!m_indexes.images) {
    auto& images = m_indexes.images.emplace();
    for (NodeId node = 0; node < size(); ++node) {
      for (const auto& [image, bytes] : m_nodes[node].images) {
        auto& holders = images.try_emplace(image, ImageSpread{bytes, {}}).first->second.nodes;
        if (holders.empty() || holders.back() != node) holders.push_back(node);
      }
    }
  }
  const auto found = m_indexes.images->find(name);
  return found == m_indexes.images->end() ? nullptr : &found->second;
}

const std::vector<std::uint32_t>& Nodes::name_ranks() const {
  auto& ranks = m_indexes.name_ranks;
  if (ranks.empty()) {
    std::vector<NodeId> order(size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](NodeId node) { return m_nodes[node].name; });
    ranks.resize(size());
    for (std::uint32_t rank = 0; rank < size(); ++rank) ranks[order[rank]] = rank;
  }
  return ranks;
}

NodeSet Nodes::matching(const Selector& selector) const {
  NodeSet set(size(), !selector.matches_nothing);
  for (const auto& requirement : selector.requirements) {
    const auto& domains = topology(requirement.key);
    std::vector<char> matches(domains.values.size());
    for (std::size_t domain = 0; domain < matches.size(); ++domain) {
      matches[domain] = static_cast<char>(requirement.matches(domain == 0 ? nullptr : &domains.values[domain]));
    }
    set &= NodeSet::where(size(), [&](NodeId node) { return matches[domains.domain_of[node]] != 0; });
  }
  return set;
}

NodeSet Nodes::matching(const NodeTerm& term) const {
  auto set = matching(Selector{term.labels, term.labels.empty() && term.fields.empty()});
  for (const auto& field : term.fields) {
    set &= NodeSet::where(size(), [&](NodeId node) { return field.matches(&m_nodes[node].name); });
  }
  return set;
}

NodeSet Nodes::matching(const NodeSelector& selector) const {
  NodeSet set(size(), selector.terms.empty());
  for (const auto& term : selector.terms) set |= matching(term);
  return set;
}

NodeSet Nodes::tolerated_by(const std::vector<Toleration>& tolerations) const {
  const auto& groups = taint_groups();
  const auto passes = [&](const Taint& taint) {
    return taint.effect == TaintEffect::PreferNoSchedule || tolerates(tolerations, taint);
  };
  std::vector<char> allowed;
  allowed.reserve(groups.taints.size());
  for (const auto& taints : groups.taints) allowed.push_back(static_cast<char>(std::ranges::all_of(taints, passes)));
  if (std::ranges::count(allowed, 0) == 0) return {size(), true};
  return NodeSet::where(size(), [&](NodeId node) { return allowed[groups.group_of[node]] != 0; });
}

}  // namespace podfit
