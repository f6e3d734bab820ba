#include "base/span.hpp"

#include <algorithm>

namespace podfit {

SourceFile::SourceFile(std::string name, std::string text)
    : m_name(std::move(name)), m_text(std::move(text)), m_line_starts{0} {
  for (auto at = m_text.find('\n'); at != std::string::npos; at = m_text.find('\n', at + 1)) {
    m_line_starts.push_back(at + 1);
  }
}

Position SourceFile::position(std::size_t offset) const {
  const auto next = std::ranges::upper_bound(m_line_starts, offset);
  const auto start = *(next - 1);
  const auto starts_character = [](char byte) { return (byte & 0xC0) != 0x80; };
  const auto before = std::ranges::count_if(text().substr(start, offset - start), starts_character);
  return {static_cast<std::size_t>(next - m_line_starts.begin()), static_cast<std::size_t>(before) + 1};
}

std::string_view SourceFile::line(std::size_t line) const {
  auto rest = text().substr(line_start(line));
  rest = rest.substr(0, rest.find('\n'));
  if (rest.ends_with('\r')) rest.remove_suffix(1);
  return rest;
}

std::string to_string(const Span& span) {
  if (!span) return {};
  const auto [line, column] = span.file->position(span.begin);
  return span.file->name() + ':' + std::to_string(line) + ':' + std::to_string(column);
}

}  // namespace podfit
