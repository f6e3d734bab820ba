#include "admission/webhook/unmodelled.hpp"

#include <algorithm>

#include "admission/webhook/gatekeeper.hpp"
#include "admission/webhook/matching.hpp"
#include "base/text.hpp"
#include "model/kinds.hpp"

namespace podfit::admission {
namespace {

constexpr std::string_view k_fields_that_place[] = {
    "affinity",         "hostNetwork",       "hostPort",        "nodeName",       "nodeSelector",
    "overhead",         "priorityClassName", "replicas",        "resourceClaims", "resources",
    "runtimeClassName", "schedulerName",     "schedulingGates", "tolerations",    "topologySpreadConstraints"};

void note_called_webhooks(Request& request, std::string_view kind) {
  for (const auto& [configuration, webhook] : webhooks_called_for(request, kind)) {
    const auto& name = webhook["name"];
    if (!is_modelled_webhook(name.text(), request.cluster))
      request.trail.note({"webhook " + name.str(), "podfit does not call webhooks", name.span()});
  }
}

bool cel_policy_covers(const Value& match, const Request& request) {
  return (match["resourceRules"].empty() || rules_cover(match["resourceRules"], request)) &&
         !rules_cover(match["excludeResourceRules"], request) &&
         selects_namespace(match["namespaceSelector"], request) && selects_object(match["objectSelector"], request);
}

/// An expression that maps over the containers edits them, and one that spells out an image otherwise adds one.
bool cel_mutation_decides(const Value& mutation) {
  const auto text = mutation[mutation["jsonPatch"] ? "jsonPatch" : "applyConfiguration"]["expression"].text();
  const auto has = [&](std::string_view part) { return text.find(part) != k_nowhere; };
  return names_scheduling_field(text) || has("ontainers/-") || (has("ontainers") && has("image:") && !has(".map("));
}

void note_cel_policies(Request& request, std::string_view kind, std::string_view binding_kind) {
  if (api_group(request.object["apiVersion"].text()) == "admissionregistration.k8s.io") return;
  const auto& objects = request.cluster.objects();
  for (const auto& binding : objects.list_everywhere(binding_kind)) {
    const auto& actions = binding["spec"]["validationActions"];
    const auto name = binding["spec"]["policyName"].text();
    // That is the guard in deploy/rbac/dry-run.yaml, which is for podfit's own account alone.
    if ((actions && !actions.contains("Deny")) || name == "podfit-dry-run-only") continue;
    const auto policy = objects.find(kind, binding["metadata"]["namespace"].text(), name);
    const auto& spec = policy["spec"];
    if (spec["matchConstraints"]["resourceRules"].empty() || !cel_policy_covers(spec["matchConstraints"], request) ||
        !cel_policy_covers(binding["spec"]["matchResources"], request))
      continue;
    request.trail.note({policy["kind"].str() + ' ' + std::string(name), "podfit does not evaluate CEL",
                        policy["metadata"]["name"].span(),
                        std::ranges::any_of(spec["mutations"].items(), cel_mutation_decides)});
  }
}

}  // namespace

bool names_scheduling_field(std::string_view text) {
  const auto is_letter = [&](std::size_t at) {
    return at < text.size() && (text[at] == '-' || ((text[at] | 0x20) >= 'a' && (text[at] | 0x20) <= 'z'));
  };
  return std::ranges::any_of(k_fields_that_place, [&](std::string_view field) {
    for (auto at = text.find(field); at != k_nowhere; at = text.find(field, at + 1)) {
      if ((at == 0 || !is_letter(at - 1)) && !is_letter(at + field.size())) return true;
    }
    return false;
  });
}

void note_unmodelled_mutators(Request& request) {
  note_cel_policies(request, "MutatingAdmissionPolicy.admissionregistration.k8s.io",
                    "MutatingAdmissionPolicyBinding.admissionregistration.k8s.io");
  note_called_webhooks(request, k_mutating_configuration);
  note_gatekeeper_mutators(request);
}

void note_unmodelled_validators(Request& request) {
  note_cel_policies(request, "ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding");
  note_called_webhooks(request, "ValidatingWebhookConfiguration");
  note_gatekeeper_constraints(request);
}

}  // namespace podfit::admission
