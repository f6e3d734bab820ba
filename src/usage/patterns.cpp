#include "usage/patterns.hpp"

#include <vector>

#include "base/text.hpp"

namespace podfit::usage {

std::string exact_pattern(std::string_view text) {
  std::string pattern;
  for (const char character : text) {
    if (std::string_view(R"(\.+*?()|[]{}^$)").find(character) != k_nowhere) pattern += '\\';
    pattern += character;
  }
  return pattern;
}

std::string any_of_literal(std::span<const std::string> texts) {
  std::vector<std::string> patterns;
  for (const auto& text : texts) patterns.push_back(exact_pattern(text));
  return quote(join(patterns, "|"));
}

}  // namespace podfit::usage
