#include "base/span.hpp"

#include <algorithm>

namespace podfit {
namespace {

constexpr std::size_t k_block = 512;

std::size_t count_characters(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; }));
}

}  // namespace

SourceFile::SourceFile(std::string name, std::string text)
    : m_name(std::move(name)), m_text(std::move(text)), m_line_starts{0}, m_characters_before_block{0} {
  for (auto at = m_text.find('\n'); at != std::string::npos; at = m_text.find('\n', at + 1)) {
    m_line_starts.push_back(at + 1);
  }
  for (std::string_view rest = m_text; rest.size() >= k_block; rest.remove_prefix(k_block)) {
    m_characters_before_block.push_back(m_characters_before_block.back() + count_characters(rest.substr(0, k_block)));
  }
}

Position SourceFile::position(std::size_t offset) const {
  const auto next = std::ranges::upper_bound(m_line_starts, offset);
  const auto before = characters_before(offset) - characters_before(*(next - 1));
  return {static_cast<std::size_t>(next - m_line_starts.begin()), before + 1};
}

std::size_t SourceFile::characters_before(std::size_t offset) const {
  offset = std::min(offset, m_text.size());
  const auto block = offset / k_block;
  return m_characters_before_block[block] + count_characters(text().substr(block * k_block, offset % k_block));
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
