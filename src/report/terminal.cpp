#include "report/terminal.hpp"

#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>

#include "base/text.hpp"

namespace podfit {
namespace {

/// Takes one character off the front. A byte that starts none gives -1.
std::pair<std::string_view, utf8proc_int32_t> take_character(std::string_view& text) {
  utf8proc_int32_t code = -1;
  const auto size = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &code);
  const auto bytes = text.substr(0, std::max<utf8proc_ssize_t>(size, 1));
  text.remove_prefix(bytes.size());
  return {bytes, code};
}

bool is_unsafe(utf8proc_int32_t code) {
  return code < 0x20 || (code >= 0x7F && code < 0xA0) || (code >= 0x2028 && code <= 0x202E) ||
         (code >= 0x2066 && code <= 0x2069);
}

}  // namespace

std::string printable(std::string_view text) {
  std::string out;
  while (!text.empty()) {
    const auto [bytes, code] = take_character(text);
    if (code == '\t') {
      out += ' ';
    } else if (is_unsafe(code)) {
      out += code < 0 ? "\uFFFD" : fmt::format("\\u{:04x}", code);
    } else {
      out += bytes;
    }
  }
  return out;
}

std::string printable_lines(std::string_view text) {
  std::vector<std::string> lines;
  for (const auto line : split(text, '\n')) lines.push_back(printable(line));
  return join(lines, "\n");
}

std::string flowed(std::string_view text) {
  if (text.find('\n') == k_nowhere) return std::string(text);
  std::vector<std::string> lines;
  for (const auto line : split(text, '\n')) {
    if (!trim(line).empty()) lines.emplace_back(trim(line));
  }
  return join(lines, " ");
}

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty()) width += static_cast<std::size_t>(utf8proc_charwidth(take_character(text).second));
  return width;
}

std::string wrapped(std::string_view text, std::size_t width) {
  std::string out;
  std::size_t column = 0;
  for (const auto line : split(trim(text), '\n')) {
    for (const auto word : split(line, ' ')) {
      if (word.empty()) continue;
      const bool breaks = column > 0 && column + 1 + display_width(word) > width;
      if (column > 0) out += breaks ? '\n' : ' ';
      column = (breaks || column == 0 ? 0 : column + 1) + display_width(word);
      out += word;
    }
  }
  return out + '\n';
}

std::string table(const std::vector<std::vector<std::string>>& rows, std::size_t indent) {
  std::vector<std::size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], display_width(printable(row[i])));
  }
  std::string out;
  for (const auto& row : rows) {
    std::string line(indent, ' ');
    for (std::size_t i = 0; i < row.size(); ++i) {
      const auto cell = printable(row[i]);
      line.append(cell).append(widths[i] - display_width(cell) + 2, ' ');
    }
    out.append(line, 0, line.find_last_not_of(' ') + 1).append("\n");
  }
  return out;
}

std::string styled(std::string_view text, Style style, bool colour) {
  constexpr const char* k_codes[] = {"", "1", "2", "1;31", "1;33", "1;36", "32"};
  if (!colour || style == Style::Plain) return std::string(text);
  return fmt::format("\x1b[{}m{}\x1b[0m", k_codes[static_cast<int>(style)], text);
}

}  // namespace podfit
