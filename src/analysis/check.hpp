#pragma once

#include <vector>

#include "base/finding.hpp"
#include "simulation/outcome.hpp"

namespace podfit {

/// The answer to "what happens if I apply this?".
struct CheckResult {
  std::vector<ObjectOutcome> outcomes;  ///< In input order.
  std::vector<Finding> findings;
};

/// What the outcomes predict: failures, preemptions, and what could not be evaluated. `cluster` is as they left it.
std::vector<Finding> predictions(const std::vector<ObjectOutcome>& outcomes, const Cluster& cluster);

/// The note for a snapshot that lacks kinds which every cluster has; nothing for a whole one.
std::optional<Finding> partial_snapshot_note(const Cluster& cluster);

/// The command that takes a snapshot of every kind that podfit reads.
extern const std::string_view k_snapshot_command;

}  // namespace podfit
