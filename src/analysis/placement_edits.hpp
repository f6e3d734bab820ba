#pragma once

#include <optional>
#include <vector>

#include "document/edit.hpp"
#include "model/node.hpp"

namespace podfit {

/// Such a taint says that a node is unwell or on its way out, and no workload should be told to ignore it.
bool marks_trouble(const Taint& taint);
bool guards_control_plane(const Taint& taint);
/// The entry of `tolerations` that tolerates this taint .
Value toleration_for(const Taint& taint);

/// Makes the required term with this index preferred, or else all of them. `parent` leads to the manifest's
/// `podAffinity` or `podAntiAffinity`.
std::vector<Edit> prefer_terms(const Value& manifest, const Path& parent, std::optional<std::size_t> only);

}  // namespace podfit
