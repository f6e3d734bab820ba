#include "document/settings_reader.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"

namespace podfit {
namespace {

std::string advice_on(std::string_view word, std::span<const std::string_view> known) {
  if (const auto meant = nearest(word, known)) return "did you mean " + quote(*meant) + '?';
  return "expected one of: " + join(std::vector<std::string>(known.begin(), known.end()), ", ");
}

}  // namespace

void SettingsReader::fields(const Value& object, std::span<const std::string_view> known) {
  if (object && !object.is_object()) refuse(object, "expected a mapping here");
  for (const auto& [key, value] : object.members()) {
    if (std::ranges::count(known, key) == 0)
      refuse(value, fmt::format("unknown field {}; {}", quote(key), advice_on(key, known)));
  }
}

std::span<const Value> SettingsReader::list(const Value& value) {
  if (value && !value.is_array()) refuse(value, "expected a list here");
  return value.items();
}

std::string_view SettingsReader::text(const Value& value) {
  if (value && !value.is_string()) refuse(value, "expected text here; put it in quotes");
  return value.text();
}

std::size_t SettingsReader::choice(const Value& value, std::span<const std::string_view> choices) {
  const auto found = std::ranges::find(choices, value.text());
  if (found != choices.end()) return static_cast<std::size_t>(found - choices.begin());
  refuse(value, fmt::format("unknown value {}; {}", quote(value.text()), advice_on(value.text(), choices)));
  return 0;
}

void SettingsReader::version(const Value& root, std::int64_t latest) {
  const auto& written = root["version"];
  const auto number = written.integer_or(0);
  if (number < 1) refuse(written ? written : root, fmt::format("expected version: {}", latest));
  if (number > latest)
    refuse(written, fmt::format("version {} needs a newer podfit; this one reads up to {}", number, latest));
}

void SettingsReader::refuse(const Value& at, std::string_view cause) {
  if (!m_fault) m_fault = Error{fmt::format("{}: {}", to_string(at.span()), cause)};
}

}  // namespace podfit
