#pragma once

#include <span>
#include <vector>

#include "analysis/check.hpp"

namespace podfit {

/// Those of `before` that no object of `after` is a later version of. An object with a generated name never is one.
std::vector<Value> vanished_objects(std::span<const Value> before, std::span<const Value> after);

/// Takes out and counts the findings that the old side has too. A failure stays if it has another cause than it had,
/// or keeps more pods from running. What was not evaluated, and what is about the whole run, always stays.
void subtract_base(const CheckResult& before, CheckResult& result);

}  // namespace podfit
