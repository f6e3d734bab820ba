#pragma once

#include <string>
#include <string_view>

#include "base/span.hpp"

namespace podfit {

/// A label's line in three printable parts, cut short around the mark, since minified JSON is one long line.
struct Excerpt {
  std::string before;
  std::string marked;
  std::string after;

  explicit Excerpt(const Span& span);
};

/// The first `size` bytes or so, not cut inside a character.
std::size_t character_boundary(std::string_view text, std::size_t size);

}  // namespace podfit
