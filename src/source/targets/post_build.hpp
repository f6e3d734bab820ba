#pragma once

#include "base/result.hpp"
#include "source/targets/target.hpp"

namespace podfit::targets {

/// With Flux's variables substituted; the very same node if it has none. The error says why it cannot be told.
Result<Value> substituted(const Value& object, const TargetSource& source);

Value with_common_metadata(Value object, const TargetSource& source);

}  // namespace podfit::targets
