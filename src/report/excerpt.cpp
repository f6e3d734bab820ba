#include "report/excerpt.hpp"

#include <algorithm>

#include "report/terminal.hpp"

namespace podfit {

std::size_t character_boundary(std::string_view text, std::size_t size) {
  while (size < text.size() && (text[size] & 0xC0) == 0x80) ++size;
  return std::min(size, text.size());
}

Excerpt::Excerpt(const Span& span) {
  constexpr std::size_t k_context = 60;
  const auto number = span.file->position(span.begin).line;
  const auto line = span.file->line(number);
  const auto begin = std::min(span.begin - span.file->line_start(number), line.size());
  const auto end = character_boundary(line, begin + std::min<std::size_t>(span.end - span.begin, 2 * k_context));
  const auto from = character_boundary(line, begin > k_context ? begin - k_context : 0);
  const auto to = character_boundary(line, end + k_context);
  before = (from > 0 ? "…" : "") + printable(line.substr(from, begin - from));
  marked = printable(line.substr(begin, end - begin));
  after = printable(line.substr(end, to - end)) + (to < line.size() ? "…" : "");
}

}  // namespace podfit
