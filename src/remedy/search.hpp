#pragma once

#include <map>
#include <set>
#include <span>
#include <vector>

#include "remedy/replayer.hpp"

namespace podfit {

/// A plan after which the workload needs no fix, and nothing that ran before stops.
struct Remedy {
  Plan plan;
  WorkloadOutcome result;
  bool is_in_order = true;  ///< False if it was tried only with its workload applied after the others.

  bool is_safe() const;
  /// Whether the cluster needs nothing but the edited files, and perhaps to have old pods deleted.
  bool is_in_files() const;
};

struct Remedies {
  std::vector<Remedy> working;      ///< The least invasive first.
  std::vector<Detail::Row> failed;  ///< Each single idea that was tried, and why it is not enough.
  bool is_cut_short = false;        ///< The work ran out before the search did.
  bool is_past_pod_limit = false;   ///< There was no search.
};

/// Whether it is about a workload that the search may find a remedy for.
bool calls_for_search(const Finding& finding);
std::set<std::size_t> slots_to_cure(const std::vector<Finding>& findings);

/// A budget of under two seconds, for commands that should answer at once however much is wrong.
inline constexpr std::int64_t k_quick_search = 1'600'000;

struct SearchInput {
  Cluster& cluster;  ///< As it was before the change.
  const SimulationSettings& settings;
  std::span<const Value> objects;
  std::span<const ObjectOutcome> unedited;
};

/// For each workload in `slots` that needs a fix. Ideas are tried alone and then in ever larger combinations.
/// It stops when `budget` (see `Replayer::work`) is spent, and takes what it used off it.
std::map<std::size_t, Remedies> find_remedies(const SearchInput& input, const std::set<std::size_t>& slots,
                                              std::int64_t& budget);

/// Replays those that were found out of order in the change's own, as far as `budget` goes, and drops any that fail.
void confirm_in_order(const SearchInput& input, std::map<std::size_t, Remedies>& remedies, std::int64_t budget);

}  // namespace podfit
