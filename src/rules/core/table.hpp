#pragma once

#include "rules/rule.hpp"

namespace podfit::rules {

extern const Rule k_limitrange_max_becomes_default;
extern const Rule k_injected_extended_resource;
extern const Rule k_headroom_exceeded;
extern const Rule k_hpa_maximum_unreachable;
extern const Rule k_scales_up;
extern const Rule k_node_group_without_template;
extern const Rule k_node_provision_timeout;

/// Those that come from a live cluster's own reports.
std::span<const Rule* const> live_rules();
/// Those of `podfit outage`.
std::span<const Rule* const> outage_rules();
/// Those of the audit in `podfit guardrails`.
std::span<const Rule* const> alert_rules();
/// Those of `podfit loadtest`.
std::span<const Rule* const> load_test_rules();

}  // namespace podfit::rules
