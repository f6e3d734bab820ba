#include "simulation/kubelet.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace podfit {
namespace {

struct Failure {
  std::string reason;
  std::string message;
  std::string detail;
};

Failure failed_predicate(const char* name, const char* words, std::string detail) {
  return {name, fmt::format("Predicate {} failed: {}", name, words), std::move(detail)};
}

void check_resources(const Cluster& cluster, const PodSpec& spec, NodeId node, std::vector<Failure>& failures) {
  auto needs = spec.amounts;
  std::ranges::stable_sort(needs, {}, [](const Amount& need) {
    constexpr std::string_view k_order[] = {"pods", "cpu", "memory", "ephemeral-storage"};
    return std::ranges::find(k_order, need.resource.text()) - k_order;
  });
  for (const auto& [resource, amount] : needs) {
    const auto name = resource.text();
    const auto size = cluster.nodes().allocatable(resource)[node];
    const auto used = cluster.requested(resource)[node];
    // An extended resource that the node does not have at all is taken to be the cluster's, and is not checked.
    if (amount <= size - used || (size == 0 && is_extended_resource(name))) continue;
    failures.push_back(
        {fmt::format("OutOf{}", name),
         fmt::format("Node didn't have enough resource: {}, requested: {}, used: {}, capacity: {}", name, amount, used,
                     size),
         fmt::format("{}: needs {}, {} free of {}", name, readable_amount(name, amount),
                     readable_amount(name, std::max<std::int64_t>(size - used, 0)), readable_amount(name, size))});
  }
}

void check_ports(const Cluster& cluster, const PodSpec& spec, NodeId node, std::vector<Failure>& failures) {
  for (const auto& port : spec.host_ports) {
    for (const auto other : cluster.pods_on(node)) {
      if (std::ranges::none_of(cluster.spec_of(other).host_ports,
                               [&](const HostPort& theirs) { return port.conflicts_with(theirs); }))
        continue;
      failures.push_back(
          failed_predicate("NodePorts", "node(s) didn't have free ports for the requested pod ports",
                           fmt::format("host port {} is taken by pod {}", port.port, cluster.full_name(other))));
    }
  }
}

}  // namespace

std::optional<Refusal> kubelet_refusal(const Cluster& cluster, const Value& pod, const PodSpec& spec, NodeId node) {
  const auto& host = cluster.nodes()[node];
  std::vector<Failure> failures;
  const auto* system = host.labels.find(Symbol("kubernetes.io/os"));
  if (const auto& wanted = pod["spec"]["os"]["name"]; wanted && system != nullptr && *system != wanted.text()) {
    failures.push_back(
        {"PodOSNotSupported", "Failed to admit pod as the OS field doesn't match node OS", "runs " + system->str()});
  }
  check_resources(cluster, spec, node, failures);
  if (!spec.node_selector.matches(host.labels) || !spec.required_nodes.matches(host)) {
    failures.push_back(failed_predicate(
        "NodeAffinity", "node(s) didn't match Pod's node affinity/selector",
        "needs " + (spec.required_nodes.matches(host) ? spec.node_selector.str() : spec.required_nodes.str())));
  }
  check_ports(cluster, spec, node, failures);
  for (const auto& taint : host.taints) {
    if (taint.effect != TaintEffect::NoExecute || tolerates(spec.tolerations, taint)) continue;
    failures.push_back(failed_predicate("TaintToleration", "node(s) had taints that the pod didn't tolerate",
                                        "taint " + taint.str() + " is not tolerated"));
  }
  if (failures.empty()) return std::nullopt;

  Refusal refusal{"kubelet",
                  fmt::format("{}: Pod was rejected: {}", failures.front().reason, failures.front().message)};
  refusal.culprits.push_back(
      {pod["spec"]["nodeName"], "this skips the scheduler, so the node's kubelet has the last word"});
  for (auto& failure : failures) refusal.facts.push_back({host.name.str(), std::move(failure.detail)});
  return refusal;
}

}  // namespace podfit
