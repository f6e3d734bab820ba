#include "model/app_armor.hpp"

namespace podfit {

Value app_armor_profile(std::string_view annotation) {
  constexpr std::string_view k_local = "localhost/";
  const auto of_type = [](std::string_view type) { return Value::object({{"type", Value::string(type)}}); };
  if (annotation == "unconfined") return of_type("Unconfined");
  if (annotation == "runtime/default") return of_type("RuntimeDefault");
  if (!annotation.starts_with(k_local) || annotation == k_local) return {};
  return of_type("Localhost").with("localhostProfile", Value::string(annotation.substr(k_local.size())));
}

Value with_app_armor_fields(const Value& pod) {
  const auto& annotations = pod["metadata"]["annotations"];
  auto spec = pod["spec"];
  if (annotations.empty() || spec["os"]["name"].text() == "windows") return pod;
  for (const auto* list : {"initContainers", "containers"}) {
    std::vector<Value> containers(spec[list].items().begin(), spec[list].items().end());
    for (auto& container : containers) {
      const auto& annotation = annotations[std::string(k_app_armor_annotation).append(container["name"].text())];
      const auto profile = app_armor_profile(annotation.text());
      if (!profile || container["securityContext"]["appArmorProfile"] ||
          profile == spec["securityContext"]["appArmorProfile"])
        continue;
      container =
          container.with({"securityContext", "appArmorProfile"},
                         profile.with_origin({Origin::Kind::ApiDefault, "API default", "annotation", annotation}));
    }
    if (!containers.empty()) spec = spec.with(list, spec[list].with_items(std::move(containers)));
  }
  return pod.with("spec", spec);
}

}  // namespace podfit
