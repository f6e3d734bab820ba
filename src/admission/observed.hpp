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

/// With `origin` on it and on all that is in it, but for what already says which field it was copied from.
Value stamped(const Value& value, const Origin& origin);

/// Whether LimitRanger's note on the pod says that it set this resource. `side` is `requests` or `limits`.
bool is_set_by_limit_ranger(const Value& pod, std::string_view list, std::string_view container, std::string_view side,
                            std::string_view resource);

/// The path with names for indexes, and without `spec`: `containers[server].resources.requests.cpu`.
std::string pod_field(const Value& pod, const Path& path);

/// The value at `path` in a few words, and never one that may be secret. `masked_pod` comes from `masked`.
std::string brief_value(const Value& masked_pod, const Path& path);

}  // namespace podfit
