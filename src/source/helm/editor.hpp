#pragma once

#include "source/helm/route.hpp"

namespace podfit::helm {

/// For objects that podfit rendered from one chart: it edits values and templates, and proves it with Helm.
std::shared_ptr<const SourceEditor> chart_editor(std::vector<RenderedObject> objects);

/// For objects that were piped in. Their values are not known, so nothing could be proved of the chart: it edits the
/// text that they were read from, and suggests values.
std::shared_ptr<const SourceEditor> output_editor(std::vector<RenderedObject> objects);

}  // namespace podfit::helm
