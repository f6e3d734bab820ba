#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

#include "base/result.hpp"
#include "base/span.hpp"

namespace podfit {

/// Where `text` ends if it starts at `start`.
Position position_after(Position start, std::string_view text);

/// `name:line:column`.
std::string to_string(std::string_view name, Position position);

/// The unread part of a text that arrives in pieces. What was skipped is forgotten.
class TextWindow {
 public:
  /// Appends the next piece, and returns false once there is none.
  using Supplier = std::function<bool(std::string& text)>;

  TextWindow(std::string name, Supplier supplier) : m_name(std::move(name)), m_supplier(std::move(supplier)) {}
  /// Over a text that is all there, and that outlives the window.
  TextWindow(std::string name, std::string_view text) : m_name(std::move(name)), m_text(text) {}
  TextWindow(const TextWindow&) = delete;
  TextWindow& operator=(const TextWindow&) = delete;

  const std::string& name() const { return m_name; }
  /// At least `least` bytes, unless the text ends first. Valid until the window next grows.
  std::string_view ahead(std::size_t least = 0);
  /// At least doubles what is ahead, so that scanning it again stays linear. False if nothing was added.
  bool grow();
  void skip(std::size_t bytes) { m_next += bytes; }
  /// How many bytes were skipped in all.
  std::size_t offset() const { return m_forgotten + m_next; }
  /// Of the byte that lies `distance` ahead.
  Position position(std::size_t distance = 0);
  Error error(Position position, std::string_view cause) const;

 private:
  std::string m_name;
  Supplier m_supplier;
  std::string m_buffer;
  std::string_view m_text;
  std::size_t m_forgotten = 0;
  std::size_t m_next = 0;
  std::size_t m_counted = 0;  ///< The index in `m_text` that `m_position` describes.
  Position m_position;
};

}  // namespace podfit
