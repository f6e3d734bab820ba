#pragma once

#include <compare>
#include <functional>
#include <string>
#include <string_view>

namespace podfit {

/// An interned string: equal by address, and ordered by text so that no result depends on the order of interning.
class Symbol {
 public:
  Symbol() = default;
  /// Safe to call from any thread. The text is kept until the process ends.
  explicit Symbol(std::string_view text);

  std::string_view text() const { return m_text != nullptr ? std::string_view(*m_text) : std::string_view(); }
  std::string str() const { return std::string(text()); }
  bool empty() const { return m_text == nullptr; }
  /// It differs for any two symbols.
  std::size_t hash() const { return std::hash<const void*>{}(m_text); }

  bool operator==(const Symbol&) const = default;
  bool operator==(std::string_view other) const { return text() == other; }
  std::strong_ordering operator<=>(const Symbol& other) const {
    return m_text == other.m_text ? std::strong_ordering::equal : text() <=> other.text();
  }

 private:
  const std::string* m_text = nullptr;
};

/// Lets maps keyed by `std::string` be searched with a view.
struct TextHash {
  using is_transparent = void;
  std::size_t operator()(std::string_view text) const { return std::hash<std::string_view>{}(text); }
};

}  // namespace podfit

template <>
struct std::hash<podfit::Symbol> {
  std::size_t operator()(podfit::Symbol symbol) const noexcept { return symbol.hash(); }
};
