#include "admission/kyverno/pattern.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "admission/kyverno/scalars.hpp"
#include "base/quantity.hpp"
#include "base/text.hpp"

namespace podfit::kyverno {
namespace {

bool is_range_end(std::string_view text) {
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  const auto unit = text.substr(std::min(text.find_first_not_of("0123456789."), text.size()));
  return text.find_first_of("0123456789") == 0 &&
         lowercase(unit).find_first_not_of("abcdefghijklmnopqrstuvwxyz") == k_nowhere;
}

bool fits_comparison(const Value& value, std::string_view op, std::string_view operand) {
  const auto judge = [&](const auto& left, const auto& right) {
    if (left == right) return op.empty() || op.ends_with('=');
    return op == "!" || op.starts_with(left < right ? '<' : '>');
  };
  const auto text = value ? value.text() : "0";
  if (const auto right = seconds_in(operand)) {
    if (const auto left = seconds_in(text)) return judge(*left, *right);
  }
  if (const auto right = operand.find_first_of("0123456789") <= 1 ? Quantity::parse(operand) : fail("")) {
    if (const auto left = Quantity::parse(text)) return judge(*left, *right);
  }
  if (!value || value.is_array() || value.is_object() || (!op.empty() && op != "!")) return false;
  return fits_wildcard(operand, text) == op.empty();
}

bool fits_term(const Value& value, std::string_view term) {
  term = trim(term);
  for (const std::string_view op : {">=", "<=", ">", "<", "!"}) {
    if (term.size() > 1 && term.starts_with(op)) return fits_comparison(value, op, trim(term.substr(op.size())));
  }
  if (const auto ends = range_of(term, "!-"))
    return fits_comparison(value, "<", ends->first) || fits_comparison(value, ">", ends->second);
  if (const auto ends = range_of(term, "-"))
    return fits_comparison(value, ">=", ends->first) && fits_comparison(value, "<=", ends->second);
  return fits_comparison(value, "", term);
}

bool holds_check_anchor(const Value& pattern) {
  return std::ranges::any_of(pattern.items(), holds_check_anchor) ||
         std::ranges::any_of(pattern.members(), [](const Member& member) {
           const auto kind = Anchor::of(member.key).kind;
           return (kind != Anchor::Kind::None && kind != Anchor::Kind::Add) || holds_check_anchor(member.value);
         });
}

/// Kyverno's order, which decides the path that it reports: anchors, what holds anchors backwards, and the rest.
std::vector<const Member*> in_check_order(const Value& pattern, std::size_t& anchors) {
  std::vector<const Member*> sorted;
  for (const auto& member : pattern.members()) sorted.push_back(&member);
  std::ranges::sort(sorted, {}, &Member::key);
  const auto kind = [](const Member* member) { return Anchor::of(member->key).kind; };
  const auto rest = std::ranges::stable_partition(sorted, [&](const Member* member) {
    return kind(member) != Anchor::Kind::None && kind(member) != Anchor::Kind::Add &&
           kind(member) != Anchor::Kind::Global;
  });
  anchors = sorted.size() - rest.size();
  const auto plain = std::ranges::stable_partition(rest, [&](const Member* member) {
    return kind(member) == Anchor::Kind::Global || holds_check_anchor(member->value);
  });
  std::reverse(rest.begin(), plain.begin());
  return sorted;
}

std::string go_text(const Value& value) { return value ? text_of(value) : "<nil>"; }

class PatternMatcher {
 public:
  using Outcome = std::optional<Mismatch>;

  explicit PatternMatcher(Budget& budget) : m_budget(budget) {}

  bool lacks_anchored_key() const {
    return std::ranges::any_of(m_anchored_keys, [](const auto& each) { return !each.second; });
  }

  Outcome element(const Value& value, const Value& pattern, const std::string& path) {
    m_budget.spend(1 + ((pattern.text().size() + 8) * (value.text().size() + 8) / 512));
    const auto failure = [&](std::string cause) {
      return Mismatch{Mismatch::Kind::Failure, path, std::move(cause), value, pattern};
    };
    if (pattern.is_object()) {
      if (value.is_object()) return map(value, pattern, path);
      return failure(fmt::format(
          "pattern and resource have different structures. Path: {}. Expected map[string]interface {{}}, found {}",
          path, value ? "string" : "<nil>"));
    }
    if (pattern.is_array()) {
      if (value.is_array()) return pattern.empty() ? failure("pattern Array empty") : list(value, pattern, path);
      return failure(fmt::format(
          "validation rule failed at path {}, resource does not satisfy the expected overlay pattern", path));
    }
    m_budget.spend(value.items().size() * (1 + (pattern.text().size() / 8)));
    const auto fits = [&](const Value& each) { return fits_scalar(each, pattern); };
    if (value.is_array() ? std::ranges::all_of(value.items(), fits) : fits(value)) return {};
    return failure(
        fmt::format("resource value '{}' does not match '{}' at path {}", go_text(value), go_text(pattern), path));
  }

 private:
  Outcome list(const Value& value, const Value& pattern, const std::string& path) {
    if (pattern.at(0).is_array()) throw Unmodelled("has a pattern with a list of lists");
    if (!pattern.at(0).is_object()) return element(value, pattern.at(0), path);
    std::size_t skipped = 0;
    for (std::size_t index = 0; index < value.items().size(); ++index) {
      auto outcome = element(value.at(index), pattern.at(0), fmt::format("{}{}/", path, index));
      if (outcome && !outcome->is_skip()) return outcome;
      skipped += outcome ? 1 : 0;
    }
    return skipped > 0 && skipped == value.items().size() ? Outcome({Mismatch::Kind::Skipped, path, {}}) : Outcome();
  }

  Outcome map(const Value& value, const Value& pattern, const std::string& path) {
    m_budget.spend(pattern.members().size() * (1 + (value.members().size() / 16)));
    for (const auto& member : pattern.members()) {
      const auto anchor = Anchor::of(member.key);
      if (anchor.kind == Anchor::Kind::Condition || anchor.kind == Anchor::Kind::Existence)
        m_anchored_keys[member.key] |= !value[key_in(value, anchor.key, path)].is_missing();
    }
    std::size_t anchors = 0;
    const auto members = in_check_order(pattern, anchors);
    std::size_t skipped = 0;
    bool is_unmet = false;
    for (const auto* each : std::span(members).first(anchors)) {
      auto outcome = member(value, *each, path);
      if (!outcome) continue;
      if (!outcome->is_skip() && !is_unmet) return outcome;
      ++skipped;
      is_unmet = is_unmet || outcome->kind == Mismatch::Kind::Unmet;
    }
    if (is_unmet || (skipped > 0 && skipped == anchors)) return Mismatch{Mismatch::Kind::Skipped, path, {}};
    for (const auto* each : std::span(members).subspan(anchors)) {
      if (auto outcome = member(value, *each, path)) return outcome;
    }
    return {};
  }

  /// The keys of labels and annotations may have wildcards. Kyverno takes any one that fits.
  static std::string_view key_in(const Value& value, std::string_view key, const std::string& path) {
    if (!has_wildcard(key) || !(path.ends_with("/metadata/labels/") || path.ends_with("/metadata/annotations/")))
      return key;
    const auto found =
        std::ranges::find_if(value.members(), [&](const Member& each) { return fits_wildcard(key, each.key); });
    return found != value.members().end() ? found->key : key;
  }

  Outcome member(const Value& holder, const Member& written, const std::string& path) {
    const auto anchor = Anchor::of(written.key);
    const auto key = key_in(holder, anchor.kind == Anchor::Kind::Add ? written.key : anchor.key, path);
    const auto& value = holder[key];
    const auto& pattern = written.value;
    const auto place = fmt::format("{}{}/", path, key);
    if (anchor.kind == Anchor::Kind::None || anchor.kind == Anchor::Kind::Add) {
      const bool takes_any = pattern.text() == "*";
      if (takes_any && value) return {};
      auto outcome =
          takes_any ? Mismatch{Mismatch::Kind::Failure, path, fmt::format("{}/{} not found", path, key), {}, pattern}
                    : element(value, pattern, place);
      if (outcome && outcome->found.is_missing()) {
        outcome->found = holder;
        outcome->is_absent = true;
      }
      return outcome;
    }
    const auto unmet = [&] { return Mismatch{Mismatch::Kind::Unmet, place, {}}; };
    if (value.is_missing()) return anchor.kind == Anchor::Kind::Condition ? unmet() : Outcome();
    if (anchor.kind == Anchor::Kind::Negation) return Mismatch{Mismatch::Kind::Forbidden, place, {}, value, pattern};
    if (anchor.kind == Anchor::Kind::Equality) return element(value, pattern, place);
    if (anchor.is_condition()) return element(value, pattern, place) ? unmet() : Outcome();
    for (const auto& wanted : pattern.items()) {
      if (std::ranges::all_of(value.items(),
                              [&](const Value& item) { return element(item, wanted, place).has_value(); }))
        return Mismatch{Mismatch::Kind::Failure, place, "existence anchor validation failed at path " + place, value,
                        pattern};
    }
    return {};
  }

  Budget& m_budget;
  std::map<std::string_view, bool> m_anchored_keys;  ///< Whether each has been seen anywhere.
};

}  // namespace

std::optional<std::pair<std::string_view, std::string_view>> range_of(std::string_view text, std::string_view sign) {
  const auto at = text.find(sign, 1);
  if (at == k_nowhere) return std::nullopt;
  const std::pair ends(text.substr(0, at), text.substr(at + sign.size()));
  return is_range_end(ends.first) && is_range_end(ends.second) ? std::optional(ends) : std::nullopt;
}

bool fits_scalar(const Value& value, const Value& pattern) {
  if (value.is_array() || value.is_object()) return false;
  // This much is known of a withheld value too.
  if (pattern.text() == "*" || pattern.text() == "?*") return value && (pattern.text() == "*" || !value.empty());
  readable(value);
  if (!readable(pattern))
    return value.empty() || value.is_false() || (value.is_number() && number_in(value.text()) == 0);
  if (pattern.is_number()) return number_in(value.text()) == number_in(pattern.text());
  if (value == pattern || !pattern.is_string()) return value == pattern;
  return std::ranges::any_of(split(pattern.text(), '|'), [&](std::string_view choice) {
    return std::ranges::all_of(split(choice, '&'), [&](std::string_view term) { return fits_term(value, term); });
  });
}

std::optional<Mismatch> match_pattern(const Value& value, const Value& pattern, Budget& budget) {
  PatternMatcher matcher(budget);
  auto outcome = matcher.element(value, pattern, "/");
  if (outcome && outcome->kind == Mismatch::Kind::Failure && matcher.lacks_anchored_key())
    outcome->kind = Mismatch::Kind::Error;
  return outcome;
}

}  // namespace podfit::kyverno
