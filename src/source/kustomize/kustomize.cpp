#include "source/kustomize/kustomize.hpp"

#include "source/kustomize/build.hpp"
#include "source/kustomize/editor.hpp"
#include "source/kustomize/trace.hpp"

namespace podfit {
namespace {

/// A patch's values show what they are only in the object that it patches, so each version of an object is there.
std::vector<Value> sources_of(const kustomize::Tree& tree, std::span<const kustomize::Traced> replayed) {
  using Role = kustomize::Document::Role;
  std::vector<Value> sources;
  for (const auto& document : tree.documents) {
    if (document.role == Role::Resource || document.role == Role::MergePatch) sources.push_back(document.root);
  }
  for (const auto& each : replayed) sources.insert(sources.end(), each.versions.begin(), each.versions.end());
  return sources;
}

}  // namespace

Result<Manifests> build_kustomization(const TargetSource& source) {
  auto tree = kustomize::read_tree(source, kustomize::Reading::Everything);
  if (!tree->legibility) return fail(tree->legibility.error());
  Manifests manifests;
  manifests.files = tree->files;
  manifests.not_evaluated = tree->remote;
  if (!tree->remote.empty()) return manifests;
  const auto built = kustomize::build(*tree);
  if (!built) return fail(built.error());
  if (built->empty()) return fail(tree->root().folder + ": the kustomization builds no objects");

  const auto replayed = kustomize::replay(tree->root());
  auto traced = kustomize::trace(*built, replayed, (tree->written ? tree->written : tree->overrides).span());
  for (const auto& each : traced) manifests.objects.push_back(each.object);
  manifests.sources = sources_of(*tree, replayed);
  manifests.editor = kustomize::make_editor(std::move(tree), std::move(traced));
  return manifests;
}

std::vector<std::string> kustomization_inputs(const TargetSource& source) {
  return kustomize::read_tree(source, kustomize::Reading::OnlyInputs)->inputs;
}

}  // namespace podfit
