#pragma once

#include <functional>
#include <map>

#include "analysis/outage/outage.hpp"
#include "analysis/why/workloads.hpp"
#include "simulation/simulation.hpp"
#include "workload/makers.hpp"

namespace podfit::outage {

/// One of a scenario's harms in full, while the cluster is as the scenario has left it.
struct Casualty {
  Harm harm;
  why::LiveWorkload workload;
  ObjectOutcome outcome;
  std::optional<std::size_t> place = {};  ///< Of its manifest in the change.
};

/// Plays scenarios, each in a fork of the cluster. Only the controllers of the displaced pods are set going.
class Player {
 public:
  using Inspector = std::function<void(std::vector<Casualty>)>;

  /// It brings the cluster to rest, so make it within a fork. `change` has been applied.
  Player(Cluster& cluster, const SimulationSettings& settings, const Request& request, std::span<const Value> change);

  Played play(const Scenario& scenario, const Inspector& inspect = {});
  /// In the same order. If there are many, other threads play some, on copies of the cluster.
  std::vector<Played> play_all(std::span<const Scenario> scenarios);

 private:
  class Round;

  /// The same player, with a copy of its cluster.
  Player(const Player& original, Cluster& copy);

  Cluster& m_cluster;
  const SimulationSettings& m_settings;
  const Request& m_request;
  std::span<const Value> m_change;
  std::map<std::string, std::size_t> m_places;  ///< In the change, by `ObjectName::str`.
  Makers m_makers;
  Scheduler m_scheduler;
  Simulation m_at_rest;
};

}  // namespace podfit::outage
