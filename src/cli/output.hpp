#pragma once

#include "analysis/check.hpp"
#include "cli/inputs.hpp"
#include "cli/options.hpp"

namespace podfit::cli {

/// Refuses an unknown format, two reports to one place, and a report over an input.
Result<> check_outputs(const Options& options, const Inputs& inputs);
/// Also says how the cluster of `inputs` was read, and takes out what a snapshot withholds.
Result<> write_reports(CheckResult result, const Inputs& inputs, const Options& options);
int exit_status(const CheckResult& result, const Options& options);

}  // namespace podfit::cli
