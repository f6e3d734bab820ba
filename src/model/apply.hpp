#pragma once

#include "document/value.hpp"

namespace podfit {

inline constexpr std::string_view k_last_applied = "kubectl.kubernetes.io/last-applied-configuration";

/// `live` after `kubectl apply` of `manifest`: a three-way strategic merge with the last-applied annotation.
/// A field that the manifest omits keeps its live value, unless the annotation shows that it was removed.
/// Values from the manifest keep their spans. The live `status` is kept, and the manifest's is ignored.
Value merge_applied(const Value& manifest, const Value& live);

}  // namespace podfit
