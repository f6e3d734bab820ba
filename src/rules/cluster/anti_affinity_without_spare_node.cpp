#include <fmt/core.h>

#include <algorithm>

#include "autoscaler/autoscaler.hpp"
#include "rules/cluster/table.hpp"
#include "rules/neighbours.hpp"
#include "simulation/run.hpp"

namespace podfit::rules {
namespace {

constexpr Threshold k_anti_affinity_without_spare_node_thresholds[] = {
    {"spare", 1, "How many eligible nodes or zones must be left over."}};

bool repels_own_pods(const PodTerm& term, const Subject& subject) {
  const Symbol own(subject.namespace_name());
  return term.selector.matches(Labels(subject.pod()["metadata"]["labels"])) &&
         (!term.names_namespaces() || std::ranges::count(term.namespaces, own) > 0 ||
          term.namespace_selector.matches(subject.around.cluster.namespace_labels(own)));
}

/// Whether an autoscaler can add a node to each pool that was asked about.
struct GrowingPools {
  explicit GrowingPools(const Surroundings& /*around*/) {}
  std::map<Symbol, bool> known;
};

bool may_get_another(const NodeSet& eligible, const Surroundings& around) {
  bool any = false;
  eligible.for_each([&](NodeId node) {
    if (any) return;
    const auto pool = around.cluster.nodes()[node].pool();
    const auto [entry, is_new] = around.shared<GrowingPools>().known.try_emplace(pool);
    if (is_new)
      entry->second = autoscaler::ceiling_of(autoscaler_context(around.cluster, around.settings), pool).has_value();
    any = entry->second;
  });
  return any;
}

std::vector<Advice> check_anti_affinity_without_spare_node(const Subject& subject) {
  const auto& nodes = subject.around.cluster.nodes();
  const auto written = written_anti_affinity(subject)[k_required_terms].items();
  if (written.empty() || nodes.size() == 0 || !is_replicated(subject.kind())) return {};
  const auto replicas = std::max(subject.workload().desired, neighbours_of(subject).fewest_replicas(subject.stored()));
  const auto spec = PodSpec::decode(subject.pod());
  if (replicas < 2 || spec.anti_affinity.size() != written.size()) return {};

  const auto eligible = eligible_nodes(spec, nodes);
  std::vector<Advice> found;
  std::set<Symbol> seen;
  for (std::size_t index = 0; index < written.size(); ++index) {
    const auto& term = spec.anti_affinity[index];
    if (!repels_own_pods(term, subject) || !seen.insert(term.topology_key).second) continue;
    const auto& topology = nodes.topology(term.topology_key);
    std::vector<bool> is_eligible(topology.values.size() + 1);
    eligible.for_each([&](NodeId node) { is_eligible[topology.domain_of[node]] = true; });
    const auto domains = std::count(is_eligible.begin(), is_eligible.end(), true);
    // A node without the label takes any number of them. Too few domains is a predicted failure already.
    if (is_eligible[0] || domains == 0 || (domains < replicas && subject.workload().verdict == Verdict::Pending))
      continue;
    if (static_cast<double>(domains - replicas) >= subject.threshold("spare")) continue;
    const auto key = term.topology_key.text();
    // A new node is a new host, but it is in a zone that is there already.
    if (key == "kubernetes.io/hostname" && may_get_another(eligible, subject.around)) continue;
    const auto noun = key == "kubernetes.io/hostname" ? "node" : key.substr(key.find('/') + 1);
    found.push_back(
        {.message = fmt::format("its {} replicas each need their own {}, and it may use only {}: {}", replicas, noun,
                                domains, domains > replicas ? "too few are spare" : "losing one leaves a pod pending"),
         .labels = {{written[index]["topologyKey"].span()}},
         .key = std::string(key),
         .cure = prefer_anti_affinity(subject, index)});
  }
  return found;
}

}  // namespace

const Rule k_anti_affinity_without_spare_node{
    .id = "anti-affinity-without-spare-node",
    .severity = Severity::Warning,
    .summary = "required anti-affinity leaves no node to spare",
    .harm =
        "Each replica needs a node or zone of its own, and all that it may use are taken. When one is drained or "
        "fails, its pod stays pending, and a rollout that starts a new pod before it stops an old one never moves. "
        "Nodes that the pod does not select, tolerate or fit on are not counted. It is quiet where an autoscaler can "
        "add one.",
    .cure = "Make the anti-affinity preferred, or keep one more eligible node or zone than there are replicas.",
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
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - topologyKey: kubernetes.io/hostname
            labelSelector:
              matchLabels: {app: web}
      containers:
      - name: web
        image: web:1.0
)",
    .example_cluster = R"(apiVersion: v1
kind: Node
metadata:
  name: node-1
  labels: {kubernetes.io/hostname: node-1}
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
    .check = check_anti_affinity_without_spare_node,
    .thresholds = k_anti_affinity_without_spare_node_thresholds,
    .needs_snapshot = true,
};

}  // namespace podfit::rules
