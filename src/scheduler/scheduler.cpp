#include "scheduler/scheduler.hpp"

#include "scheduler/hami.hpp"

namespace podfit {

const Profile* Scheduler::profile_of(const PodSpec& spec) const {
  const auto* profile = scheduler::find_profile(spec, m_cluster, m_config);
  if (m_user == User::Cluster || profile == nullptr || !profile->is_hami) return profile;
  static const auto k_standard = SchedulerConfig::standard();
  return &k_standard.profiles.front();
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
    cycle = std::make_unique<scheduler::Cycle>(m_cluster, *profile_of(m_cluster.spec_of(pod)), pod);
  }
  return *cycle;
}

}  // namespace podfit
