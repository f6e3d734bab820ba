#pragma once

#include <map>
#include <span>
#include <vector>

#include "remedy/replayer.hpp"

namespace podfit {

/// A plan after which the workload needs no fix, and nothing that ran before stops.
struct Remedy {
  Plan plan;
  WorkloadOutcome result;

  bool is_safe() const;
  /// Whether the cluster needs nothing but the edited files, and perhaps to have old pods deleted.
  bool is_in_files() const;
};

struct Remedies {
  std::vector<Remedy> working;      ///< The least invasive first.
  std::vector<Detail::Row> failed;  ///< Each single idea that was tried, and why it is not enough.
  bool is_cut_short = false;        ///< The work ran out before the search did.
};

/// For each workload of a change that needs a fix, by slot. `cluster` is as it was before the change.
/// Ideas are tried alone and then in ever larger combinations, until `budget` (see `Replayer::work`) is spent.
std::map<std::size_t, Remedies> find_remedies(Cluster& cluster, const SimulationSettings& settings,
                                              std::span<const Value> objects, std::span<const ObjectOutcome> unedited,
                                              std::int64_t budget);

}  // namespace podfit
