#pragma once

#include <span>

#include "analysis/alerts/existing.hpp"
#include "analysis/alerts/inventory.hpp"
#include "analysis/alerts/traits.hpp"
#include "analysis/guardrails/guardrail.hpp"

namespace podfit::alerts {

struct Request {
  bool makes_alerts = true;
  bool audits = true;
  bool as_rule_file = false;
  bool sees_rules = false;  ///< Some source shows the rules that are there, even if there are none.
};

/// The alerts that the cluster lacks, and the audit of `rules`.
guardrails::Plan plan(const Cluster& cluster, const Traits& traits, const Inventory& inventory,
                      std::span<const ExistingRule> rules, const Request& request);

}  // namespace podfit::alerts
