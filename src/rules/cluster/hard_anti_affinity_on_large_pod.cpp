#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "rules/cluster/table.hpp"
#include "rules/neighbours.hpp"

namespace podfit::rules {
namespace {

constexpr Threshold k_hard_anti_affinity_on_large_pod_thresholds[] = {
    {"share", 0.5, "The share of a node's CPU, memory or devices from which a pod is large."}};

constexpr std::string_view k_reason = "podfit/anti-affinity-reason";

/// Whether a comment ends the line at `offset`, after nothing but a key or closing brackets.
bool has_comment_after(std::string_view text, std::size_t offset) {
  const auto stop = text.find_first_of("#\n\"'", offset);
  return stop != std::string_view::npos && text[stop] == '#';
}

bool is_commented(Span span) {
  if (!span) return false;
  const auto line = span.file->position(span.begin).line;
  return has_comment_after(span.file->text(), span.begin) ||
         (line > 1 && trim(span.file->line(line - 1)).starts_with('#'));
}

bool has_reason(const Subject& subject) {
  if (!subject.stored()["metadata"]["annotations"][k_reason].empty() ||
      !subject.pod()["metadata"]["annotations"][k_reason].empty())
    return true;
  const auto& affinity = value_at(subject.manifest(), subject.pod_spec_path)["affinity"];
  const auto& rule = affinity["podAntiAffinity"];
  const auto terms = rule[k_required_terms].span();
  if (!terms) return false;
  // No label or topology key may hold a '#', so within the terms it starts a comment.
  const auto text = terms.file->text();
  return text.substr(terms.begin, terms.end - terms.begin).find('#') != std::string_view::npos ||
         (text[terms.end - 1] != '\n' && has_comment_after(text, terms.end)) || is_commented(terms) ||
         is_commented(rule.span()) ||
         (affinity.members().front().key == "podAntiAffinity" && is_commented(affinity.span()));
}

std::vector<Advice> check_hard_anti_affinity_on_large_pod(const Subject& subject) {
  const auto& nodes = subject.around.cluster.nodes();
  const auto& terms = written_anti_affinity(subject)[k_required_terms];
  if (terms.empty() || nodes.size() == 0 || subject.kind() == "DaemonSet" || has_reason(subject)) return {};
  const auto spec = PodSpec::decode(subject.pod());
  const auto eligible = eligible_nodes(spec, nodes);
  double most = 0;
  std::string size;
  for (const auto& need : spec.amounts) {
    const auto& sizes = nodes.allocatable(need.resource);
    std::int64_t largest = 0;
    eligible.for_each([&](NodeId node) { largest = std::max(largest, sizes[node]); });
    if (largest == 0 || need.resource == "pods") continue;
    const auto share = static_cast<double>(need.amount) / static_cast<double>(largest);
    if (share <= most) continue;
    most = share;
    const auto name = need.resource.text();
    size = fmt::format("{:.0f}% of the largest node that it may use ({} {} of {})", share * 100, name,
                       readable_amount(name, need.amount), readable_amount(name, largest));
  }
  if (size.empty() || most < subject.threshold("share")) return {};
  return {
      {.message = fmt::format("a pod needs {}, and required anti-affinity rules out nodes that have the room", size),
       .labels = {{terms.span()}},
       .cure = prefer_anti_affinity(subject),
       .help =
           fmt::format("if it must be required, say why in a comment above it, or in the annotation {}", k_reason)}};
}

}  // namespace

const Rule k_hard_anti_affinity_on_large_pod{
    .id = "hard-anti-affinity-on-large-pod",
    .severity = Severity::Warning,
    .summary = "required anti-affinity on a pod that needs much of a node",
    .harm =
        "Few nodes ever have room for a large pod, and required anti-affinity rules out some of those few. The pod "
        "then stays pending after a drain or during a rollout although the cluster has the capacity. Its size is "
        "measured against the largest node that it may use. The rule is quiet if a reason is written down: a comment "
        "on or just above the anti-affinity, or the annotation `podfit/anti-affinity-reason` on the object or its "
        "template.",
    .cure = "Make the anti-affinity preferred, or write down why it must be required.",
    .example = R"(apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 1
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
        resources:
          requests: {cpu: "3"}
)",
    .example_cluster = R"(apiVersion: v1
kind: Node
metadata:
  name: node-1
  labels: {kubernetes.io/hostname: node-1}
status:
  allocatable: {cpu: "4", memory: 16Gi, pods: "110"}
)",
    .check = check_hard_anti_affinity_on_large_pod,
    .thresholds = k_hard_anti_affinity_on_large_pod_thresholds,
    .needs_snapshot = true,
};

}  // namespace podfit::rules
