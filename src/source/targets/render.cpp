#include "source/targets/render.hpp"

#include "source/helm/helm.hpp"
#include "source/kustomize/kustomize.hpp"

namespace podfit {
namespace {

Result<Manifests> render_source(const TargetSource& source, const std::string& namespace_name) {
  if (source.kind == TargetSource::Kind::Kustomize) return build_kustomization(source);
  if (source.kind == TargetSource::Kind::Helm) return render_chart(source, namespace_name);
  auto manifests = read_manifests(source.paths);
  if (manifests) trace_helm_output(*manifests);
  return manifests;
}

template <class T>
void append(std::vector<T>& all, const std::vector<T>& more) {
  all.insert(all.end(), more.begin(), more.end());
}

}  // namespace

Result<Manifests> render(const Target& target, const std::string& namespace_name) {
  Manifests all;
  all.not_evaluated = target.not_evaluated;
  for (const auto& source : target.sources) {
    if (!all.not_evaluated.empty()) break;
    auto part = render_source(source, namespace_name);
    if (!part || target.sources.size() == 1) return part;
    append(all.files, part->files);
    append(all.objects, part->objects);
    append(all.findings, part->findings);
    append(all.sources, part->sources);
    all.skipped_files += part->skipped_files;
    all.not_evaluated = part->not_evaluated;
  }
  return all;
}

std::vector<std::string> inputs_of(const Target& target) {
  std::vector<std::string> inputs;
  for (const auto& file : target.declared_in) inputs.push_back(file->name());
  for (const auto& source : target.sources) {
    using Kind = TargetSource::Kind;
    append(inputs, source.kind == Kind::Plain
                       ? source.paths
                       : (source.kind == Kind::Helm ? chart_inputs(source) : kustomization_inputs(source)));
  }
  return inputs;
}

}  // namespace podfit
