#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/symbol.hpp"
#include "document/value.hpp"

namespace podfit {

/// What a report shows in the place of a value that may be secret.
inline constexpr std::string_view k_mask = "<withheld>";

/// The object with each value that may be secret replaced by `stand_in(value)`. Keys, and the length of lists, stay.
/// Empty strings, booleans and nulls stay too. A digest of a word that starts vLLM is followed by its share of the
/// card. The messages of its status are `scrubbed`.
Value withhold(const Value& object, const std::function<std::string(const Value&)>& stand_in);

/// For reports: with `<withheld>` for each of those values.
Value masked(const Value& object);

/// Each value that `withhold` replaces or reads into, with its span. Last-applied comes both whole and in its parts.
std::vector<Value> secret_values(const Value& object);

/// A message of Kubernetes without the parts that quote a value, a command or a program's output. The reason that a
/// webhook or a policy gives for a denial is free text, so there it is searched for the values of `subject`.
std::string scrubbed(std::string_view message, const Value& subject);
/// Only that search: a denial with `<withheld>` for each of the values that its reason holds.
std::string without_values(std::string_view denial, std::vector<Value> values);
/// Whether `scrubbed` needs its `subject` for this message.
bool is_denial(std::string_view message);

/// Whether the text is a digest that stands for a withheld value.
bool is_withheld(std::string_view text);
/// The same for a value and all that is in it.
bool holds_withheld(const Value& value);
/// Whether any part of the text is one.
bool holds_digest(std::string_view text);
/// With `<withheld>` for each digest in the text.
std::string without_digests(std::string_view text);

/// Whether one of podfit's models reads this annotation, so that its value is never withheld.
bool is_modelled_annotation(std::string_view key);

/// Stands for a value: equal values have equal digests under one salt.
std::string digest_of(const Value& value, std::string_view salt);

/// Turns digests back into the values that the user's own objects hold, so that what is unchanged compares equal.
class KnownValues {
 public:
  /// Once for each object and each salt.
  void learn(const Value& object, std::string_view salt);
  /// An object's JSON, with the digests that are known replaced.
  std::string restore(std::string json) const;

 private:
  std::unordered_map<std::string, Value, TextHash, std::equal_to<>> m_by_digest;
};

}  // namespace podfit
