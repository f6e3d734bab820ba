#include <fmt/core.h>

#include <algorithm>

#include "rules/cluster/table.hpp"
#include "rules/neighbours.hpp"
#include "scheduler/scheduler.hpp"

namespace podfit::rules {
namespace {

constexpr std::string_view k_host = "kubernetes.io/hostname";

Cure spread(const Subject& subject, std::int64_t max_skew) {
  auto selector = subject.stored()["spec"]["selector"];
  if (subject.kind() == "ReplicationController") selector = Value::object({{"matchLabels", selector}});
  auto constraint = Value::object({{"maxSkew", Value::integer(max_skew)},
                                   {"topologyKey", Value::string(k_host)},
                                   {"whenUnsatisfiable", Value::string("DoNotSchedule")},
                                   {"nodeTaintsPolicy", Value::string("Honor")},
                                   {"labelSelector", selector}});
  // Without this, the pods that a rollout is about to delete count too.
  if (subject.kind() == "Deployment" || subject.kind() == k_rollout_kind) {
    const auto* hash = subject.kind() == k_rollout_kind ? "rollouts-pod-template-hash" : "pod-template-hash";
    constraint = constraint.with("matchLabelKeys", Value::array({Value::string(hash)}));
  }
  return {"spread its pods over nodes",
          "a pod stays pending while only a node that holds the others has room",
          {{Edit::Kind::Append, subject.pod_spec_path / Path{"topologySpreadConstraints"}, constraint}}};
}

std::vector<Advice> check_replicas_share_a_node(const Subject& subject) {
  const auto& cluster = subject.around.cluster;
  const auto& nodes = cluster.nodes();
  if (nodes.size() < 2 || !is_replicated(subject.kind()) || subject.workload().verdict != Verdict::Runs ||
      subject.workload().desired < 2 || !subject.pod()["spec"]["nodeName"].empty())
    return {};
  const auto pods = neighbours_of(subject).pods_of(kind_and_name(subject.stored()));
  if (pods.size() < 2) return {};
  const auto last = std::ranges::max(pods);
  const auto node = cluster.pod(last).node;
  if (node == k_no_node || std::ranges::any_of(pods, [&](PodId pod) { return cluster.pod(pod).node != node; }))
    return {};
  const auto& spec = cluster.spec_of(last);
  const auto wants_company = [&](const PodTerm& term) {
    return term.topology_key == k_host && term.selector.matches(cluster.shape_of(last).labels);
  };
  const auto* profile = subject.around.settings.scheduler.find(spec.scheduler_name);
  if (profile == nullptr || std::ranges::any_of(spec.affinity, wants_company)) return {};

  Scheduler scheduler(cluster, subject.around.settings.scheduler);
  auto feasible = scheduler.cycle_for(last).rank().nodes();
  feasible.set(node, false);
  const auto others = static_cast<std::int64_t>(feasible.count());
  const auto is_by_host = [](const SpreadConstraint& each) { return each.required && each.topology_key == k_host; };
  Advice advice{fmt::format("all {} replicas run on {}, and go down with it", pods.size(), nodes[node].name.text()),
                {{replicas_span(subject.manifest())}}};
  if (others == 0) {
    advice.help = "no other node can take one of its pods: add a node, free some room, or let it use more nodes";
  } else if (std::ranges::any_of(spec.spread, is_by_host)) {
    advice.help = "check the maxSkew and labelSelector of its spread constraint, and then restart it";
  } else {
    // A full node counts as an empty domain, so a skew of 1 needs a node with room for each replica.
    advice.cure = spread(subject, others + 1 >= std::ssize(pods) ? 1 : std::ssize(pods) - 1);
  }
  return {advice};
}

}  // namespace

const Rule k_replicas_share_a_node{
    .id = "replicas-share-a-node",
    .severity = Severity::Warning,
    .summary = "all replicas run on one node",
    .harm =
        "When that node fails or is drained, every replica goes with it. The scheduler spreads replicas only as a "
        "preference, which a preferred node or a lack of room elsewhere outweighs. The rule is quiet in a cluster of "
        "one node, and for pods that name their node or require each other's company.",
    .cure =
        "Add a topology spread constraint over `kubernetes.io/hostname`, and see that a second node can take the pods.",
    .example = R"(apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 2
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 100
            preference:
              matchExpressions:
              - {key: disk, operator: In, values: [ssd]}
      containers:
      - name: web
        image: web:1.0
)",
    .example_cluster = R"(apiVersion: v1
kind: Node
metadata:
  name: node-1
  labels: {kubernetes.io/hostname: node-1, disk: ssd}
status:
  allocatable: {cpu: "4", memory: 16Gi, pods: "110"}
---
apiVersion: v1
kind: Node
metadata:
  name: node-2
  labels: {kubernetes.io/hostname: node-2}
status:
  allocatable: {cpu: "4", memory: 16Gi, pods: "110"}
)",
    .check = check_replicas_share_a_node,
    .needs_snapshot = true,
};

}  // namespace podfit::rules
