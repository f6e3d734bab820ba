#include "simulation/queue.hpp"

#include <algorithm>

#include "scheduler/preemption.hpp"
#include "simulation/volumes.hpp"

namespace podfit {

void SchedulingQueue::add_unschedulable(PodId pod) {
  const auto& spec = m_cluster.spec_of(pod);
  const auto& spread = spec.spread.empty() ? m_scheduler.profile_of(spec)->default_spread : spec.spread;
  const bool needs_others = !spec.affinity.empty() || std::ranges::any_of(spread, &SpreadConstraint::required);
  (needs_others ? m_waiting_for_pods : m_waiting_for_room).push_back(pod);
}

void SchedulingQueue::retry_all() {
  for (auto* waiting : {&m_waiting_for_room, &m_waiting_for_pods}) {
    for (const auto pod : std::exchange(*waiting, {})) add(pod);
  }
}

std::vector<PodId> SchedulingQueue::waiting() const {
  std::set<Entry> entries;
  for (const auto* waiting : {&m_waiting_for_room, &m_waiting_for_pods}) {
    for (const auto pod : *waiting) entries.insert(entry(pod));
  }
  std::vector<PodId> pods;
  pods.reserve(entries.size());
  for (const auto& each : entries) pods.push_back(std::get<2>(each));
  return pods;
}

void SchedulingQueue::room_freed(NodeId node, const PodSpec& of_gone_pod) {
  if (!of_gone_pod.anti_affinity.empty()) return retry_all();
  for (const auto pod : std::exchange(m_waiting_for_pods, {})) add(pod);
  std::erase_if(m_waiting_for_room, [&](PodId pod) {
    const auto& spec = m_cluster.spec_of(pod);
    // Extended resources are left out, since a profile may ignore them.
    const auto fits = [&](const Amount& need) {
      return is_extended_resource(need.resource.text()) ||
             need.amount <=
                 m_cluster.nodes().allocatable(need.resource)[node] - m_cluster.requested(need.resource)[node];
    };
    const bool reaches_further =
        !spec.anti_affinity.empty() || !spec.claim_volumes.empty() || m_cluster.has_pod_below(spec.priority);
    if (!reaches_further && m_cluster.pod(pod).nominated == k_no_node && !std::ranges::all_of(spec.amounts, fits))
      return false;
    add(pod);
    return true;
  });
}

bool SchedulingQueue::run(Listener& listener) {
  bool acted = false;
  // While nothing changes, a pod fails where the last of its shape did.
  constexpr ShapeId k_none = UINT32_MAX;
  auto failed = k_none;
  while (!m_active.empty()) {
    const auto id = std::get<2>(m_active.extract(m_active.begin()).value());
    const auto& pod = m_cluster.pod(id);
    if (!pod.is_unplaced()) continue;
    const bool is_plain = pod.claims.empty() && pod.pinned_to == k_no_node && pod.nominated == k_no_node;
    if (!(is_plain && failed == pod.shape) && try_pod(id, listener)) {
      acted = true;
      failed = k_none;
    } else {
      failed = is_plain ? pod.shape : k_none;
    }
    if (pod.is_unplaced()) add_unschedulable(id);
  }
  return acted;
}

bool SchedulingQueue::try_pod(PodId pod, Listener& listener) {
  auto& cycle = m_scheduler.cycle_for(pod);
  const auto& ranking = cycle.rank();
  if (ranking.nodes.empty()) return preempt(cycle, listener);
  const auto node = choose(ranking);
  const auto cards = cycle.cards_on(node);
  bind_claims_on(m_cluster, cycle.context(), node);
  if (m_cluster.pod(pod).nominated != node) clear_nomination(pod);
  m_cluster.update_pod(pod, [&](Pod& changed) {
    changed.node = node;
    changed.cards = cards;
    changed.nominated = k_no_node;
  });
  for (const auto waiting : std::exchange(m_waiting_for_pods, {})) add(waiting);
  listener.bound(pod, ranking);
  return true;
}

NodeId SchedulingQueue::choose(const scheduler::Ranking& ranking) {
  const auto& nodes = m_cluster.nodes();
  const auto top = std::ranges::max(ranking.totals);
  for (auto wish = m_unused_bindings.begin(); wish != m_unused_bindings.end(); ++wish) {
    const auto found = std::ranges::find(ranking.nodes, nodes.find(*wish));
    if (found == ranking.nodes.end() || ranking.totals[found - ranking.nodes.begin()] != top) continue;
    m_unused_bindings.erase(wish);
    return *found;
  }
  const auto& ranks = nodes.name_ranks();
  auto best = k_no_node;
  for (std::size_t i = 0; i < ranking.nodes.size(); ++i) {
    if (ranking.totals[i] == top && (best == k_no_node || ranks[ranking.nodes[i]] < ranks[best]))
      best = ranking.nodes[i];
  }
  return best;
}

bool SchedulingQueue::preempt(scheduler::Cycle& cycle, Listener& listener) {
  const auto pod = cycle.pod_id();
  if (scheduler::waits_for_victims(m_cluster, pod)) return false;
  const auto options = scheduler::best_preemptions(cycle);
  if (options.empty()) {
    clear_nomination(pod);
    return false;
  }
  const auto& chosen = *std::ranges::min_element(options, {}, [&](const scheduler::Preemption& each) {
    return m_tie_breaks.deletion_rank(m_cluster, each.victims.front());
  });
  for (const auto other : std::set(m_cluster.nominated_pods())) {
    if (m_cluster.pod(other).nominated == chosen.node &&
        m_cluster.spec_of(other).priority < m_cluster.spec_of(pod).priority)
      clear_nomination(other);
  }
  m_cluster.update_pod(pod, [&](Pod& changed) { changed.nominated = chosen.node; });
  for (const auto victim : chosen.victims) {
    if (!m_cluster.pod(victim).terminating) listener.preempted(victim, pod);
  }
  return true;
}

void SchedulingQueue::clear_nomination(PodId pod) {
  if (m_cluster.pod(pod).nominated == k_no_node) return;
  m_cluster.update_pod(pod, [](Pod& changed) { changed.nominated = k_no_node; });
  retry_all();
}

}  // namespace podfit
