#include "report/outage.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/outage/outage.hpp"
#include "base/text.hpp"
#include "report/json_parts.hpp"
#include "report/terminal.hpp"

namespace podfit {
namespace {

using outage::Harm;
using outage::Played;

constexpr std::size_t k_most_outage_rows = 10;

bool scales_up(const Played& played) { return std::ranges::any_of(played.harms, &Harm::uses_new_nodes); }

std::string_view verdict_of(const Played& played) {
  if (played.missing() > 0) return "unrecoverable";
  if (!played.obstacles.empty()) return "blocked";
  if (played.is_unknown) return "unknown";
  return scales_up(played) ? "scales-up" : "recovers";
}

std::string effect_of(const Played& played) {
  std::vector<std::string> parts;
  if (played.missing() > 0) parts.push_back(counted(played.missing(), "pod") + " cannot come back");
  std::vector<std::string> names;
  names.reserve(played.obstacles.size());
  for (const auto& obstacle : played.obstacles) names.push_back(obstacle.object.str());
  if (!names.empty()) parts.push_back("blocked by " + abridged(names, 2));
  if (played.downtimes() > 0) parts.push_back(counted(played.downtimes(), "workload") + " with no ready replica");
  if (scales_up(played)) parts.emplace_back("an autoscaler adds nodes");
  return join(parts, "; ");
}

Value harm_json(const Harm& harm) {
  constexpr std::string_view k_fates[] = {"pending", "rejected",  "not-replaced", "not-evicted",
                                          "lost",    "job-fails", "unknown",      "recovers"};
  return Value::object(identity(harm.workload))
      .with("fate", Value::string(k_fates[static_cast<int>(harm.fate)]))
      .with("before", Value::integer(harm.before))
      .with("missing", Value::integer(harm.missing))
      .with("downtime", Value::boolean(harm.has_downtime))
      .with("scalesUp", Value::boolean(harm.uses_new_nodes));
}

Value obstacle_json(const outage::Obstacle& obstacle) {
  return Value::object(identity(obstacle.object)).with("pods", array_of(obstacle.pods, Value::string));
}

}  // namespace

std::string outage_text(const OutageReport& report, bool verbose) {
  std::vector<std::vector<std::string>> rows = {{"scenario", "verdict", "pods hit", "harm"}};
  std::int64_t hidden = 0;
  for (const auto& played : report.scenarios) {
    if (!verbose && played.is_harmless() && !scales_up(played)) continue;
    if (!verbose && rows.size() > k_most_outage_rows) {
      ++hidden;
      continue;
    }
    rows.push_back(
        {played.scenario.name, std::string(verdict_of(played)), std::to_string(played.displaced), effect_of(played)});
  }
  if (rows.size() == 1) return {};
  return table(rows, 0) + (hidden > 0 ? fmt::format("and {} more; --verbose lists them\n\n", hidden) : "\n");
}

Value outage_json(const OutageReport& report) {
  constexpr std::string_view k_modes[] = {"failure", "deletion", "drain", "upgrade"};
  const auto scenario_json = [&](const Played& played) {
    return Value::object({{"name", Value::string(played.scenario.name)},
                          {"mode", Value::string(k_modes[static_cast<int>(report.mode)])},
                          {"nodes", array_of(played.node_names, Value::string)},
                          {"verdict", Value::string(verdict_of(played))},
                          {"displaced", Value::integer(played.displaced)},
                          {"missing", Value::integer(played.missing())},
                          {"workloads", array_of(played.harms, harm_json)},
                          {"blockedBy", array_of(played.obstacles, obstacle_json)}});
  };
  return Value::object({{"scenarios", array_of(report.scenarios, scenario_json)}});
}

}  // namespace podfit
