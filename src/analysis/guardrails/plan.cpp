#include "analysis/guardrails/plan.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/guardrails/planner.hpp"
#include "base/text.hpp"

namespace podfit::guardrails {
namespace {

/// In the order in which they are tried, so that of two which do harm only together, the later is left out. Budgets
/// come before any pod has moved, and the tolerations before the taints that need them.
constexpr std::pair<std::string_view, void (*)(Planner&)> k_steps[] = {
    {"taints", tabulate_taints},
    {"budgets", plan_budgets},
    {"tolerations", plan_tolerations},
    {"taints", plan_taints},
    {"quotas", plan_quotas},
    {"limit-ranges", plan_limit_ranges},
    {"pod-security", plan_pod_security},
    {"policies", plan_policies},
};

}  // namespace

bool is_for_namespaces(std::string_view group) {
  return group == "quotas" || group == "limit-ranges" || group == "budgets" || group == "pod-security";
}

Result<Plan> plan_objects(Cluster& cluster, const SimulationSettings& settings, const Request& request) {
  const auto is_asked = [&](const auto& step) { return request.groups.contains(step.first); };
  if (std::ranges::none_of(k_steps, is_asked)) return Plan();
  const auto& home = request.namespace_name;
  const bool is_local = std::ranges::all_of(request.groups, is_for_namespaces);
  Trials trials(cluster, settings);
  Planner planner{cluster, settings, request, take_inventory(cluster, settings, is_local ? home : ""), trials};
  if (!home.empty() && !planner.inventory.homes.contains(home))
    return fail(fmt::format("the cluster shows no namespace {}", quote(home)));
  for (const auto& step : k_steps) {
    planner.group = step.first;
    if (is_asked(step)) step.second(planner);
  }
  const auto rank = [](const auto& each) { return std::ranges::find(k_groups, each.group); };
  std::ranges::stable_sort(planner.plan.guardrails, {}, rank);
  std::ranges::stable_sort(planner.plan.omissions, {}, rank);
  return std::move(planner.plan);
}

void append(Plan& plan, Plan more) {
  std::ranges::move(more.guardrails, std::back_inserter(plan.guardrails));
  std::ranges::move(more.omissions, std::back_inserter(plan.omissions));
  std::ranges::move(more.findings, std::back_inserter(plan.findings));
  std::ranges::move(more.tables, std::back_inserter(plan.tables));
  for (const auto& [key, value] : more.extra.members()) plan.extra = plan.extra.with(key, value);
}

}  // namespace podfit::guardrails
