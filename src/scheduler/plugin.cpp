#include "scheduler/plugin.hpp"

#include <algorithm>

#include "scheduler/hami.hpp"

namespace podfit::scheduler {

void Filter::narrow(NodeSet& nodes) const {
  nodes.for_each([&](NodeId node) {
    if (check(node) != 0) nodes.set(node, false);
  });
}

void ListScorer::add_to(Ranking& ranking, Points weight) {
  m_listed.clear();
  ranking.nodes().for_each([&](NodeId node) { m_listed.push_back(node); });
  m_listed_scores.resize(m_listed.size());
  score(m_listed, m_listed_scores);
  for (std::size_t i = 0; i < m_listed.size(); ++i) ranking.add(m_listed[i], points_of(m_listed_scores[i], weight));
}

void scale_to_max(std::span<std::int64_t> scores) {
  const auto highest = std::ranges::max(scores);
  if (highest <= 0) return;
  for (auto& score : scores) score = k_max_score * score / highest;
}

void observe_bound_pods(Plugin& plugin, const Cluster& cluster, ShapeId shape) {
  for (const auto id : cluster.pods_of(shape)) {
    if (const auto& pod = cluster.pod(id); pod.holds_node()) plugin.observe({id, pod.node, 1, pod.terminating});
  }
}

std::span<const PluginEntry> plugin_table() {
  static constexpr PluginEntry k_table[] = {
      {"SchedulingGates"},
      {"PrioritySort"},
      {"NodeUnschedulable", nullptr, node_unschedulable_filter},
      {"NodeName"},  // passes every pod that reaches the scheduler; one with a nodeName goes straight to its kubelet
      {"TaintToleration", nullptr, taint_toleration_filter, taint_toleration_scorer, 3},
      {"NodeAffinity", node_affinity_pre_filter, node_affinity_filter, node_affinity_scorer, 2},
      {"NodePorts", nullptr, node_ports_filter},
      {"NodeResourcesFit", nullptr, node_resources_fit_filter, node_resources_fit_scorer},
      {"VolumeRestrictions", volume_restrictions_pre_filter, volume_restrictions_filter},
      {"NodeVolumeLimits", nullptr, node_volume_limits_filter},
      {"VolumeBinding", volume_binding_pre_filter, volume_binding_filter},
      {"VolumeZone", volume_zone_pre_filter, volume_zone_filter},
      {"PodTopologySpread", nullptr, pod_topology_spread_filter, pod_topology_spread_scorer, 2},
      {"InterPodAffinity", nullptr, inter_pod_affinity_filter, inter_pod_affinity_scorer, 2},
      {"DynamicResources"},
      {"DefaultPreemption"},
      {"NodeResourcesBalancedAllocation", nullptr, nullptr, balanced_allocation_scorer},
      {"ImageLocality", nullptr, nullptr, image_locality_scorer},
      {"DefaultBinder"},
  };
  return k_table;
}

const PluginEntry* find_plugin(std::string_view name) {
  if (name == k_hami_extender.name) return &k_hami_extender;
  const auto table = plugin_table();
  const auto found = std::ranges::find(table, name, &PluginEntry::name);
  return found == table.end() ? nullptr : &*found;
}

}  // namespace podfit::scheduler
