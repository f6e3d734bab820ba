#include "scheduler/scheduler.hpp"

#include <algorithm>

#include "scheduler/hami.hpp"

namespace podfit {
namespace {

/// Whether the pod differs from that of `known` only in labels that no selector tells apart, as a StatefulSet's do.
bool is_twin(const scheduler::Context& known, PodId id) {
  const auto& cluster = known.cluster;
  const auto& shape = cluster.shape_of(id);
  const auto& spec = known.spec;
  if (shape.spec.get() != &spec || shape.namespace_name != known.shape.namespace_name ||
      shape.owner_name != known.shape.owner_name || !shape.gpu_pod.same_node(known.shape.gpu_pod) ||
      !cluster.pod(id).claims.empty() || cluster.pod(id).pinned_to != k_no_node ||
      (spec.spread.empty() && std::ranges::any_of(known.profile.default_spread, &SpreadConstraint::required)))
    return false;
  const auto tells_apart = [&](const Selector& each) {
    return each.matches(shape.labels) != each.matches(known.shape.labels);
  };
  if (std::ranges::any_of(spec.spread, tells_apart, &SpreadConstraint::selector) ||
      std::ranges::any_of(cluster.service_selectors(shape.namespace_name), tells_apart))
    return false;
  const auto has_telling_term = [&](const PodSpec& other) {
    return std::ranges::any_of(other.affinity, tells_apart, &PodTerm::selector) ||
           std::ranges::any_of(other.anti_affinity, tells_apart, &PodTerm::selector) ||
           std::ranges::any_of(other.preferred_pods, tells_apart, &PodTerm::selector);
  };
  std::vector<ShapeId> others;
  for (const auto* each : {&shape, &known.shape}) cluster.shape_index().add_selecting(*each, others);
  return !has_telling_term(spec) && std::ranges::none_of(others, [&](ShapeId other) {
    const auto& theirs = *cluster.shape(other).spec;
    return &theirs != &spec && has_telling_term(theirs);
  });
}

}  // namespace

const Profile* Scheduler::profile_of(const PodSpec& spec) const {
  const auto* profile = scheduler::find_profile(spec, m_cluster, m_config);
  if (m_user == User::Cluster || profile == nullptr || !profile->is_hami) return profile;
  static const auto k_standard = SchedulerConfig::standard();
  return &k_standard.profiles.front();
}

bool Scheduler::is_kept_off(const PodSpec& spec, NodeId node) const {
  static const Symbol k_plugin("TaintToleration");
  const auto bars = [&](const Taint& taint) {
    return taint.effect != TaintEffect::PreferNoSchedule && !tolerates(spec.tolerations, taint);
  };
  return std::ranges::any_of(m_cluster.nodes()[node].taints, bars) &&
         std::ranges::count(profile_of(spec)->filters, k_plugin, &Weighted::name) > 0;
}

scheduler::Cycle& Scheduler::cycle_for(PodId pod) {
  // A cycle holds a few integers for each node, so only so many are kept.
  constexpr std::size_t k_most_cycles = 16;
  const auto shape = m_cluster.pod(pod).shape;
  const bool is_full = m_cycles.size() >= k_most_cycles && !m_cycles.contains(shape);
  if (std::exchange(m_epoch, m_cluster.epoch()) != m_cluster.epoch() || is_full) m_cycles.clear();
  for (const auto& [known_shape, known] : m_cycles) {
    if (known_shape == shape || !known->is_reusable() || !is_twin(known->context(), pod)) continue;
    known->resume(pod);
    return *known;
  }
  auto& cycle = m_cycles[shape];
  if (cycle && cycle->is_reusable()) {
    cycle->resume(pod);
  } else {
    cycle = std::make_unique<scheduler::Cycle>(m_cluster, *profile_of(m_cluster.spec_of(pod)), pod, m_memo);
  }
  return *cycle;
}

}  // namespace podfit
