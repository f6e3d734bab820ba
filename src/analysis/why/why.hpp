#pragma once

#include <optional>
#include <span>

#include "analysis/check.hpp"
#include "analysis/why/workloads.hpp"
#include "simulation/settings.hpp"

namespace podfit::why {

struct Inquest {
  Cluster& cluster;  ///< As it is now. It is left so.
  const SimulationSettings& settings;
  const Scope& scope;
  std::span<const LiveWorkload> workloads;
  std::span<const ObjectOutcome> replayed;  ///< What the simulation makes of each; see `Replay`.
  std::optional<std::int64_t> now;          ///< When the cluster was read, if that is known.
};

/// What a finding adds to a root cause.
struct Share {
  std::size_t slot;
  std::string rule;
  std::string key;
  std::string cause;
  std::int64_t pods;
};

/// Puts an outcome for each workload, and the findings, into `result`.
std::vector<Share> explain(const Inquest& inquest, CheckResult& result);

/// Says so if workloads in the scope could not be listed: their pods that exist are judged, and no others.
void note_blind_spots(const Cluster& cluster, const Scope& scope, std::span<const LiveWorkload> workloads,
                      CheckResult& result);

/// Once the findings are final: groups them by cause, drops the workloads that are fine unless they were named, and
/// writes the conclusion.
void conclude(std::span<const Share> shares, const Scope& scope, CheckResult& result);

/// A few lines for each workload that is stuck, from what its own namespace shows.
std::string first_evidence(const Cluster& cluster, const Scope& scope);

}  // namespace podfit::why
