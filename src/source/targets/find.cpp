#include "source/targets/find.hpp"

#include <filesystem>

namespace podfit {

Result<FoundTargets> find_targets(const TargetQuery& query) {
  if (query.paths.empty()) return fail("name the manifests to check: files, folders, or - for standard input");
  FoundTargets found;
  TargetSource plain;
  for (const auto& path : query.paths) {
    const auto holds = [&](const char* name) {
      std::error_code ignored;
      return std::filesystem::exists(std::filesystem::path(path) / name, ignored);
    };
    if (holds("kustomization.yaml")) {
      found.targets.push_back({path, {{TargetSource::Kind::Kustomize, {path}}}});
    } else if (holds("Chart.yaml")) {
      found.targets.push_back({.name = path,
                               .sources = {{TargetSource::Kind::Helm, {path}, query.helm}},
                               .delivery = {Delivery::Tool::Helm}});
    } else {
      plain.paths.push_back(path);
    }
  }
  if (!plain.paths.empty()) found.targets.push_back({found.targets.empty() ? "" : plain.paths.front(), {plain}});
  return found;
}

}  // namespace podfit
