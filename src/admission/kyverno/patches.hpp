#pragma once

#include <string>

#include "admission/kyverno/limits.hpp"

/// Both take a patch whose variables have been replaced. What it adds has `actor` as its origin, and the policy's span.
namespace podfit::kyverno {

/// `patchStrategicMerge`.
Value apply_overlay(const Value& object, const Value& overlay, const std::string& actor, Budget& budget);
/// `patchesJson6902`.
Value apply_json_patch(const Value& object, const Value& text, const std::string& actor, Budget& budget);

}  // namespace podfit::kyverno
