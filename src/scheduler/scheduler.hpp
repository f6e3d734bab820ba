#pragma once

#include <memory>
#include <unordered_map>

#include "scheduler/cycle.hpp"

namespace podfit {

/// Hands out scheduling cycles, and keeps those of recent shapes so that a replica costs only what changed since the
/// last.
class Scheduler {
 public:
  Scheduler(const Cluster& cluster, const SchedulerConfig& config) : m_cluster(cluster), m_config(config) {}

  /// Null if the pod is left to a scheduler that is not configured.
  const Profile* profile_of(const PodSpec& spec) const { return m_config.find(spec.scheduler_name); }
  /// For a pod that has a profile. It lasts until the next call, or the cluster's next change.
  scheduler::Cycle& cycle_for(PodId pod);

 private:
  const Cluster& m_cluster;
  const SchedulerConfig& m_config;
  std::uint64_t m_epoch = 0;
  std::unordered_map<ShapeId, std::unique_ptr<scheduler::Cycle>> m_cycles;
};

}  // namespace podfit
