#pragma once

#include <span>
#include <vector>

#include "analysis/why/workloads.hpp"
#include "simulation/outcome.hpp"
#include "simulation/settings.hpp"

namespace podfit::why {

/// Live workloads as a change that alters nothing, so that the simulation and the search for fixes can work on them.
///
/// A pod and a Job cannot be edited. One that has no node is deleted here, and the change creates it anew.
struct Replay {
  std::vector<Value> objects;  ///< One for each workload.
  std::vector<bool> is_recreated;

  /// Changes the cluster, so call it within a fork.
  static Replay prepare(Cluster& cluster, std::span<const LiveWorkload> workloads, const SimulationSettings& settings);
};

/// Makes simulated pods gain what webhooks gave the newest live pod of their workload, so that no fix counts on a
/// sidecar staying away. Admission does so only where it sees the webhook and the pod's template. A namespace's user
/// sees no webhooks, and here the pod itself is the evidence.
void imitate_webhooks(const Cluster& cluster, std::span<const LiveWorkload> workloads, SimulationSettings& settings);

/// The unplaced pod to explain: the one asked about, or else the newest. Nothing if there is none.
std::optional<PodId> stuck_pod(const Cluster& cluster, const LiveWorkload& workload);

/// Whether it has no node, by the cluster's own account.
bool is_waiting(const Cluster& cluster, PodId pod);

}  // namespace podfit::why
