#pragma once

#include <vector>

#include "analysis/proposal.hpp"
#include "base/finding.hpp"
#include "simulation/outcome.hpp"

namespace podfit {

/// What `podfit fix` did or would do. The findings beside it are those that are left.
struct RepairSummary {
  std::vector<Fix> fixes;
  std::string diff;
  std::vector<std::string> refusals;  ///< Why fixes that work were left out.
  bool is_written = false;
  bool includes_unsafe = false;
};

/// The answer to "what happens if I apply this?".
struct CheckResult {
  std::vector<ObjectOutcome> outcomes;  ///< In input order.
  std::vector<Finding> findings;
  std::vector<Candidate> cures;  ///< The edits that rules offer.
  std::int64_t ignored = 0;
  std::int64_t baselined = 0;
  std::optional<RepairSummary> repair;
};

/// What the outcomes predict: failures, preemptions, and what could not be evaluated. `cluster` is as they left it.
std::vector<Finding> predictions(const std::vector<ObjectOutcome>& outcomes, const Cluster& cluster);

/// The note for a snapshot that lacks kinds which every cluster has; nothing for a whole one.
std::optional<Finding> partial_snapshot_note(const Cluster& cluster);

/// The command that takes a snapshot of every kind that podfit reads.
extern const std::string_view k_snapshot_command;

}  // namespace podfit
