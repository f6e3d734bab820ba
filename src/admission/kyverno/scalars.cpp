#include "admission/kyverno/scalars.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "admission/kyverno/limits.hpp"
#include "base/duration.hpp"
#include "base/text.hpp"
#include "document/json.hpp"

namespace podfit::kyverno {
namespace {

Value with_sorted_keys(const Value& value) {
  if (value.is_array()) {
    std::vector<Value> items;
    for (const auto& item : value.items()) items.push_back(with_sorted_keys(item));
    return Value::array(std::move(items));
  }
  if (!value.is_object()) return value ? value : Value::null();
  std::vector<Member> members;
  for (const auto& [key, member] : value.members()) members.push_back({key, with_sorted_keys(member)});
  std::ranges::sort(members, {}, &Member::key);
  return Value::object(std::move(members));
}

}  // namespace

Anchor Anchor::of(std::string_view written) {
  constexpr std::pair<std::string_view, Kind> k_openings[] = {{"(", Kind::Condition},  {"<(", Kind::Global},
                                                              {"+(", Kind::Add},       {"=(", Kind::Equality},
                                                              {"^(", Kind::Existence}, {"X(", Kind::Negation}};
  if (!written.ends_with(')')) return {Kind::None, written};
  for (const auto& [opening, its_kind] : k_openings) {
    if (written.starts_with(opening) && written.size() > opening.size() + 1)
      return {its_kind, written.substr(opening.size(), written.size() - opening.size() - 1)};
  }
  return {Kind::None, written};
}

bool fits_wildcard(std::string_view pattern, std::string_view text) {
  std::size_t at = 0;
  std::size_t star = k_nowhere;
  std::size_t resume = 0;
  Budget budget;
  for (std::size_t index = 0; index < text.size();) {
    if (at < pattern.size() && pattern[at] == '*') {
      star = at++;
      resume = index;
    } else if (at < pattern.size() && (pattern[at] == '?' || pattern[at] == text[index])) {
      const bool takes_character = pattern[at++] == '?';
      ++index;
      while (takes_character && index < text.size() && (static_cast<unsigned char>(text[index]) & 0xC0U) == 0x80U)
        ++index;
    } else if (star != k_nowhere) {
      budget.spend(at - star);
      at = star + 1;
      index = ++resume;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*', at) == k_nowhere;
}

bool fits_any_wildcard(const Value& patterns, std::string_view text) {
  return std::ranges::any_of(patterns.items(), [&](const Value& each) { return fits_wildcard(each.text(), text); });
}

bool has_wildcard(std::string_view text) { return text.find_first_of("*?") != k_nowhere; }

std::optional<double> number_in(std::string_view text) {
  if (text.empty() || text.find_first_not_of("0123456789+-.eE") != k_nowhere) return std::nullopt;
  const std::string terminated(text);
  char* end = nullptr;
  const auto number = std::strtod(terminated.c_str(), &end);
  return *end == '\0' && std::isfinite(number) ? std::optional(number) : std::nullopt;
}

Value number_value(double number) {
  if (!std::isfinite(number)) throw RuleError("its arithmetic has no result");
  if (number == std::trunc(number) && std::abs(number) < 1e18) return Value::integer(static_cast<std::int64_t>(number));
  return Value::real(number);
}

std::optional<double> seconds_in(std::string_view text) {
  if (text == "0") return 0;
  const bool has_unit = text.ends_with('s') || text.ends_with('m') || text.ends_with('h');
  return has_unit && text.find('d') == k_nowhere ? parse_duration(text) : std::nullopt;
}

std::string text_of(const Value& value) { return value.is_string() ? value.str() : to_json(with_sorted_keys(value)); }

std::string replace_all(std::string_view text, std::string_view old, std::string_view with) {
  if (old.empty()) throw Unmodelled("replaces an empty text");
  std::string result;
  Budget budget;
  for (auto at = text.find(old); at != k_nowhere; at = text.find(old)) {
    budget.spend(with.size());
    result.append(text.substr(0, at)).append(with);
    text.remove_prefix(at + old.size());
  }
  return result.append(text);
}

}  // namespace podfit::kyverno
