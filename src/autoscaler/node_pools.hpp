#pragma once

#include <optional>
#include <string>
#include <vector>

#include "autoscaler/requirements.hpp"
#include "model/cluster.hpp"

namespace podfit::autoscaler {

inline constexpr std::string_view k_node_pool_kind = "NodePool.karpenter.sh";

/// One of Karpenter's NodePools.
struct NodePool {
  enum class Provider { Aws, AutoMode, Other };

  Symbol name;
  Value object = {};
  Value node_class = {};  ///< Its EC2NodeClass; missing if that is not known.
  Provider provider = Provider::Other;
  std::string why_unused = {};  ///< Empty if Karpenter adds nodes to it for Pending pods.
  Requirements requirements = {};
  std::vector<Taint> taints = {};
  std::vector<Amount> limits = {};     ///< A zero counts. `nodes` is a resource here.
  std::vector<Amount> remaining = {};  ///< Of each limit; negative if it is exceeded.
  std::vector<Labels> zones = {};      ///< The topology labels of each; one with none if no zone is known.
  bool has_all_zones = false;
};

NodePool node_pool(const Cluster& cluster, const Value& object);
/// In the order in which Karpenter tries them.
std::vector<NodePool> node_pools(const Cluster& cluster);

/// An instance type as one pool would launch it.
struct NodeShape {
  Symbol name;
  Labels labels = {};
  std::vector<Amount> capacity = {};
  std::vector<Amount> allocatable = {};
  std::vector<Symbol> zones = {};  ///< Empty for all.
  std::optional<double> price = {};

  enum class Match { No, Maybe, Yes };
  /// Of the labels that a type decides. `Maybe` is for one that the type has, and whose value is not known.
  Match meets(const Requirements& requirements) const;
};

struct NodeShapes {
  std::vector<NodeShape> all;  ///< The cheapest or smallest first, whatever the pool's requirements.
  bool is_complete = false;    ///< Otherwise the provider has more.
};

/// From the instance types that the cluster embeds and from Karpenter's nodes, with NodeOverlays applied.
NodeShapes node_shapes(const Cluster& cluster, const NodePool& pool);

/// Whether Karpenter's AWS provider counts this resource on any instance type.
bool is_ec2_resource(Symbol resource);
/// Those that are in force, the heaviest last.
std::vector<Value> node_overlays(const Cluster& cluster);
/// Whether `status.conditions` holds a `Ready` that is not true. An object with no status yet will become ready.
bool is_unready(const Value& object);
/// How much of a pool's limit on `resource` a node of this capacity takes.
std::int64_t share_of_limit(const std::vector<Amount>& capacity, Symbol resource);

}  // namespace podfit::autoscaler
