#pragma once

#include <functional>

#include "analysis/check.hpp"
#include "cli/inputs.hpp"

namespace podfit::cli {

/// What a command asks of each target.
struct Question {
  Wanted::Purpose purpose = Wanted::Purpose::Check;
  bool takes_one_target = false;
  /// `inputs` holds the target's change and its cluster, which must be left as it was.
  std::function<Result<CheckResult>(Inputs& inputs)> ask;
};

/// Finds and renders the targets, reads each cluster once, asks, and writes one report. Returns the exit status.
Result<int> answer_for_targets(const Options& options, const Question& question);

/// Renders `inputs.target` again, after its files have been edited.
Result<> render_again(const Options& options, Inputs& inputs);

}  // namespace podfit::cli
