#pragma once

#include "analysis/check.hpp"
#include "cli/inputs.hpp"

namespace podfit::cli {

/// Adds what was found while reading, leaves what the settings and the baseline let through, and puts the gravest
/// first.
void apply_policy(const Inputs& inputs, CheckResult& result);

/// Simulates `objects` and gathers the findings that the settings and the baseline leave, the gravest first.
/// The cluster is left as it was. `old_side` has the objects of `--base`.
CheckResult assess(Inputs& inputs, std::span<const Value> objects, std::span<const Value> old_side = {});

/// Searches for fixes of the failures, and describes the cures of the advice.
void add_fixes(Inputs& inputs, std::span<const Value> objects, CheckResult& result);

/// Adds the cluster as it is now to the result, if a report draws it. Null if none does.
std::shared_ptr<NodeMap> start_node_map(const Inputs& inputs, CheckResult& result);

}  // namespace podfit::cli
