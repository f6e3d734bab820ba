#pragma once

#include <map>
#include <string>

#include "source/helm/template.hpp"
#include "source/helm/term.hpp"

namespace podfit::helm {

using Helpers = std::map<std::string, const Block*>;

/// Follows a template as Helm would, to tell where each part of its output comes from. It does not give that output:
/// where a condition cannot be told, it holds both branches. The pieces point into the templates' files.
Sketch sketch_of(const Block& body, const Term& context, const Helpers& helpers, Reading reading);

}  // namespace podfit::helm
