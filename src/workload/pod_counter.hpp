#pragma once

#include <span>
#include <vector>

#include "model/cluster.hpp"

namespace podfit::workload {

/// Counts a list of pods that only grows. A rollout asks after each step of each pod, so a long list is not gone
/// through again.
class PodCounter {
 public:
  PodCounts count(const Cluster& cluster, std::span<const PodId> pods) const;

 private:
  mutable std::vector<PodId> m_counted;  ///< In rising order.
  mutable PodCounts m_counts;
  mutable std::uint64_t m_epoch = 0;
  mutable std::size_t m_seen_steps = 0;
};

}  // namespace podfit::workload
