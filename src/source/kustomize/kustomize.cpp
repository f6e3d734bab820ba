#include "source/kustomize/kustomize.hpp"

#include "document/yaml.hpp"
#include "document/yaml_writer.hpp"
#include "source/kustomize/build.hpp"

namespace podfit {

Result<Manifests> build_kustomization(const TargetSource& source) {
  const auto tree = kustomize::read_tree(source, kustomize::Reading::Everything);
  if (!tree->legibility) return fail(tree->legibility.error());
  Manifests manifests;
  manifests.not_evaluated = tree->remote;
  if (!tree->remote.empty()) return manifests;
  const auto objects = kustomize::build(*tree);
  if (!objects) return fail(objects.error());
  if (objects->empty()) return fail(tree->root().folder + ": the kustomization builds no objects");
  std::string text;
  for (const auto& object : *objects) text += "---\n" + to_yaml(object);
  manifests.files = {std::make_shared<const SourceFile>(tree->root().folder + " (built)", text)};
  return parse_yaml(*manifests.files[0], manifests.findings).map([&](std::vector<Value> read) {
    manifests.objects = std::move(read);
    return manifests;
  });
}

std::vector<std::string> kustomization_inputs(const TargetSource& source) {
  return kustomize::read_tree(source, kustomize::Reading::OnlyInputs)->inputs;
}

}  // namespace podfit
