#include "source/targets/set_template.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "base/text.hpp"
#include "source/paths.hpp"

namespace podfit::targets {
namespace {

/// The words of an action. A quoted text is one, with its quotes, and so is `|`.
std::vector<std::string_view> words_of(std::string_view action) {
  std::vector<std::string_view> words;
  for (action = trim(action); !action.empty(); action = trim(action)) {
    const bool is_quoted = action.front() == '"' || action.front() == '`';
    const auto end = is_quoted ? std::min(action.find(action.front(), 1), action.size() - 1) + 1
                               : std::clamp<std::size_t>(action.find_first_of(" \t\n|"), 1, action.size());
    words.push_back(action.substr(0, end));
    action.remove_prefix(end);
  }
  return words;
}

std::optional<Value> operand(std::string_view word, const Value& parameters) {
  if (word.size() > 1 && (word.front() == '"' || word.front() == '`') && word.find('\\') == k_nowhere)
    return Value::string(word.substr(1, word.size() - 2));
  if (const auto number = parse_integer(word)) return Value::integer(*number);
  if (word.starts_with("$.")) word.remove_prefix(1);
  if (!word.starts_with('.') || word.find_first_of("()") != k_nowhere) return std::nullopt;
  auto value = parameters;
  for (const auto key : split(word, '.')) {
    if (!key.empty()) value = Value(value[key]);
  }
  return value;
}

std::optional<std::string> call_on_text(std::string_view name, std::span<const Value> arguments) {
  auto text = arguments.back().str();
  const auto first = arguments.front().str();
  if (arguments.size() == 1) {
    if (name == "toString") return text;
    if (name == "lower") return lowercase(text);
    if (name == "normalize") return normalized(text);
    if (name == "quote") return quote(text);
    if (name == "trim") return std::string(trim(text));
    if (name == "base") return tidy(text).filename().string();
    if (name == "dir") return tidy(fs::path(text).parent_path()).string();
    if (name != "upper") return std::nullopt;
    for (auto& each : text) each = static_cast<char>(std::toupper(static_cast<unsigned char>(each)));
    return text;
  }
  if (arguments.size() == 2) {
    const auto count = arguments.front().integer_or(-1);
    if (name == "trimPrefix") return text.starts_with(first) ? text.substr(first.size()) : text;
    if (name == "trimSuffix") return text.ends_with(first) ? text.substr(0, text.size() - first.size()) : text;
    if (name == "trunc" && count >= 0) return text.substr(0, static_cast<std::size_t>(count));
  }
  if (name != "replace" || arguments.size() != 3 || first.empty()) return std::nullopt;
  return replace_all(text, first, arguments[1].text());
}

/// A function of Go's templates or of Sprig.
std::optional<Value> call(std::string_view name, std::span<const Value> arguments) {
  if (arguments.empty()) return std::nullopt;
  const auto& last = arguments.back();
  if (name == "default" && arguments.size() == 2)
    return last.empty() || last.is_false() || last.integer_or(1) == 0 ? arguments.front() : last;
  if (name == "index") {
    auto value = arguments.front();
    for (const auto& key : arguments.subspan(1))
      value = Value(value.is_array() ? value.at(static_cast<std::size_t>(key.integer_or(-1))) : value[key.text()]);
    return value;
  }
  const auto text = last && !last.is_array() && !last.is_object() ? call_on_text(name, arguments) : std::nullopt;
  return text ? std::optional(Value::string(*text)) : std::nullopt;
}

std::optional<Value> evaluate(std::string_view action, const Value& parameters) {
  const auto words = words_of(action);
  std::optional<Value> piped;
  for (auto start = words.begin(); start != words.end();) {
    const auto end = std::find(start + 1, words.end(), "|");
    std::vector<Value> arguments;
    for (auto word = start + 1; word != end; ++word) {
      const auto value = operand(*word, parameters);
      if (!value) return std::nullopt;
      arguments.push_back(*value);
    }
    if (piped) arguments.push_back(*piped);
    piped = arguments.empty() ? operand(*start, parameters) : call(*start, arguments);
    if (!piped || end == words.end()) return piped;
    start = end + 1;
  }
  return std::nullopt;
}

Result<std::string> fill_text(std::string_view text, const Value& parameters, bool is_go) {
  std::string result;
  for (auto open = text.find("{{"); text.find("}}", open) != k_nowhere; open = text.find("{{")) {
    const auto close = text.find("}}", open);
    const auto whole = text.substr(open, close + 2 - open);
    auto action = whole.substr(2, whole.size() - 4);
    result += text.substr(0, open);
    text.remove_prefix(close + 2);
    if (!is_go) {
      const auto& value = parameters[trim(action)];
      result += value ? value.text() : whole;
      continue;
    }
    if (action.starts_with("- ")) {
      action.remove_prefix(1);
      result.erase(result.find_last_not_of(" \t\r\n") + 1);
    }
    if (action.ends_with(" -")) {
      action.remove_suffix(1);
      text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
    }
    const auto value = evaluate(action, parameters);
    if (!value || value->is_array() || value->is_object())
      return fail(fmt::format("its template has {}, which is not modelled", whole));
    if (!*value) return fail(fmt::format("its generator gives no value for {}", whole));
    result += value->text();
  }
  return result += text;
}

}  // namespace

Result<Value> fill_template(const Value& pattern, const Value& parameters, bool is_go) {
  if (pattern.is_string()) {
    return fill_text(pattern.text(), parameters, is_go).map([&](const std::string& text) {
      return pattern.with_scalar(Value::Type::String, text);
    });
  }
  std::vector<Value> items;
  for (const auto& item : pattern.items()) {
    auto filled = fill_template(item, parameters, is_go);
    if (!filled) return filled;
    items.push_back(*filled);
  }
  auto result = pattern.is_array() ? pattern.with_items(items) : pattern;
  for (const auto& [key, member] : pattern.members()) {
    const auto name = fill_text(key, parameters, is_go);
    if (!name) return fail(name.error());
    auto filled = fill_template(member, parameters, is_go);
    if (!filled) return filled;
    result = (*name == key ? result : result.without(key)).with(*name, *filled);
  }
  return result;
}

std::string normalized(std::string_view text) {
  auto name = lowercase(text);
  std::ranges::replace_if(name, [](unsigned char each) { return std::isalnum(each) == 0 && each != '.'; }, '-');
  name.erase(0, name.find_first_not_of("-."));
  name.erase(name.find_last_not_of("-.") + 1);
  return name;
}

}  // namespace podfit::targets
