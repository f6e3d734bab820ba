#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

namespace podfit {

/// A run of old lines, and the run of new lines that takes its place. One of them may be empty.
struct LineChange {
  std::size_t old_begin = 0;
  std::size_t old_end = 0;
  std::size_t new_begin = 0;
  std::size_t new_end = 0;
};

/// Each line with its ending, if it has one.
std::vector<std::string_view> split_lines(std::string_view text);

/// In order, with equal lines between them. They are few but not always the fewest, which keeps the cost near linear.
std::vector<LineChange> changed_lines(std::span<const std::string_view> before,
                                      std::span<const std::string_view> after);

}  // namespace podfit
