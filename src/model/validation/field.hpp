#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "document/value.hpp"
#include "model/schema.hpp"

namespace podfit::validation {

/// A place in the object under validation, set or not. It words each complaint as the API server does.
class Field {
 public:
  /// The whole object. `errors` receives the complaints about it and its parts.
  /// With no paths, they show only whether there are any.
  Field(const Value& object, std::vector<FieldError>& errors, bool has_paths = true);

  /// `path.name`.
  Field operator[](std::string_view name) const;
  /// `path[key]`.
  Field entry(std::string_view key) const;
  std::vector<Field> items() const;
  /// This value under the path of `other`, for where the server names another field than the one to edit.
  Field reported_as(const Field& other) const;
  /// Its complaints carry `hint`.
  Field hinting(std::string hint) const;

  const Value& value() const { return m_value; }
  std::string_view text() const { return m_value.text(); }
  /// Zero if unset.
  std::int64_t number() const { return m_value.integer_or(0); }
  explicit operator bool() const { return static_cast<bool>(m_value); }
  /// Whether there is a complaint about it or a part of it.
  bool has_errors() const;
  /// Whether there is none about anything in the object so far.
  bool is_all_well() const { return m_errors->empty(); }

  void required(std::string_view detail = {}) const;
  void forbidden(std::string_view detail) const;
  /// An unset value shows as an empty string.
  void invalid(std::string_view detail) const;
  /// Shows `shown` as the value; an unset one as null.
  void invalid(const Value& shown, std::string_view detail) const;
  void unsupported(std::span<const std::string_view> choices) const;
  void unsupported(const Value& shown, std::span<const std::string_view> choices) const;
  void duplicate() const;
  void duplicate(std::string_view shown) const;
  void not_found(std::string_view detail = {}) const;
  void too_long(std::size_t bytes) const;

  /// Complains unless it is one of `choices`.
  bool expect_one_of(std::initializer_list<std::string_view> choices) const;

 private:
  Field(const Field& parent, const Value& value, std::string path);
  void add(std::string_view type, std::string_view detail) const;

  Value m_value;
  Value m_blamed;  ///< The value, or the nearest one around it that was written somewhere.
  std::string m_path;
  std::string m_hint;
  std::vector<FieldError>* m_errors;
  bool m_has_paths;
};

/// `did you mean "x"?`, or nothing if no candidate is close.
std::string suggestion(std::string_view word, std::span<const std::string_view> candidates);

}  // namespace podfit::validation
