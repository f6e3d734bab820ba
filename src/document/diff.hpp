#pragma once

#include <string>
#include <string_view>

namespace podfit {

/// The hunks of a unified diff, with `context` lines around each change and no file header. Empty if the texts are
/// equal. `first_line` is the number of the line that both texts start at.
std::string diff_hunks(std::string_view before, std::string_view after, std::size_t context,
                       std::size_t first_line = 1);

}  // namespace podfit
