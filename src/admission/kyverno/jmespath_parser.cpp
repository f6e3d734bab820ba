#include <algorithm>
#include <cctype>

#include "admission/kyverno/jmespath.hpp"
#include "admission/kyverno/scalars.hpp"
#include "base/text.hpp"
#include "document/json.hpp"

namespace podfit::kyverno {
namespace {

/// The signs, longest first, and how tightly each binds what is on its left.
constexpr std::pair<std::string_view, int> k_signs[] = {{"||", 2}, {"&&", 3}, {"==", 5},  {"!=", 5}, {"<=", 5},
                                                        {">=", 5}, {"[]", 9}, {"[?", 21}, {"|", 1},  {"<", 5},
                                                        {">", 5},  {".", 40}, {"[", 55}};
constexpr int k_comparison = 5;
constexpr int k_flatten = 9;
constexpr int k_star = 20;
constexpr int k_negation = 45;

class ExpressionParser {
 public:
  explicit ExpressionParser(std::string_view text) : m_rest(text) {}

  Expression whole() {
    auto result = expression(0);
    if (!trim(m_rest).empty()) give_up();
    return result;
  }

 private:
  using Kind = Expression::Kind;

  [[noreturn]] static void give_up() { throw Unmodelled("has an expression that podfit cannot read"); }

  /// Bounds the depth of the tree, too.
  void count_step() {
    if (++m_steps > 300) throw Unmodelled("has an expression that is too long to evaluate");
  }

  bool sees(std::string_view sign) {
    m_rest.remove_prefix(std::min(m_rest.find_first_not_of(" \t\r\n"), m_rest.size()));
    return m_rest.starts_with(sign);
  }

  bool takes(std::string_view sign) {
    if (!sees(sign)) return false;
    m_rest.remove_prefix(sign.size());
    return true;
  }

  void expect(std::string_view sign) {
    if (!takes(sign)) give_up();
  }

  std::pair<std::string_view, int> next_sign() {
    sees("");
    for (const auto& sign : k_signs) {
      if (m_rest.starts_with(sign.first)) return sign;
    }
    return {};
  }

  /// Up to the closing quote, which is taken too.
  std::string_view quoted(char quote) {
    std::size_t end = 0;
    while (end < m_rest.size() && m_rest[end] != quote) end += m_rest[end] == '\\' ? 2 : 1;
    if (end >= m_rest.size()) give_up();
    const auto text = m_rest.substr(0, end);
    m_rest.remove_prefix(end + 1);
    return text;
  }

  static Value json(std::string_view text) {
    auto value = parse_json(text);
    if (!value) give_up();
    return *value;
  }

  Value identifier() {
    if (takes("\"")) return json('"' + std::string(quoted('"')) + '"');
    const auto end = std::ranges::find_if(m_rest, [](unsigned char c) { return std::isalnum(c) == 0 && c != '_'; });
    const auto name = m_rest.substr(0, static_cast<std::size_t>(end - m_rest.begin()));
    if (name.empty() || std::isdigit(static_cast<unsigned char>(name.front())) != 0) give_up();
    m_rest.remove_prefix(name.size());
    return Value::string(name);
  }

  Value integer() {
    sees("");
    const auto digits = m_rest.substr(0, m_rest.find_first_not_of("-0123456789"));
    if (digits.empty()) return Value::null();
    const auto number = parse_integer(digits);
    if (!number) give_up();
    m_rest.remove_prefix(digits.size());
    return Value::integer(*number);
  }

  static Expression node(Kind kind, Expression operand) {
    Expression result{kind};
    result.operands.push_back(std::move(operand));
    return result;
  }

  static Expression node(Kind kind, Expression left, Expression right) {
    auto result = node(kind, std::move(left));
    result.operands.push_back(std::move(right));
    return result;
  }

  Expression expression(int power) {
    auto left = opening();
    while (next_sign().second > power) left = continued(std::move(left));
    return left;
  }

  Expression listed(Expression holder, std::string_view closing) {
    if (takes(closing)) return holder;
    do {
      if (holder.kind == Kind::Map) {
        holder.value = holder.value.appended(identifier());
        expect(":");
      }
      holder.operands.push_back(expression(0));
    } while (takes(","));
    expect(closing);
    return holder;
  }

  Expression opening() {
    count_step();
    if (takes("`")) return {Kind::Literal, {}, json(replace_all(quoted('`'), "\\`", "`"))};
    if (takes("'")) return {Kind::Literal, {}, Value::string(replace_all(quoted('\''), "\\'", "'"))};
    if (takes("@")) return {};
    if (takes("!")) return node(Kind::Not, expression(k_negation));
    if (takes("*")) return projected(node(Kind::Values, {}), k_star);
    if (takes("{")) return listed({Kind::Map, {}, Value::array()}, "}");
    if (takes("(")) {
      auto inner = expression(0);
      expect(")");
      return inner;
    }
    if (sees("[")) {
      const auto inside = trim(m_rest.substr(1));
      if (inside.find_first_of("]?:-0123456789") == 0 || inside.starts_with("*]")) return continued({});
      expect("[");
      return listed({Kind::List}, "]");
    }
    auto name = identifier();
    return takes("(") ? listed({Kind::Call, {}, std::move(name)}, ")") : Expression{Kind::Field, {}, std::move(name)};
  }

  Expression after_dot(int power) {
    return takes("[") ? listed({Kind::List}, "]") : sees("{") ? opening() : expression(power);
  }

  Expression projected(Expression list, int power) {
    if (next_sign().second <= k_flatten) return node(Kind::Project, std::move(list), {});
    return node(Kind::Project, std::move(list), takes(".") ? after_dot(power) : expression(power));
  }

  Expression indexed(Expression left) {
    if (takes("*")) {
      expect("]");
      return projected(std::move(left), k_star);
    }
    const auto start = integer();
    const auto stop = takes(":") ? integer() : Value();
    expect("]");
    if (!start && stop.is_missing()) give_up();
    if (stop.is_missing()) return node(Kind::Chain, std::move(left), {Kind::Index, {}, start});
    return projected(node(Kind::Chain, std::move(left), {Kind::Slice, {}, Value::array({start, stop})}), k_star);
  }

  Expression continued(Expression left) {
    count_step();
    const auto [sign, power] = next_sign();
    expect(sign);
    if (sign == "[") return indexed(std::move(left));
    if (sign == "[]") return projected(node(Kind::Flatten, std::move(left)), power);
    if (sign == "[?") {
      auto filter = expression(0);
      expect("]");
      auto result = projected(std::move(left), power);
      result.operands.push_back(std::move(filter));
      return result;
    }
    if (sign == "." && takes("*")) return projected(node(Kind::Values, std::move(left)), power);
    if (sign == ".") return node(Kind::Chain, std::move(left), after_dot(power));
    auto result = node(sign == "||" ? Kind::Or : Kind::And, std::move(left), expression(power));
    if (sign == "|") result.kind = Kind::Chain;
    if (power == k_comparison) result.kind = Kind::Compare;
    result.value = Value::string(sign);
    return result;
  }

  std::string_view m_rest;
  int m_steps = 0;
};

}  // namespace

Expression Expression::parse(std::string_view text) { return ExpressionParser(text).whole(); }

}  // namespace podfit::kyverno
