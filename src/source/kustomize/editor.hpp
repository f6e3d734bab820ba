#pragma once

#include <memory>
#include <vector>

#include "document/source_editor.hpp"
#include "source/kustomize/replay.hpp"

namespace podfit::kustomize {

/// `objects` are those that the tree builds, traced.
std::shared_ptr<const SourceEditor> make_editor(std::unique_ptr<const Tree> tree, std::vector<Traced> objects);

}  // namespace podfit::kustomize
