#include "analysis/guardrails/plan.hpp"

#include <algorithm>

namespace podfit::guardrails {

bool is_for_namespaces(std::string_view group) {
  return group == "quotas" || group == "limit-ranges" || group == "budgets" || group == "pod-security";
}

Result<Plan> plan_objects(Cluster& /*cluster*/, const SimulationSettings& /*settings*/, const Request& /*request*/) {
  return Plan();
}

void append(Plan& plan, Plan more) {
  std::ranges::move(more.guardrails, std::back_inserter(plan.guardrails));
  std::ranges::move(more.omissions, std::back_inserter(plan.omissions));
  std::ranges::move(more.findings, std::back_inserter(plan.findings));
  std::ranges::move(more.tables, std::back_inserter(plan.tables));
  for (const auto& [key, value] : more.extra.members()) plan.extra = plan.extra.with(key, value);
}

}  // namespace podfit::guardrails
