#include "analysis/incomplete_nodes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "analysis/failures.hpp"
#include "base/text.hpp"
#include "model/kinds.hpp"

namespace podfit {
namespace {

/// Each with a usual value.
using Reported = std::pair<std::string_view, std::string_view>;

constexpr Reported k_kubelet_labels[] = {{"kubernetes.io/hostname", "<its name>"},
                                         {"kubernetes.io/os", "linux"},
                                         {"kubernetes.io/arch", "amd64"},
                                         {"beta.kubernetes.io/os", "linux"},
                                         {"beta.kubernetes.io/arch", "amd64"}};
constexpr Reported k_kubelet_resources[] = {
    {"cpu", "\"4\""}, {"memory", "16Gi"}, {"pods", "\"110\""}, {"ephemeral-storage", "100Gi"}};

/// The labels without which a node is of no use to the pod, or to one of its alternatives if none is met.
std::set<Symbol> demanded_labels(const PodSpec& spec, const Nodes& nodes) {
  std::set<Symbol> keys;
  const auto add = [&](const std::vector<Requirement>& requirements) {
    for (const auto& each : requirements) {
      if (!each.matches(Labels())) keys.insert(each.key);
    }
  };
  add(spec.node_selector.requirements);
  if (nodes.matching(spec.required_nodes).count() == 0) {
    for (const auto& term : spec.required_nodes.terms) add(term.labels);
  }
  for (const auto& term : spec.affinity) keys.insert(term.topology_key);
  for (const auto& constraint : spec.spread) {
    if (constraint.required) keys.insert(constraint.topology_key);
  }
  return keys;
}

}  // namespace

std::string incomplete_nodes_help(const Value& pod, const Nodes& nodes) {
  if (!pod || nodes.size() == 0) return {};
  // As a DaemonSet's pod, it would be decoded without its node affinity.
  const auto spec = PodSpec::decode(pod.without("metadata"));
  const auto demanded = demanded_labels(spec, nodes);
  const auto none_has = [&](const auto& has) {
    return std::ranges::none_of(nodes, [&](const Node& node) { return node.added_by.empty() && has(node); });
  };
  std::vector<std::string> lacking;
  std::vector<std::string> additions;
  for (const auto& [name, usual] : k_kubelet_labels) {
    const Symbol key(name);
    if (!demanded.contains(key) || !none_has([&](const Node& node) { return node.labels.find(key) != nullptr; }))
      continue;
    lacking.push_back(fmt::format("the label {}", name));
    additions.push_back(fmt::format("`{}: {}` to metadata.labels", name, usual));
  }
  for (const auto& [name, usual] : k_kubelet_resources) {
    const Symbol resource(name);
    if (amount_of(spec.amounts, resource) == 0 ||
        !none_has([&](const Node& node) { return amount_of(node.allocatable, resource) > 0; }))
      continue;
    lacking.push_back(fmt::format("status.allocatable.{}", name));
    additions.push_back(fmt::format("`{}: {}` to status.allocatable", name, usual));
  }
  if (lacking.empty()) return {};
  return fmt::format("{}{}, which every kubelet sets; in each Node, add something like {}", k_incomplete_nodes,
                     join(lacking, " or "), abridged(additions, additions.size()));
}

std::vector<Finding> idle_daemon_sets(const std::vector<ObjectOutcome>& outcomes, const Nodes& nodes) {
  std::vector<Finding> findings;
  for (std::size_t slot = 0; slot < outcomes.size(); ++slot) {
    const auto& [applied, workload] = outcomes[slot];
    if (!workload || workload->verdict != Verdict::Runs || workload->desired > 0 ||
        kind_of(applied.manifest) != "DaemonSet")
      continue;
    const auto name = name_of(applied.manifest);
    const auto gaps = incomplete_nodes_help(applied.stored["spec"]["template"], nodes);
    auto& finding = findings.emplace_back(
        Finding{.rule = "daemonset-matches-no-node",
                .severity = gaps.empty() ? Severity::Note : Severity::Warning,
                .message = name.str() + ": its selector, affinity and tolerations match no node, so it has no pods",
                .object = name,
                .help = gaps,
                .slot = slot});
    add_label(finding, name_label(applied.manifest));
  }
  return findings;
}

}  // namespace podfit
