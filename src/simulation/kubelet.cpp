#include "simulation/kubelet.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "model/hami.hpp"
#include "model/units.hpp"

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
                     readable_amount(name, std::max<std::int64_t>(size - used, 0)), amount_with_unit(name, size))});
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

/// What GKE's device plugin says to more than one slot. With MPS it allows them on a node that has a single card.
std::optional<Failure> gke_slot_error(const Node& node) {
  const auto strategy = node.labels.value_of("cloud.google.com/gke-gpu-sharing-strategy").text();
  const auto clients = parse_integer(node.labels.value_of("cloud.google.com/gke-max-shared-clients-per-gpu").text());
  const bool is_mps = strategy == "mps" && clients && amount_of(node.allocatable, Symbol(hami::k_cards)) > *clients;
  if (!is_mps && strategy != "time-sharing") return std::nullopt;
  return Failure{{},
                 fmt::format("[invalid request for sharing GPU ({}), at most 1 nvidia.com/gpu can be requested on {} "
                             "nodes]",
                             is_mps ? "MPS" : "time-sharing", is_mps ? "multi-GPU" : "GPU"),
                 fmt::format("shares its GPUs (cloud.google.com/gke-gpu-sharing-strategy={})", strategy)};
}

std::optional<Failure> slot_error(const Cluster& cluster, const Node& node, const std::string& resource,
                                  std::int64_t slots) {
  if (amount_of(node.allocatable, Symbol(resource)) == 0 || hami::is_registered(node)) return std::nullopt;
  if (auto error = resource == hami::k_cards ? gke_slot_error(node) : std::nullopt) return error;
  // Where the shared cards have a name of their own, those under the plain name are whole.
  constexpr std::string_view k_renamed = ".shared";
  if (amount_of(node.allocatable, Symbol(resource + std::string(k_renamed))) > 0) return std::nullopt;
  const bool is_renamed = resource.ends_with(k_renamed);
  const auto prefix = resource.substr(0, resource.size() - (is_renamed ? k_renamed.size() : 0));
  const auto strategy = node.labels.value_of(prefix + ".sharing-strategy").text();
  const auto replicas = parse_integer(node.labels.value_of(prefix + ".replicas").text());
  const bool is_shared = is_renamed || (replicas ? *replicas > 1 : strategy == "mps" || strategy == "time-slicing");
  if (!is_shared || (strategy != "mps" && !cluster.gpu_settings().fails_requests_greater_than_one)) return std::nullopt;
  return Failure{{},
                 fmt::format("invalid allocation request for {}: invalid request: maximum request size for shared "
                             "resources is 1; found {}",
                             quote(resource), slots),
                 strategy == "mps" ? "shares its GPUs with MPS"
                                   : "time-slices its GPUs, and the settings say failRequestsGreaterThanOne"};
}

}  // namespace

std::optional<Refusal> shared_slot_refusal(const Cluster& cluster, const Value& pod, NodeId node) {
  if (node == k_no_node) return std::nullopt;
  const auto& host = cluster.nodes()[node];
  for (const auto& container : all_containers(pod["spec"])) {
    for (const auto& [resource, limit] : container["resources"]["limits"].members()) {
      const auto slots = resource.starts_with("nvidia.com/") ? quantity_of(limit).value() : 0;
      const auto error = slots > 1 ? slot_error(cluster, host, resource, slots) : std::nullopt;
      if (!error) continue;
      return Refusal{.plugin = "kubelet",
                     .message = fmt::format("UnexpectedAdmissionError: Pod was rejected: Allocate failed due to rpc "
                                            "error: code = Unknown desc = {}, which is unexpected",
                                            error->message),
                     .culprits = {{limit, "a container may have only one slot of a shared GPU"}},
                     .facts = {{host.name.str(), error->detail}},
                     .help =
                         "ask for 1, or select nodes with whole cards: the scheduler counts only slots, so each "
                         "new pod is placed and then fails"};
    }
  }
  return std::nullopt;
}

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
