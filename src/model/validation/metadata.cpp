#include <algorithm>
#include <array>

#include "model/kinds.hpp"
#include "model/schema_table.hpp"
#include "model/validation/checks.hpp"

namespace podfit::validation {
namespace {

/// Every kind demands at least a name that can stand in a URL.
TextFormat name_format(const Value& object) {
  constexpr auto k_also_subdomains = std::to_array<std::string_view>(
      {"ConfigMap", "HorizontalPodAutoscaler", "Ingress", "IngressClass", "NetworkPolicy", "PodTemplate", "Secret"});
  const auto kind = object["kind"].text();
  if (find_builtin_kind(api_group(object["apiVersion"].text()), kind) == nullptr) return path_segment;
  if (kind == "Namespace" || kind == "StatefulSet") return dns_label;
  if (kind == "Service") return dns_1035_label;
  if (kind == "PodDisruptionBudget") return path_segment;
  const bool is_subdomain = schema::struct_of(object) != nullptr || std::ranges::count(k_also_subdomains, kind) > 0;
  return is_subdomain ? dns_subdomain : path_segment;
}

void check_owners(const Field& owners) {
  for (const auto& owner : owners.items()) {
    for (const std::string_view name : {"apiVersion", "kind", "name", "uid"}) {
      if (owner[name]) continue;
      owner.reported_as(owners)[name].invalid(name == "apiVersion" ? "version must not be empty" : "must not be empty");
    }
  }
}

}  // namespace

void check_metadata(const Field& object) {
  const auto metadata = object["metadata"];
  const auto format = name_format(object.value());
  const auto prefix = metadata["generateName"];
  if (prefix && format != path_segment) {
    for (const auto& fault : format(as_prefix(prefix.text()))) prefix.invalid(fault);
  }
  if (const auto name = metadata["name"]) {
    check_text(name, format);
  } else if (!prefix) {
    name.required("name or generateName is required");
  }
  // kubectl removes the namespace of a cluster-scoped object.
  const auto* kind = find_builtin_kind(api_group(object["apiVersion"].text()), object["kind"].text());
  if (kind != nullptr && kind->namespaced && metadata["namespace"]) check_text(metadata["namespace"], dns_label);
  check_labels(metadata["labels"]);
  check_annotations(metadata["annotations"]);
  check_owners(metadata["ownerReferences"]);
}

}  // namespace podfit::validation
