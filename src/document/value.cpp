#include "document/value.hpp"

#include <algorithm>
#include <variant>

#include "base/text.hpp"

namespace podfit {

struct Value::Node {
  Type type;
  Span span;
  std::shared_ptr<const Origin> origin;
  std::variant<std::string, std::vector<Value>, std::vector<Member>> content;
};

namespace {

const Value k_missing;

Value with_path(const Value& root, std::span<const std::string_view> path, Value value) {
  if (path.empty()) return value;
  if (value.is_missing() && !root.is_object()) return root;
  return root.with(path.front(), with_path(root[path.front()], path.subspan(1), std::move(value)));
}

}  // namespace

Value::Value(Node node) : m_node(std::make_shared<const Node>(std::move(node))) {}

Value Value::null() { return scalar(Type::Null, {}); }
Value Value::boolean(bool flag) { return scalar(Type::Boolean, flag ? "true" : "false"); }
Value Value::integer(std::int64_t number) { return scalar(Type::Integer, std::to_string(number)); }
Value Value::string(std::string_view text) { return scalar(Type::String, std::string(text)); }
Value Value::scalar(Type type, std::string text, Span span) { return Value(Node{type, span, {}, std::move(text)}); }
Value Value::array(std::vector<Value> items, Span span) { return Value(Node{Type::Array, span, {}, std::move(items)}); }
Value Value::object() { return object({}); }

Value Value::object(std::vector<Member> members, Span span) {
  return Value(Node{Type::Object, span, {}, std::move(members)});
}

Value::Type Value::type() const { return m_node ? m_node->type : Type::Missing; }

std::string_view Value::text() const {
  const auto* text = m_node ? std::get_if<std::string>(&m_node->content) : nullptr;
  return text != nullptr ? std::string_view(*text) : std::string_view();
}

std::int64_t Value::integer_or(std::int64_t fallback) const {
  return type() == Type::Integer ? parse_integer(text()).value_or(fallback) : fallback;
}

std::span<const Value> Value::items() const {
  if (!is_array()) return {};
  return std::get<std::vector<Value>>(m_node->content);
}

std::span<const Member> Value::members() const {
  if (!is_object()) return {};
  return std::get<std::vector<Member>>(m_node->content);
}

bool Value::empty() const { return text().empty() && items().empty() && members().empty(); }

const Value& Value::operator[](std::string_view key) const {
  for (const auto& member : members()) {
    if (member.key == key) return member.value;
  }
  return k_missing;
}

const Value& Value::at(std::size_t index) const { return index < items().size() ? items()[index] : k_missing; }

bool Value::contains(std::string_view text) const {
  return std::ranges::any_of(items(), [&](const Value& item) { return item.text() == text; });
}

Value Value::with(std::string_view key, Value value) const {
  const auto& old = (*this)[key];
  if (old.same_node(value)) return *this;
  std::vector<Member> changed;
  changed.reserve(members().size() + 1);
  for (const auto& member : members()) {
    if (member.key != key) {
      changed.push_back(member);
    } else if (!value.is_missing()) {
      changed.push_back({member.key, value});
    }
  }
  if (old.is_missing()) changed.push_back({std::string(key), std::move(value)});
  return with_members(std::move(changed));
}

Value Value::with(std::initializer_list<std::string_view> path, Value value) const {
  return with_path(*this, path, std::move(value));
}

Value::Node Value::emptied(Type type) const { return {type, span(), m_node ? m_node->origin : nullptr, {}}; }

Value Value::with_items(std::vector<Value> items) const {
  auto node = emptied(Type::Array);
  node.content = std::move(items);
  return Value(std::move(node));
}

Value Value::with_members(std::vector<Member> members) const {
  auto node = emptied(Type::Object);
  node.content = std::move(members);
  return Value(std::move(node));
}

Value Value::with_scalar(Type type, std::string text) const {
  auto node = emptied(type);
  node.content = std::move(text);
  return Value(std::move(node));
}

Value Value::appended(Value item) const {
  std::vector<Value> longer(items().begin(), items().end());
  longer.push_back(std::move(item));
  return with_items(std::move(longer));
}

Span Value::span() const { return m_node ? m_node->span : Span(); }

Value Value::with_span(Span span) const {
  if (!m_node) return *this;
  auto node = *m_node;
  node.span = span;
  return Value(std::move(node));
}

const Origin* Value::origin() const { return m_node ? m_node->origin.get() : nullptr; }

Value Value::with_origin(Origin origin) const {
  if (!m_node) return *this;
  auto node = *m_node;
  node.span = origin.from.span();
  node.origin = std::make_shared<const Origin>(std::move(origin));
  return Value(std::move(node));
}

bool Value::operator==(const Value& other) const {
  if (same_node(other)) return true;
  if (type() != other.type() || text() != other.text() || members().size() != other.members().size()) return false;
  const auto* twin = other.members().data();
  for (const auto& [key, value] : members()) {
    if (value != (twin->key == key ? twin->value : other[key])) return false;
    ++twin;
  }
  return std::ranges::equal(items(), other.items());
}

}  // namespace podfit
