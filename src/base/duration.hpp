#pragma once

#include <optional>
#include <string_view>

namespace podfit {

/// Go's `1h30m`, with `d` for days too, in seconds. The empty text is 0.
std::optional<double> parse_duration(std::string_view text);

}  // namespace podfit
