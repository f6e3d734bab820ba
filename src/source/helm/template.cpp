#include "source/helm/template.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "document/json.hpp"

namespace podfit::helm {
namespace {

constexpr std::string_view k_space = " \t\r\n";
constexpr std::size_t k_deepest_nesting = 100;

bool is_space(char each) { return k_space.find(each) != k_nowhere; }
bool is_quote(char each) { return each == '"' || each == '`' || each == '\''; }

using Tokens = std::vector<std::string_view>;

/// One `{{ }}`, and the text before it.
struct Action {
  Span text;
  Span span = {};  ///< Nowhere at the end of the file.
  Tokens tokens = {};
};

std::size_t token_size(std::string_view rest) {
  if (is_quote(rest.front())) {
    for (std::size_t at = 1; at < rest.size(); ++at) {
      if (rest[at] == rest.front()) return at + 1;
      if (rest[at] == '\\' && rest.front() != '`') ++at;
    }
    return rest.size();
  }
  if (rest.starts_with(":=")) return 2;
  // A closing parenthesis keeps the fields that follow it.
  const bool is_word =
      std::string_view("(|,=").find(rest.front()) == k_nowhere && (rest.front() != ')' || rest.starts_with(")."));
  return is_word ? std::min(rest.find_first_of(" \t\r\n()|,=:}\"`", 1), rest.size()) : 1;
}

std::optional<std::vector<Action>> actions_of(const SourceFile& file) {
  const auto text = file.text();
  const auto span = [&](std::size_t begin, std::size_t end) {
    return Span{&file, static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)};
  };
  std::vector<Action> actions;
  for (std::size_t at = 0;;) {
    const auto open = std::min(text.find("{{", at), text.size());
    const bool trims_left = open + 3 < text.size() && text[open + 2] == '-' && is_space(text[open + 3]);
    auto text_end = open;
    while (trims_left && text_end > at && is_space(text[text_end - 1])) --text_end;
    auto& action = actions.emplace_back(Action{span(at, text_end)});
    if (open == text.size()) return actions;

    for (at = open + (trims_left ? 3 : 2);;) {
      at = text.find_first_not_of(k_space, at);
      if (at == k_nowhere) return std::nullopt;
      const auto rest = text.substr(at);
      if (rest.starts_with("}}") || rest.starts_with("-}}")) break;
      if (rest.starts_with("/*")) {
        at = std::min(text.find("*/", at + 2), text.size()) + 2;
      } else {
        at += action.tokens.emplace_back(rest.substr(0, token_size(rest))).size();
      }
    }
    const bool trims_right = text[at] == '-';
    at += trims_right ? 3 : 2;
    action.span = span(open, at);
    if (trims_right) at = std::min(text.find_first_not_of(k_space, at), text.size());
  }
}

std::vector<std::string> fields_of(std::string_view token) {
  std::vector<std::string> fields;
  for (const auto part : split(token.substr(std::min(token.find('.'), token.size())), '.')) {
    if (!part.empty()) fields.emplace_back(part);
  }
  return fields;
}

class Parser {
 public:
  explicit Parser(std::vector<Action> actions) : m_actions(std::move(actions)) {}

  std::optional<Template> run() {
    m_result.body = block(0);
    if (m_is_broken || m_next < m_actions.size()) return std::nullopt;
    return std::move(m_result);
  }

 private:
  std::string_view peek() const { return m_tokens.empty() ? "" : m_tokens.front(); }
  std::string_view take() {
    const auto token = peek();
    m_tokens = m_tokens.subspan(m_tokens.empty() ? 0 : 1);
    return token;
  }
  bool accept(std::string_view token) { return peek() == token && !take().empty(); }
  bool is_too_deep(std::size_t depth) { return m_is_broken = m_is_broken || depth > k_deepest_nesting; }

  /// Up to an `end` or an `else`, whose tokens it leaves to be read.
  Block block(std::size_t depth) {
    Block statements;
    while (m_next < m_actions.size() && !is_too_deep(depth)) {
      const auto& action = m_actions[m_next++];
      if (action.text.end > action.text.begin) statements.push_back({Statement::Kind::Text, action.text});
      m_tokens = action.tokens;
      if (peek() == "end" || peek() == "else") break;
      if (m_tokens.empty()) continue;
      if (accept("define")) {
        const auto name = operand(0).constant.str();
        m_result.definitions[name] = block(depth + 1);
      } else {
        statements.push_back(statement(action.span, depth));
      }
    }
    return statements;
  }

  Statement statement(Span span, std::size_t depth) {
    using enum Statement::Kind;
    if (accept("break") || accept("continue")) return {Jump, span};
    Statement result{accept("if") ? If : accept("with") ? With : accept("range") ? Range : Print, span};
    read_variables(result);
    result.expression = pipeline(0);
    if (result.expression.name == "block" && !result.expression.arguments.empty())
      m_result.definitions[result.expression.arguments.front().constant.str()] = block(depth + 1);
    if (result.kind == Print) {
      if (!result.variables.empty()) result.kind = Set;
      return result;
    }
    result.body = block(depth + 1);
    if (!accept("else") || is_too_deep(depth)) return result;
    if (m_tokens.empty()) {
      result.otherwise = block(depth + 1);
    } else {
      result.otherwise.push_back(statement(m_actions[m_next - 1].span, depth + 1));
    }
    return result;
  }

  void read_variables(Statement& statement) {
    const auto sign = std::ranges::find_if(m_tokens, [](auto token) { return token == ":=" || token == "="; });
    if (sign == m_tokens.end()) return;
    statement.declares = *sign == ":=";
    for (const auto end = *sign; !accept(end);) {
      if (const auto token = take(); token != ",") statement.variables.emplace_back(token);
    }
  }

  Expression pipeline(std::size_t depth) {
    auto result = command(depth);
    while (accept("|") && !is_too_deep(++depth)) {
      auto next = command(depth);
      if (next.kind != Expression::Kind::Call) next = {Expression::Kind::Call};
      next.arguments.push_back(std::move(result));
      result = std::move(next);
    }
    return result;
  }

  Expression command(std::size_t depth) {
    auto result = operand(depth);
    const bool is_function = result.kind == Expression::Kind::Call && result.arguments.empty();
    while (!m_tokens.empty() && peek() != "|" && !peek().starts_with(')') && !m_is_broken) {
      if (!is_function && (result.kind != Expression::Kind::Call || !result.name.empty()))
        result = {Expression::Kind::Call};
      result.arguments.push_back(operand(depth));
    }
    return result;
  }

  Expression operand(std::size_t depth) {
    using enum Expression::Kind;
    const auto token = take();
    if (token.empty() || is_too_deep(depth)) return {Call};
    if (token == "(") {
      auto inner = pipeline(depth + 1);
      std::ranges::move(fields_of(take()), std::back_inserter(inner.fields));
      return inner;
    }
    if (token.front() == '`') return {Constant, Value::string(token.substr(1, token.size() - 2))};
    if (token.front() == '"') {
      const auto text = parse_json(token);
      return text ? Expression{Constant, *text} : Expression{Call};
    }
    if (token.front() == '.' || token.front() == '$') {
      const auto name = token.front() == '.' ? "." : token.substr(0, token.find('.'));
      return {.kind = Variable, .name = std::string(name), .fields = fields_of(token)};
    }
    if (token == "true" || token == "false") return {Constant, Value::boolean(token == "true")};
    if (token == "nil") return {Constant, Value::null()};
    if (const auto number = parse_integer(token)) return {Constant, Value::integer(*number)};
    return {.kind = Call, .name = std::string(token)};
  }

  std::vector<Action> m_actions;
  std::size_t m_next = 0;
  std::span<const std::string_view> m_tokens;  ///< What is left of the action that is being read.
  bool m_is_broken = false;
  Template m_result;
};

}  // namespace

std::optional<Template> parse_template(const SourceFile& file) {
  auto actions = actions_of(file);
  return actions ? Parser(std::move(*actions)).run() : std::nullopt;
}

}  // namespace podfit::helm
