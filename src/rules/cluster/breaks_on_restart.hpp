#pragma once

#include "rules/rule.hpp"

namespace podfit::rules {

/// `breaks-on-restart` for the defaults that the change removes, which are no `Subject` of it.
std::vector<Finding> broken_by_pruned_policies(const Surroundings& around);

}  // namespace podfit::rules
