#include "analysis/headroom.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analysis/failures.hpp"
#include "autoscaler/autoscaler.hpp"
#include "document/building.hpp"
#include "model/amount_limit.hpp"
#include "model/kinds.hpp"
#include "model/units.hpp"
#include "simulation/run.hpp"

namespace podfit {
namespace {

/// What the change's own workloads do to one resource of one pool.
struct Rise {
  std::int64_t surge = 0;  ///< Held on top of the final requests while they all roll out at once.
  std::int64_t largest = 0;
  std::size_t slot = 0;  ///< Of the workload that adds the most.
};

std::map<std::pair<Symbol, Symbol>, Rise> rises_of(const std::vector<ObjectOutcome>& outcomes) {
  std::map<std::pair<Symbol, Symbol>, Rise> rises;
  for (std::size_t slot = 0; slot < outcomes.size(); ++slot) {
    const auto& workload = outcomes[slot].workload;
    // A CronJob's run is checked by itself, and holds no room.
    if (!workload || workload->is_unchanged || outcomes[slot].applied.manifest["kind"].text() == "CronJob") continue;
    for (const auto& [pool, resource, now, peak] : workload->loads) {
      if (peak <= 0) continue;
      auto& rise = rises[{pool, resource}];
      if (now >= 0) add_amount(rise.surge, peak - now);
      if (peak > rise.largest) rise = {rise.surge, peak, slot};
    }
  }
  return rises;
}

double percent(std::int64_t part, std::int64_t whole) {
  return whole > 0 ? 100 * static_cast<double>(part) / static_cast<double>(whole) : 0;
}

/// With a decimal where the whole number would seem to be within the limit.
std::string shown(double figure, double limit) {
  return figure > limit && std::round(figure) <= limit ? fmt::format("{:.1f}%", std::ceil(figure * 10) / 10)
                                                       : fmt::format("{:.0f}%", figure);
}

std::string key_of(std::string_view pool, std::string_view resource) { return fmt::format("{} {}", resource, pool); }

Label cause_of(const ObjectOutcome& outcome, Symbol resource, std::int64_t added) {
  const auto& [manifest, stored, old, refusals, trail] = outcome.applied;
  const auto text = fmt::format("adds up to {} of {}", amount_with_unit(resource.text(), added), resource.text());
  const auto& replicas = manifest["spec"]["replicas"];
  if (replicas.span() && old && old["spec"]["replicas"] != stored["spec"]["replicas"]) return {replicas.span(), text};
  for (const auto& container : outcome.workload->pod["spec"]["containers"].items()) {
    if (const auto span = container["resources"]["requests"][resource.text()].span()) return {span, text};
  }
  return name_label(manifest, text);
}

struct Figures {
  Symbol pool;
  Symbol resource;
  PoolUse before;
  PoolUse after;
  std::int64_t peak;
  bool is_of_limit;  ///< The whole is what an autoscaler may grow the pool to.

  Value json() const {
    return Value::object({{"pool", text_or_null(pool.text())},
                          {"resource", Value::string(resource.text())},
                          {"before", Value::integer(before.requested)},
                          {"after", Value::integer(after.requested)},
                          {"peak", Value::integer(peak)},
                          {"total", Value::integer(after.allocatable)},
                          {"totalIsLimit", Value::boolean(is_of_limit)}});
  }
};

Finding headroom_finding(const Figures& figures, double limit, bool is_sole_pool) {
  const auto& [pool, resource, before, after, peak, is_of_limit] = figures;
  const auto where =
      !pool.empty() ? "pool " + pool.str() : (is_sole_pool ? "the cluster" : "the nodes that are in no pool");
  const auto at_end = percent(after.requested, after.allocatable);
  const auto from = shown(percent(before.requested, before.allocatable), limit);
  const auto to = shown(at_end, limit);
  const bool only_peaks = from == to && peak > after.requested;
  auto message = fmt::format("{} requests of {} {} {}", resource.text(), where,
                             only_peaks ? "stay at" : "go from " + from + " to", to);
  if (is_of_limit) message += " of its autoscaler's limit";
  if (peak > after.requested) {
    message += fmt::format(", {} {} during the rollout", only_peaks ? "but reach" : "and to",
                           shown(percent(peak, after.allocatable), limit));
  }
  Finding finding{.rule = "headroom-exceeded", .message = fmt::format("{}, which is above {:g}%", message, limit)};
  const auto row = [&](const char* when, std::int64_t requested, std::int64_t whole) {
    const auto name = figures.resource.text();
    return Detail::Row{when, fmt::format("{} of {}", readable_amount(name, requested), amount_with_unit(name, whole))};
  };
  Detail table{
      .rows = {row("before", before.requested, before.allocatable), row("after", after.requested, after.allocatable)}};
  if (peak > after.requested) table.rows.insert(table.rows.begin() + 1, row("peak", peak, after.allocatable));
  finding.details = {std::move(table)};
  finding.key = key_of(pool.text(), resource.text());
  finding.help = at_end <= limit
                     ? "lower maxSurge, or add nodes"
                     : (is_of_limit ? "raise the pool's limit, or lower requests" : "add nodes, or lower requests");
  return finding;
}

}  // namespace

PoolUses pool_uses(const Cluster& cluster) {
  PoolUses uses;
  const auto& nodes = cluster.nodes();
  for (const auto resource : {Symbol("cpu"), Symbol("memory")}) {
    const auto& requested = cluster.requested(resource);
    const auto& allocatable = nodes.allocatable(resource);
    nodes.present().for_each([&](NodeId node) {
      auto& use = uses[{nodes[node].pool(), resource}];
      add_amount(use.requested, requested[node]);
      add_amount(use.allocatable, allocatable[node]);
    });
  }
  return uses;
}

void report_headroom(const PoolUses& before, Cluster& cluster, const SimulationSettings& settings,
                     const HeadroomLimits& limits, CheckResult& result) {
  const auto rises = rises_of(result.outcomes);
  if (cluster.nodes().size() == 0 || cluster.coverage().hides("Pod")) {
    if (!limits.error) return;
    result.has_unknowns = true;
    result.findings.push_back({.rule = "not-evaluated",
                               .severity = Severity::Note,
                               .message = "--max-utilization was not checked, since it needs all nodes and pods"});
    return;
  }
  const auto after = pool_uses(cluster);
  std::vector<Value> listed;
  for (const auto& [key, rise] : rises) {
    const auto* was = find_in(before, key);
    Figures figures{key.first, key.second, was != nullptr ? *was : PoolUse(), after.at(key), 0, false};
    if (figures.after.requested < figures.before.requested) continue;
    figures.peak =
        std::max(std::min(figures.after.requested + rise.surge, figures.after.allocatable), figures.after.requested);
    if (figures.peak == figures.before.requested) continue;
    if (const auto ceiling = autoscaler::ceiling_of(autoscaler_context(cluster, settings), key.first)) {
      if (std::ranges::count(ceiling->amounts, key.second, &Amount::resource) == 0) continue;
      figures.before.allocatable = figures.after.allocatable =
          std::max(amount_of(ceiling->amounts, key.second), figures.after.allocatable);
      figures.is_of_limit = true;
    }
    listed.push_back(figures.json());

    const auto highest = percent(figures.peak, figures.after.allocatable);
    const bool fails = limits.error && highest > *limits.error;
    if (!fails && highest <= limits.warning) continue;
    auto finding = headroom_finding(figures, fails ? *limits.error : limits.warning, after.size() == 2);
    const auto& outcome = result.outcomes[rise.slot];
    finding.severity = fails ? Severity::Error : Severity::Warning;
    finding.object = name_of(outcome.applied.manifest);
    finding.slot = rise.slot;
    add_label(finding, cause_of(outcome, key.second, rise.largest));
    result.findings.push_back(std::move(finding));
  }
  result.extra = result.extra.with("headroom", Value::array(std::move(listed)));
}

double utilization_of(const Finding& finding, const CheckResult& result) {
  for (const auto& entry : result.extra["headroom"].items()) {
    if (key_of(entry["pool"].text(), entry["resource"].text()) == finding.key)
      return percent(entry["peak"].integer_or(0), entry["total"].integer_or(0));
  }
  return 0;
}

}  // namespace podfit
