#pragma once

#include <string>
#include <string_view>

namespace podfit {

/// As one word to a POSIX shell, whatever it holds.
std::string shell_word(std::string_view text);

}  // namespace podfit
