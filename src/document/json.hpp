#pragma once

#include <string>
#include <string_view>

#include "base/result.hpp"
#include "document/value.hpp"

namespace podfit {

/// One JSON text as a tree with no spans.
Result<Value> parse_json(std::string_view text);

/// Minified, with members in their order. The result is valid UTF-8 with no raw control character.
std::string to_json(const Value& value);
/// Indented by two spaces, with a final newline.
std::string to_indented_json(const Value& value);

}  // namespace podfit
