#include "workload/pod_counter.hpp"

#include <algorithm>

namespace podfit::workload {

PodCounts PodCounter::count(const Cluster& cluster, std::span<const PodId> pods) const {
  const auto steps = cluster.steps();
  const auto seen = std::exchange(m_seen_steps, steps.size());
  const bool is_same_epoch = std::exchange(m_epoch, cluster.epoch()) == cluster.epoch();
  if (is_same_epoch && steps.size() - seen <= m_counted.size()) {
    for (const auto& [pod, step] : steps.subspan(seen)) {
      if (std::ranges::binary_search(m_counted, pod)) m_counts += step;
    }
  } else {
    m_counts = {};
    for (const auto pod : m_counted) m_counts += PodCounts::of(cluster.pod(pod));
  }
  for (const auto pod : pods.subspan(m_counted.size())) {
    m_counts += PodCounts::of(cluster.pod(pod));
    m_counted.insert(std::ranges::upper_bound(m_counted, pod), pod);
  }
  return m_counts;
}

}  // namespace podfit::workload
