#pragma once

#include <atomic>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/span.hpp"

namespace podfit {

struct Member;
struct Origin;

/// A JSON-shaped tree that never changes. Copies are cheap, and an edit shares all that it does not touch.
///
/// Reading never fails: a missing member, or a value of another type, reads as empty. So
/// `pod["spec"]["nodeName"].text()` is safe on any input.
class Value {
 public:
  /// `Missing` is a member that is not there; `Null` is one written as null.
  enum class Type : std::uint8_t { Missing, Null, Boolean, Integer, Real, String, Array, Object };

  /// What a walk over the schema may note on a node, so that it need not go through that subtree again.
  enum class Note : std::uint8_t { Defaulted, Valid };

  Value() = default;
  Value(const Value& other) noexcept;
  Value(Value&& other) noexcept : m_node(other.m_node) { other.m_node = nullptr; }
  Value& operator=(const Value& other) noexcept;
  Value& operator=(Value&& other) noexcept;
  ~Value() {
    if (m_node != nullptr) release(m_node);
  }

  static Value null();
  static Value boolean(bool flag);
  static Value integer(std::int64_t number);
  static Value real(double number);
  static Value string(std::string_view text);
  /// `text` is the JSON spelling of a number or boolean, or the content of a string.
  static Value scalar(Type type, std::string_view text, Span span = {});
  static Value array(std::vector<Value> items = {}, Span span = {});
  /// Keys must be distinct. Their order is kept.
  static Value object(std::vector<Member> members, Span span = {});
  static Value object();

  Type type() const { return m_node != nullptr ? m_node->type : Type::Missing; }
  bool is_number() const { return type() == Type::Integer || type() == Type::Real; }
  bool is_string() const { return type() == Type::String; }
  bool is_array() const { return type() == Type::Array; }
  bool is_object() const { return type() == Type::Object; }
  bool is_missing() const { return m_node == nullptr; }
  /// Neither missing nor null.
  explicit operator bool() const { return type() > Type::Null; }

  /// Of any scalar, as given to `scalar`; empty for null.
  std::string_view text() const {
    if (m_node == nullptr || m_node->type >= Type::Array) return {};
    return {static_cast<const char*>(m_node->content), m_node->size};
  }
  std::string str() const { return std::string(text()); }
  std::int64_t integer_or(std::int64_t fallback) const;
  bool is_true() const { return type() == Type::Boolean && text() == "true"; }
  bool is_false() const { return type() == Type::Boolean && text() == "false"; }

  std::span<const Value> items() const;
  std::span<const Member> members() const;
  /// No items, no members and no text.
  bool empty() const { return m_node == nullptr || m_node->size == 0; }
  const Value& operator[](std::string_view key) const;
  const Value& at(std::size_t index) const;
  /// Whether this array holds the string `text`.
  bool contains(std::string_view text) const;

  /// With the member set or replaced; a missing `value` removes it. What is not an object becomes one.
  Value with(std::string_view key, Value value) const;
  Value with(std::initializer_list<std::string_view> path, Value value) const;
  Value without(std::string_view key) const { return with(key, Value()); }
  /// The same place and origin, with other content.
  Value with_items(std::vector<Value> items) const;
  Value with_members(std::vector<Member> members) const;
  Value with_scalar(Type type, std::string_view text) const;
  Value appended(Value item) const;

  /// Where it was written: for a member, from the start of its key to the end of its value.
  /// A derived value has the span of the value that it was derived from.
  Span span() const;
  Value with_span(Span span) const;
  /// Null for a value that stands as the user or the cluster gave it.
  const Origin* origin() const;
  Value with_origin(Origin origin) const;

  /// Compares content only; the order of members does not count.
  bool operator==(const Value& other) const;
  /// Whether both are the very same node, which shows cheaply that a rewrite changed nothing.
  bool same_node(const Value& other) const { return m_node == other.m_node; }

  /// Whether it is known to be so as the schema's struct number `index`. No edit of it inherits a note.
  bool has_note(Note note, std::size_t index) const;
  void add_note(Note note, std::size_t index) const;

 private:
  /// A scalar's text follows its node in the same allocation.
  struct Node {
    Type type;
    std::uint32_t size;
    const void* content;
    Span span;
    std::shared_ptr<const Origin> origin = {};
    std::atomic<std::uint32_t> owners = 1;
    std::atomic<std::uint16_t> notes[2] = {};
  };
  template <class Element>
  struct Collection;

  explicit Value(Node* node) : m_node(node) {}
  static void release(Node* node) noexcept;
  /// A new node with this one's content.
  Value copied() const;
  /// Gives `fresh`, which nothing else holds, this one's span and origin.
  Value in_place(Value fresh) const;

  Node* m_node = nullptr;
};

struct Member {
  std::string key;
  Value value;
};

inline std::span<const Value> Value::items() const {
  if (!is_array()) return {};
  return {static_cast<const Value*>(m_node->content), m_node->size};
}

inline std::span<const Member> Value::members() const {
  if (!is_object()) return {};
  return {static_cast<const Member*>(m_node->content), m_node->size};
}

/// How a value came to be where nobody wrote it. Following `from` gives the chain back to a written value.
struct Origin {
  enum class Kind : std::uint8_t { ApiDefault, LimitRange, Admission, Controller };

  Kind kind = Kind::ApiDefault;
  std::string actor;            ///< "API default", "LimitRange ml/limits", "ReplicaSet controller".
  std::string from_field = {};  ///< The field that was copied, such as "max" or "limits"; empty if none.
  Value from = {};              ///< That field's value, which may have an origin of its own.
};

}  // namespace podfit
