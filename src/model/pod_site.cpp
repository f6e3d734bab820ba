#include "model/pod_site.hpp"

namespace podfit {

PodSite PodSite::of_template(const Path& path, Path replicas) {
  return {path / Path{"spec"}, path / Path{"metadata", "labels"}, std::move(replicas)};
}

Path PodSite::container(const Value& manifest, std::string_view name) const {
  for (const auto& [its_name, path] : containers) {
    if (its_name == name) return value_at(manifest, path) ? path : Path();
  }
  if (spec.empty()) return {};
  for (const auto* list : {"containers", "initContainers"}) {
    const auto written = value_at(manifest, spec)[list].items();
    for (std::size_t index = 0; index < written.size(); ++index) {
      if (written[index]["name"].text() == name) return spec / Path{list, index};
    }
  }
  return {};
}

}  // namespace podfit
