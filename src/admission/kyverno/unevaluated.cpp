#include "admission/kyverno/unevaluated.hpp"

#include <algorithm>

#include "admission/kyverno/rules.hpp"
#include "admission/kyverno/scalars.hpp"
#include "base/text.hpp"
#include "model/kinds.hpp"

namespace podfit::kyverno {
namespace {

constexpr std::string_view k_scheduling_fields[] = {
    "affinity",          "hostNetwork",      "hostPort",
    "nodeName",          "nodeSelector",     "overhead",
    "parallelism",       "preemptionPolicy", "priority",
    "priorityClassName", "replicas",         "resourceClaims",
    "resources",         "runtimeClassName", "schedulerName",
    "schedulingGates",   "tolerations",      "topologySpreadConstraints"};

/// For a JSON patch or CEL, where a field is a step of a path or the key of a constructor.
bool writes_scheduling_field(std::string_view text) {
  const auto has = [&](const std::string& part) { return text.find(part) != k_nowhere; };
  const auto is_written = [&](std::string_view field) {
    for (auto at = text.find(field, 1); at != k_nowhere; at = text.find(field, at + 1)) {
      const auto rest = text.substr(at + field.size());
      if (text[at - 1] == '/' ? rest.empty() || rest.find_first_of("/\"' ,}\n") == 0
                              : rest.starts_with(':') || rest.starts_with("\":"))
        return true;
    }
    return false;
  };
  for (auto at = text.find("ontainers"); at != k_nowhere; at = text.find("ontainers", at + 1)) {
    // A path that ends at the list, or at an item of it.
    const auto line = text.substr(0, at);
    if (!line.ends_with("/c") && !line.ends_with("/initC")) continue;
    const auto end = text.find_first_not_of("/-0123456789", at + 9);
    if (end == k_nowhere || (text[end - 1] != '/' && std::string_view("\"' ,}\n").find(text[end]) != k_nowhere))
      return true;
  }
  const bool builds_container = has("ontainers{") && has("image:") && has("name: \"");
  return builds_container || std::ranges::any_of(k_scheduling_fields, is_written);
}

bool adds_container(const Value& item) {
  return item["image"] && item["name"] && item["name"].text().find("{{") == k_nowhere;
}

bool overlay_touches_scheduling(const Value& overlay) {
  return std::ranges::any_of(overlay.items(), overlay_touches_scheduling) ||
         std::ranges::any_of(overlay.members(), [](const Member& member) {
           const auto anchor = Anchor::of(member.key);
           const auto key = anchor.key;
           if (key == "labels" || key == "annotations") return false;
           if ((key == "containers" || key == "initContainers") &&
               (member.value.is_string() || std::ranges::any_of(member.value.items(), adds_container))) {
             return true;
           }
           return (!anchor.is_condition() && std::ranges::count(k_scheduling_fields, key) > 0) ||
                  overlay_touches_scheduling(member.value);
         });
}

bool cel_touches_scheduling(const Value& tree) {
  return writes_scheduling_field(tree.text()) || std::ranges::any_of(tree.items(), cel_touches_scheduling) ||
         std::ranges::any_of(tree.members(), [](const Member& member) { return cel_touches_scheduling(member.value); });
}

bool takes_resource(const Value& rule, const Subject& subject) {
  const auto group = api_group(subject.object["apiVersion"].text());
  const auto* builtin = find_builtin_kind(group, subject.kind());
  const auto singular = lowercase(subject.kind());
  const auto is_it = [&](const Value& each) {
    const auto name = each.text();
    if (name == "*" || name == "*/*") return true;
    if (builtin != nullptr) return name == builtin->plural;
    return name == singular + "s" || name == singular + "es" || name == singular.substr(0, singular.size() - 1) + "ies";
  };
  const auto lists = [&](std::string_view field, std::string_view text) {
    return rule[field].contains("*") || rule[field].contains(text);
  };
  return lists("apiGroups", group) && lists("operations", subject.operation()) &&
         std::ranges::any_of(rule["resources"].items(), is_it) &&
         (rule["resourceNames"].empty() || rule["resourceNames"].contains(subject.object["metadata"]["name"].text()));
}

bool meets_constraints(const Value& constraints, const Subject& subject) {
  const auto takes = [&](const Value& rule) { return takes_resource(rule, subject); };
  try {
    return std::ranges::any_of(constraints["resourceRules"].items(), takes) &&
           std::ranges::none_of(constraints["excludeResourceRules"].items(), takes) &&
           selects_labels(constraints["objectSelector"], subject.object["metadata"]["labels"]) &&
           (subject.namespace_name().empty() ||
            selects_namespace(constraints["namespaceSelector"], subject) != Fit::No);
  } catch (const Unmodelled&) {
    return true;
  }
}

}  // namespace

bool touches_scheduling(const Value& mutation) {
  return overlay_touches_scheduling(mutation["patchStrategicMerge"]) ||
         writes_scheduling_field(mutation["patchesJson6902"].text()) ||
         std::ranges::any_of(mutation["foreach"].items(), touches_scheduling);
}

void note_cel_policies(admission::Request& request) {
  constexpr std::string_view k_kinds[] = {
      "MutatingPolicy.policies.kyverno.io",        "NamespacedMutatingPolicy.policies.kyverno.io",
      "ValidatingPolicy.policies.kyverno.io",      "NamespacedValidatingPolicy.policies.kyverno.io",
      "ImageValidatingPolicy.policies.kyverno.io", "NamespacedImageValidatingPolicy.policies.kyverno.io"};
  std::optional<Subject> subject;
  for (const auto kind : k_kinds) {
    const auto home = kind.starts_with("Namespaced") ? std::string_view(request.namespace_name) : "";
    for (const auto& policy : request.cluster.objects().list(kind, home)) {
      const auto& spec = policy["spec"];
      const bool only_reports = !spec["validationActions"].empty() && !spec["validationActions"].contains("Deny");
      if (only_reports || spec["evaluation"]["admission"]["enabled"].is_false() || is_filtered(request)) continue;
      if (!subject) subject = Subject::of(request);
      if (!meets_constraints(spec["matchConstraints"], *subject)) continue;
      request.trail.note({actor_of(policy), "it is written in CEL", policy["metadata"]["name"].span(),
                          cel_touches_scheduling(spec["mutations"])});
    }
  }
}

}  // namespace podfit::kyverno
