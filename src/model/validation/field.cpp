#include "model/validation/field.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "document/json.hpp"

namespace podfit::validation {
namespace {

/// Go writes a map in the order of its keys.
Value with_sorted_maps(const Value& value) {
  if (!value.is_object()) return value;
  auto members = std::vector(value.members().begin(), value.members().end());
  if (std::ranges::all_of(members, [](const Member& member) { return member.value.is_string(); })) {
    std::ranges::sort(members, {}, &Member::key);
  }
  for (auto& member : members) member.value = with_sorted_maps(member.value);
  return Value::object(std::move(members));
}

std::string printed(const Value& value) {
  if (!value) return "null";
  return value.is_string() ? quote(value.text()) : to_json(with_sorted_maps(value));
}

}  // namespace

Field::Field(const Value& object, std::vector<FieldError>& errors, bool has_paths)
    : m_value(object), m_blamed(object), m_errors(&errors), m_has_paths(has_paths) {}

Field::Field(const Field& parent, const Value& value, std::string path)
    : m_value(value), m_path(std::move(path)), m_errors(parent.m_errors), m_has_paths(parent.m_has_paths) {
  if (m_has_paths) m_blamed = value.span() || (value && !parent.m_blamed.span()) ? value : parent.m_blamed;
}

Field Field::operator[](std::string_view name) const {
  if (!m_has_paths) return {*this, m_value[name], {}};
  auto path = m_path;
  if (!path.empty()) path += '.';
  path += name;
  return {*this, m_value[name], std::move(path)};
}

Field Field::entry(std::string_view key) const {
  return {*this, m_value[key], m_has_paths ? fmt::format("{}[{}]", m_path, key) : ""};
}

std::vector<Field> Field::items() const {
  std::vector<Field> fields;
  fields.reserve(m_value.items().size());
  for (const auto& item : m_value.items())
    fields.push_back({*this, item, m_has_paths ? fmt::format("{}[{}]", m_path, fields.size()) : ""});
  return fields;
}

Field Field::reported_as(const Field& other) const {
  auto moved = *this;
  moved.m_path = other.m_path;
  return moved;
}

Field Field::hinting(std::string hint) const {
  auto hinted = *this;
  hinted.m_hint = std::move(hint);
  return hinted;
}

bool Field::has_errors() const {
  return std::ranges::any_of(*m_errors, [&](const FieldError& error) {
    return error.text.starts_with(m_path) && error.text.find_first_of(".[:", m_path.size()) == m_path.size();
  });
}

void Field::add(std::string_view type, std::string_view detail) const {
  m_errors->push_back({fmt::format("{}: {}{}{}", m_path, type, detail.empty() ? "" : ": ", detail), m_blamed, m_hint});
}

void Field::required(std::string_view detail) const { add("Required value", detail); }
void Field::forbidden(std::string_view detail) const { add("Forbidden", detail); }
void Field::invalid(std::string_view detail) const { invalid(m_value ? m_value : Value::string(""), detail); }
void Field::invalid(const Value& shown, std::string_view detail) const {
  add("Invalid value: " + printed(shown), detail);
}
void Field::duplicate() const { add("Duplicate value: " + printed(m_value ? m_value : Value::string("")), ""); }
void Field::duplicate(std::string_view shown) const { add("Duplicate value: " + quote(shown), ""); }
void Field::not_found(std::string_view detail) const { add("Not found: " + quote(text()), detail); }
void Field::too_long(std::size_t bytes) const { add("Too long", fmt::format("may not be more than {} bytes", bytes)); }

void Field::unsupported(std::span<const std::string_view> choices) const {
  unsupported(m_value ? m_value : Value::string(""), choices);
}

void Field::unsupported(const Value& shown, std::span<const std::string_view> choices) const {
  std::vector<std::string> quoted;
  for (const auto choice : choices) quoted.push_back(quote(choice));
  hinting(m_hint.empty() ? suggestion(text(), choices) : m_hint)
      .add("Unsupported value: " + printed(shown), "supported values: " + join(quoted, ", "));
}

bool Field::expect_one_of(std::initializer_list<std::string_view> choices) const {
  if (std::ranges::find(choices, text()) != choices.end()) return true;
  unsupported(choices);
  return false;
}

std::string suggestion(std::string_view word, std::span<const std::string_view> candidates) {
  if (word.empty()) return {};
  auto meant = nearest(word, candidates);
  for (const auto candidate : candidates) {
    if (lowercase(candidate) == lowercase(word)) meant = candidate;
  }
  return meant ? fmt::format("did you mean {}?", quote(*meant)) : "";
}

}  // namespace podfit::validation
