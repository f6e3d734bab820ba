#include "source/kustomize/kustomize.hpp"

namespace podfit {

Result<Manifests> build_kustomization(const TargetSource& source) { return read_manifests(source.paths); }

std::vector<std::string> kustomization_inputs(const TargetSource& source) { return source.paths; }

}  // namespace podfit
