#pragma once

#include <cmath>
#include <optional>

#include "document/value.hpp"

// Short ways to make a tree, from plain data or from another tree.
namespace podfit {

inline Value or_null(const Value& value) { return value ? value : Value::null(); }
inline Value text_or_null(std::string_view text) { return text.empty() ? Value::null() : Value::string(text); }
inline Value integer_or_null(std::optional<std::int64_t> number) {
  return number ? Value::integer(*number) : Value::null();
}
/// Null too for a number that JSON cannot spell.
inline Value real_or_null(std::optional<double> number) {
  return number && std::isfinite(*number) ? Value::real(*number) : Value::null();
}

template <class Items, class Convert>
Value array_of(const Items& items, const Convert& convert) {
  std::vector<Value> values;
  values.reserve(std::size(items));
  for (const auto& item : items) values.push_back(convert(item));
  return Value::array(std::move(values));
}

template <class Texts>
Value array_of_texts(const Texts& texts) {
  return array_of(texts, Value::string);
}

/// With `change` applied to each item or member, and with its own span and origin. A scalar stays as it is.
template <class Change>
Value with_children(const Value& value, const Change& change) {
  if (value.is_array()) {
    std::vector<Value> items;
    items.reserve(value.items().size());
    for (const auto& item : value.items()) items.push_back(change(item));
    return value.with_items(std::move(items));
  }
  if (!value.is_object()) return value;
  std::vector<Member> members;
  members.reserve(value.members().size());
  for (const auto& [key, member] : value.members()) members.push_back({key, change(member)});
  return value.with_members(std::move(members));
}

/// The same tree, with `span` for each of its values.
inline Value placed_at(const Value& value, Span span) {
  return with_children(value, [&](const Value& child) { return placed_at(child, span); }).with_span(span);
}

}  // namespace podfit
