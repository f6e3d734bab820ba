#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "document/value.hpp"

/// How Kyverno reads keys, texts and numbers.
namespace podfit::kyverno {

/// A key such as `+(cpu)`.
struct Anchor {
  enum class Kind { None, Condition, Global, Add, Equality, Existence, Negation };

  Kind kind = Kind::None;
  std::string_view key;

  static Anchor of(std::string_view written);
  bool is_condition() const { return kind == Kind::Condition || kind == Kind::Global; }
};

/// With `*` for any text, and `?` for any character.
bool fits_wildcard(std::string_view pattern, std::string_view text);
bool fits_any_wildcard(const Value& patterns, std::string_view text);
bool has_wildcard(std::string_view text);

std::optional<double> number_in(std::string_view text);
Value number_value(double number);
/// Go's duration, in seconds.
std::optional<double> seconds_in(std::string_view text);

/// A string's own text, or else JSON with sorted keys.
std::string text_of(const Value& value);
std::string replace_all(std::string_view text, std::string_view old, std::string_view with);

}  // namespace podfit::kyverno
