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
  std::vector<std::string> rules = {};  ///< Of the findings that are left, those that it was asked to fix.
};

/// Stuck pods that have one cause.
struct RootCause {
  std::string summary;  ///< "4 pods of 2 workloads, all from LimitRange ml/ml-limits".
  std::string cause;
  std::int64_t pods = 0;
  std::vector<ObjectName> workloads = {};
  std::vector<std::size_t> findings = {};  ///< Their places among the result's.
};

/// One of the changes that a report covers.
struct TargetSummary {
  enum class State { Checked, Unchanged, NotEvaluated };

  std::string name;
  State state = State::Checked;
  std::size_t outcomes = 0;  ///< How many of the result's are its own. They follow those of the targets before it.
  std::optional<std::int64_t> snapshot_age = {};
  std::string snapshot = {};  ///< The first file of its cluster, if it has any.
};

struct CapacityReport;
struct NodeMap;
struct OutageReport;
namespace gpu {
struct Survey;
struct Measurements;
}  // namespace gpu

/// The answer to a question about workloads, as every report is fed it.
struct CheckResult {
  enum class Question { Check, Why, Drift, Capacity, Outage, Gpu };

  Question question = Question::Check;
  std::vector<ObjectOutcome> outcomes;  ///< In input order.
  std::vector<Finding> findings;
  std::vector<Candidate> cures;  ///< The edits that rules offer.
  std::int64_t ignored = 0;
  std::int64_t baselined = 0;
  std::int64_t in_base = 0;             ///< Findings that the old side has too.
  std::int64_t skipped_files = 0;       ///< Those that are not Kubernetes objects.
  std::optional<std::int64_t> changed;  ///< With an old side, how many objects are new, gone or different.
  std::vector<ObjectName> pruned;
  std::vector<TargetSummary> targets;
  bool has_unknowns = false;  ///< Apart from the verdicts: something was not evaluated at all.
  std::optional<RepairSummary> repair;
  std::shared_ptr<const CapacityReport> capacity;
  std::shared_ptr<const OutageReport> outage;
  std::shared_ptr<const gpu::Survey> gpu;
  std::shared_ptr<const gpu::Measurements> gpu_use;
  /// One for each target, if a report draws them.
  std::vector<std::shared_ptr<const NodeMap>> node_maps;
  std::vector<RootCause> causes;  ///< Of `Why`, the one with the most pods first.
  std::string conclusion;         ///< Of all but `Check`: the start of the last line.
  Coverage coverage;
  std::optional<std::int64_t> snapshot_age;  ///< In seconds.
  Value extra;                               ///< More members for the JSON report, which only one question has.
  std::vector<Span> withheld;                ///< The parts of the user's files that no report may quote.
};

/// What the outcomes predict: failures, preemptions, and what could not be evaluated. `cluster` is as they left it.
std::vector<Finding> predictions(const std::vector<ObjectOutcome>& outcomes, const Cluster& cluster);

/// The note for a snapshot that lacks kinds which every cluster has; nothing for a whole one.
std::optional<Finding> partial_snapshot_note(const Cluster& cluster);
/// Takes out what that note says of missing pods, for a question that has its own note about them.
void leave_pods_unsaid(Finding& finding);

/// The command that takes a snapshot of every kind that podfit reads.
extern const std::string_view k_snapshot_command;

}  // namespace podfit
