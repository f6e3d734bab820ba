#pragma once

#include "cli/inputs.hpp"

namespace podfit::cli {

/// Reads the source that the flags name, if they name one, into `inputs.measured`. The cluster has been read.
Result<> read_measured_use(const Options& options, std::span<const Value> change, Inputs& inputs);

/// Adds to a survey of the GPUs its pods, their use, and the findings and fixes that come of that.
void report_measured_use(const Inputs& inputs, const Options& options, CheckResult& result);

/// For `check`, with the cluster as the change leaves it.
void check_measured_use(const Inputs& inputs, CheckResult& result);

}  // namespace podfit::cli
