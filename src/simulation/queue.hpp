#pragma once

#include <map>
#include <ranges>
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

  /// The same queue, for a copy of its cluster.
  SchedulingQueue(const SchedulingQueue& original, Cluster& copy, Scheduler& scheduler)
      : m_cluster(copy),
        m_scheduler(scheduler),
        m_tie_breaks(original.m_tie_breaks),
        m_unused_bindings(original.m_unused_bindings),
        m_active(original.m_active),
        m_waiting(original.m_waiting),
        m_waiting_for_any_room(original.m_waiting_for_any_room),
        m_waiting_for_any_pod(original.m_waiting_for_any_pod) {}

  void add(PodId pod) { m_active.insert(entry(pod)); }
  /// One that the real scheduler has found no node for. It waits for something to change.
  void add_turned_down(PodId pod);
  /// Tries pods in queue order until none is left to try. False if none got a node or preempted another.
  bool run(Listener& listener);

  /// Call it once a pod has left `node`.
  void room_freed(NodeId node, const PodShape& gone);
  void retry_all();
  /// Those that have failed, each once and in queue order.
  std::vector<PodId> waiting() const;

 private:
  /// The highest priority first, and then the oldest.
  using Entry = std::tuple<std::int64_t, std::int64_t, PodId>;
  /// By whether another pod's arrival may help, the namespace of such a pod (empty for any), and shape.
  using Waiting = std::map<std::tuple<bool, Symbol, ShapeId>, std::vector<PodId>>;

  Entry entry(PodId pod) const { return {-m_cluster.spec_of(pod).priority, m_cluster.pod(pod).created, pod}; }
  void add_failed(PodId pod);
  /// Tries again the waiting pods of each shape for which `is_helped`.
  template <class Predicate>
  void wake(std::ranges::subrange<Waiting::iterator> among, const Predicate& is_helped);
  void pod_bound(const PodShape& arrived);
  /// Whether a rule of a pod of this shape may count the other, so that its coming or going bears on other nodes too.
  bool may_count(const PodShape& shape, const PodShape& other) const;
  bool try_pod(PodId pod, Listener& listener);
  bool preempt(scheduler::Cycle& cycle, Listener& listener);
  NodeId choose(const scheduler::Ranking& ranking);
  void clear_nomination(PodId pod);

  Cluster& m_cluster;
  Scheduler& m_scheduler;
  const TieBreaks& m_tie_breaks;
  std::vector<Symbol> m_unused_bindings;
  std::set<Entry> m_active;
  Waiting m_waiting;
  std::vector<PodId> m_waiting_for_any_room;  ///< Those that are nominated, and so may lose that or gain their node.
  std::vector<PodId>
      m_waiting_for_any_pod;  ///< Those with rules about other pods, and a failure that was not simulated.
};

}  // namespace podfit
