#include "admission/webhooks.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"

namespace podfit {
namespace {

bool covers_new_pods(const Value& rule) {
  const auto allows = [&](std::string_view list, std::string_view wanted) {
    return rule[list].contains(wanted) || rule[list].contains("*");
  };
  const auto& resources = rule["resources"];
  return allows("operations", "CREATE") && allows("apiGroups", "") && allows("apiVersions", "v1") &&
         (allows("resources", "pods") || resources.contains("*/*") || resources.contains("pods/*")) &&
         rule["scope"].text() != "Cluster";
}

std::string why_not_called(const Value& configuration, const Value& webhook, const Cluster& cluster, const Value& pod) {
  if (std::ranges::none_of(webhook["rules"].items(), covers_new_pods)) return "its rules do not cover new pods";
  const auto& metadata = pod["metadata"];
  const auto namespace_name = metadata["namespace"].text();
  const auto misses = [&](std::string_view field, const Labels& labels) {
    return webhook[field] && !Selector::decode(webhook[field]).matches(labels);
  };
  if (cluster.shows("Namespace", namespace_name) &&
      misses("namespaceSelector", cluster.namespace_labels(Symbol(namespace_name))))
    return fmt::format("it is for namespaces with {}", Selector::decode(webhook["namespaceSelector"]).str());
  if (misses("objectSelector", Labels(metadata["labels"])))
    return fmt::format("it is for pods with {}", Selector::decode(webhook["objectSelector"]).str());
  const auto pod_time = parse_time(metadata["creationTimestamp"].text());
  const auto its_time = parse_time(configuration["metadata"]["creationTimestamp"].text());
  return pod_time && its_time && *its_time > *pod_time ? "it is newer than the pod" : "";
}

}  // namespace

std::vector<Webhook> mutating_webhooks(const Cluster& cluster, const Value& pod) {
  std::vector<Webhook> found;
  for (const auto& configuration : cluster.objects().list("MutatingWebhookConfiguration")) {
    for (const auto& webhook : configuration["webhooks"].items())
      found.push_back({webhook["name"].str(), why_not_called(configuration, webhook, cluster, pod)});
  }
  return found;
}

std::string called_webhooks(const std::vector<Webhook>& webhooks) {
  std::vector<std::string> names;
  for (const auto& [name, why_not] : webhooks) {
    if (why_not.empty() && std::ranges::count(names, name) == 0) names.push_back(name);
  }
  if (names.empty()) return {};
  return (names.size() == 1 ? "webhook " : "one of the webhooks ") + abridged(names, 5);
}

}  // namespace podfit
