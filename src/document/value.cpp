#include "document/value.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <new>

#include "base/text.hpp"

namespace podfit {

template <class Element>
struct Value::Collection : Node {
  Collection(Type kind, std::vector<Element> all, Span place)
      : Node{kind, static_cast<std::uint32_t>(all.size()), all.data(), place}, elements(std::move(all)) {}

  std::vector<Element> elements;
};

namespace {

const Value k_missing;

Value with_path(const Value& root, std::span<const std::string_view> path, Value value) {
  if (path.empty()) return value;
  if (value.is_missing() && !root.is_object()) return root;
  return root.with(path.front(), with_path(root[path.front()], path.subspan(1), std::move(value)));
}

}  // namespace

Value::Value(const Value& other) noexcept : m_node(other.m_node) {
  if (m_node != nullptr) m_node->owners.fetch_add(1, std::memory_order_relaxed);
}

// `other` may be a part of this tree, so the old node goes last.
Value& Value::operator=(const Value& other) noexcept {
  if (this != &other) *this = Value(other);
  return *this;
}

Value& Value::operator=(Value&& other) noexcept {
  const Value old(std::exchange(m_node, std::exchange(other.m_node, nullptr)));
  return *this;
}

void Value::release(Node* node) noexcept {
  // A sole owner has nobody to race with, and most nodes have one.
  if (node->owners.load(std::memory_order_acquire) != 1 && node->owners.fetch_sub(1, std::memory_order_acq_rel) != 1)
    return;
  if (node->type == Type::Array) {
    delete static_cast<Collection<Value>*>(node);
  } else if (node->type == Type::Object) {
    delete static_cast<Collection<Member>*>(node);
  } else {
    node->~Node();
    ::operator delete(node);
  }
}

Value Value::null() { return scalar(Type::Null, {}); }
Value Value::boolean(bool flag) { return scalar(Type::Boolean, flag ? "true" : "false"); }
Value Value::integer(std::int64_t number) { return scalar(Type::Integer, std::to_string(number)); }
Value Value::real(double number) { return scalar(Type::Real, fmt::format("{}", number)); }
Value Value::string(std::string_view text) { return scalar(Type::String, text); }

Value Value::scalar(Type type, std::string_view text, Span span) {
  auto* memory = static_cast<char*>(::operator new(sizeof(Node) + text.size() + 1));
  auto* content = memory + sizeof(Node);
  content[text.copy(content, text.size())] = '\0';
  return Value(new (memory) Node{type, static_cast<std::uint32_t>(text.size()), content, span});
}

Value Value::array(std::vector<Value> items, Span span) {
  return Value(new Collection<Value>(Type::Array, std::move(items), span));
}

Value Value::object(std::vector<Member> members, Span span) {
  return Value(new Collection<Member>(Type::Object, std::move(members), span));
}

Value Value::object() { return object({}); }

std::int64_t Value::integer_or(std::int64_t fallback) const {
  return type() == Type::Integer ? parse_integer(text()).value_or(fallback) : fallback;
}

const Value& Value::operator[](std::string_view key) const {
  const auto size = key.size();
  for (const auto& member : members()) {
    // Most keys of one length differ in their first letter, which saves a call.
    if (member.key.size() == size && (size == 0 || member.key[0] == key[0]) && member.key == key) return member.value;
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

Value Value::in_place(Value fresh) const {
  if (m_node != nullptr) {
    fresh.m_node->span = m_node->span;
    fresh.m_node->origin = m_node->origin;
  }
  return fresh;
}

Value Value::copied() const {
  if (is_array()) return array({items().begin(), items().end()});
  return is_object() ? object({members().begin(), members().end()}) : scalar(type(), text());
}

Value Value::with_items(std::vector<Value> items) const { return in_place(array(std::move(items))); }
Value Value::with_members(std::vector<Member> members) const { return in_place(object(std::move(members))); }
Value Value::with_scalar(Type type, std::string_view text) const { return in_place(scalar(type, text)); }

Value Value::appended(Value item) const {
  std::vector<Value> longer;
  longer.reserve(items().size() + 1);
  longer.assign(items().begin(), items().end());
  longer.push_back(std::move(item));
  return with_items(std::move(longer));
}

Span Value::span() const { return m_node != nullptr ? m_node->span : Span(); }

Value Value::with_span(Span span) const {
  if (is_missing()) return *this;
  auto moved = in_place(copied());
  moved.m_node->span = span;
  return moved;
}

const Origin* Value::origin() const { return m_node != nullptr ? m_node->origin.get() : nullptr; }

Value Value::with_origin(Origin origin) const {
  if (is_missing()) return *this;
  auto derived = copied();
  derived.m_node->span = origin.from.span();
  derived.m_node->origin = std::make_shared<const Origin>(std::move(origin));
  return derived;
}

bool Value::has_note(Note note, std::size_t index) const {
  return m_node != nullptr && m_node->notes[static_cast<int>(note)].load(std::memory_order_relaxed) == index + 1;
}

void Value::add_note(Note note, std::size_t index) const {
  if (m_node != nullptr)
    m_node->notes[static_cast<int>(note)].store(static_cast<std::uint16_t>(index + 1), std::memory_order_relaxed);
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
