#include "scheduler/cycle.hpp"

#include <algorithm>

namespace podfit::scheduler {

Cycle::Cycle(const Cluster& cluster, const Profile& profile, PodId pod, Memo& memo)
    : m_context{cluster, profile, cluster.pod(pod), cluster.shape_of(pod), cluster.spec_of(pod), memo},
      m_pod(pod),
      m_seen_moves(cluster.moves().size()) {
  for (const auto& each : profile.pre_filters) {
    const auto& entry = *find_plugin(each.name.text());
    if (entry.name == "NodeAffinity") m_named_nodes = nodes_named_by(m_context.spec);
    m_rejection = entry.pre_filter(m_context);
    if (!m_rejection) continue;
    m_rejection->cause.plugin = entry.name;
    break;
  }
  for (const auto& each : profile.filters) {
    const auto& entry = *find_plugin(each.name.text());
    if (auto filter = entry.filter(m_context)) m_filters.push_back({entry.name, std::move(filter)});
  }
}

bool Cycle::is_reusable() const {
  const auto& spread = m_context.spec.spread.empty() ? m_context.profile.default_spread : m_context.spec.spread;
  const bool spreads_over_own_node =
      m_context.pod.pinned_to != k_no_node && std::ranges::any_of(spread, &SpreadConstraint::required);
  return m_context.pod.claims.empty() && !spreads_over_own_node;
}

void Cycle::resume(PodId pod) {
  m_pod = pod;
  const auto moves = m_context.cluster.moves();
  for (const auto& move : moves.subspan(std::exchange(m_seen_moves, moves.size()))) {
    for (const auto& each : m_filters) each.filter->observe(move);
    if (!m_scorers) continue;
    for (const auto& scorer : *m_scorers) scorer.first->observe(move);
  }
}

NodeSet Cycle::candidates() const {
  const auto& nodes = m_context.nodes();
  const auto pinned = pod().pinned_to;
  NodeSet set(nodes.size(), !m_named_nodes && pinned == k_no_node);
  if (pinned != k_no_node) set.set(pinned, true);
  for (const auto name : m_named_nodes.value_or(std::vector<Symbol>())) {
    if (const auto node = nodes.find(name); node != k_no_node) set.set(node, true);
  }
  return set &= nodes.present();
}

void Cycle::suppose(const PodMove& move) {
  for (const auto& each : m_filters) each.filter->suppose(move);
}

bool Cycle::suppose_nominated(NodeId node, int delta) {
  const auto& cluster = m_context.cluster;
  bool any = false;
  for (const auto other : cluster.nominated_pods()) {
    if (other == m_pod || cluster.pod(other).nominated != node ||
        cluster.spec_of(other).priority < m_context.spec.priority)
      continue;
    suppose({other, node, delta, false});
    any = true;
  }
  return any;
}

Cycle::Failure Cycle::run_filters(NodeId node) const {
  for (const auto& each : m_filters) {
    if (const auto reasons = each.filter->check(node); reasons != 0) return {each.filter.get(), reasons};
  }
  return {};
}

Cycle::Failure Cycle::first_failure(NodeId node) {
  if (suppose_nominated(node, 1)) {
    const auto failure = run_filters(node);
    suppose_nominated(node, -1);
    if (failure) return failure;
  }
  return run_filters(node);
}

NodeSet Cycle::find_feasible() {
  if (is_gated() || m_rejection) return {m_context.nodes().size(), false};
  const auto nominated = pod().nominated;
  if (nominated != k_no_node && !m_context.nodes()[nominated].is_deleted && !first_failure(nominated)) {
    NodeSet only(m_context.nodes().size(), false);
    only.set(nominated, true);
    return only;
  }
  auto nodes = candidates();
  for (const auto& each : m_filters) each.filter->narrow(nodes);
  for (const auto other : m_context.cluster.nominated_pods()) {
    const auto node = m_context.cluster.pod(other).nominated;
    if (nodes.contains(node) && first_failure(node)) nodes.set(node, false);
  }
  return nodes;
}

const Ranking& Cycle::rank() {
  auto& ranking = m_context.memo.ranking;
  ranking.reset(find_feasible());
  if (ranking.nodes().empty()) return ranking;
  if (!m_scorers) {
    m_scorers.emplace();
    for (const auto& [name, weight] : m_context.profile.scorers) {
      if (auto scorer = find_plugin(name.text())->scorer(m_context))
        m_scorers->emplace_back(std::move(scorer), static_cast<Points>(weight));
    }
  }
  for (const auto& [scorer, weight] : *m_scorers) scorer->add_to(ranking, weight);
  return ranking;
}

}  // namespace podfit::scheduler
