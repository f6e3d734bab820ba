#include <algorithm>
#include <cctype>
#include <regex>

#include "admission/kyverno/jmespath.hpp"
#include "admission/kyverno/scalars.hpp"
#include "base/quantity.hpp"
#include "base/text.hpp"
#include "document/json.hpp"

namespace podfit::kyverno {
namespace {

using Arguments = std::span<const Value>;

struct Function {
  std::string_view name;
  /// The types of each argument, among string, number, array and object; `*` for any. A final `+` repeats the last.
  std::string_view signature;
  Value (*run)(Arguments);
  bool reads_values = true;  ///< False if it only counts or moves them, so that they may be withheld.
};

bool fits_signature(std::string_view signature, Arguments arguments) {
  const auto types = split(signature, ' ');
  if (signature.ends_with('+') ? arguments.size() < types.size() : arguments.size() != types.size()) return false;
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    const auto& each = arguments[index];
    const auto* type = each.is_string()   ? "*s"
                       : each.is_number() ? "*n"
                       : each.is_array()  ? "*a"
                       : each.is_object() ? "*o"
                                          : "*";
    if (types[std::min(index, types.size() - 1)].find_first_of(type) == k_nowhere) return false;
  }
  return true;
}

std::string_view ascii(const Value& text) {
  if (std::ranges::any_of(text.text(), [](unsigned char c) { return c > 127; }))
    throw Unmodelled("works on the letters of a text that is not ASCII");
  return text.text();
}

template <class Pick>
Value from_members(const Value& map, const Pick& pick) {
  std::vector<Member> members(map.members().begin(), map.members().end());
  std::ranges::sort(members, {}, &Member::key);
  std::vector<Value> items;
  std::ranges::transform(members, std::back_inserter(items), pick);
  return Value::array(std::move(items));
}

Value sorted_items(Arguments a) {
  std::vector<Value> items(a[0].items().begin(), a[0].items().end());
  const bool are_numbers = std::ranges::all_of(items, &Value::is_number);
  if (!are_numbers && !std::ranges::all_of(items, &Value::is_string))
    throw RuleError("it orders values of mixed types");
  std::ranges::stable_sort(items, [&](const Value& left, const Value& right) {
    return are_numbers ? number_in(left.text()) < number_in(right.text()) : left.text() < right.text();
  });
  return Value::array(std::move(items));
}

Value length_of(Arguments a) {
  if (!a[0].is_string()) return Value::integer(std::ssize(a[0].items()) + std::ssize(a[0].members()));
  return Value::integer(
      std::ranges::count_if(readable(a[0]).text(), [](unsigned char c) { return (c & 0xC0U) != 0x80U; }));
}

Value contains_part(Arguments a) {
  if (a[0].is_array()) return Value::boolean(std::ranges::count(a[0].items(), a[1]) > 0);
  return Value::boolean(a[1].is_string() && a[0].text().find(a[1].text()) != k_nowhere);
}

Value joined_texts(Arguments a) {
  Budget().spend(a[0].text().size() * a[1].items().size());
  std::vector<std::string> parts;
  for (const auto& item : a[1].items()) {
    if (!item.is_string()) throw RuleError("it joins values that are not strings");
    parts.push_back(item.str());
  }
  return Value::string(join(parts, a[0].text()));
}

Value split_text(Arguments a) {
  auto rest = a[0].text();
  const auto separator = a[1].text();
  if (separator.empty()) throw Unmodelled("splits a text into its letters");
  std::vector<Value> parts;
  for (auto at = rest.find(separator); at != k_nowhere; at = rest.find(separator)) {
    parts.push_back(Value::string(rest.substr(0, at)));
    rest.remove_prefix(at + separator.size());
  }
  parts.push_back(Value::string(rest));
  return Value::array(std::move(parts));
}

Value replaced_some(Arguments a) {
  if (a[3].integer_or(0) < 0) return Value::string(replace_all(a[0].text(), a[1].text(), a[2].text()));
  auto rest = a[0].text();
  std::size_t end = 0;
  for (auto left = a[3].integer_or(0); left > 0 && !a[1].empty() && rest.find(a[1].text(), end) != k_nowhere; --left)
    end = rest.find(a[1].text(), end) + a[1].text().size();
  return Value::string(replace_all(rest.substr(0, end), a[1].text(), a[2].text()).append(rest.substr(end)));
}

Value merged_maps(Arguments a) {
  auto result = Value::object();
  for (const auto& map : a) {
    Budget().spend(map.members().size() * (map.members().size() + result.members().size()));
    for (const auto& [key, value] : map.members()) result = result.with(key, value);
  }
  return result;
}

/// Only for the part of Go's syntax that ECMAScript shares, and only in time that is bounded.
Value regex_matches(Arguments a) {
  const auto pattern = ascii(a[0]);
  const auto text = ascii(a[1]);
  bool is_plain = pattern.size() <= 300 && text.size() <= 1000 && pattern.find("(?") == pattern.find("(?:");
  std::int64_t copies = 1;
  for (std::size_t at = 0; is_plain && at + 1 < pattern.size(); ++at) {
    if (pattern[at] == '\\') {
      const auto escaped = static_cast<unsigned char>(pattern[++at]);
      is_plain = std::isalnum(escaped) == 0 || std::string_view("dDsSwWbBnt").find(pattern[at]) != k_nowhere;
    } else if (pattern[at] == '{') {
      const auto counts = split(pattern.substr(at + 1, pattern.find('}', at) - at - 1), ',');
      const auto most = parse_integer(counts.back().empty() ? counts.front() : counts.back()).value_or(1000);
      copies *= std::clamp<std::int64_t>(most, 1, 1000);
      is_plain = copies <= 256;
    }
  }
  auto syntax = std::regex::ECMAScript | std::regex::nosubs;
#ifdef __GLIBCXX__
  // Without this, libstdc++ backtracks with no limit. libc++ gives up by itself.
  syntax |= std::regex_constants::__polynomial;
#endif
  try {
    if (is_plain)
      return Value::boolean(std::regex_search(text.begin(), text.end(), std::regex(std::string(pattern), syntax)));
  } catch (const std::regex_error&) {
    throw Unmodelled("has a regular expression that podfit cannot read");
  }
  throw Unmodelled("has a regular expression that podfit does not evaluate");
}

/// Kyverno takes a string for a quantity, and failing that for a duration.
Quantity quantity_operand(const Value& value) {
  const auto quantity = value.is_string() ? Quantity::parse(value.text()) : fail("");
  if (!quantity) throw Unmodelled("does arithmetic on other than two numbers or two quantities");
  return *quantity;
}

Value sum_of(const Value& left, const Value& right, int sign) {
  if (left.is_number() && right.is_number())
    return number_value(number_in(left.text()).value_or(0) + (sign * number_in(right.text()).value_or(0)));
  return Value::string(
      (sign > 0 ? quantity_operand(left) + quantity_operand(right) : quantity_operand(left) - quantity_operand(right))
          .str());
}

Value total_of(Arguments a) {
  if (a[0].empty()) throw RuleError("it sums an empty list");
  auto total = a[0].at(0);
  for (const auto& item : a[0].items().subspan(1)) total = sum_of(total, item, 1);
  return total;
}

double plain_number(const Value& value) {
  if (!value.is_number()) throw Unmodelled("multiplies or divides a quantity");
  return number_in(value.text()).value_or(0);
}

Value last_or_null(const Value& list) { return list.empty() ? Value::null() : list.items().back(); }

constexpr Function k_functions[] = {
    {"add", "sn sn", [](Arguments a) { return sum_of(a[0], a[1], 1); }},
    {"compare", "s s", [](Arguments a) { return Value::integer(std::clamp(a[0].text().compare(a[1].text()), -1, 1)); }},
    {"contains", "sa *", contains_part},
    {"divide", "sn sn", [](Arguments a) { return number_value(plain_number(a[0]) / plain_number(a[1])); }},
    {"ends_with", "s s", [](Arguments a) { return Value::boolean(a[0].text().ends_with(a[1].text())); }},
    {"equal_fold", "s s", [](Arguments a) { return Value::boolean(lowercase(ascii(a[0])) == lowercase(ascii(a[1]))); }},
    {"join", "s a", joined_texts},
    {"keys", "o", [](Arguments a) { return from_members(a[0], [](const Member& m) { return Value::string(m.key); }); },
     false},
    {"label_match", "o o",
     [](Arguments a) {
       return Value::boolean(
           std::ranges::all_of(a[0].members(), [&](const Member& m) { return a[1][m.key] == m.value; }));
     }},
    {"length", "sao", length_of, false},
    {"max", "a", [](Arguments a) { return last_or_null(sorted_items(a)); }},
    {"merge", "o+", merged_maps, false},
    {"min", "a", [](Arguments a) { return a[0].empty() ? Value::null() : sorted_items(a).at(0); }},
    {"multiply", "sn sn", [](Arguments a) { return number_value(plain_number(a[0]) * plain_number(a[1])); }},
    {"not_null", "*+",
     [](Arguments a) {
       const auto found = std::ranges::find_if(a, [](const Value& each) { return static_cast<bool>(each); });
       return found != a.end() ? *found : Value::null();
     },
     false},
    {"parse_json", "s",
     [](Arguments a) {
       const auto parsed = parse_json(a[0].text());
       if (!parsed) throw RuleError("it parses a text that is not JSON");
       return *parsed;
     }},
    {"pattern_match", "s sn", [](Arguments a) { return Value::boolean(fits_wildcard(a[0].text(), a[1].text())); }},
    {"regex_match", "s sn", regex_matches},
    {"replace", "s s s n", replaced_some},
    {"replace_all", "s s s",
     [](Arguments a) { return Value::string(replace_all(a[0].text(), a[1].text(), a[2].text())); }},
    {"sort", "a", sorted_items},
    {"split", "s s", split_text},
    {"starts_with", "s s", [](Arguments a) { return Value::boolean(a[0].text().starts_with(a[1].text())); }},
    {"subtract", "sn sn", [](Arguments a) { return sum_of(a[0], a[1], -1); }},
    {"sum", "a", total_of},
    {"to_array", "*", [](Arguments a) { return a[0].is_array() ? a[0] : Value::array({a[0]}); }, false},
    {"to_lower", "s", [](Arguments a) { return Value::string(lowercase(ascii(a[0]))); }},
    {"to_number", "*",
     [](Arguments a) {
       const auto number = number_in(a[0].text());
       return number ? number_value(*number) : Value::null();
     }},
    {"to_string", "*", [](Arguments a) { return Value::string(text_of(a[0])); }},
    {"to_upper", "s",
     [](Arguments a) {
       std::string text(ascii(a[0]));
       for (auto& each : text) each = static_cast<char>(std::toupper(each));
       return Value::string(text);
     }},
    {"trim_prefix", "s s",
     [](Arguments a) {
       return Value::string(a[0].text().substr(a[0].text().starts_with(a[1].text()) ? a[1].text().size() : 0));
     }},
    {"truncate", "s n",
     [](Arguments a) {
       return Value::string(
           ascii(a[0]).substr(0, static_cast<std::size_t>(std::max<std::int64_t>(a[1].integer_or(0), 0))));
     }},
    {"values", "o", [](Arguments a) { return from_members(a[0], &Member::value); }, false},
};

}  // namespace

Value call_function(std::string_view name, std::span<const Value> arguments, Budget& budget) {
  const auto* function = std::ranges::find(k_functions, name, &Function::name);
  if (function == std::end(k_functions)) throw Unmodelled("calls the function " + quote(name));
  if (!fits_signature(function->signature, arguments))
    throw RuleError("the function " + quote(name) + " gets an argument of the wrong type");
  if (function->reads_values) std::ranges::for_each(arguments, readable);
  if (name == "regex_match") budget.spend(1000 + (arguments[1].text().size() * 100));
  return function->run(arguments);
}

}  // namespace podfit::kyverno
