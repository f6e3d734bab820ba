#include "simulation/disruption.hpp"

#include <algorithm>
#include <map>

#include "simulation/simulation.hpp"

namespace podfit {
namespace {

const Taint& eviction_taint() {
  static const Taint k_taint{Symbol("node.kubernetes.io/unreachable"), {}, TaintEffect::NoExecute};
  return k_taint;
}

void add_taint(Node& node, const Taint& taint) {
  if (std::ranges::count(node.taints, taint) == 0) node.taints.push_back(taint);
}

/// For what the typed record leaves out: the pod's own text, or else its owner's template, or else a sibling's text.
Value written_pod(const Cluster& cluster, PodId pod) {
  const auto& shape = cluster.shape_of(pod);
  const auto& objects = cluster.objects();
  const auto home = shape.namespace_name.text();
  if (auto own = objects.find("Pod", home, cluster.pod(pod).name); own && cluster.pod(pod).created < k_simulated_epoch)
    return own;
  if (shape.owner_name.empty()) return objects.find("Pod", home, cluster.pod(pod).name);
  if (const auto owner = objects.find(shape.owner_kind.text(), home, shape.owner_name.text()))
    return template_of(owner);
  for (const auto other :
       cluster.pods_owned_by(shape.namespace_name, shape.owner_kind.text(), shape.owner_name.text())) {
    if (auto text = objects.find("Pod", home, cluster.pod(other).name)) return text;
  }
  return {};
}

/// The first toleration that matches decides.
bool stays_on_unreachable_node(const Cluster& cluster, PodId pod) {
  if (!tolerates(cluster.spec_of(pod).tolerations, eviction_taint())) return false;
  const auto written = written_pod(cluster, pod);
  for (const auto& each : written["spec"]["tolerations"].items()) {
    if (tolerates(Toleration::decode_all(Value::array({each})), eviction_taint())) return !each["tolerationSeconds"];
  }
  return false;
}

std::string protection_of(const Cluster& cluster, PodId pod) {
  if (cluster.pod(pod).created < k_simulated_epoch) return cluster.pod(pod).protection.str();
  const auto written = written_pod(cluster, pod);
  for (const auto& [key, value] : {std::pair{"karpenter.sh/do-not-disrupt", "true"},
                                   {"cluster-autoscaler.kubernetes.io/safe-to-evict", "false"}}) {
    if (written["metadata"]["annotations"][key].text() == value) return key;
  }
  return {};
}

/// The eviction API, between two passes of the disruption controller.
class Evictions {
 public:
  explicit Evictions(const Cluster& cluster) : m_cluster(cluster) {}

  /// Nothing if the eviction is granted, and then it is charged to the pod's budget.
  std::optional<DrainBlock> ask(PodId id) {
    const auto& pod = m_cluster.pod(id);
    if (has_not_started(id)) return std::nullopt;
    const auto budgets = budgets_of(m_cluster.shape_of(id));
    if (budgets.empty()) return std::nullopt;
    auto& budget = *budgets.front();
    if (budgets.size() == 1) {
      const auto desired = budget.desired.value_or(0);
      const bool spares_unready = budget.object["spec"]["unhealthyPodEvictionPolicy"].text() == "AlwaysAllow" ||
                                  (desired > 0 && budget.healthy >= desired);
      if (!pod.is_available() && spares_unready) return std::nullopt;
      if (budget.allowed > 0) {
        --budget.allowed;
        return std::nullopt;
      }
    }
    DrainBlock block{budgets.size() == 1 ? DrainBlock::Kind::Budget : DrainBlock::Kind::SeveralBudgets,
                     m_cluster.nodes()[pod.node].name, id};
    for (const auto* each : budgets) block.budgets.push_back(*each);
    return block;
  }

 private:
  bool has_not_started(PodId id) const {
    const auto& pod = m_cluster.pod(id);
    if (pod.phase != Pod::Phase::Unready) return pod.phase == Pod::Phase::Pending;
    const auto text = m_cluster.objects().find("Pod", m_cluster.shape_of(id).namespace_name.text(), pod.name);
    return text["status"]["phase"].text() == "Pending";
  }

  std::vector<DisruptionBudget*> budgets_of(const PodShape& shape) {
    const auto [entry, is_new] = m_budgets.try_emplace(shape.namespace_name);
    if (is_new) entry->second = disruption_budgets(m_cluster, shape.namespace_name);
    std::vector<DisruptionBudget*> found;
    for (auto& budget : entry->second) {
      if (budget.selector.matches(shape.labels)) found.push_back(&budget);
    }
    return found;
  }

  const Cluster& m_cluster;
  std::map<Symbol, std::vector<DisruptionBudget>> m_budgets;
};

/// What keeps the one who drains from asking at all.
std::optional<DrainBlock> scruple(const Cluster& cluster, PodId pod, bool is_upgrade) {
  const auto node = cluster.nodes()[cluster.pod(pod).node].name;
  if (!is_upgrade && cluster.shape_of(pod).owner_name.empty())
    return DrainBlock{DrainBlock::Kind::NoController, node, pod};
  auto annotation = is_upgrade ? protection_of(cluster, pod) : "";
  if (annotation.empty()) return std::nullopt;
  return DrainBlock{DrainBlock::Kind::ProtectedPod, node, pod, {}, std::move(annotation)};
}

}  // namespace

bool belongs_to_node(const PodShape& shape) { return shape.owner_kind == "DaemonSet" || shape.owner_kind == "Node"; }

std::vector<PodId> Disruption::movable_pods(std::span<const NodeId> nodes) const {
  std::vector<PodId> pods;
  for (const auto node : nodes) {
    std::ranges::copy_if(m_cluster.pods_on(node), std::back_inserter(pods), [&](PodId id) {
      return m_cluster.pod(id).is_active() && !belongs_to_node(m_cluster.shape_of(id));
    });
  }
  std::ranges::sort(pods, {}, [&](PodId id) {
    return std::pair(m_cluster.shape_of(id).namespace_name.text(), std::string_view(m_cluster.pod(id).name));
  });
  return pods;
}

void Disruption::fail(std::span<const NodeId> nodes) {
  for (const auto id : nodes) {
    auto node = m_cluster.nodes()[id];
    node.is_ready = false;
    add_taint(node, {eviction_taint().key, {}, TaintEffect::NoSchedule});
    add_taint(node, eviction_taint());
    m_cluster.put_node(std::move(node));
  }
  const auto pods = movable_pods(nodes);
  for (const auto pod : pods) {
    m_cluster.update_pod(pod, [](Pod& changed) { changed.phase = std::min(changed.phase, Pod::Phase::Unready); });
    if (!stays_on_unreachable_node(m_cluster, pod)) m_simulation.evict(pod);
  }
  m_observer(pods);
  m_simulation.come_to_rest();
}

void Disruption::remove(std::span<const NodeId> nodes) {
  const auto pods = movable_pods(nodes);
  for (const auto node : nodes) m_simulation.delete_node(node);
  m_observer(pods);
  m_simulation.come_to_rest();
}

std::vector<DrainBlock> Disruption::empty(std::span<const NodeId> nodes, bool is_upgrade) {
  for (const auto id : nodes) {
    auto node = m_cluster.nodes()[id];
    node.unschedulable = true;
    add_taint(node, {Symbol("node.kubernetes.io/unschedulable"), {}, TaintEffect::NoSchedule});
    m_cluster.put_node(std::move(node));
  }
  // A drain lists its pods once, so one that tolerates the cordon and comes back is left alone.
  auto left = movable_pods(nodes);
  for (;;) {
    Evictions evictions(m_cluster);
    std::vector<DrainBlock> blocks;
    std::vector<PodId> granted;
    for (const auto pod : std::exchange(left, {})) {
      if (!m_cluster.pod(pod).is_active()) continue;
      auto block = scruple(m_cluster, pod, is_upgrade);
      if (!block) block = evictions.ask(pod);
      (block ? left : granted).push_back(pod);
      if (block) blocks.push_back(std::move(*block));
    }
    if (granted.empty()) return blocks;
    for (const auto pod : granted) m_simulation.evict(pod);
    m_observer(granted);
    m_simulation.come_to_rest();
  }
}

std::vector<DrainBlock> Disruption::drain(std::span<const NodeId> nodes) { return empty(nodes, false); }

void Disruption::add_successor(const Node& old, NodeId like) {
  auto node = old;
  while (m_cluster.nodes().find(node.name) != k_no_node) node.name = Symbol(node.name.str() + "-new");
  node.labels.set(Symbol("kubernetes.io/hostname"), node.name);
  node.unschedulable = false;
  node.is_ready = true;
  node.images.clear();
  std::erase_if(node.taints, [](const Taint& taint) { return taint.key.text().starts_with("node.kubernetes.io/"); });
  m_simulation.add_node(node, like);
}

std::vector<DrainBlock> Disruption::upgrade(std::span<const NodeId> nodes, std::size_t surge) {
  std::vector<DrainBlock> all;
  std::vector<NodeId> order;
  for (const auto id : nodes) {
    const auto& node = m_cluster.nodes()[id];
    node.is_protected ? all.push_back({DrainBlock::Kind::ProtectedNode, node.name}) : order.push_back(id);
  }
  for (auto rest = std::span(order); !rest.empty();) {
    const auto batch = rest.first(std::clamp<std::size_t>(surge, 1, rest.size()));
    rest = rest.subspan(batch.size());
    if (surge > 0) {
      for (const auto id : batch) add_successor(m_cluster.nodes()[id], id);
      m_simulation.retry_all();
      m_simulation.come_to_rest();
    }
    auto blocks = empty(batch, true);
    for (const auto id : batch) {
      if (std::ranges::count(blocks, m_cluster.nodes()[id].name, &DrainBlock::node) > 0) continue;
      if (surge == 0) add_successor(m_cluster.nodes()[id], id);
      m_simulation.delete_node(id);
    }
    m_simulation.retry_all();
    m_simulation.come_to_rest();
    std::ranges::move(blocks, std::back_inserter(all));
  }
  return all;
}

}  // namespace podfit
