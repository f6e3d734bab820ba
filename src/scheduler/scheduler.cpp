#include "scheduler/scheduler.hpp"

#include "scheduler/hami.hpp"

namespace podfit {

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
  auto& cycle = m_cycles[shape];
  if (cycle && cycle->is_reusable()) {
    cycle->resume(pod);
  } else {
    cycle = std::make_unique<scheduler::Cycle>(m_cluster, *profile_of(m_cluster.spec_of(pod)), pod, m_memo);
  }
  return *cycle;
}

}  // namespace podfit
