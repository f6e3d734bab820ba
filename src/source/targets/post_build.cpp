#include "source/targets/post_build.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "document/building.hpp"
#include "document/yaml.hpp"
#include "source/targets/tree.hpp"

namespace podfit::targets {
namespace {

constexpr int k_deepest_substitution = 20;

/// Flux substitutes in the object's YAML, where text is quoted only if it has to be. So `"${count}"` can become a
/// number.
bool is_written_bare(std::string_view text) {
  return text.find('\n') == k_nowhere && text.find(": ") == k_nowhere && text.find(" #") == k_nowhere &&
         text == trim(text) && text.find_first_of("!\"#%&'*,>@[]`{|}") != 0;
}

class Substituter {
 public:
  explicit Substituter(const TargetSource& source) : m_source(source) {}

  Value in(const Value& value) {
    if (value.is_string()) return in_scalar(value);
    auto result = value;
    std::vector<Value> items;
    for (const auto& item : value.items()) items.push_back(in(item));
    if (!std::ranges::equal(items, value.items(), &Value::same_node)) result = value.with_items(std::move(items));
    for (const auto& [key, member] : value.members()) {
      const auto name = in_text(key, 0);
      const auto changed = in(member);
      if (name != key) result = result.without(key);
      if (name != key || !changed.same_node(member)) result = result.with(name, changed);
    }
    return result;
  }

  const std::string& unknown() const { return m_unknown; }

 private:
  Value in_scalar(const Value& value) {
    auto text = in_text(value.text(), 0);
    if (text == value.text()) return value;
    if (is_written_bare(value.text())) {
      const SourceFile file("", "value: " + text + '\n');
      std::vector<Finding> dropped;
      const auto documents = parse_yaml(file, dropped);
      if (documents && documents->size() == 1) return placed_at(documents->front()["value"], value.span());
    }
    return value.with_scalar(Value::Type::String, text);
  }

  std::string in_text(std::string_view text, int depth) {
    std::string result;
    for (auto open = text.find('$'); open != k_nowhere; open = text.find('$')) {
      result += text.substr(0, open);
      text.remove_prefix(open + 1);
      const bool opens = text.starts_with('{');
      // `$$` is an escape wherever it stands.
      if (opens || text.starts_with('$')) text.remove_prefix(1);
      if (!opens) {
        result += '$';
        continue;
      }
      std::size_t close = 0;
      for (int level = 1; close < text.size(); ++close) {
        if (text.substr(close).starts_with("${")) ++level;
        if (text[close] == '}' && --level == 0) break;
      }
      if (close == text.size() || depth > k_deepest_substitution) {
        m_unknown = "a ${ in it is not closed";
        break;
      }
      result += expression(text.substr(0, close), depth);
      text.remove_prefix(close + 1);
    }
    return result += text;
  }

  std::string expression(std::string_view text, int depth) {
    constexpr std::string_view k_name = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_";
    const auto name = text.substr(0, text.find_first_not_of(k_name));
    const auto operation = text.substr(name.size());
    const auto& variable = m_source.substitutions[name];
    if (!variable && !m_source.unread_variables.empty())
      m_unknown = fmt::format("${{{}}} may come from {}, which cannot be read here", name, m_source.unread_variables);
    auto value = variable.str();
    std::erase(value, '\n');
    if (operation.empty()) return value;
    for (const std::string_view sign : {":=", ":-", "="}) {
      if (operation.starts_with(sign)) return value.empty() ? in_text(operation.substr(sign.size()), depth + 1) : value;
    }
    m_unknown = fmt::format("the substitution ${{{}…}} is not modelled", text.substr(0, name.size() + 1));
    return value;
  }

  const TargetSource& m_source;
  std::string m_unknown;
};

}  // namespace

Result<Value> substituted(const Value& object, const TargetSource& source) {
  constexpr std::string_view k_switch = "kustomize.toolkit.fluxcd.io/substitute";
  const auto& metadata = object["metadata"];
  const bool is_disabled =
      metadata["labels"][k_switch].text() == "disabled" || metadata["annotations"][k_switch].text() == "disabled";
  if (is_disabled || (source.substitutions.empty() && source.unread_variables.empty())) return object;
  Substituter substituter(source);
  auto result = substituter.in(object);
  if (!substituter.unknown().empty()) return fail(substituter.unknown());
  return result;
}

Value with_common_metadata(Value object, const TargetSource& source) {
  for (const std::string_view field : {"labels", "annotations"}) {
    for (const auto& [key, value] : source.common_metadata[field].members())
      object = object.with({"metadata", field, key}, value);
  }
  return object;
}

}  // namespace podfit::targets
