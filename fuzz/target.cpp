#include "target.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "base/text.hpp"
#include "document/encoding.hpp"

namespace podfit::fuzz {

void require(bool holds, std::string_view property, std::string_view evidence, std::source_location place) {
  if (holds) return;
  fmt::print(stderr, "{}:{}: it is not so that {}\n{}\n", place.file_name(), place.line(), property, quote(evidence));
  std::abort();
}

void require_place(const Error& error, std::string_view name, std::string_view text) {
  const auto parts = split(error.message, ':');
  const auto line = parts.size() > 2 && parts[0] == name ? parse_integer(parts[1]).value_or(0) : 0;
  // A last line with no ending is given one, and a fault may lie after that.
  const auto lines = std::ranges::count(text, '\n') + (text.ends_with('\n') ? 1 : 2);
  require(line >= 1 && line <= lines, "an error names a line of its file", error.message);
  require(is_utf8(error.message), "an error is valid UTF-8", error.message);
}

std::optional<std::string> decoded(std::string_view bytes) {
  TextDecoder decoder;
  std::string text;
  if (!decoder.decode(bytes, text) || !decoder.decode({}, text)) return std::nullopt;
  return text;
}

bool is_utf8(std::string_view text) {
  std::string repaired;
  append_repaired_utf8(text, repaired);
  return repaired == text;
}

std::string replaced(std::string_view text, char old, std::string_view replacement) {
  const auto parts = split(text, old);
  return join(std::vector<std::string>(parts.begin(), parts.end()), replacement);
}

}  // namespace podfit::fuzz
