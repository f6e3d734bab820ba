#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "analysis/guardrails/inventory.hpp"

namespace podfit::guardrails {

/// What a guardrail changes, and whom that may hurt.
struct Trial {
  std::vector<Value> objects = {};
  std::vector<Node> nodes = {};
  std::vector<Workload*> admitted = {};   ///< Their pods must still be let in.
  std::vector<Workload*> restarted = {};  ///< They must also start again, reach their maximum, and roll out there.
};

/// Tries guardrails one after another. One that passes stays in the cluster with the pods that were made again under
/// it, so that the next is tried beside it, and in the room that is left. All is undone at the end.
class Trials {
 public:
  Trials(Cluster& cluster, const SimulationSettings& settings);
  Trials(const Trials&) = delete;
  Trials& operator=(const Trials&) = delete;
  ~Trials() { undo_to(0); }

  /// What it would break, as a sentence with no full stop; empty if it passes.
  std::string attempt(const Trial& trial);
  /// Whether an autoscaler could add a node to the pool.
  bool may_grow(Symbol pool);

 private:
  enum class Stage { Restart, Maximum, Rollout };
  /// How a workload fares in one stage.
  struct Fate {
    bool fails = false;
    bool is_unknown = false;
    std::int64_t running = 0;
    std::size_t victims = 0;
    std::string message = {};

    bool is_worse_than(const Fate& before) const;
  };
  struct Suspect {
    const Workload* workload;
    Stage stage;
    Fate fate;
  };
  struct Played {
    std::string refusal = {};
    std::vector<Suspect> suspects = {};
    std::vector<std::pair<Workload*, std::vector<PodId>>> pods = {};  ///< What the restarted workloads now have.
    std::vector<std::pair<Sample*, Value>> samples = {};
  };

  Played play(const Trial& trial);
  std::string enact(const Trial& trial, Played& played);
  /// Nothing if the workload has no such stage. The caller must hold a fork. `pods` become those that it ends with.
  std::optional<Fate> play_stage(const Workload& workload, Stage stage, std::vector<PodId>& pods);
  std::string harm_to(const Suspect& suspect, const Trial& trial);
  void undo_to(std::size_t depth);

  Cluster& m_cluster;
  const SimulationSettings& m_settings;
  std::deque<Cluster::Fork> m_forks;
  Scheduler m_scheduler;
  std::optional<Simulation> m_settled;
};

}  // namespace podfit::guardrails
