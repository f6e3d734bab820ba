#pragma once

#include <set>
#include <tuple>
#include <vector>

#include "scheduler/scheduler.hpp"
#include "simulation/settings.hpp"

namespace podfit {

/// The scheduler's queue: pods to try, and pods that failed and wait for something to change.
class SchedulingQueue {
 public:
  class Listener {
   public:
    virtual ~Listener() = default;
    virtual void bound(PodId pod, const scheduler::Ranking& ranking) = 0;
    /// The listener deletes the victim.
    virtual void preempted(PodId victim, PodId by) = 0;
  };

  SchedulingQueue(Cluster& cluster, Scheduler& scheduler, const SimulationSettings& settings)
      : m_cluster(cluster),
        m_scheduler(scheduler),
        m_tie_breaks(settings.tie_breaks),
        m_unused_bindings(settings.tie_breaks.bindings) {}

  void add(PodId pod) { m_active.insert(entry(pod)); }
  void add_unschedulable(PodId pod);
  /// Tries pods in queue order until none is left to try. False if none got a node or preempted another.
  bool run(Listener& listener);

  /// Call it once a pod has left `node`.
  void room_freed(NodeId node, const PodSpec& of_gone_pod);
  void retry_all();
  /// Those that have failed, each once and in queue order.
  std::vector<PodId> waiting() const;

 private:
  /// The highest priority first, and then the oldest.
  using Entry = std::tuple<std::int64_t, std::int64_t, PodId>;

  Entry entry(PodId pod) const { return {-m_cluster.spec_of(pod).priority, m_cluster.pod(pod).created, pod}; }
  bool try_pod(PodId pod, Listener& listener);
  bool preempt(scheduler::Cycle& cycle, Listener& listener);
  NodeId choose(const scheduler::Ranking& ranking);
  void clear_nomination(PodId pod);

  Cluster& m_cluster;
  Scheduler& m_scheduler;
  const TieBreaks& m_tie_breaks;
  std::vector<Symbol> m_unused_bindings;
  std::set<Entry> m_active;
  std::vector<PodId> m_waiting_for_room;
  std::vector<PodId> m_waiting_for_pods;  ///< Those that another pod's arrival may help too.
};

}  // namespace podfit
