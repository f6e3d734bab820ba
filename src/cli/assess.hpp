#pragma once

#include "analysis/check.hpp"
#include "cli/inputs.hpp"

namespace podfit::cli {

/// Simulates `objects` and gathers the findings that the settings and the baseline leave, the gravest first.
/// The cluster is left as it was.
CheckResult assess(Inputs& inputs, std::span<const Value> objects);

/// Searches for fixes of the failures, and describes the cures of the advice.
void add_fixes(Inputs& inputs, std::span<const Value> objects, CheckResult& result);

}  // namespace podfit::cli
