#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "model/node.hpp"
#include "model/node_set.hpp"
#include "model/topology.hpp"

namespace podfit {

/// Nodes divided by their taints. Clusters have few distinct lists. A group may have lost all its nodes.
struct TaintGroups {
  std::vector<std::uint32_t> group_of;
  std::vector<std::vector<Taint>> taints;
  std::vector<NodeSet> members;
};

struct NameOrder {
  std::vector<NodeId> nodes;
  std::vector<std::int32_t> ranks;  ///< Each node's place in `nodes`. It has `NodeSet::padded_size` entries.
};

struct ImageSpread {
  std::int64_t bytes = 0;
  std::vector<NodeId> nodes;
};

/// A cluster's nodes, with the indexes that keep strings out of the node loop. Each is built when first asked for,
/// and lasts until a node changes in what it describes.
class Nodes {
 public:
  std::size_t size() const { return m_nodes.size(); }
  const Node& operator[](NodeId node) const { return m_nodes[node]; }
  auto begin() const { return m_nodes.begin(); }
  auto end() const { return m_nodes.end(); }
  NodeId find(Symbol name) const;

  /// Replaces the node of that name, or adds one.
  NodeId put(Node node);
  void remove_last();
  /// Before any node is added: the label that names a node's pool, ahead of the usual ones.
  void set_pool_label(Symbol key) { m_pool_label = key; }
  /// Those that are not deleted.
  const NodeSet& present() const;

  const std::vector<std::int64_t>& allocatable(Symbol resource) const;
  const Topology& topology(Symbol key) const;
  const TaintGroups& taint_groups() const;
  const NodeSet& uncordoned() const;
  /// Those with `gpu_annotations`.
  const std::vector<NodeId>& annotated() const;
  /// Null if no node has it.
  const ImageSpread* image(Symbol name) const;
  const NameOrder& name_order() const;

  NodeSet matching(const Selector& selector) const;
  NodeSet matching(const NodeTerm& term) const;
  NodeSet matching(const NodeSelector& selector) const;
  /// Those with no NoSchedule or NoExecute taint that `tolerations` leave out.
  NodeSet tolerated_by(const std::vector<Toleration>& tolerations) const;

 private:
  struct Indexes {
    std::unordered_map<Symbol, std::vector<std::int64_t>> allocatable;
    std::unordered_map<Symbol, Topology> topologies;
    std::optional<TaintGroups> taint_groups;
    std::optional<NodeSet> uncordoned;
    std::optional<NodeSet> present;
    std::optional<std::unordered_map<Symbol, ImageSpread>> images;
    std::optional<std::vector<NodeId>> annotated;
    std::optional<NameOrder> name_order;
  };

  void replace(NodeId id, Node node);

  std::vector<Node> m_nodes;
  std::unordered_map<Symbol, NodeId> m_ids;
  Symbol m_pool_label;
  mutable std::vector<NodeId> m_sorted;  ///< The last order of names, which is most of the next.
  mutable Indexes m_indexes;
};

}  // namespace podfit
