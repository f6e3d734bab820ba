#include "admission/webhook/gatekeeper.hpp"

#include <algorithm>

#include "admission/webhook/matching.hpp"
#include "admission/webhook/unmodelled.hpp"
#include "base/text.hpp"
#include "model/kinds.hpp"

namespace podfit::admission {
namespace {

constexpr std::string_view k_constraint_suffix = ".constraints.gatekeeper.sh";
constexpr std::string_view k_constraint_template = "ConstraintTemplate.templates.gatekeeper.sh";
constexpr std::string_view k_gatekeeper_mutators[] = {
    "Assign.mutations.gatekeeper.sh", "AssignImage.mutations.gatekeeper.sh", "AssignMetadata.mutations.gatekeeper.sh",
    "ModifySet.mutations.gatekeeper.sh"};

/// Gatekeeper allows a `*` at either end.
bool fits_gatekeeper_glob(std::string_view glob, std::string_view name) {
  const bool is_open_front = glob.starts_with('*');
  if (is_open_front) glob.remove_prefix(1);
  if (!glob.ends_with('*')) return is_open_front ? name.ends_with(glob) : name == glob;
  glob.remove_suffix(1);
  return is_open_front ? name.find(glob) != k_nowhere : name.starts_with(glob);
}

bool lists_kind(const Value& entries, std::string_view groups_key, const ObjectName& name) {
  const auto allows = [](const Value& list, std::string_view wanted) {
    return list.empty() || list.contains("*") || list.contains(wanted);
  };
  return entries.empty() || std::ranges::any_of(entries.items(), [&](const Value& entry) {
           return allows(entry[groups_key], api_group(name.api_version)) && allows(entry["kinds"], name.kind);
         });
}

bool gatekeeper_matches(const Value& match, const Request& request) {
  const auto name = name_of(request.object);
  const auto& home = name.kind == "Namespace" ? name.name : name.namespace_name;
  const auto lists_home = [&](std::string_view field) {
    return std::ranges::any_of(match[field].items(),
                               [&](const Value& glob) { return fits_gatekeeper_glob(glob.text(), home); });
  };
  return lists_kind(match["kinds"], "apiGroups", name) &&
         match["scope"].text() != (name.namespace_name.empty() ? "Namespaced" : "Cluster") &&
         (home.empty() ||
          ((match["namespaces"].empty() || lists_home("namespaces")) && !lists_home("excludedNamespaces") &&
           !request.namespace_object()["metadata"]["labels"]["admission.gatekeeper.sh/ignore"])) &&
         (match["name"].empty() || fits_gatekeeper_glob(match["name"].text(), name.name)) &&
         selects_namespace(match["namespaceSelector"], request) && selects_object(match["labelSelector"], request);
}

bool may_deny(const Value& spec) {
  const auto action = spec["enforcementAction"].text();
  if (action != "scoped") return action.empty() || action == "deny";
  return std::ranges::any_of(spec["scopedEnforcementActions"].items(),
                             [](const Value& each) { return each["action"].text() == "deny"; });
}

std::set<std::string> constraint_kinds(const Cluster& cluster) {
  std::set<std::string> kinds;
  for (const auto& kind : cluster.seen_kinds()) {
    if (kind.ends_with(k_constraint_suffix)) kinds.insert(kind);
  }
  for (const auto& each : cluster.objects().list_everywhere(k_constraint_template))
    kinds.insert(each["spec"]["crd"]["spec"]["names"]["kind"].str().append(k_constraint_suffix));
  return kinds;
}

/// `spec.containers[name: *].resources`, or a whole container, as in `spec.containers[name: proxy]`.
bool moves_pods(std::string_view location) {
  std::string fields;
  bool is_in_brackets = false;
  for (const char letter : location) {
    is_in_brackets = letter == '[' || (is_in_brackets && letter != ']');
    if (!is_in_brackets && letter != ']') fields += letter;
  }
  return !location.starts_with("metadata.") && (names_scheduling_field(fields) || fields.ends_with("ontainers"));
}

std::string gatekeeper_subject(const Value& policy) {
  return policy["kind"].str() + ' ' + policy["metadata"]["name"].str();
}

}  // namespace

bool shows_gatekeeper_constraints(const Cluster& cluster) {
  const auto kinds = constraint_kinds(cluster);
  if (kinds.empty()) return cluster.shows(k_constraint_template);
  return std::ranges::all_of(kinds, [&](const std::string& kind) { return cluster.shows(kind); });
}

bool shows_gatekeeper_mutators(const Cluster& cluster) {
  return std::ranges::any_of(k_gatekeeper_mutators, [&](std::string_view kind) { return cluster.shows(kind); }) &&
         std::ranges::none_of(k_gatekeeper_mutators,
                              [&](std::string_view kind) { return cluster.coverage().hides(kind); });
}

void note_gatekeeper_constraints(Request& request) {
  if (api_group(request.object["apiVersion"].text()).ends_with("gatekeeper.sh")) return;
  for (const auto& kind : constraint_kinds(request.cluster)) {
    for (const auto& constraint : request.cluster.objects().list_everywhere(kind)) {
      if (!may_deny(constraint["spec"]) || !gatekeeper_matches(constraint["spec"]["match"], request)) continue;
      request.trail.note({gatekeeper_subject(constraint), "podfit does not run Gatekeeper's constraints",
                          constraint["metadata"]["name"].span()});
    }
  }
}

void note_gatekeeper_mutators(Request& request) {
  if (api_group(request.object["apiVersion"].text()).ends_with("gatekeeper.sh")) return;
  for (const auto kind : k_gatekeeper_mutators) {
    for (const auto& mutator : request.cluster.objects().list_everywhere(kind)) {
      const auto& spec = mutator["spec"];
      if (!lists_kind(spec["applyTo"], "groups", name_of(request.object)) ||
          !gatekeeper_matches(spec["match"], request))
        continue;
      request.trail.note({gatekeeper_subject(mutator), "podfit does not run Gatekeeper's mutators",
                          spec["location"].span(), moves_pods(spec["location"].text())});
    }
  }
}

}  // namespace podfit::admission
