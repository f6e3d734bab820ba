#include "source/helm/helm.hpp"

namespace podfit {

Result<Manifests> render_chart(const TargetSource& source, const std::string& /*namespace_name*/) {
  return read_manifests(source.paths);
}

std::vector<std::string> chart_inputs(const TargetSource& source) { return source.paths; }

void trace_helm_output(Manifests& /*manifests*/) {}

}  // namespace podfit
