#include "scheduler/diagnosis.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <map>

#include "base/text.hpp"
#include "scheduler/cycle.hpp"

namespace podfit {

bool Blocker::is_permanent() const { return std::ranges::any_of(causes, &Cause::permanent); }

namespace scheduler {
namespace {

std::size_t node_count(const Nodes& nodes) { return nodes.present().count(); }

/// Each node reports only its first failing filter.
void add_sentence(Cycle& cycle, Diagnosis& diagnosis) {
  const auto total = node_count(cycle.context().nodes());
  std::map<std::pair<const Filter*, int>, std::size_t> counts;
  std::size_t filtered = 0;
  cycle.candidates().for_each([&](NodeId node) {
    ++filtered;
    const auto failure = cycle.first_failure(node);
    diagnosis.fits = diagnosis.fits || !failure;
    for (auto bits = failure.reasons; bits != 0; bits &= bits - 1) ++counts[{failure.filter, std::countr_zero(bits)}];
  });
  std::vector<std::string> parts;
  parts.reserve(counts.size() + 1);
  for (const auto& [key, count] : counts) parts.push_back(fmt::format("{} {}", count, key.first->reason(key.second)));
  if (filtered < total)
    parts.push_back(fmt::format("{} node(s) didn't satisfy plugin(s) [NodeAffinity]", total - filtered));
  std::ranges::sort(parts);
  diagnosis.message = fmt::format("0/{} nodes are available: {}.", total, join(parts, ", "));
}

std::vector<Cause> causes_on(Cycle& cycle, NodeId node) {
  std::vector<Cause> causes;
  if (cycle.is_gated()) {
    causes.push_back({.detail = "waits until its scheduling gates are removed: " + abridged(cycle.context().spec.gates),
                      .plugin = "SchedulingGates"});
  }
  if (cycle.rejection()) causes.push_back(cycle.rejection()->cause);
  cycle.suppose_nominated(node, 1);
  for (const auto& [name, filter] : cycle.filters()) {
    if (filter->check(node) == 0 || (cycle.rejection() && cycle.rejection()->cause.plugin == name)) continue;
    for (auto& cause : filter->explain(node)) {
      cause.plugin = name;
      causes.push_back(std::move(cause));
    }
  }
  cycle.suppose_nominated(node, -1);
  return causes;
}

/// Nodes are grouped by integers, and only the nearest of each group is put into words.
std::vector<Blocker> find_blockers(Cycle& cycle) {
  const auto& nodes = cycle.context().nodes();
  const auto& ranks = nodes.name_order().ranks;
  using Member = std::pair<double, NodeId>;
  std::map<std::vector<std::uint64_t>, std::vector<Member>> groups;
  std::vector<std::uint64_t> key;
  const auto considered = cycle.pod().pinned_to != k_no_node ? cycle.candidates() : nodes.present();
  considered.for_each([&](NodeId node) {
    key.clear();
    double distance = 0;
    cycle.suppose_nominated(node, 1);
    for (const auto& each : cycle.filters()) {
      const bool fails = each.filter->check(node) != 0;
      key.push_back(fails ? each.filter->signature(node) + 1 : 0);
      if (fails) distance += each.filter->distance(node);
    }
    cycle.suppose_nominated(node, -1);
    groups[key].emplace_back(distance, node);
  });

  std::vector<std::pair<double, Blocker>> found;
  for (auto& entry : groups) {
    auto& members = entry.second;
    std::ranges::sort(members, {}, [&](const Member& each) { return std::pair(each.first, ranks[each.second]); });
    Blocker blocker{{}, causes_on(cycle, members.front().second)};
    for (const auto& member : members) blocker.nodes.push_back(nodes[member.second].name);
    if (!blocker.causes.empty()) found.emplace_back(members.front().first, std::move(blocker));
  }
  std::ranges::sort(found, {}, [](const auto& each) {
    return std::tuple(each.second.causes.size(), each.second.is_permanent(), each.first, each.second.nodes.front());
  });
  std::vector<Blocker> blockers;
  blockers.reserve(found.size());
  for (auto& each : found) blockers.push_back(std::move(each.second));
  return blockers;
}

/// The nodes that only their size or their pods rule out, or else all of them.
std::vector<NodeId> usable_nodes(const std::vector<Blocker>& blockers, const Nodes& nodes) {
  const auto rules_out = [](const Cause& cause) { return cause.permanent && cause.kind != Cause::Kind::Resource; };
  const auto is_usable = [&](const Blocker& blocker) { return std::ranges::none_of(blocker.causes, rules_out); };
  const bool any = std::ranges::any_of(blockers, is_usable);
  std::vector<NodeId> usable;
  for (const auto& blocker : blockers) {
    if (any && !is_usable(blocker)) continue;
    for (const auto name : blocker.nodes) usable.push_back(nodes.find(name));
  }
  return usable;
}

/// Says so if a request is larger than any of the nodes, or if only the nodes together have the room.
std::optional<std::string> remark_on(const Context& context, const Amount& need, const std::vector<NodeId>& nodes) {
  const auto name = need.resource.text();
  const auto& sizes = context.nodes().allocatable(need.resource);
  const auto& requested = context.cluster.requested(need.resource);
  const auto shown = [&](std::int64_t amount) { return readable_amount(name, amount); };
  const bool is_all = nodes.size() == node_count(context.nodes());
  const auto* scope = is_all ? "" : " that it may use";
  const auto largest = std::ranges::max(nodes, {}, [&](NodeId node) { return sizes[node]; });
  if (sizes[largest] == 0) return fmt::format("No node{} offers {}.", scope, name);
  if (sizes[largest] < need.amount) {
    return fmt::format("The {} request is larger than any node{}: the largest, {}, has {}.", name, scope,
                       context.nodes()[largest].name.text(), shown(sizes[largest]));
  }
  std::int64_t total = 0;
  std::int64_t most = 0;
  for (const auto node : nodes) {
    const auto free = std::max<std::int64_t>(sizes[node] - requested[node], 0);
    total = std::min(total + free, INT64_MAX / 2);
    most = std::max(most, free);
  }
  if (most >= need.amount || total < need.amount) return std::nullopt;
  return fmt::format("{} {} of {} free in all, but no single node has more than {}.",
                     is_all ? "The cluster has" : "The nodes that it may use have", shown(total), name, shown(most));
}

}  // namespace

Diagnosis diagnose(Cycle& cycle) {
  const auto& context = cycle.context();
  Diagnosis diagnosis;
  if (cycle.is_gated()) {
    diagnosis.message = "Scheduling is blocked due to non-empty scheduling gates";
  } else if (node_count(context.nodes()) == 0) {
    diagnosis.message = "no nodes available to schedule pods";
  } else if (cycle.rejection()) {
    diagnosis.message =
        fmt::format("0/{} nodes are available: {}.", node_count(context.nodes()), cycle.rejection()->message);
  } else {
    add_sentence(cycle, diagnosis);
  }
  diagnosis.blockers = find_blockers(cycle);
  const auto usable = usable_nodes(diagnosis.blockers, context.nodes());
  for (const auto& need : context.spec.amounts) {
    const auto lacks_it = [&](const Blocker& blocker) {
      return std::ranges::count(blocker.causes, need.resource, &Cause::resource) > 0;
    };
    if (std::ranges::none_of(diagnosis.blockers, lacks_it) ||
        context.profile.ignored_resources.contains(need.resource.text()))
      continue;
    if (auto remark = remark_on(context, need, usable)) diagnosis.remarks.push_back(std::move(*remark));
  }
  return diagnosis;
}

}  // namespace scheduler
}  // namespace podfit
