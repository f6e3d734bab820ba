#pragma once

#include <string>
#include <string_view>

#include "base/result.hpp"
#include "document/value.hpp"

// The template language of an ApplicationSet.
namespace podfit::targets {

/// With each `{{ }}` in its keys and strings filled in: by a parameter's name, or with `is_go` by a pipeline of Go's
/// templates. The error says what is not modelled, or has no value.
Result<Value> fill_template(const Value& pattern, const Value& parameters, bool is_go);

/// As a DNS name.
std::string normalized(std::string_view text);

}  // namespace podfit::targets
