#pragma once

#include "source/helm/route.hpp"

namespace podfit::helm {

/// The values file and the templates with the changes written into them. Nothing is proved yet.
Result<std::vector<EditedFile>> draft(Templates& templates, std::span<const RenderedObject> objects,
                                      std::span<const RenderedEdits> changes);

}  // namespace podfit::helm
