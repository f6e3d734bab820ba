#pragma once

#include <span>
#include <vector>

#include "base/finding.hpp"
#include "simulation/outcome.hpp"

namespace podfit {

/// Notes that name each webhook or policy that is not modelled once, with the objects that it is for.
std::vector<Finding> unevaluated_policies(std::span<const ObjectOutcome> outcomes);

/// Whether it is one of those notes, which by themselves leave no verdict open.
bool lists_unevaluated_policies(const Finding& finding);

}  // namespace podfit
