#pragma once

#include "rules/rule.hpp"

namespace podfit::rules {

extern const Rule k_limitrange_max_becomes_default;
extern const Rule k_injected_extended_resource;

}  // namespace podfit::rules
