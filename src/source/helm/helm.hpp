#pragma once

#include "source/manifests.hpp"
#include "source/targets/target.hpp"

namespace podfit {

/// Renders the chart. Each value's span is in the values that set it where that can be told, and else in its template.
Result<Manifests> render_chart(const TargetSource& source, const std::string& namespace_name);

/// Every file and folder that rendering reads, found without running it.
std::vector<std::string> chart_inputs(const TargetSource& source);

/// Does the same for objects that were piped in from `helm template`, by their `# Source:` comments.
void trace_helm_output(Manifests& manifests);

}  // namespace podfit
