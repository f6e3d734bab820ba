#pragma once

#include "admission/kyverno/limits.hpp"

namespace podfit::kyverno {

/// The plain merge patch that an overlay with anchors amounts to for this object. Missing if a condition cancels it.
Value resolve_anchors(Value overlay, const Value& object, Budget& budget);

}  // namespace podfit::kyverno
