#pragma once

#include "rules/rule.hpp"

namespace podfit::rules {

extern const Rule k_limitrange_max_becomes_default;
extern const Rule k_injected_extended_resource;

/// Those that come from a live cluster's own reports.
std::span<const Rule* const> live_rules();

}  // namespace podfit::rules
