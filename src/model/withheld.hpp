#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "document/value.hpp"

namespace podfit {

/// The object with each value that may be secret replaced by `stand_in(value)`. Keys, and the length of lists, stay.
Value withhold(const Value& object, const std::function<std::string(const Value&)>& stand_in);

/// For reports: with `<withheld>` for each of those values.
Value masked(const Value& object);

/// Whether the text is a digest that stands for a withheld value.
bool is_withheld(std::string_view text);

/// Whether one of podfit's models reads this annotation, so that its value is never withheld.
bool is_modelled_annotation(std::string_view key);

}  // namespace podfit
