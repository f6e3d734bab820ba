#pragma once

#include <set>
#include <string>

#include "analysis/guardrails/guardrail.hpp"
#include "base/result.hpp"
#include "simulation/settings.hpp"

namespace podfit::guardrails {

/// In the order in which they are printed.
inline constexpr std::string_view k_groups[] = {"alerts",       "audit",    "quotas",      "limit-ranges", "budgets",
                                                "pod-security", "policies", "tolerations", "taints"};
using Groups = std::set<std::string, std::less<>>;

/// Whether each guardrail of the group belongs to one namespace.
bool is_for_namespaces(std::string_view group);

struct Request {
  Groups groups;
  std::string namespace_name;  ///< Empty for all.
  bool enforces = false;
  bool names_groups = false;  ///< The user chose `groups`.
};

/// Every group but `alerts` and `audit`, without what would break a workload. The cluster is left as it was.
Result<Plan> plan_objects(Cluster& cluster, const SimulationSettings& settings, const Request& request);

void append(Plan& plan, Plan more);

}  // namespace podfit::guardrails
