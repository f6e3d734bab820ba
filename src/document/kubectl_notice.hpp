#pragma once

#include <algorithm>
#include <string_view>

namespace podfit {

/// Whether `text` starts with a line that kubectl writes to standard error as it succeeds, and that `2>&1` saves with
/// its output: a server's warning, or a log line such as `I0102 15:04:05.000000 … client-side throttling`.
inline bool is_kubectl_notice(std::string_view text) {
  constexpr std::string_view k_log_shape = "L0000 00:00:00.";
  const auto fits = [](char found, char shape) {
    if (shape == 'L') return found == 'I' || found == 'W' || found == 'E';
    return shape == '0' ? found >= '0' && found <= '9' : found == shape;
  };
  return text.starts_with("Warning: ") || std::ranges::equal(text.substr(0, k_log_shape.size()), k_log_shape, fits);
}

/// `text` from its first line that is no such notice.
inline std::string_view after_kubectl_notices(std::string_view text) {
  while (is_kubectl_notice(text)) text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
  return text;
}

}  // namespace podfit
