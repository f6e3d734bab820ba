#include <fmt/core.h>

#include <algorithm>

#include "analysis/failures.hpp"
#include "base/text.hpp"

namespace podfit {
namespace {

/// "6 nvidia.com/gpu": the devices, or else CPU and memory.
std::string held_in_words(const ResourceList& held) {
  std::vector<std::string> devices;
  std::vector<std::string> others;
  for (const auto& [resource, amount] : held) {
    if (amount == Quantity()) continue;
    (is_extended_resource(resource) ? devices : others).push_back(fmt::format("{} {}", amount.str(), resource));
  }
  if (devices.empty() && others.empty()) return "their places";
  return abridged(devices.empty() ? others : devices);
}

Detail partial_gangs_detail(std::span<const PartialGang> gangs) {
  constexpr std::size_t k_most_gang_rows = 6;
  constexpr std::string_view k_remedy =
      "All-or-nothing scheduling, as with Kueue or Volcano, starts a group only when all of it fits.";
  if (gangs.size() == 1) {
    const auto& [name, size, placed, held] = gangs.front();
    return {fmt::format("Only part of {} fits: {} of {} pods, holding {} while the rest wait. {}",
                        name.empty() ? "it" : name, placed, size, held_in_words(held), k_remedy)};
  }
  Detail detail;
  ResourceList total;
  for (const auto& [name, size, placed, held] : gangs) {
    for (const auto& [resource, amount] : held) total[resource] += amount;
    if (detail.rows.size() < k_most_gang_rows)
      detail.rows.push_back({name, fmt::format("{} of {} pods, holding {}", placed, size, held_in_words(held))});
  }
  detail.text = fmt::format("{} groups fit only in part, holding {} while the rest wait. {}", gangs.size(),
                            held_in_words(total), k_remedy);
  return detail;
}

}  // namespace

void describe_failing_group(const WorkloadOutcome& workload, Finding& finding) {
  if (workload.roles.size() > 1 && (workload.verdict == Verdict::Pending || workload.verdict == Verdict::Rejected)) {
    const auto& role = workload.roles[workload.focus];
    finding.message += fmt::format("; {} has {} of {}", role.name, role.running, role.desired);
  }
  if (!workload.partial_gangs.empty()) finding.details.push_back(partial_gangs_detail(workload.partial_gangs));
}

}  // namespace podfit
