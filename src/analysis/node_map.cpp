#include "analysis/node_map.hpp"

#include <algorithm>

namespace podfit {
namespace {

std::vector<NodeState> node_states(const Cluster& cluster) {
  std::vector<NodeState> states;
  for (const auto id : cluster.nodes().name_order().nodes) {
    const auto& node = cluster.nodes()[id];
    if (node.is_deleted) continue;
    NodeState state{node.name, node.pool(), node.zone(), node.added_by, node.unschedulable, node.is_ready};
    std::ranges::copy_if(node.taints, std::back_inserter(state.taints),
                         [](const Taint& taint) { return taint.effect != TaintEffect::PreferNoSchedule; });
    for (const auto& offer : node.allocatable) {
      if (offer.resource.text().starts_with("attachable-volumes-")) continue;
      state.allocatable.push_back(offer);
      state.requested.push_back(cluster.requested(offer.resource)[id]);
    }
    states.push_back(std::move(state));
  }
  return states;
}

}  // namespace

NodeMap::NodeMap(const Cluster& cluster) : nodes(node_states(cluster)), shows_pods(cluster.shows("Pod")) {}

void NodeMap::note_change(const Cluster& cluster) {
  changed = node_states(cluster);
  std::erase_if(changed, [&](const NodeState& state) {
    const auto before = std::ranges::lower_bound(nodes, state.name, {}, &NodeState::name);
    return before != nodes.end() && *before == state;
  });
}

}  // namespace podfit
