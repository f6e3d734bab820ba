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
#include "simulation/sync_plan.hpp"

namespace podfit {

/// Applies objects to a cluster, and plays its controllers, scheduler and kubelets until nothing more happens.
///
/// They take turns. Controllers and the scheduler do all that they can; then one terminating pod goes, or else one
/// starting pod turns ready. To fork a simulation, open a `Cluster::Fork` and go on with a copy.
class Simulation final : private SchedulingQueue::Listener {
 public:
  Simulation(Cluster& cluster, Scheduler& scheduler, const SimulationSettings& settings);
  /// Goes on where one with no runs has come to, in a copy of its cluster.
  Simulation(const Simulation& original, Cluster& copy, Scheduler& scheduler);

  /// A change is played by `follow`, then `deliver` of each object in the plan's order, and then `finish`.
  void follow(std::shared_ptr<const SyncPlan> plan);
  /// `manifest` may differ from the plan's object in this slot, in all but what decides its turn.
  void deliver(std::size_t slot, const Value& manifest);
  void finish();
  /// The objects at which the delivery has stopped, if it has.
  const std::vector<std::size_t>& blockers() const { return m_blockers; }

  /// `kubectl apply`, here and now. `slot` is the number by which the outcome is asked for.
  void apply(std::size_t slot, const Value& manifest);
  /// Deletes an object with its dependents, and knows from then on that it is gone.
  void prune(const Value& object);
  /// A new node, with the same DaemonSet pods as `like`. No waiting pod is tried on it unless `retry` asks.
  void add_node(const Node& node, NodeId like);
  void retry(std::span<const PodId> pods);
  void delete_pod(PodId pod);
  /// Lets the autoscalers add nodes for the pods that this simulation has made or adopted and that find none, until
  /// they add no more. `finish` does this too.
  void scale_up();
  /// Why no autoscaler has added a node for the pod, by `scale_up`'s last round.
  std::vector<std::shared_ptr<const autoscaler::Answer>> answers_for(PodId pod) const;

  /// Sets the controller of a live workload going, with no change to it. `manifest` is what findings point into.
  void watch(std::size_t slot, const Value& manifest, const Value& live);
  /// Those of a workload that is watched or applied, terminating ones too.
  std::vector<PodId> pods_of(std::size_t slot) const { return m_runs[slot]->controller->pods(m_cluster); }
  /// Deletes a pod behind its controller's back. One that is not watched makes a copy.
  void evict(PodId pod);
  /// The node goes, and its pods with it.
  void delete_node(NodeId node);
  /// Tries every waiting pod again.
  void retry_all() { m_queue.retry_all(); }
  /// Plays on after such changes, autoscalers included.
  void come_to_rest();
  /// On an unreachable node, no pod starts and none is ever gone.
  bool has_kubelet(PodId pod) const;
  /// The pods that were preempted, in that order.
  const std::vector<PodId>& victims() const { return m_victims; }
  Victim fate_of(PodId victim) const;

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
  void record(std::size_t slot, AppliedObject applied);
  /// What the cluster does about an object that has been recorded.
  void react(std::size_t slot);
  void start(std::size_t slot);
  void adopt(PodId pod, std::size_t slot);
  void settle();
  bool sync(std::size_t slot);
  void wake(PodId pod, bool even_if_done);
  void admit_to_queue(PodId pod);
  void terminate(PodId pod);
  void finish_terminating(PodId pod);
  void replace_victim(PodId victim);
  /// Notes in its run that the pod has come to its node (+1) or left it (-1).
  void weigh(PodId pod, int sign);
  std::vector<PodId> pods_to_scale_for() const;
  void leave_to_autoscaler(PodId pod, const autoscaler::Answer& answer);

  AppliedObject send(const Value& manifest, const SyncPlan::Turn& turn);
  void remove(const Value& object);
  void advance_to(std::size_t stage);
  void complete_jobs(const SyncPlan::Stage& stage, bool only_hooks);
  void end_stage(const SyncPlan::Stage& stage);
  /// It is validated, and so can be advised on, but it gets no pods.
  void hold_back(std::size_t slot);

  Cluster& m_cluster;
  Scheduler& m_scheduler;
  const SimulationSettings& m_settings;
  SchedulingQueue m_queue;
  std::int64_t m_clock = k_simulated_epoch;
  std::size_t m_pods_made = 0;

  std::vector<std::shared_ptr<Run>> m_runs;
  std::map<std::size_t, std::shared_ptr<const ObjectOutcome>> m_finished;  ///< Outcomes that nothing later changes.
  std::vector<std::size_t> m_slot_of_shape;
  std::size_t m_current = k_no_slot;
  std::set<std::size_t> m_awake;
  std::set<std::size_t> m_refused;
  std::map<std::string, PodId> m_terminating;
  std::deque<PodId> m_starting;
  std::vector<PodId> m_victims;
  std::set<PodId> m_replaced_when_gone;
  std::map<PodId, PodId> m_replacements;  ///< Of victims whose controllers are not in the change.

  std::map<PodId, std::vector<std::shared_ptr<const autoscaler::Answer>>> m_answers;

  std::shared_ptr<const SyncPlan> m_plan;
  std::size_t m_stages_begun = 0;
  std::vector<std::size_t> m_blockers;
  std::vector<std::size_t> m_cron_jobs;  ///< Their runs are checked against what the last stage leaves.
};

struct Delivered {
  std::shared_ptr<const SyncPlan> plan;
  std::vector<ObjectOutcome> outcomes = {};  ///< In input order.
  std::vector<std::size_t> blockers = {};
};

/// Plays a whole change as `settings.delivery` and its annotations say. `deleted` are live pods that go before it.
Delivered deliver_change(Cluster& cluster, std::span<const Value> objects, const SimulationSettings& settings,
                         std::span<const PodId> deleted = {});

/// Only the outcomes of `deliver_change`.
std::vector<ObjectOutcome> simulate(Cluster& cluster, std::span<const Value> objects,
                                    const SimulationSettings& settings, std::span<const PodId> deleted = {});

}  // namespace podfit
