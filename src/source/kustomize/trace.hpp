#pragma once

#include <span>
#include <vector>

#include "source/kustomize/replay.hpp"

namespace podfit::kustomize {

/// For each object that kustomize built, its entry in `replayed`, or an empty one. Each entry's `object` is the built
/// one, with a span on every value: that of the line that set it, or else its parent's. The last resort is `fallback`.
std::vector<Traced> trace(std::span<const Value> built, std::span<const Traced> replayed, Span fallback);

}  // namespace podfit::kustomize
