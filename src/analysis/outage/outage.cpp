#include "analysis/outage/outage.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"

namespace podfit::outage {
namespace {

using Groups = std::map<std::string, std::vector<NodeId>>;

Groups grouped(const Nodes& nodes, std::string_view (*key_of)(const Node&)) {
  Groups groups;
  for (NodeId id = 0; id < nodes.size(); ++id) {
    if (const auto key = key_of(nodes[id]); !key.empty()) groups[std::string(key)].push_back(id);
  }
  return groups;
}

Error no_such(std::string_view what, const std::string& name, const Groups& groups) {
  std::vector<std::string> names;
  for (const auto& entry : groups) names.push_back(entry.first);
  const auto meant = nearest(name, std::vector<std::string_view>(names.begin(), names.end()));
  auto hint = names.empty() ? fmt::format("no node has a {} label", what) : "the cluster has " + abridged(names, 6);
  if (meant) hint = "did you mean " + quote(*meant) + '?';
  return {fmt::format("there is no {} {}; {}", what, quote(name), hint)};
}

}  // namespace

std::int64_t Played::missing() const {
  std::int64_t sum = 0;
  for (const auto& harm : harms) sum += harm.is_unrecoverable() ? harm.missing : 0;
  return sum;
}

std::int64_t Played::downtimes() const { return std::ranges::count(harms, true, &Harm::has_downtime); }

Result<std::vector<Scenario>> find_scenarios(const Cluster& cluster, const Request& request) {
  const auto& nodes = cluster.nodes();
  const struct {
    std::string_view what;
    const std::vector<std::string>& names;
    Groups groups;
  } kinds[] = {{"node", request.nodes, grouped(nodes, [](const Node& node) { return node.name.text(); })},
               {"zone", request.zones, grouped(nodes, [](const Node& node) { return node.zone().text(); })},
               {"pool", request.pools, grouped(nodes, [](const Node& node) { return node.pool().text(); })}};
  std::vector<Scenario> scenarios;
  std::vector<std::string> parts;
  std::vector<NodeId> named;
  for (const auto& [what, names, groups] : kinds) {
    for (const auto& name : std::set(names.begin(), names.end())) {
      const auto* members = find_in(groups, name);
      if (members == nullptr) return fail(no_such(what, name, groups));
      parts.push_back(fmt::format("{} {}", what, name));
      named.insert(named.end(), members->begin(), members->end());
    }
  }
  if (!parts.empty()) scenarios.push_back({abridged(parts, 4), std::move(named), request.zones});
  for (const auto& [what, names, groups] : std::span(kinds).first(parts.empty() ? 2 : 0)) {
    // No cluster outlives its only zone, and nobody expects it to.
    if (what == "zone" && groups.size() < 2) continue;
    for (const auto& [name, members] : groups) {
      scenarios.push_back({fmt::format("{} {}", what, name), members});
      if (what == "zone") scenarios.back().zones.emplace_back(name);
    }
  }
  for (auto& each : scenarios) {
    std::ranges::sort(each.nodes, {}, [&](NodeId id) { return nodes[id].name.text(); });
    each.nodes.erase(std::ranges::unique(each.nodes).begin(), each.nodes.end());
  }
  return scenarios;
}

}  // namespace podfit::outage
