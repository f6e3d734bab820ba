#pragma once

#include "analysis/check.hpp"
#include "cli/inputs.hpp"

namespace podfit::cli {

/// Simulates `objects` and gathers every finding, the gravest first. The cluster is left as it was.
CheckResult assess(Inputs& inputs, std::span<const Value> objects, bool with_fixes);

}  // namespace podfit::cli
