#pragma once

#include <cmath>
#include <optional>
#include <string>
#include <string_view>

#include "base/result.hpp"
#include "document/value.hpp"

namespace podfit {

/// A scalar as it reaches the API server, once kubectl has turned it into JSON.
struct Scalar {
  Value::Type type = Value::Type::Null;
  std::string text = {};
  std::optional<double> real = {};  ///< Set if it was written as a float.

  /// False for `.inf` and `.nan`, which can be keys but not values.
  bool is_finite() const { return !real || std::isfinite(*real); }
};

/// Spelled as Go's encoding/json does it, so a whole number that fits 64 bits becomes an integer.
Scalar real_scalar(double number);

/// A well-formed JSON number; nothing if it is too large for a double.
std::optional<Scalar> resolve_json_number(std::string_view text);

/// An unquoted scalar with no tag, by the rules of go-yaml v2.
Scalar resolve_plain(std::string_view text);

/// A scalar with a tag, such as `tag:yaml.org,2002:int`. An unknown tag leaves it a string.
Result<Scalar> resolve_tagged(std::string_view text, std::string_view tag);

/// What a scalar becomes as a key, as in sigs.k8s.io/yaml. Null and integers beyond 64 signed bits cannot be keys.
std::optional<std::string> key_text(const Scalar& scalar);

}  // namespace podfit
