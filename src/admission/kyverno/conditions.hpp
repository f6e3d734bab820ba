#pragma once

#include <vector>

#include "admission/kyverno/scope.hpp"

namespace podfit::kyverno {

/// Of `preconditions` or `deny.conditions`: a list, or `any` and `all`. Those that held are added to `held`.
bool conditions_hold(const Value& conditions, const Scope& scope, std::vector<Value>* held = nullptr);

}  // namespace podfit::kyverno
