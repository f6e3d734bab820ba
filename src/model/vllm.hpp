#pragma once

#include <optional>

#include "document/value.hpp"

namespace podfit::gpu {

/// The part of a card that a container takes at its start. Nothing if it runs no vLLM, or if its text does not show the
/// part: the arguments are withheld, or come from a file or from a variable that has no value there.
std::optional<double> vllm_share_of(const Value& container);

/// The whole of `text` as a number above 0 and at most 1.
std::optional<double> parse_card_fraction(std::string_view text);

}  // namespace podfit::gpu
