#include "scheduler/preemption.hpp"

#include <algorithm>
#include <tuple>

#include "model/disruption_budget.hpp"

namespace podfit::scheduler {
namespace {

class Preemptor {
 public:
  explicit Preemptor(Cycle& cycle) : m_cycle(cycle), m_cluster(cycle.context().cluster) {}

  /// Takes every pod of lower priority off the node, and then reprieves as many as the incoming pod allows.
  std::optional<Preemption> try_node(NodeId node) {
    std::vector<PodId> lower;
    std::ranges::copy_if(m_cluster.pods_on(node), std::back_inserter(lower),
                         [&](PodId id) { return priority(id) < m_cycle.context().spec.priority; });
    // Upstream takes a pod out of the spread counts here even if it was terminating, and so never counted.
    const auto suppose = [&](PodId id, int delta) { m_cycle.suppose({id, node, delta, false}); };
    for (const auto id : lower) suppose(id, -1);
    if (lower.empty() || fails_a_plugin(node)) {
      for (const auto id : lower) suppose(id, 1);
      return std::nullopt;
    }

    sort_by_importance(lower);
    const auto protected_count = move_protected_first(lower);
    Preemption found{node, {}};
    for (std::size_t i = 0; i < lower.size(); ++i) {
      suppose(lower[i], 1);
      if (!fails_a_plugin(node)) continue;
      suppose(lower[i], -1);
      found.victims.push_back(lower[i]);
      if (i < protected_count) ++found.broken_budgets;
    }
    // Upstream would evict them even so, and the pod would stay Pending.
    const bool is_in_vain = static_cast<bool>(m_cycle.first_failure(node));
    for (const auto id : found.victims) suppose(id, 1);
    if (found.victims.empty() || is_in_vain) return std::nullopt;
    sort_by_importance(found.victims);
    return found;
  }

  /// The lowest is the best.
  auto cost(const Preemption& preemption) const {
    // Each priority is made positive, so that fewer victims always cost less.
    std::int64_t priorities = 0;
    for (const auto id : preemption.victims) priorities += priority(id) + (std::int64_t{1} << 31);
    const auto first = preemption.victims.front();
    return std::tuple(preemption.broken_budgets, priority(first), priorities, preemption.victims.size(),
                      -m_cluster.pod(first).started);
  }

 private:
  bool fails_a_plugin(NodeId node) {
    const auto failure = m_cycle.first_failure(node);
    return failure && !failure.filter->is_extender();
  }

  std::int64_t priority(PodId id) const { return m_cluster.spec_of(id).priority; }

  void sort_by_importance(std::vector<PodId>& pods) const {
    std::ranges::sort(pods, {}, [&](PodId id) {
      const auto& pod = m_cluster.pod(id);
      return std::tuple(-priority(id), pod.started, m_cluster.shape_of(id).namespace_name, std::string_view(pod.name));
    });
  }

  /// Moves to the front those that a budget has no disruption left for, and returns their number.
  std::size_t move_protected_first(std::vector<PodId>& pods) {
    std::unordered_map<const DisruptionBudget*, std::int64_t> spent;
    std::vector<PodId> protected_pods;
    std::vector<PodId> others;
    for (const auto id : pods) {
      const auto& shape = m_cluster.shape_of(id);
      const auto [budgets, is_new] = m_budgets.try_emplace(shape.namespace_name);
      if (is_new) budgets->second = disruption_budgets(m_cluster, shape.namespace_name);
      bool is_protected = false;
      for (const auto& budget : budgets->second) {
        if (shape.labels.empty() || budget.selector.matches_everything() || !budget.selector.matches(shape.labels))
          continue;
        if (++spent[&budget] > budget.allowed) is_protected = true;
      }
      (is_protected ? protected_pods : others).push_back(id);
    }
    std::ranges::copy(others, std::ranges::copy(protected_pods, pods.begin()).out);
    return protected_pods.size();
  }

  Cycle& m_cycle;
  const Cluster& m_cluster;
  std::unordered_map<Symbol, std::vector<DisruptionBudget>> m_budgets;
};

}  // namespace

bool waits_for_victims(const Cluster& cluster, PodId pod) {
  const auto node = cluster.pod(pod).nominated;
  return node != k_no_node && std::ranges::any_of(cluster.pods_on(node), [&](PodId other) {
           const auto& victim = cluster.pod(other);
           return victim.terminating && victim.preempted &&
                  cluster.spec_of(other).priority < cluster.spec_of(pod).priority;
         });
}

std::vector<Preemption> best_preemptions(Cycle& cycle) {
  const auto& context = cycle.context();
  std::vector<Preemption> best;
  if (!context.profile.preempts || !context.spec.may_preempt || cycle.is_gated() || cycle.rejection()) return best;
  if (!context.cluster.has_pod_below(context.spec.priority)) return best;
  Preemptor preemptor(cycle);
  cycle.candidates().for_each([&](NodeId node) {
    const auto failure = cycle.first_failure(node);
    if (!failure || !failure.filter->preemption_may_cure(failure.reasons)) return;
    auto found = preemptor.try_node(node);
    if (!found || (!best.empty() && preemptor.cost(*found) > preemptor.cost(best.front()))) return;
    if (!best.empty() && preemptor.cost(*found) < preemptor.cost(best.front())) best.clear();
    best.push_back(std::move(*found));
  });
  std::ranges::sort(best, {}, [&](const Preemption& each) { return context.nodes()[each.node].name; });
  return best;
}

}  // namespace podfit::scheduler
