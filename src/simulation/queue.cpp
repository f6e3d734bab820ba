#include "simulation/queue.hpp"

#include <algorithm>

#include "scheduler/preemption.hpp"
#include "simulation/volumes.hpp"

namespace podfit {

namespace {

const std::vector<SpreadConstraint>& spread_of(const PodSpec& spec, const Scheduler& scheduler) {
  return spec.spread.empty() ? scheduler.profile_of(spec)->default_spread : spec.spread;
}

bool needs_others(const PodSpec& spec, const Scheduler& scheduler) {
  return !spec.affinity.empty() || std::ranges::any_of(spread_of(spec, scheduler), &SpreadConstraint::required);
}

bool may_select(const std::vector<PodTerm>& terms, const PodShape& own, const PodShape& other) {
  return std::ranges::any_of(terms, [&](const PodTerm& term) {
    return (own.namespace_name == other.namespace_name || term.names_namespaces()) &&
           term.selector.matches(other.labels);
  });
}

}  // namespace

void SchedulingQueue::add_turned_down(PodId pod) {
  needs_others(m_cluster.spec_of(pod), m_scheduler) ? m_waiting_for_any_pod.push_back(pod) : add_failed(pod);
}

void SchedulingQueue::add_failed(PodId pod) {
  const auto& shape = m_cluster.shape_of(pod);
  const bool waits_for_pods = needs_others(*shape.spec, m_scheduler);
  if (m_cluster.pod(pod).nominated != k_no_node)
    return (waits_for_pods ? m_waiting_for_any_pod : m_waiting_for_any_room).push_back(pod);
  const bool stays_home = waits_for_pods && std::ranges::none_of(shape.spec->affinity, &PodTerm::names_namespaces);
  m_waiting[{waits_for_pods, stays_home ? shape.namespace_name : Symbol(), m_cluster.pod(pod).shape}].push_back(pod);
}

template <class Predicate>
void SchedulingQueue::wake(std::ranges::subrange<Waiting::iterator> among, const Predicate& is_helped) {
  for (auto at = among.begin(); at != among.end();) {
    if (is_helped(m_cluster.shape(std::get<ShapeId>(at->first)))) {
      for (const auto pod : at->second) add(pod);
      at = m_waiting.erase(at);
    } else {
      ++at;
    }
  }
}

void SchedulingQueue::retry_all() {
  for (const auto pod : waiting()) add(pod);
  m_waiting.clear();
  m_waiting_for_any_room.clear();
  m_waiting_for_any_pod.clear();
}

std::vector<PodId> SchedulingQueue::waiting() const {
  auto pods = m_waiting_for_any_room;
  pods.insert(pods.end(), m_waiting_for_any_pod.begin(), m_waiting_for_any_pod.end());
  for (const auto& each : m_waiting) pods.insert(pods.end(), each.second.begin(), each.second.end());
  std::ranges::sort(pods, {}, [&](PodId pod) { return entry(pod); });
  pods.erase(std::ranges::unique(pods).begin(), pods.end());
  return pods;
}

bool SchedulingQueue::may_count(const PodShape& shape, const PodShape& other) const {
  const auto& spec = *shape.spec;
  const auto counts = [&](const SpreadConstraint& each) {
    return each.required && (spec.spread.empty() || each.selector.matches(other.labels));
  };
  return may_select(spec.affinity, shape, other) ||
         (shape.namespace_name == other.namespace_name && std::ranges::any_of(spread_of(spec, m_scheduler), counts));
}

void SchedulingQueue::pod_bound(const PodShape& arrived) {
  for (const auto pod : std::exchange(m_waiting_for_any_pod, {})) add(pod);
  for (const auto home : {Symbol(), arrived.namespace_name}) {
    wake({m_waiting.lower_bound({true, home, 0}), m_waiting.upper_bound({true, home, UINT32_MAX})},
         [&](const PodShape& shape) { return may_count(shape, arrived); });
  }
}

void SchedulingQueue::room_freed(NodeId node, const PodShape& gone) {
  for (auto* waiting : {&m_waiting_for_any_room, &m_waiting_for_any_pod}) {
    for (const auto pod : std::exchange(*waiting, {})) add(pod);
  }
  const auto& host = m_cluster.nodes()[node];
  wake(m_waiting, [&](const PodShape& shape) {
    const auto& spec = *shape.spec;
    // A claim that only one pod may use, and HAMi's quota, are freed for every node.
    const bool shares_more =
        (!spec.claim_volumes.empty() && !gone.spec->claim_volumes.empty()) || (shape.gpu_pod && gone.gpu_pod);
    if ((shares_more && shape.namespace_name == gone.namespace_name) || may_select(spec.anti_affinity, shape, gone) ||
        may_select(gone.spec->anti_affinity, gone, shape))
      return true;
    // Extended resources are left out, since a profile may ignore them.
    const auto fits = [&](const Amount& need) {
      return is_extended_resource(need.resource.text()) ||
             need.amount <=
                 m_cluster.nodes().allocatable(need.resource)[node] - m_cluster.requested(need.resource)[node];
    };
    if (may_count(shape, gone)) return true;
    // A node that goes may take the emptiest domain with it.
    if (host.is_deleted) return needs_others(spec, m_scheduler);
    return !m_scheduler.is_kept_off(spec, node) &&
           (m_cluster.has_pod_below(spec.priority) || std::ranges::all_of(spec.amounts, fits));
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
    if (pod.is_unplaced()) add_failed(id);
  }
  return acted;
}

bool SchedulingQueue::try_pod(PodId pod, Listener& listener) {
  auto& cycle = m_scheduler.cycle_for(pod);
  const auto& ranking = cycle.rank();
  if (ranking.nodes().empty()) return preempt(cycle, listener);
  const auto node = choose(ranking);
  const auto cards = cycle.cards_on(node);
  bind_claims_on(m_cluster, cycle.context(), node);
  if (m_cluster.pod(pod).nominated != node) clear_nomination(pod);
  m_cluster.update_pod(pod, [&](Pod& changed) {
    changed.node = node;
    changed.cards = cards;
    changed.nominated = k_no_node;
  });
  pod_bound(m_cluster.shape_of(pod));
  listener.bound(pod, ranking);
  return true;
}

NodeId SchedulingQueue::choose(const scheduler::Ranking& ranking) {
  const auto& nodes = m_cluster.nodes();
  const auto best = ranking.best(nodes);
  for (auto wish = m_unused_bindings.begin(); wish != m_unused_bindings.end(); ++wish) {
    const auto node = nodes.find(*wish);
    if (node == k_no_node || !ranking.nodes().contains(node) || ranking.total(node) != ranking.total(best)) continue;
    m_unused_bindings.erase(wish);
    return node;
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
