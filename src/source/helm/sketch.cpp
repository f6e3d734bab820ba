#include "source/helm/sketch.hpp"

#include <algorithm>
#include <utility>

namespace podfit::helm {
namespace {

/// A helper that calls itself under a condition that cannot be told would never end.
constexpr std::size_t k_deepest_sketch = 150;
constexpr std::int64_t k_most_steps = 1'000'000;
/// These change their first argument.
constexpr std::string_view k_mutators[] = {
    "set", "unset", "merge", "mergeOverwrite", "mustMerge", "mustMergeOverwrite"};

void add_text(Span span, Sketch& out) {
  for (auto at = span.begin; at < span.end;) {
    const auto rest = span.file->text().substr(at, span.end - at);
    const auto text = rest.substr(0, std::max<std::size_t>(rest.find('\n'), 1));
    const Span written{span.file, at, at + static_cast<std::uint32_t>(text.size())};
    out.push_back({Piece::Kind::Literal, text, written, written});
    at = written.end;
  }
}

/// The keys or indexes, and the elements, in the order of `range`.
std::vector<std::pair<Term, Term>> elements_of(const Term& term) {
  std::vector<std::pair<Term, Term>> found;
  const auto add = [&](const std::string* key, Term element) {
    auto name = key != nullptr ? Value::string(*key) : Value::integer(std::ssize(found));
    found.emplace_back(Term::of(std::move(name)), std::move(element));
  };
  const auto& value = term.datum.value;
  for (std::size_t index = 0; index < value.items().size(); ++index) add(nullptr, term.field(index));
  for (const auto& member : value.members()) add(&member.key, term.field(member.key));
  if (term.entries) {
    for (const auto& [key, element] : *term.entries) add(term.kind == Term::Kind::Dict ? &key : nullptr, element);
  }
  if (value.is_object() || term.kind == Term::Kind::Dict)
    std::ranges::sort(found, {}, [](const auto& each) { return each.first.datum.value.text(); });
  return found;
}

bool jumps(const Block& block) {
  return std::ranges::any_of(block, [](const Statement& each) {
    return each.kind == Statement::Kind::Jump ||
           (each.kind != Statement::Kind::Range && (jumps(each.body) || jumps(each.otherwise)));
  });
}

class Follower {
 public:
  Follower(const Helpers& helpers, Reading reading) : m_helpers(helpers), m_reading(reading) {}

  Sketch call(const Block& body, const Term& context) {
    auto outer = std::exchange(m_variables, {{"$", context, m_doubts}});
    Sketch out;
    follow(body, context, false, out);
    m_variables = std::move(outer);
    return out;
  }

  bool has_given_up() const { return m_steps > k_most_steps; }

 private:
  struct Variable {
    std::string_view name;
    Term value;
    std::size_t doubts;  ///< Those around its declaration.
  };

  void follow(const Block& block, const Term& dot, bool is_doubtful, Sketch& out) {
    if (m_depth > k_deepest_sketch) m_steps = k_most_steps + 1;
    const auto first = out.size();
    const auto declared = std::ssize(m_variables);
    ++m_depth;
    m_doubts += is_doubtful ? 1 : 0;
    for (const auto& statement : block) {
      if (!has_given_up()) follow(statement, dot, out);
    }
    m_doubts -= is_doubtful ? 1 : 0;
    --m_depth;
    m_variables.erase(m_variables.begin() + declared, m_variables.end());
    m_steps += 1 + std::ssize(out) - static_cast<std::int64_t>(first);
    for (auto& piece : std::span(out).subspan(first)) {
      piece.is_doubtful = piece.is_doubtful || is_doubtful;
      if (piece.block == nullptr) piece.block = &block;
    }
  }

  void follow(const Statement& statement, const Term& dot, Sketch& out) {
    using enum Statement::Kind;
    if (statement.kind == Text) return add_text(statement.span, out);
    if (statement.kind == Jump) return;
    const auto term = evaluate(statement.expression, dot);
    if (statement.kind == Print) return print(term, statement.span, out);
    if (statement.kind == Set) return bind(statement, Term(), term);
    const auto declared = std::ssize(m_variables);
    if (statement.kind == Range) {
      repeat(statement, term, dot, out);
    } else {
      bind(statement, Term(), term);
      branch(statement, term, dot, out);
    }
    m_variables.erase(m_variables.begin() + declared, m_variables.end());
  }

  static void print(const Term& term, Span action, Sketch& out) {
    for (auto& piece : term.printed()) {
      piece.place = action;
      if (!piece.written && piece.kind != Piece::Kind::Literal) piece.written = action;
      out.push_back(std::move(piece));
    }
  }

  void branch(const Statement& statement, const Term& term, const Term& dot, Sketch& out) {
    auto truth = truth_of(term, m_reading);
    const auto& value = term.datum.value;
    if (m_reading == Reading::Dormant && term.datum.key && value.empty()) truth.reset();
    const auto first = out.size();
    if (truth != false) follow(statement.body, statement.kind == Statement::Kind::With ? term : dot, !truth, out);
    if (truth != true) follow(statement.otherwise, dot, !truth, out);

    // Two branches within a line would read as one text.
    const auto added = std::span(out).subspan(first);
    const auto stands_apart = [](const Piece& piece) { return piece.text == "\n" || piece.kind == Piece::Kind::Tree; };
    if (truth || added.empty() || std::ranges::any_of(added, stands_apart)) return;
    const Term both{.kind = Term::Kind::Text, .text = {added.begin(), added.end()}};
    out.resize(first);
    print(Term::unknown_from(std::span(&both, 1)), statement.span, out);
  }

  void repeat(const Statement& statement, const Term& term, const Term& dot, Sketch& out) {
    auto elements = elements_of(term);
    const auto truth = truth_of(term, m_reading);
    const bool is_known = truth == !elements.empty();
    if (!is_known && elements.empty()) elements.emplace_back();
    const bool is_doubtful = !is_known || jumps(statement.body);
    const auto declared = std::ssize(m_variables);
    for (const auto& [key, element] : elements) {
      bind(statement, key, element);
      follow(statement.body, element, is_doubtful, out);
      m_variables.erase(m_variables.begin() + declared, m_variables.end());
    }
    if (truth != true) follow(statement.otherwise, dot, !truth, out);
  }

  Variable* find(std::string_view name) {
    const auto found = std::ranges::find(m_variables.rbegin(), m_variables.rend(), name, &Variable::name);
    return found == m_variables.rend() ? nullptr : &*found;
  }

  void bind(const Statement& statement, const Term& key, const Term& value) {
    for (const auto& name : statement.variables) {
      const auto& given = &name == &statement.variables.back() ? value : key;
      if (statement.declares) {
        m_variables.push_back({name, given, m_doubts});
      } else if (auto* variable = find(name)) {
        variable->value =
            variable->doubts == m_doubts ? given : Term::unknown_from(std::vector{variable->value, given});
      }
    }
  }

  Term evaluate(const Expression& expression, const Term& dot) {
    auto term = Term::of(expression.constant);
    if (expression.kind == Expression::Kind::Call) {
      term = evaluate_call(expression, dot);
    } else if (expression.kind == Expression::Kind::Variable) {
      const auto* variable = find(expression.name);
      term = expression.name == "." ? dot : variable != nullptr ? variable->value : Term();
    }
    for (const auto& field : expression.fields) term = term.field(field);
    m_steps += 1 + std::ssize(term.text);
    return has_given_up() ? Term() : term;
  }

  Term evaluate_call(const Expression& expression, const Term& dot) {
    std::vector<Term> arguments;
    arguments.reserve(expression.arguments.size());
    ++m_depth;
    for (const auto& each : expression.arguments) arguments.push_back(evaluate(each, dot));
    const auto& name = expression.name;
    const bool is_include = !arguments.empty() && (name == "include" || name == "template" || name == "block");
    auto result = is_include ? include(arguments) : call_function(name, arguments, m_reading);
    --m_depth;
    if (!arguments.empty() && !arguments.front().datum.key && std::ranges::count(k_mutators, name) > 0) {
      const auto& changed = expression.arguments.front();
      auto* variable = changed.fields.empty() && changed.name != "$" ? find(changed.name) : nullptr;
      if (variable != nullptr) variable->value = result;
    }
    return result;
  }

  Term include(std::span<const Term> arguments) {
    const auto helper = m_helpers.find(arguments.front().datum.value.str());
    if (helper == m_helpers.end() || std::ranges::count(m_included, helper->second) > 1) return {};
    m_included.push_back(helper->second);
    Term result{.kind = Term::Kind::Text, .text = call(*helper->second, arguments.size() > 1 ? arguments[1] : Term())};
    m_included.pop_back();
    return result;
  }

  const Helpers& m_helpers;
  Reading m_reading;
  std::vector<Variable> m_variables;
  std::vector<const Block*> m_included;
  std::size_t m_doubts = 0;  ///< How many of the branches around this point may not be taken.
  std::size_t m_depth = 0;
  std::int64_t m_steps = 0;
};

}  // namespace

Sketch sketch_of(const Block& body, const Term& context, const Helpers& helpers, Reading reading) {
  Follower follower(helpers, reading);
  auto sketch = follower.call(body, context);
  return follower.has_given_up() ? Sketch() : std::move(sketch);
}

}  // namespace podfit::helm
