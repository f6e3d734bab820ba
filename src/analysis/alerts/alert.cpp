#include "analysis/alerts/alert.hpp"

#include <fmt/core.h>

#include <cctype>

#include "base/text.hpp"
#include "usage/patterns.hpp"

namespace podfit::alerts {

std::string Fitting::lacking(std::initializer_list<std::string_view> metrics) const {
  for (const auto metric : metrics) {
    if (!inventory.may_have(metric)) return fmt::format("Prometheus has no {}. {}", metric, how_to_export(metric));
  }
  return {};
}

std::string Fitting::state(std::string vector, std::initializer_list<std::string_view> labels) const {
  for (const auto label : labels) {
    const auto renamed = fmt::format("exported_{}", label);
    const auto* const witness = label == "node"        ? "kube_node_status_allocatable"
                                : label == "container" ? "kube_pod_container_status_restarts_total"
                                                       : "kube_pod_status_phase";
    if (inventory.shows_label(witness, renamed)) vector = relabelled(std::move(vector), label, renamed);
  }
  return vector;
}

std::string Fitting::served(std::string vector, std::string_view metric) const {
  vector = relabelled(
      std::move(vector), "namespace",
      inventory.pick_label(metric, {"namespace", "kubernetes_namespace", "k8s_namespace_name", "namespace_name"},
                           "namespace"));
  return relabelled(std::move(vector), "pod",
                    inventory.pick_label(metric, {"pod", "kubernetes_pod_name", "k8s_pod_name", "pod_name"}, "pod"));
}

std::string Fitting::held_requests(std::span<const std::string> resources) const {
  std::vector<std::string> names;
  for (const auto& each : resources) names.push_back(sanitized(each));
  const auto requests = selecting("kube_pod_container_resource_requests", "resource=~" + usage::any_of_literal(names));
  // The inner `max` keeps a second replica of the exporter from counting twice.
  return fmt::format(R"(sum by (namespace, pod, node, resource) (
  max by (namespace, pod, container, node, resource) ({})
)
and on (namespace, pod) {} == 1
and on (node) {})",
                     state(requests, {"namespace", "pod", "container", "node"}),
                     state(R"(kube_pod_status_phase{phase=~"Pending|Running"})", {"namespace", "pod"}),
                     state("kube_node_status_allocatable", {"node"}));
}

std::string relabelled(std::string vector, std::string_view to, std::string_view from) {
  if (to == from) return vector;
  return fmt::format(R"-(label_replace({}, "{}", "$1", "{}", "(.*)"))-", vector, to, from);
}

std::string sanitized(std::string_view name) {
  std::string text(name);
  for (auto& each : text) {
    if (std::isalnum(static_cast<unsigned char>(each)) == 0) each = '_';
  }
  return text;
}

std::string selecting(std::string_view metric, std::string_view matchers) {
  return fmt::format("{}{{{}}}", metric, matchers);
}

std::string indented(std::string_view lines) {
  std::string text;
  for (const char each : lines) (text += each) += each == '\n' ? "  " : "";
  return text;
}

}  // namespace podfit::alerts
