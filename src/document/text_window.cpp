#include "document/text_window.hpp"

#include <algorithm>
#include <cstdint>

#include "document/encoding.hpp"

namespace podfit {
namespace {

/// Every byte of a snapshot passes through here; a block of fixed size lets the compiler vectorise the loop.
template <class Predicate>
std::size_t count_bytes(std::string_view text, Predicate matches) {
  constexpr std::size_t k_block = 128;
  std::size_t count = 0;
  for (; text.size() >= k_block; text.remove_prefix(k_block)) {
    const char* block = text.data();  // NOLINT(bugprone-suspicious-stringview-data-usage)
    std::uint8_t in_block = 0;
    for (std::size_t at = 0; at < k_block; ++at) in_block += matches(block[at]) ? 1 : 0;
    count += in_block;
  }
  return count + static_cast<std::size_t>(std::ranges::count_if(text, matches));
}

}  // namespace

Position position_after(Position start, std::string_view text) {
  if (const auto lines = count_bytes(text, [](char byte) { return byte == '\n'; }); lines != 0) {
    start = {start.line + lines, 1};
    text.remove_prefix(text.rfind('\n') + 1);
  }
  return {start.line, start.column + count_bytes(text, [](char byte) { return starts_character(byte); })};
}

std::string to_string(std::string_view name, Position position) {
  return std::string(name) + ':' + std::to_string(position.line) + ':' + std::to_string(position.column);
}

std::string_view TextWindow::ahead(std::size_t least) {
  while (m_text.size() - m_next < least && grow()) {
  }
  return m_text.substr(m_next);
}

bool TextWindow::grow() {
  if (!m_supplier) return false;
  position();
  m_buffer.erase(0, m_next);
  m_forgotten += m_next;
  m_next = m_counted = 0;
  const auto before = m_buffer.size();
  while (m_supplier && m_buffer.size() <= 2 * before) {
    if (!m_supplier(m_buffer)) m_supplier = nullptr;
  }
  m_text = m_buffer;
  return m_buffer.size() > before;
}

Position TextWindow::position(std::size_t distance) {
  m_position = position_after(m_position, m_text.substr(m_counted, m_next - m_counted));
  m_counted = m_next;
  return position_after(m_position, m_text.substr(m_next, distance));
}

Error TextWindow::error(Position position, std::string_view cause) const {
  return {to_string(m_name, position).append(": ").append(cause)};
}

}  // namespace podfit
