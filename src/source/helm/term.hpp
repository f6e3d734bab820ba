#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "document/edit.hpp"

namespace podfit::helm {

/// Data that a template has, and the values key that it has it from.
struct Datum {
  Value value = {};
  std::optional<Path> key = {};  ///< From the top chart's values.
  bool is_fallback = false;      ///< The key is empty, and `value` is what the template takes instead.

  Datum child(const Path::value_type& step) const;
};

/// A part of what a template prints.
struct Piece {
  enum class Kind : std::uint8_t {
    Literal,  ///< A newline, or text that has none.
    Scalar,   ///< Data, printed as it is.
    Tree,     ///< Data, printed as YAML.
    Unknown,
  };

  Kind kind = Kind::Unknown;
  std::string_view text = {};
  Span written = {};             ///< The text or the action, in a template or in a helper.
  Span place = {};               ///< The same; but for what a helper gave, the template's action that includes it.
  std::vector<Datum> data = {};  ///< The one that is printed, or those that the unknown is made from.
  const void* block = nullptr;   ///< The same for all pieces of one branch or loop.
  bool is_doubtful = false;      ///< Its branch may not be taken.
};

using Sketch = std::vector<Piece>;

/// As much as can be told of an expression's value.
struct Term {
  enum class Kind : std::uint8_t { Unknown, Data, Text, Dict, List };
  using Entries = std::vector<std::pair<std::string, Term>>;

  Kind kind = Kind::Unknown;
  Datum datum = {};
  Sketch text = {};  ///< Of `Text`. An unknown has one piece here, if it is made from values.
  std::shared_ptr<const Entries> entries = {};
  bool is_top_of_values = false;

  static Term of(Value value) { return {Kind::Data, {std::move(value)}}; }
  static Term dict(Entries entries);
  static Term unknown_from(std::span<const Term> inputs);

  Term field(const Path::value_type& step) const;
  Sketch printed() const;
};

/// How far the values can be trusted.
enum class Reading : std::uint8_t {
  Exact,    ///< They are those that were rendered.
  Dormant,  ///< They are, but a block that waits for an empty key is followed too.
  Guess,    ///< They are the chart's defaults, and the user may have given others.
};

/// What `if` makes of it; nothing if that cannot be told.
std::optional<bool> truth_of(const Term& term, Reading reading);

/// The functions of Go, Sprig and Helm that pass values on or test them. Any other gives an unknown. Those that only
/// reshape a scalar pass it on unchanged, since a key is believed only if its value is the one that was rendered.
Term call_function(std::string_view name, std::span<const Term> arguments, Reading reading);

}  // namespace podfit::helm
