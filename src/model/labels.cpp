#include "model/labels.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace podfit {

Labels::Labels(const Value& map) {
  m_entries.reserve(map.members().size());
  for (const auto& [key, value] : map.members()) m_entries.emplace_back(key, value.text());
}

const Symbol* Labels::find(Symbol key) const {
  for (const auto& entry : m_entries) {
    if (entry.first == key) return &entry.second;
  }
  return nullptr;
}

Symbol Labels::value_of(std::string_view key) const {
  const auto* value = find(Symbol(key));
  return value != nullptr ? *value : Symbol();
}

void Labels::set(Symbol key, Symbol value) {
  std::erase_if(m_entries, [&](const Entry& entry) { return entry.first == key; });
  m_entries.emplace_back(key, value);
}

Requirement Requirement::decode(const Value& expression) {
  constexpr std::array<std::string_view, 6> k_names = {"In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"};
  const auto index = std::ranges::find(k_names, expression["operator"].text()) - k_names.begin();
  Requirement decoded{Symbol(expression["key"].text()), static_cast<Operator>(index), {}, expression};
  for (const auto& value : expression["values"].items()) decoded.values.emplace_back(value.text());
  return decoded;
}

bool Requirement::matches(const Symbol* value) const {
  switch (op) {
    case Operator::In:
    case Operator::NotIn:
      return (value != nullptr && std::ranges::find(values, *value) != values.end()) == (op == Operator::In);
    case Operator::Exists:
      return value != nullptr;
    case Operator::DoesNotExist:
      return value == nullptr;
    case Operator::Gt:
    case Operator::Lt: {
      if (value == nullptr || values.size() != 1) return false;
      const auto have = parse_integer(value->text());
      const auto bound = parse_integer(values.front().text());
      return have && bound && (op == Operator::Gt ? *have > *bound : *have < *bound);
    }
    case Operator::Invalid:
      break;
  }
  return false;
}

std::string Requirement::str() const {
  std::vector<std::string> texts;
  texts.reserve(values.size());
  for (const auto value : values) texts.push_back(value.empty() ? "\"\"" : value.str());
  const auto list = join(texts, ",");
  switch (op) {
    case Operator::In:
      return key.str() + (values.size() == 1 ? '=' + list : " in (" + list + ')');
    case Operator::NotIn:
      return key.str() + (values.size() == 1 ? "!=" + list : " notin (" + list + ')');
    case Operator::DoesNotExist:
      return '!' + key.str();
    case Operator::Gt:
      return key.str() + '>' + list;
    case Operator::Lt:
      return key.str() + '<' + list;
    default:
      return key.str();
  }
}

Selector Selector::decode(const Value& label_selector) {
  if (!label_selector) return {.matches_nothing = true};
  auto selector = from_map(label_selector["matchLabels"]);
  for (const auto& expression : label_selector["matchExpressions"].items()) {
    selector.requirements.push_back(Requirement::decode(expression));
  }
  return selector;
}

Selector Selector::from_map(const Value& map) {
  Selector selector;
  for (const auto& [key, value] : map.members()) {
    selector.requirements.push_back({Symbol(key), Requirement::Operator::In, {Symbol(value.text())}, value});
  }
  return selector;
}

bool Selector::matches(const Labels& labels) const {
  return !matches_nothing &&
         std::ranges::all_of(requirements, [&](const Requirement& each) { return each.matches(labels); });
}

std::string Selector::str() const {
  if (requirements.empty()) return matches_nothing ? "(nothing)" : "(any labels)";
  std::vector<std::string> texts;
  texts.reserve(requirements.size());
  for (const auto& requirement : requirements) texts.push_back(requirement.str());
  return join(texts, ",");
}

}  // namespace podfit
