#include "admission/kyverno/jmespath.hpp"

#include <algorithm>

#include "admission/kyverno/scalars.hpp"
#include "document/building.hpp"

namespace podfit::kyverno {
namespace {

bool is_truthy(const Value& value) { return value && !value.is_false() && !value.empty(); }

Value compared(const Value& left, std::string_view sign, const Value& right) {
  if (sign == "==" || sign == "!=") {
    // What is withheld is a text that is not empty.
    const bool differs_anyway = left.empty() != right.empty();
    return Value::boolean((!differs_anyway && or_null(readable(left)) == or_null(readable(right))) == (sign == "=="));
  }
  if (!left.is_number() || !right.is_number()) return Value::null();
  const auto difference = number_in(left.text()).value_or(0) - number_in(right.text()).value_or(0);
  return Value::boolean(difference == 0 ? sign.ends_with('=') : (difference < 0) == sign.starts_with('<'));
}

Value sliced(const Value& list, const Value& bounds) {
  if (!list.is_array()) return Value::null();
  const auto size = std::ssize(list.items());
  const auto place = [&](const Value& bound, std::int64_t fallback) {
    const auto index = bound.integer_or(fallback);
    return list.items().begin() + std::clamp<std::int64_t>(index < 0 ? index + size : index, 0, size);
  };
  const auto start = place(bounds.at(0), 0);
  return Value::array({start, std::max(start, place(bounds.at(1), size))});
}

class Interpreter {
 public:
  explicit Interpreter(Budget& budget) : m_budget(budget) {}

  Value run(const Expression& node, const Value& data) {
    using Kind = Expression::Kind;
    m_budget.spend(1);
    const auto operand = [&](std::size_t index) { return run(node.operands[index], data); };
    switch (node.kind) {
      case Kind::Current:
        return data;
      case Kind::Literal:
        return node.value;
      case Kind::Field:
        return data.is_object() || data.is_missing() ? known(data[node.value.text()]) : Value::null();
      case Kind::Index: {
        const auto index = node.value.integer_or(0);
        return or_null(data.at(static_cast<std::size_t>(index < 0 ? index + std::ssize(data.items()) : index)));
      }
      case Kind::Slice:
        return sliced(data, node.value);
      case Kind::Chain:
        return run(node.operands[1], operand(0));
      case Kind::Project:
        return project(node, operand(0));
      case Kind::Flatten:
        return flatten(operand(0));
      case Kind::Values: {
        const auto map = operand(0);
        return map.is_object() ? call_function("values", std::span(&map, 1), m_budget) : Value::null();
      }
      case Kind::Or:
      case Kind::And: {
        const auto left = operand(0);
        return or_null(is_truthy(left) == (node.kind == Kind::Or) ? left : operand(1));
      }
      case Kind::Not:
        return Value::boolean(!is_truthy(operand(0)));
      case Kind::Compare:
        return compared(m_budget.weigh(operand(0)), node.value.text(), m_budget.weigh(operand(1)));
      case Kind::List:
      case Kind::Map:
      case Kind::Call:
        return m_budget.weigh(build(node, data));
    }
    return {};
  }

 private:
  Value project(const Expression& node, const Value& list) {
    if (!list.is_array()) return Value::null();
    std::vector<Value> results;
    for (const auto& item : list.items()) {
      if (node.operands.size() > 2 && !is_truthy(run(node.operands[2], item))) continue;
      if (auto result = run(node.operands[1], item)) results.push_back(std::move(result));
    }
    return Value::array(std::move(results));
  }

  Value flatten(const Value& list) {
    if (!list.is_array()) return Value::null();
    std::vector<Value> items;
    for (const auto& item : list.items()) {
      m_budget.spend(1 + item.items().size());
      items.insert(items.end(), item.items().begin(), item.items().end());
      if (!item.is_array()) items.push_back(item);
    }
    return Value::array(std::move(items));
  }

  Value build(const Expression& node, const Value& data) {
    if (!data && node.kind != Expression::Kind::Call) return Value::null();
    std::vector<Value> parts;
    parts.reserve(node.operands.size());
    for (const auto& operand : node.operands) parts.push_back(m_budget.weigh(or_null(run(operand, data))));
    if (node.kind == Expression::Kind::Call) return call_function(node.value.text(), parts, m_budget);
    if (node.kind == Expression::Kind::List) return Value::array(std::move(parts));
    auto map = Value::object();
    for (std::size_t index = 0; index < parts.size(); ++index)
      map = map.with(node.value.at(index).text(), parts[index]);
    return map;
  }

  Budget& m_budget;
};

}  // namespace

Value search(std::string_view expression, const Value& data, Budget& budget) {
  budget.spend(expression.size());
  return budget.weigh(Interpreter(budget).run(Expression::parse(expression), data));
}

}  // namespace podfit::kyverno
