#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace podfit {

/// Whole lines from somewhere in a file.
struct Excerpt {
  std::string_view text;
  std::size_t first_line = 1;
};

/// `diff_hunks` for a part of a file that changes above it may have moved.
std::string diff_excerpts(Excerpt before, Excerpt after, std::size_t context);

}  // namespace podfit
