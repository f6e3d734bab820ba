#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

namespace podfit {

/// The size of the JSON value at the start of `text`, or nothing if `text` ends first. It follows only brackets and
/// strings, so it does not tell whether the value is well formed.
std::optional<std::size_t> json_value_size(std::string_view text);

/// The same for what is left of an object or array whose opening bracket came before `text`.
std::optional<std::size_t> json_remainder_size(std::string_view text);

}  // namespace podfit
