#include "admission/kyverno/conditions.hpp"

#include <algorithm>

#include "admission/kyverno/pattern.hpp"
#include "admission/kyverno/scalars.hpp"
#include "base/quantity.hpp"
#include "base/text.hpp"
#include "document/json.hpp"

namespace podfit::kyverno {
namespace {

/// If one is a duration, and the other is one too or a number of seconds.
std::optional<double> duration_difference(const Value& key, const Value& value) {
  if (key.is_number() && value.is_number()) return std::nullopt;
  const auto seconds = [](const Value& each) {
    return each.is_number() ? number_in(each.text()) : (each.text() == "0" ? std::nullopt : seconds_in(each.text()));
  };
  const auto left = seconds(key);
  const auto right = seconds(value);
  return left && right ? std::optional(*left - *right) : std::nullopt;
}

bool are_equal(const Value& key, const Value& value) {
  if (key.is_number()) return number_in(key.text()) == number_in(value.text());
  if (!key.is_string()) return key == value;
  if (const auto difference = duration_difference(key, value)) return *difference == 0;
  if (!value.is_string()) return false;
  if (const auto quantity = Quantity::parse(key.text())) {
    const auto other = Quantity::parse(value.text());
    return other && *quantity == *other;
  }
  return fits_wildcard(value.text(), key.text());
}

/// Of the sign of `key - value`. None if they cannot be compared.
std::optional<double> difference_of(const Value& key, const Value& value) {
  if (const auto difference = duration_difference(key, value)) return difference;
  if (key.is_string() && value.is_string()) {
    const auto left = Quantity::parse(key.text());
    const auto right = Quantity::parse(value.text());
    if (left && right) return *left == *right ? 0 : (*left < *right ? -1 : 1);
  }
  const auto left = number_in(key.text());
  const auto right = number_in(value.text());
  if (left && right) return *left - *right;
  if (std::ranges::count(key.text(), '.') >= 2) throw Unmodelled("compares versions");
  return std::nullopt;
}

std::string set_member(const Value& value) {
  if (value.is_array() || value.is_object()) throw Unmodelled("compares sets of lists or mappings");
  return value ? value.str() : "<nil>";
}

bool is_in_set(const Value& key, const Value& value, std::string_view op, Budget& budget) {
  if (key.is_object()) return false;
  const bool takes_scalar = key.is_array() && op.starts_with("any") && value && !value.is_object();
  if (!value.is_array() && !value.is_string() && !takes_scalar) return false;
  const bool is_old_form = op == "in" || op == "notin";
  const bool is_negated = op.ends_with("notin");
  auto choices = value.is_array() ? value : Value::array({value});
  const bool is_range = value.is_string() && !is_old_form && range_of(value.text(), "-");
  if (value.is_string() && !is_range) {
    const auto own = key.is_array() && key.items().size() == 1 ? key.at(0).text() : key.text();
    if (own == value.text() || (!key.is_array() && fits_wildcard(value.text(), own))) return !is_negated;
    const auto parsed = parse_json(value.text());
    if (parsed ? !parsed->is_array() || !std::ranges::all_of(parsed->items(), &Value::is_string) : is_old_form)
      return false;
    if (parsed) choices = *parsed;
  }
  const bool is_exact = key.is_array() ? is_old_form : value.is_string();
  const auto is_wanted = [&](const Value& each) {
    const auto text = set_member(each);
    if (is_range) return fits_scalar(Value::string(text), value) != is_negated;
    budget.spend(choices.items().size());
    return is_negated != std::ranges::any_of(choices.items(), [&](const Value& choice) {
             const auto other = set_member(choice);
             return is_exact ? text == other : fits_wildcard(other, text) || fits_wildcard(text, other);
           });
  };
  const auto keys = key.is_array() ? key.items() : std::span(&key, 1);
  return op.starts_with("any") || op == "notin" ? std::ranges::any_of(keys, is_wanted)
                                                : std::ranges::all_of(keys, is_wanted);
}

bool condition_holds(const Value& condition, const Scope& scope) {
  const auto key = scope.substitute(condition["key"]);
  const auto value = scope.substitute(condition["value"]);
  const auto op = lowercase(condition["operator"].text());
  const bool is_equality = op == "equal" || op == "equals" || op == "notequal" || op == "notequals";
  if (!key) return false;
  // What is withheld is not empty.
  if (is_equality && value.is_string() && value.empty() && !key.empty()) return op.starts_with("not");
  readable(key);
  readable(value);
  if (is_equality) return are_equal(key, value) != op.starts_with("not");
  for (const auto* each : {"in", "notin", "anyin", "allin", "anynotin", "allnotin"}) {
    if (op == each) return is_in_set(key, value, op, scope.budget());
  }
  const auto order = replace_all(replace_all(op, "duration", ""), "orequals", "");
  if (order != "greaterthan" && order != "lessthan")
    throw Unmodelled("uses the operator " + quote(condition["operator"].text()));
  const auto difference = difference_of(key, value);
  return difference && (*difference == 0 ? op.ends_with("orequals") : (*difference < 0) == (order == "lessthan"));
}

}  // namespace

bool conditions_hold(const Value& conditions, const Scope& scope, std::vector<Value>* held) {
  // A condition that podfit cannot evaluate does not matter if another settles the result.
  std::optional<std::string> obstacle;
  const auto has_one = [&](const Value& list, bool result) {
    std::optional<std::string> first;
    for (const auto& condition : list.items()) {
      try {
        const bool holds = condition_holds(condition, scope);
        if (holds && held != nullptr) held->push_back(condition);
        if (holds == result) return std::optional(true);
      } catch (const RuleError&) {
        throw;
      } catch (const Unmodelled& each) {
        if (!first) first = each.what();
      }
    }
    if (!obstacle) obstacle = first;
    return first ? std::nullopt : std::optional(false);
  };
  if (conditions["any"] && has_one(conditions["any"], true) == false) return false;
  if (has_one(conditions.is_array() ? conditions : conditions["all"], false) == true) return false;
  if (obstacle) throw Unmodelled(*obstacle);
  return true;
}

}  // namespace podfit::kyverno
