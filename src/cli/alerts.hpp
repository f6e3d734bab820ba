#pragma once

#include "analysis/guardrails/guardrail.hpp"
#include "cli/inputs.hpp"

namespace podfit::cli {

/// The groups `alerts` and `audit` of `podfit guardrails`. It asks the Prometheus that the flags name, if they do.
Result<guardrails::Plan> plan_alerts(const Options& options, Inputs& inputs, bool makes_alerts, bool audits);

}  // namespace podfit::cli
