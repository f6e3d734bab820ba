#pragma once

#include <span>
#include <vector>

#include "document/source_editor.hpp"
#include "source/kustomize/tree.hpp"

namespace podfit::kustomize {

/// The objects that kustomize prints for the tree, with no spans, as if the files were `edited`. Nothing of the user's
/// is written. The tree must be legible, and name nothing remote.
Result<std::vector<Value>> build(const Tree& tree, std::span<const EditedFile> edited = {});

}  // namespace podfit::kustomize
