#pragma once

#include <deque>
#include <span>
#include <vector>

#include "analysis/proposal.hpp"
#include "simulation/simulation.hpp"

namespace podfit {

/// Candidates taken together, in the order that they were found.
using Plan = std::vector<Candidate>;

/// `objects` with the plan's edits. The objects that it adds are at the end.
std::vector<Value> edited_objects(std::span<const Value> objects, const Plan& plan);

/// Whether an object fares worse than it did: it is refused, fewer of its pods run, or it preempts more.
bool is_worse(const ObjectOutcome& before, const ObjectOutcome& after);

struct Trial {
  WorkloadOutcome workload;
  std::string harm;  ///< What ran before and stops; empty if nothing does.
};

/// Simulates a change with edits, from a checkpoint before the earliest object that they touch.
///
/// Replaying all that follows costs too much when a large change has many failures. If it `may_reorder`, the failing
/// workloads are then applied after the others instead, so that a fix has to fit in the room which those leave.
class Replayer {
 public:
  /// `cluster` is as it was before the change, and is so again when the replayer is gone.
  Replayer(Cluster& cluster, const SimulationSettings& settings, std::span<const Value> objects,
           std::span<const ObjectOutcome> unedited, bool may_reorder);
  Replayer(const Replayer&) = delete;
  Replayer& operator=(const Replayer&) = delete;
  ~Replayer();

  const SyncPlan& sync_plan() const { return *m_sync_plan; }
  /// The workloads that need a fix, in the order that is cheapest to try them in.
  const std::vector<std::size_t>& targets() const { return m_targets; }
  /// Whether something that comes after it in the change is applied before it here.
  bool is_moved(std::size_t target) const { return m_is_moved[target]; }
  /// The most `work` that a run of this plan adds.
  std::int64_t cost_of_run(std::size_t target, const Plan& plan) const;
  /// `explains` adds the diagnosis of a stuck pod, which proposals need.
  Trial run(std::size_t target, const Plan& plan, bool explains);
  /// An estimate of the microseconds spent so far, that is the same on every machine.
  std::int64_t work() const { return m_work; }

 private:
  struct Checkpoint {
    Checkpoint(Cluster& cluster, Simulation state, std::size_t place)
        : fork(cluster), simulation(std::move(state)), position(place) {}
    Cluster::Fork fork;
    Simulation simulation;
    std::size_t position;  ///< How many objects of the order have been applied.
  };

  const Simulation& seek(std::size_t position);
  /// Whether the edits may change who goes when, so that no checkpoint serves.
  bool changes_order(const Plan& plan) const;
  Trial run_anew(std::size_t target, const Plan& plan, bool explains);
  /// Does what the plan asks of the cluster when the target's turn has come.
  void prepare(Simulation& simulation, std::size_t target, const Plan& plan) const;
  /// `slots` is how many the simulation has used.
  Trial judge(const Simulation& simulation, std::size_t target, std::span<const std::size_t> replayed,
              std::size_t slots, bool explains) const;
  std::int64_t cost_of(std::size_t slot) const;
  std::size_t earliest_position(std::size_t target, const Plan& plan) const;
  /// Applies the object in `slot` with its edits, and what the plan adds beside it.
  void apply(Simulation& simulation, std::size_t slot, const Plan& plan, std::size_t& spare_slot);

  Cluster& m_cluster;
  Scheduler m_scheduler;
  std::span<const Value> m_objects;
  std::span<const ObjectOutcome> m_unedited;
  const Delivery& m_delivery;
  std::shared_ptr<const SyncPlan> m_sync_plan;
  std::vector<std::size_t> m_order;
  std::vector<std::size_t> m_position_of;
  std::vector<std::size_t> m_targets;
  bool m_is_reordered = false;
  std::vector<bool> m_is_moved;
  std::deque<Checkpoint> m_checkpoints;
  std::int64_t m_work = 0;
};

}  // namespace podfit
