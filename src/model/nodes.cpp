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
  const auto [entry, is_new] = m_ids.try_emplace(node.name, size());
  if (is_new) {
    m_indexes = {};
    m_nodes.push_back(std::move(node));
  } else {
    replace(entry->second, std::move(node));
  }
  return entry->second;
}

void Nodes::replace(NodeId id, Node node) {
  const auto old = std::exchange(m_nodes[id], std::move(node));
  const auto& now = m_nodes[id];
  for (auto& [resource, amounts] : m_indexes.allocatable) amounts[id] = amount_of(now.allocatable, resource);
  if (now.labels.entries() != old.labels.entries()) m_indexes.topologies.clear();
  if (now.images != old.images) m_indexes.images.reset();
  if (!now.gpu_annotations.same_node(old.gpu_annotations)) m_indexes.annotated.reset();
  if (m_indexes.uncordoned) m_indexes.uncordoned->set(id, !now.unschedulable);
  if (m_indexes.present) m_indexes.present->set(id, !now.is_deleted);
  if (auto& groups = m_indexes.taint_groups) {
    groups->members[groups->group_of[id]].set(id, false);
    // An empty group is used again, so that there are never more groups than nodes.
    auto group = static_cast<std::size_t>(std::ranges::find(groups->taints, now.taints) - groups->taints.begin());
    if (group == groups->taints.size())
      group =
          static_cast<std::size_t>(std::ranges::find_if(groups->members, &NodeSet::empty) - groups->members.begin());
    if (group == groups->taints.size()) {
      groups->taints.emplace_back();
      groups->members.emplace_back(size(), false);
    }
    groups->taints[group] = now.taints;
    groups->members[group].set(id, true);
    groups->group_of[id] = static_cast<std::uint32_t>(group);
  }
}

void Nodes::remove_last() {
  m_indexes = {};
  m_ids.erase(m_nodes.back().name);
  m_nodes.pop_back();
  std::erase(m_sorted, size());
}

const std::vector<std::int64_t>& Nodes::allocatable(Symbol resource) const {
  const auto [entry, is_new] = m_indexes.allocatable.try_emplace(resource);
  if (is_new) {
    for (const auto& node : m_nodes) entry->second.push_back(amount_of(node.allocatable, resource));
  }
  return entry->second;
}

const Topology& Nodes::topology(Symbol key) const {
  return m_indexes.topologies.try_emplace(key, m_nodes, key).first->second;
}

const TaintGroups& Nodes::taint_groups() const {
  if (!m_indexes.taint_groups) {
    auto& groups = m_indexes.taint_groups.emplace();
    std::map<std::vector<Taint>, std::uint32_t> known;
    for (const auto& node : m_nodes) {
      const auto [entry, is_new] = known.try_emplace(node.taints, groups.taints.size());
      if (is_new) {
        groups.taints.push_back(node.taints);
        groups.members.emplace_back(size(), false);
      }
      groups.members[entry->second].set(static_cast<NodeId>(groups.group_of.size()), true);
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

const std::vector<NodeId>& Nodes::annotated() const {
  if (!m_indexes.annotated) {
    m_indexes.annotated.emplace();
    for (NodeId node = 0; node < size(); ++node) {
      if (!m_nodes[node].gpu_annotations.empty()) m_indexes.annotated->push_back(node);
    }
  }
  return *m_indexes.annotated;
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

const NameOrder& Nodes::name_order() const {
  if (!m_indexes.name_order) {
    const auto known = static_cast<NodeId>(m_sorted.size());
    m_sorted.resize(size());
    const auto added = m_sorted.begin() + known;
    const auto by_name = [&](NodeId a, NodeId b) { return m_nodes[a].name < m_nodes[b].name; };
    std::iota(added, m_sorted.end(), known);
    std::sort(added, m_sorted.end(), by_name);
    std::inplace_merge(m_sorted.begin(), added, m_sorted.end(), by_name);
    auto& order = m_indexes.name_order.emplace(NameOrder{m_sorted, std::vector<std::int32_t>(present().padded_size())});
    for (std::size_t rank = 0; rank < size(); ++rank) order.ranks[m_sorted[rank]] = static_cast<std::int32_t>(rank);
  }
  return *m_indexes.name_order;
}

NodeSet Nodes::matching(const Selector& selector) const {
  NodeSet set(size(), !selector.matches_nothing);
  for (const auto& requirement : selector.requirements) {
    const auto& domains = topology(requirement.key);
    NodeSet matches(size(), false);
    for (std::uint32_t domain = 0; domain < domains.values.size(); ++domain) {
      if (requirement.matches(domain == 0 ? nullptr : &domains.values[domain]))
        domains.set_members(matches, domain, true);
    }
    set &= matches;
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
  NodeSet set(size(), true);
  for (std::size_t group = 0; group < groups.taints.size(); ++group) {
    if (!std::ranges::all_of(groups.taints[group], passes)) set -= groups.members[group];
  }
  return set;
}

}  // namespace podfit
