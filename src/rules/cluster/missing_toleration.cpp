#include <fmt/core.h>

#include <algorithm>

#include "analysis/placement_edits.hpp"
#include "analysis/proposal.hpp"
#include "base/text.hpp"
#include "rules/cluster/table.hpp"
#include "rules/neighbours.hpp"
#include "workload/controller.hpp"

namespace podfit::rules {
namespace {

/// What sends the pod to those nodes.
Label demand_of(const Subject& subject) {
  const auto& written = value_at(subject.manifest(), subject.pod_spec_path);
  if (const auto& tolerations = written["tolerations"]; !tolerations.empty())
    return {tolerations.span(), "none of these matches the taint"};
  for (const auto& container : subject.containers) {
    for (const auto& [name, limit] : container.written["resources"]["limits"].members()) {
      if (is_extended_resource(name)) return {limit.span(), "only tainted nodes have this"};
    }
  }
  for (const auto& selector : {written["nodeSelector"], written["affinity"]["nodeAffinity"][k_required_terms]}) {
    if (!selector.empty()) return {selector.span(), "this selects only tainted nodes"};
  }
  return {};
}

std::vector<Advice> check_missing_toleration(const Subject& subject) {
  const auto& nodes = subject.around.cluster.nodes();
  const auto& workload = subject.workload();
  const bool is_daemon = subject.kind() == "DaemonSet";
  if (nodes.size() == 0 || workload.scheduled > 0 || (is_daemon && workload.desired > 0) ||
      !subject.pod()["spec"]["nodeName"].empty())
    return {};
  auto spec = PodSpec::decode(subject.pod());
  if (is_daemon) {
    spec.required_nodes =
        NodeSelector::decode(template_of(subject.stored())["spec"]["affinity"]["nodeAffinity"][k_required_terms]);
  }
  // A toleration is no cure for a device that the pod never asked for.
  if (!proposals::injected_resources(subject.pod()).empty()) return {};
  const auto& groups = nodes.taint_groups();
  std::vector<std::int64_t> counts(groups.taints.size());
  suitable_nodes(spec, nodes).for_each([&](NodeId node) { ++counts[groups.group_of[node]]; });

  const bool selects = !spec.node_selector.requirements.empty() || !spec.required_nodes.terms.empty();
  std::vector<Taint> fewest;
  std::int64_t suitable = 0;
  for (std::size_t group = 0; group < counts.size(); ++group) {
    if (counts[group] == 0) continue;
    suitable += counts[group];
    auto taints = groups.taints[group];
    std::erase_if(taints, [&](const Taint& taint) {
      return taint.effect == TaintEffect::PreferNoSchedule || marks_trouble(taint) ||
             tolerates(spec.tolerations, taint);
    });
    if (taints.empty()) return {};
    if (!selects && std::ranges::any_of(taints, guards_control_plane)) continue;
    if (fewest.empty() || std::pair(taints.size(), taints) < std::pair(fewest.size(), fewest))
      fewest = std::move(taints);
  }
  if (fewest.empty()) return {};

  std::vector<std::string> names;
  Cure cure{{}, "it may run on nodes that were set aside for other work"};
  for (const auto& taint : fewest) {
    names.push_back(taint.str());
    cure.edits.push_back({Edit::Kind::Append, subject.pod_spec_path / Path{"tolerations"}, toleration_for(taint)});
  }
  cure.title = "tolerate " + abridged(names);
  return {{.message = fmt::format("{} tainted against it: it does not tolerate {}",
                                  suitable == 1 ? "the one node that has what it asks for is"
                                                : fmt::format("all {} nodes that have what it asks for are", suitable),
                                  abridged(names)),
           .labels = {demand_of(subject)},
           .cure = std::move(cure)}};
}

}  // namespace

const Rule k_missing_toleration{
    .id = "missing-toleration",
    .severity = Severity::Warning,
    .summary = "every node that suits the pod is tainted against it",
    .harm =
        "The nodes that have the labels and resources that the pod asks for are set aside by a taint, and it has no "
        "toleration for that taint. Its pods stay pending, and a DaemonSet silently makes none. A workload with no "
        "replicas yet shows nothing until it is scaled up. Taints that mark a node as unwell or leaving are not "
        "reported.",
    .cure = "Add a toleration for the taint, if the pod is meant for those nodes.",
    .example = R"(apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 0
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
      - name: web
        image: web:1.0
        resources:
          limits: {nvidia.com/gpu: 1}
)",
    .example_cluster = R"(apiVersion: v1
kind: Node
metadata:
  name: gpu-1
  labels: {kubernetes.io/hostname: gpu-1}
spec:
  taints:
  - {key: nvidia.com/gpu, value: present, effect: NoSchedule}
status:
  allocatable: {cpu: "4", memory: 16Gi, pods: "110", nvidia.com/gpu: "1"}
)",
    .check = check_missing_toleration,
    .needs_snapshot = true,
};

}  // namespace podfit::rules
