#include "analysis/alerts/expression.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <initializer_list>
#include <optional>

#include "base/text.hpp"

namespace podfit::alerts {
namespace {

constexpr int k_deepest_expression = 100;

bool is_digit(char each) { return each >= '0' && each <= '9'; }
bool is_in_name(char each) {
  return is_digit(each) || (each >= 'a' && each <= 'z') || (each >= 'A' && each <= 'Z') || each == '_' || each == ':';
}
bool is_name(std::string_view text) { return !text.empty() && std::ranges::all_of(text, is_in_name); }

/// None unless the pattern is a plain list, such as `a|b`.
std::vector<std::string> names_in_pattern(std::string_view pattern) {
  if (pattern.starts_with('(') && pattern.ends_with(')')) pattern = pattern.substr(1, pattern.size() - 2);
  const auto names = split(pattern, '|');
  if (!std::ranges::all_of(names, is_name)) return {};
  return {names.begin(), names.end()};
}

/// After an error it stands at the end of the text, so that every loop ends.
class ExpressionScanner {
 public:
  explicit ExpressionScanner(std::string_view text) : m_rest(text) {}

  Result<Expression> scan() {
    m_found.need = operations(false);
    if (next() != '\0' || !m_rest.empty()) expected("an operator");
    if (!m_error.empty()) return fail(m_error);
    return std::move(m_found);
  }

 private:
  /// The next character that is no space or comment.
  char next() {
    while (!m_rest.empty() && std::string_view(" \t\r\n#").find(m_rest.front()) != k_nowhere)
      m_rest.remove_prefix(m_rest.front() == '#' ? std::min(m_rest.find_first_of("\r\n"), m_rest.size()) : 1);
    return m_rest.empty() ? '\0' : m_rest.front();
  }

  void stop(std::string cause) {
    if (m_error.empty()) m_error = std::move(cause);
    m_rest = {};
  }

  void expected(std::string_view what) {
    auto size = std::min({m_rest.find('\n'), m_rest.size(), std::size_t{20}});
    while (size < m_rest.size() && (static_cast<unsigned char>(m_rest[size]) & 0xC0U) == 0x80) ++size;
    stop(fmt::format("expected {} at {}", what, m_rest.empty() ? "the end" : quote(m_rest.substr(0, size))));
  }

  bool take(std::string_view sign) {
    next();
    if (!m_rest.starts_with(sign)) return false;
    m_rest.remove_prefix(sign.size());
    return true;
  }

  void require(std::string_view sign) {
    if (!take(sign)) expected(quote(sign));
  }

  std::string_view next_word() {
    next();
    return m_rest.substr(0, static_cast<std::size_t>(std::ranges::find_if_not(m_rest, is_in_name) - m_rest.begin()));
  }

  std::string take_word() {
    std::string word(next_word());
    m_rest.remove_prefix(word.size());
    return word;
  }

  bool take_keyword(std::initializer_list<std::string_view> keywords) {
    if (std::ranges::count(keywords, lowercase(next_word())) == 0) return false;
    take_word();
    return true;
  }

  /// Only the escapes of a quote and of a backslash are undone.
  std::optional<std::string> take_string() {
    const char mark = next();
    if (mark != '"' && mark != '\'' && mark != '`') return std::nullopt;
    std::string text;
    for (std::size_t at = 1; at < m_rest.size(); ++at) {
      if (m_rest[at] == mark) {
        m_rest.remove_prefix(at + 1);
        return text;
      }
      const auto escaped = m_rest.substr(at + 1, 1);
      if (mark != '`' && m_rest[at] == '\\' && (escaped.starts_with(mark) || escaped == "\\")) ++at;
      text += m_rest[at];
    }
    stop("a string is not closed");
    return text;
  }

  /// Or a duration.
  bool take_number() {
    if (!is_digit(next()) && !(m_rest.starts_with('.') && m_rest.size() > 1 && is_digit(m_rest[1]))) return false;
    // The sign of an exponent is read as an operator between two numbers, which names the same metrics.
    while (!m_rest.empty() && (is_in_name(m_rest.front()) || m_rest.front() == '.')) m_rest.remove_prefix(1);
    return true;
  }

  std::string label_name() {
    if (auto quoted = take_string()) return *quoted;
    auto word = take_word();
    if (word.empty()) expected("a label");
    return word;
  }

  std::vector<std::string> label_list() {
    std::vector<std::string> labels;
    require("(");
    while (next() != ')' && !m_rest.empty()) {
      labels.push_back(label_name());
      if (!take(",")) break;
    }
    require(")");
    return labels;
  }

  bool take_grouping() {
    const bool keeps = take_keyword({"by"});
    if (!keeps && !take_keyword({"without"})) return false;
    const auto labels = label_list();
    if (keeps && m_aggregations == 0) m_found.grouping.insert(labels.begin(), labels.end());
    return true;
  }

  void add_matcher(SeriesSelector& selector) {
    auto label = label_name();
    for (const std::string_view op : {"=~", "!~", "!=", "="}) {
      if (!take(op)) continue;
      auto value = take_string();
      if (!value) return expected("a string");
      if (label == "__name__" && op == "=") selector.names = {*value};
      if (label == "__name__" && op == "=~") selector.names = names_in_pattern(*value);
      selector.matchers.push_back({std::move(label), std::string(op), std::move(*value)});
      return;
    }
    // Prometheus 3 takes a name that is not an identifier in this way.
    selector.names = {std::move(label)};
  }

  Need selection(const std::string& name, bool is_negated) {
    SeriesSelector selector{.is_negated = is_negated};
    if (!name.empty()) selector.names = {name};
    if (take("{")) {
      while (next() != '}' && !m_rest.empty()) {
        add_matcher(selector);
        if (!take(",")) break;
      }
      require("}");
    }
    Need need{selector.names.empty() ? Need::Kind::All : Need::Kind::Any};
    for (const auto& each : selector.names) need.parts.push_back({Need::Kind::Metric, each});
    m_found.selectors.push_back(std::move(selector));
    return need;
  }

  Need call(std::string_view function, bool is_negated) {
    const bool asks_for_none = function == "absent" || function == "absent_over_time";
    constexpr std::string_view k_merging[] = {"avg", "count", "group", "max", "min", "quantile", "sum"};
    const auto merges = std::ranges::count(k_merging, lowercase(function));
    m_aggregations += merges;
    Need need;
    require("(");
    while (next() != ')' && !m_rest.empty()) {
      need.parts.push_back(operations(is_negated || asks_for_none));
      if (!take(",")) break;
    }
    require(")");
    m_aggregations -= merges;
    return asks_for_none ? Need() : need;
  }

  Need primary(bool is_negated) {
    if (take_number() || take_string()) return {};
    if (next() == '{') return selection("", is_negated);
    if (take("(")) {
      auto need = operations(is_negated);
      require(")");
      return need;
    }
    // A keyword is a metric's name where an operand is due.
    const auto word = take_word();
    if (word.empty()) {
      expected("a metric, a number or a function");
      return {};
    }
    if (const auto lower = lowercase(word); lower == "inf" || lower == "nan") return {};
    if (!take_grouping() && next() != '(') return selection(word, is_negated);
    auto need = call(word, is_negated);
    take_grouping();
    return need;
  }

  void skip_signs() {
    while (take("-") || take("+")) continue;
  }

  Need operand(bool is_negated) {
    skip_signs();
    auto need = primary(is_negated);
    while (true) {
      if (take("[")) {
        m_rest.remove_prefix(std::min(m_rest.find(']'), m_rest.size()));
        require("]");
      } else if (take_keyword({"offset"}) || take("@")) {
        skip_signs();
        primary(is_negated);
      } else if (!take_keyword({"anchored", "smoothed"})) {
        return need;
      }
    }
  }

  bool take_sign() {
    if (take(">=") || take(">")) return m_found.looks_above = true;
    for (const std::string_view sign : {"==", "!=", "<=", "<", "+", "-", "*", "/", "%", "^"}) {
      if (take(sign)) return true;
    }
    return take_keyword({"atan2"});
  }

  void skip_modifiers() {
    take_keyword({"bool"});
    if (!take_keyword({"on", "ignoring"})) return;
    label_list();
    if (take_keyword({"group_left", "group_right"}) && next() == '(') label_list();
  }

  /// `or` binds least, and then `and` and `unless`. Every other operator needs both of its sides.
  Need operations(bool is_negated) {
    if (++m_depth > k_deepest_expression) {
      stop(fmt::format("it is nested more than {} deep", k_deepest_expression));
      return {};
    }
    Need any{Need::Kind::Any, "", {Need()}};
    bool is_taken_away = false;
    while (true) {
      auto need = operand(is_negated || is_taken_away);
      if (!is_taken_away) any.parts.back().parts.push_back(std::move(need));
      if (take_keyword({"or"})) {
        any.parts.emplace_back();
        is_taken_away = false;
      } else if (take_keyword({"and"})) {
        is_taken_away = false;
      } else if (take_keyword({"unless"})) {
        is_taken_away = true;
      } else if (!take_sign()) {
        break;
      }
      skip_modifiers();
    }
    --m_depth;
    return any;
  }

  std::string_view m_rest;
  Expression m_found;
  std::string m_error;
  int m_depth = 0;
  std::ptrdiff_t m_aggregations = 0;  ///< Those around the place in hand.
};

}  // namespace

bool Need::is_met(const std::function<bool(const std::string&)>& exists) const {
  if (kind == Kind::Metric) return exists(metric);
  const auto holds = [&](const Need& part) { return part.is_met(exists); };
  return kind == Kind::All ? std::ranges::all_of(parts, holds) : std::ranges::any_of(parts, holds);
}

Result<Expression> scan_expression(std::string_view text) { return ExpressionScanner(text).scan(); }

}  // namespace podfit::alerts
