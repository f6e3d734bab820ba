#pragma once

#include <optional>
#include <string>
#include <vector>

#include "autoscaler/group_settings.hpp"
#include "model/cluster.hpp"

namespace podfit::autoscaler {

inline constexpr std::string_view k_cluster_autoscaler = "Cluster Autoscaler";

/// What a new node of a group would be, but for its name.
struct NodeTemplate {
  Node node;
  std::vector<PodShape> static_pods = {};
};

/// One of Cluster Autoscaler's node groups, as the cluster stands.
struct NodeGroup {
  std::string name;
  Symbol pool = {};
  Symbol pool_key = {};            ///< The label that holds `pool`, if that is known.
  std::vector<NodeId> nodes = {};  ///< Those that a simulation has added or deleted too.
  std::int64_t size = 0;
  std::optional<std::int64_t> max_size = {};
  bool is_healthy = true;
  bool is_backed_off = false;
  std::string error_code = {};
  std::vector<NodeTemplate> templates = {};  ///< One for each zone; none if its nodes are not known.
  bool is_guessed = false;                   ///< It has nodes that cannot be told; the templates are all that may be.
  std::optional<GroupSettings::Group> settings = {};

  /// How many nodes it may still add now; nothing if that is not known.
  std::optional<std::int64_t> room() const;
  /// The name of a node that a simulation adds to it, but for a number.
  std::string node_prefix() const { return name + "-new-"; }
};

/// The data of the status ConfigMap; missing if there is none.
Value autoscaler_status(const Cluster& cluster);

/// In the order of their names. The settings win over the status.
std::vector<NodeGroup> find_node_groups(const Cluster& cluster, const GroupSettings& settings,
                                        const std::vector<GroupStatus>& statuses);

}  // namespace podfit::autoscaler
