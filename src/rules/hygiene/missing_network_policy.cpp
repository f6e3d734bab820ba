#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "rules/hygiene/neighbours.hpp"
#include "rules/hygiene/table.hpp"

namespace podfit::rules {
namespace {

std::optional<Cure> adding_policy(const Subject& subject) {
  const auto& manifest = subject.manifest();
  const auto& labels =
      subject.kind() == "Pod" ? manifest["metadata"]["labels"] : manifest["spec"]["selector"]["matchLabels"];
  const auto name = fmt::format("{}-{}", subject.name(), lowercase(manifest["kind"].text()));
  constexpr std::size_t k_longest_name = 253;
  if (labels.empty() || subject.name().empty() || name.size() > k_longest_name ||
      subject.around.cluster.objects().find("NetworkPolicy", subject.namespace_name(), name))
    return std::nullopt;
  const auto own_namespace = Value().with("from", Value::array({Value().with("podSelector", Value::object())}));
  const auto policy = Value()
                          .with("apiVersion", Value::string("networking.k8s.io/v1"))
                          .with("kind", Value::string("NetworkPolicy"))
                          .with({"metadata", "name"}, Value::string(name))
                          .with({"metadata", "namespace"}, Value::string(subject.namespace_name()))
                          .with({"spec", "podSelector", "matchLabels"}, labels)
                          .with({"spec", "ingress"}, Value::array({own_namespace}));
  return Cure{fmt::format("add a NetworkPolicy that admits only namespace {}", subject.namespace_name()),
              "all other clients are cut off, ingress controllers and monitoring included",
              {},
              {policy}};
}

std::vector<Advice> check_missing_network_policy(const Subject& subject) {
  const auto& cluster = subject.around.cluster;
  if (!cluster.saw("NetworkPolicy") || cluster.coverage().hides("NetworkPolicy", subject.namespace_name()) ||
      subject.pod()["spec"]["hostNetwork"].is_true() || hygiene::may_be_isolated(subject))
    return {};
  const auto has_ports = [](const WrittenContainer& each) { return !each.admitted["ports"].empty(); };
  if (std::ranges::none_of(subject.containers, has_ports) && hygiene::served_ports(subject, subject.pod()).empty())
    return {};
  return {{.message = "no NetworkPolicy limits who can connect to its pods",
           .labels = {},
           .cure = adding_policy(subject),
           .help = "list its real clients under the policy's ingress"}};
}

}  // namespace

const Rule k_missing_network_policy{
    .id = "missing-network-policy",
    .severity = Severity::Note,
    .summary = "any pod in the cluster can connect to a pod",
    .harm =
        "Until a NetworkPolicy for ingress selects a pod, it accepts connections from every namespace. The rule "
        "speaks only if the snapshot holds NetworkPolicies. It is quiet for a pod with no ports and no Service, for "
        "`hostNetwork`, where they do not apply, and for clusters with policies of a network plugin's own kinds, "
        "which podfit does not read.",
    .cure =
        "Add a NetworkPolicy that admits only the pod's clients, or one that denies ingress to the whole namespace.",
    .example = R"(apiVersion: v1
kind: Pod
metadata:
  name: web
  labels: {app: web}
spec:
  containers:
    - name: app
      image: web:1.4
      ports:
        - containerPort: 8080
)",
    .example_cluster = R"(apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: db
  namespace: default
spec:
  podSelector:
    matchLabels: {app: db}
)",
    .check = check_missing_network_policy,
    .needs_snapshot = true,
};

}  // namespace podfit::rules
