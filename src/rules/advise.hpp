#pragma once

#include "analysis/check.hpp"
#include "rules/config.hpp"

namespace podfit {

/// Adds the findings of the rules that are on, and their cures. With `is_before`, `cluster` is as it was before the
/// change and only the rules that need that are run; otherwise it is as the change leaves it, and the others are.
void advise(CheckResult& result, Cluster& cluster, const SimulationSettings& settings, const Config& config,
            bool is_before, const usage::Observations* measured = nullptr);

}  // namespace podfit
