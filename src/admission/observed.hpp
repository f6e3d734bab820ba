#pragma once

#include <functional>
#include <string>

#include "document/edit.hpp"

namespace podfit {

/// One place where a real pod is not as podfit's own admission makes it. Either side may be missing.
struct Deviation {
  Path path;  ///< In the real pod if it has the value, and otherwise in the expected one.
  Value expected;
  Value observed;
};

/// Says who made a deviation. Its answer for a value that the real pod lacks is not used.
using Blame = std::function<Origin(const Deviation&)>;

/// `observed`, with an origin on every value of its labels, annotations and spec that its author did not write.
/// What agrees with `expected` keeps the span and origin that it has there. Both have their defaults.
Value reconcile(const Value& expected, const Value& observed, const Blame& blame);

/// The path with names for indexes, and without `spec`: `containers[server].resources.requests.cpu`.
std::string pod_field(const Value& pod, const Path& path);

/// The value at `path` in a few words, and never one that may be secret. `masked_pod` comes from `masked`.
std::string brief_value(const Value& masked_pod, const Path& path);

}  // namespace podfit
