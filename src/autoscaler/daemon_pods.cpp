#include "autoscaler/daemon_pods.hpp"

#include <algorithm>

#include "model/defaults.hpp"
#include "workload/daemon_set.hpp"

namespace podfit::autoscaler {

DaemonPods::DaemonPods(const Context& context) {
  for (const auto& set : context.cluster.objects().list_everywhere("DaemonSet")) {
    if (set["metadata"]["deletionTimestamp"]) continue;
    const auto pod = admit(with_defaults(workload::daemon_pod_of(set)), context.cluster, context.plugins).object;
    const auto& spec = pod["spec"];
    m_daemons.push_back(
        {PodShape::decode(pod, std::make_shared<const PodSpec>(PodSpec::decode(pod))),
         NodeSelector::decode(spec["affinity"]["nodeAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"]),
         Symbol(spec["nodeName"].text())});
  }
  add_sets_without_objects(context.cluster);
}

void DaemonPods::add_sets_without_objects(const Cluster& cluster) {
  struct Seen {
    ShapeId shape = 0;
    std::set<NodeId> nodes;
  };
  std::map<std::pair<Symbol, Symbol>, Seen> sets;
  for (ShapeId id = 0; id < cluster.shape_count(); ++id) {
    const auto& shape = cluster.shape(id);
    if (shape.owner_kind != "DaemonSet" ||
        cluster.objects().find("DaemonSet", shape.namespace_name.text(), shape.owner_name.text()))
      continue;
    for (const auto each : cluster.pods_of(id)) {
      const auto& pod = cluster.pod(each);
      if (!pod.is_active() || pod.pinned_to == k_no_node) continue;
      auto& seen = sets[{shape.namespace_name, shape.owner_name}];
      seen.shape = id;
      seen.nodes.insert(pod.pinned_to);
    }
  }
  const auto& nodes = cluster.nodes();
  for (const auto& [name, seen] : sets) {
    Daemon daemon{cluster.shape(seen.shape)};
    std::set<Symbol> pools;
    bool is_choosy = false;
    nodes.present().for_each([&, &taken = seen.nodes](NodeId node) {
      if (taken.contains(node)) {
        pools.insert(nodes[node].pool());
      } else if (nodes[node].added_by.empty() && daemon.runs_on(nodes[node])) {
        is_choosy = true;
      }
    });
    if (is_choosy) daemon.pools = std::move(pools);
    m_daemons.push_back(std::move(daemon));
  }
}

bool DaemonPods::Daemon::runs_on(const Node& node) const {
  const auto is_borne = [&](const Taint& taint) {
    return taint.effect == TaintEffect::PreferNoSchedule || tolerates(shape.spec->tolerations, taint);
  };
  return (node_name.empty() || node_name == node.name) && (!pools || pools->contains(node.pool())) &&
         shape.spec->node_selector.matches(node.labels) && required_nodes.matches(node) &&
         std::ranges::all_of(node.taints, is_borne);
}

std::vector<PodShape> DaemonPods::on(const Node& node) const {
  std::vector<PodShape> pods;
  for (const auto& daemon : m_daemons) {
    if (daemon.runs_on(node)) pods.push_back(daemon.shape);
  }
  return pods;
}

}  // namespace podfit::autoscaler
