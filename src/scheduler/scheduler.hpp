#pragma once

#include <memory>
#include <unordered_map>

#include "scheduler/cycle.hpp"

namespace podfit {

/// Hands out scheduling cycles, and keeps those of recent shapes so that a replica costs only what changed since the
/// last.
class Scheduler {
 public:
  /// An autoscaler asks no extender, and so looks for HAMi's resources among those that a node offers.
  enum class User { Cluster, Autoscaler };

  Scheduler(const Cluster& cluster, const SchedulerConfig& config, User user = User::Cluster)
      : m_cluster(cluster), m_config(config), m_user(user) {}

  /// Null if the pod is left to a scheduler that is not configured.
  const Profile* profile_of(const PodSpec& spec) const;
  /// Whether a taint of the node is sure to keep off such a pod, which has a profile.
  bool is_kept_off(const PodSpec& spec, NodeId node) const;
  /// For a pod that has a profile. It lasts until the next call, or the cluster's next change.
  scheduler::Cycle& cycle_for(PodId pod);

 private:
  const Cluster& m_cluster;
  const SchedulerConfig& m_config;
  User m_user;
  std::uint64_t m_epoch = 0;
  scheduler::Memo m_memo;
  std::unordered_map<ShapeId, std::unique_ptr<scheduler::Cycle>> m_cycles;
};

}  // namespace podfit
