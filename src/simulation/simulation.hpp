#pragma once

#include <deque>
#include <map>
#include <memory>
#include <set>
#include <span>
#include <vector>

#include "simulation/outcome.hpp"
#include "simulation/queue.hpp"
#include "simulation/run.hpp"

namespace podfit {

/// Applies objects to a cluster, and plays its controllers, scheduler and kubelets until nothing more happens.
///
/// They take turns. Controllers and the scheduler do all that they can; then one terminating pod goes, or else one
/// starting pod turns ready. To fork a simulation, open a `Cluster::Fork` and go on with a copy.
class Simulation final : private SchedulingQueue::Listener {
 public:
  Simulation(Cluster& cluster, Scheduler& scheduler, const SimulationSettings& settings);

  /// Objects must come in their `apply_order`. `slot` is the number by which the outcome is asked for.
  void apply(std::size_t slot, const Value& manifest);
  /// A new node, with the same DaemonSet pods as `like`. No waiting pod is tried on it unless `retry` asks.
  void add_node(const Node& node, NodeId like);
  void retry(std::span<const PodId> pods);
  void delete_pod(PodId pod);

  /// As things stand: a later object may still free room for this one. `explains` adds the diagnosis of a stuck pod.
  ObjectOutcome outcome(std::size_t slot, bool explains = true) const;

 private:
  class Control;
  static constexpr std::size_t k_no_slot = SIZE_MAX;

  void bound(PodId pod, const scheduler::Ranking& ranking) override;
  void preempted(PodId victim, PodId by) override;

  /// A run is shared with copies of the simulation until one of them changes it.
  Run& writable(std::size_t slot);
  std::size_t slot_of(PodId pod) const;
  void start(std::size_t slot);
  void adopt(PodId pod, std::size_t slot);
  /// On an unreachable node, no pod starts and none is ever gone.
  bool has_kubelet(PodId pod) const;
  void settle();
  bool sync(std::size_t slot);
  void wake(PodId pod, bool even_if_done);
  void admit_to_queue(PodId pod);
  void terminate(PodId pod);
  void finish_terminating(PodId pod);
  void replace_victim(PodId victim);
  Victim fate_of(PodId victim) const;

  Cluster& m_cluster;
  Scheduler& m_scheduler;
  const SimulationSettings& m_settings;
  SchedulingQueue m_queue;
  std::int64_t m_clock = k_simulated_epoch;

  std::vector<std::shared_ptr<Run>> m_runs;
  std::map<std::size_t, std::shared_ptr<const ObjectOutcome>> m_cron_jobs;
  std::vector<std::size_t> m_slot_of_shape;
  std::size_t m_current = k_no_slot;
  std::set<std::size_t> m_awake;
  std::set<std::size_t> m_refused;
  std::map<std::string, PodId> m_terminating;
  std::deque<PodId> m_starting;
  std::set<PodId> m_replaced_when_gone;
  std::map<PodId, PodId> m_replacements;  ///< Of victims whose controllers are not in the change.
};

/// The outcome of each object of a change, in input order. `deleted` are live pods that go before it.
std::vector<ObjectOutcome> simulate(Cluster& cluster, std::span<const Value> objects,
                                    const SimulationSettings& settings, std::span<const PodId> deleted = {});

}  // namespace podfit
