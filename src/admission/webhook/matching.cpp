#include "admission/webhook/matching.hpp"

#include <algorithm>

#include "admission/webhook/gatekeeper.hpp"
#include "admission/webhook/mesh.hpp"
#include "base/text.hpp"
#include "model/hami_cluster.hpp"
#include "model/kinds.hpp"
#include "model/plural.hpp"

namespace podfit::admission {

bool rules_cover(const Value& rules, const Request& request) {
  if (rules.empty()) return false;
  const auto name = name_of(request.object);
  const auto group = api_group(name.api_version);
  const auto plural = plural_of(group, name.kind);
  // `matchPolicy: Equivalent`, the default, makes one version stand for all.
  return std::ranges::any_of(rules.items(), [&](const Value& rule) {
    const auto allows = [&](std::string_view list, std::string_view wanted) {
      return rule[list].contains(wanted) || rule[list].contains("*");
    };
    const auto& resources = rule["resources"];
    return allows("operations", request.old ? "UPDATE" : "CREATE") && allows("apiGroups", group) &&
           (allows("resources", plural) || resources.contains("*/*") || resources.contains(plural + "/*")) &&
           rule["scope"].text() != (name.namespace_name.empty() ? "Namespaced" : "Cluster") &&
           (rule["resourceNames"].empty() || rule["resourceNames"].contains(name.name));
  });
}

bool selects_namespace(const Value& selector, const Request& request) {
  if (selector.empty()) return true;
  if (request.object["kind"].text() == "Namespace") return selects_object(selector, request);
  const auto& home = request.namespace_name;
  if (home.empty() || (!request.namespace_object() && request.cluster.coverage().hides("Namespace", home))) return true;
  return Selector::decode(selector).matches(request.cluster.namespace_labels(Symbol(home)));
}

bool selects_object(const Value& selector, const Request& request) {
  if (selector.empty()) return true;
  const auto decoded = Selector::decode(selector);
  const auto matches = [&](const Value& object) { return decoded.matches(Labels(object["metadata"]["labels"])); };
  return matches(request.object) || (request.old && matches(request.old));
}

std::vector<CalledWebhook> webhooks_called_for(const Request& request, std::string_view kind) {
  std::vector<CalledWebhook> called;
  // Else a broken webhook could never be removed.
  if (api_group(request.object["apiVersion"].text()) == "admissionregistration.k8s.io") return called;
  for (const auto& configuration : request.cluster.objects().list(kind)) {
    for (const auto& webhook : configuration["webhooks"].items()) {
      if (rules_cover(webhook["rules"], request) && selects_namespace(webhook["namespaceSelector"], request) &&
          selects_object(webhook["objectSelector"], request))
        called.push_back({configuration, webhook});
    }
  }
  return called;
}

bool is_modelled_webhook(std::string_view name, const Cluster& cluster) {
  const auto has = [&](std::string_view part) { return name.find(part) != k_nowhere; };
  if (has(".kyverno.svc")) {
    constexpr std::string_view k_kind = "ClusterPolicy.kyverno.io";
    return cluster.shows(k_kind) && !cluster.coverage().hides("Policy.kyverno.io");
  }
  if (name == "validation.gatekeeper.sh") return shows_gatekeeper_constraints(cluster);
  if (name == "mutation.gatekeeper.sh") return shows_gatekeeper_mutators(cluster);
  return name.ends_with(k_istio_webhook) || name == k_linkerd_webhook || name == hami::k_webhook ||
         has(".kserve-webhook-server.") || name.ends_with("webhook.serving.knative.dev");
}

}  // namespace podfit::admission
