#include "model/schema_table.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <stdexcept>
#include <unordered_map>

#include "base/text.hpp"
#include "model/kinds.hpp"

namespace podfit::schema {
namespace {

constexpr std::array<std::pair<std::string_view, Element>, 8> k_scalars = {{
    {"str", Element::String},
    {"bool", Element::Boolean},
    {"int", Element::Int32},
    {"long", Element::Int64},
    {"quantity", Element::Quantity},
    {"intstr", Element::IntOrString},
    {"time", Element::Time},
    {"any", Element::Any},
}};

/// Removes `mark` and all that follows from `token`, and returns what followed.
std::optional<std::string_view> cut(std::string_view& token, char mark) {
  const auto at = token.find(mark);
  if (at == std::string_view::npos) return {};
  const auto rest = token.substr(at + 1);
  token = token.substr(0, at);
  return rest;
}

std::string_view unwrapped(std::string_view text) { return text.substr(1, text.size() - 2); }

Value constant(Element element, std::string_view text) {
  if (element == Element::Struct) return Value::object();
  if (element == Element::Boolean) return Value::boolean(text == "true");
  if (element == Element::String) return Value::string(text);
  return Value::scalar(Value::Type::Integer, text);
}

void read_format(Property& property, std::string_view format) {
  property.checks_unset = format.starts_with('~');
  if (property.checks_unset) format.remove_prefix(1);
  if (format.starts_with('(')) {
    property.choices = split(unwrapped(format), '|');
  } else {
    property.format = format;
  }
}

class Table {
 public:
  Table() {
    const auto lines = split(table_text(), '\n');
    for (const auto line : lines) {
      if (line.empty() || line.front() == ' ') continue;
      const auto name = line.substr(0, line.find(' '));
      m_indexes.emplace(name, m_structs.size());
      m_structs.push_back({name, m_structs.size()});
    }
    std::size_t started = 0;
    for (auto line : lines) {
      if (line.empty()) continue;
      if (line.front() != ' ') line.remove_prefix(m_structs[started++].name.size());
      for (const auto token : split(trim(line), ' ')) add(m_structs[started - 1].properties, token);
    }
  }

  std::span<const Struct> structs() const { return m_structs; }

  const Struct* find(std::string_view name) const {
    const auto found = m_indexes.find(name);
    return found != m_indexes.end() ? &m_structs[found->second] : nullptr;
  }

  const Struct& at(std::string_view name) const {
    const auto* found = find(name);
    if (found == nullptr) throw std::logic_error("the schema has no struct " + std::string(name));
    return *found;
  }

 private:
  void add(std::vector<Property>& properties, std::string_view token) const {
    if (token.starts_with('+')) {
      const auto& inherited = at(token.substr(1)).properties;
      properties.insert(properties.end(), inherited.begin(), inherited.end());
      return;
    }
    auto& property = properties.emplace_back();
    if (const auto format = cut(token, '~')) read_format(property, *format);
    property.required = cut(token, '!').has_value();
    const auto fallback = cut(token, '=');
    property.gated_off = cut(token, '?').has_value();
    if (cut(token, '#')) property.merge = Merge::Replace;
    if (cut(token, '^')) property.merge = Merge::RetainKeys;
    if (const auto key = cut(token, '@')) {
      property.merges_items = true;
      property.merge_key = *key;
    }
    if (const auto type = cut(token, ':')) read_type(property, *type);
    property.name = token;
    if (fallback) property.fallback = api_default(constant(property.element, *fallback));
  }

  void read_type(Property& property, std::string_view type) const {
    if (type.starts_with('*')) {
      property.keeps_zero = true;
      type.remove_prefix(1);
    } else if (type.starts_with('[') || type.starts_with('{')) {
      property.shape = type.starts_with('[') ? Shape::List : Shape::Map;
      type = unwrapped(type);
    }
    for (const auto& [name, element] : k_scalars) {
      if (name != type) continue;
      property.element = element;
      return;
    }
    property.element = Element::Struct;
    property.type = &at(type);
  }

  std::vector<Struct> m_structs;
  std::unordered_map<std::string_view, std::size_t> m_indexes;
};

const Table& table() {
  static const Table k_table;
  return k_table;
}

}  // namespace

const Property* Struct::find(std::string_view property) const {
  const auto found = std::ranges::find(properties, property, &Property::name);
  return found != properties.end() ? &*found : nullptr;
}

std::span<const Struct> structs() { return table().structs(); }
const Struct& struct_named(std::string_view name) { return table().at(name); }
const Struct& any_object() { return table().structs().front(); }

const Struct* struct_of(const Value& object) {
  const auto api_version = object["apiVersion"].text();
  if (api_version != "v1" && !api_version.ends_with("/v1")) return nullptr;
  const auto* kind = find_builtin_kind(api_group(api_version), object["kind"].text());
  const auto* found = kind != nullptr ? table().find(kind->kind) : nullptr;
  // `ResourceClaim` names both a kind and a part of a container.
  return found != nullptr && found->find("metadata") != nullptr ? found : nullptr;
}

Value api_default(const Value& value) { return value.with_origin({Origin::Kind::ApiDefault, "API default"}); }

}  // namespace podfit::schema
