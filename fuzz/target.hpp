#pragma once

#include <cstddef>
#include <optional>
#include <random>
#include <source_location>
#include <string>
#include <string_view>

#include "base/result.hpp"

namespace podfit::fuzz {

/// Each takes any bytes, and ends the process if a property fails. docs/fuzzing.md lists the properties.
void fuzz_csv(std::string_view bytes);
void fuzz_edits(std::string_view bytes);
void fuzz_kubeconfig(std::string_view bytes);
void fuzz_quantity(std::string_view bytes);
void fuzz_scanner(std::string_view bytes);
void fuzz_selector(std::string_view bytes);
void fuzz_yaml(std::string_view bytes);

/// Parts an input that holds several things. No parser takes it for text.
inline constexpr char k_divider = '\x1E';

void require(bool holds, std::string_view property, std::string_view evidence = {},
             std::source_location place = std::source_location::current());

/// The message is valid UTF-8, and starts with `name:line:` for a line that `text` has.
void require_place(const Error& error, std::string_view name, std::string_view text);

/// The text of a file with these bytes; nothing if it is refused as not being text.
std::optional<std::string> decoded(std::string_view bytes);

bool is_utf8(std::string_view text);
std::string replaced(std::string_view text, char old, std::string_view replacement);

/// Choices that depend on the input alone, so that a saved input fails in the same way again.
class Dice {
 public:
  explicit Dice(std::string_view bytes) : m_random(std::hash<std::string_view>{}(bytes)) {}

  std::size_t below(std::size_t count) { return m_random() % count; }
  const auto& one_of(const auto& choices) { return std::data(choices)[below(std::size(choices))]; }

 private:
  std::minstd_rand m_random;
};

}  // namespace podfit::fuzz
