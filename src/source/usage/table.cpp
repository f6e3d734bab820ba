#include "source/usage/table.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "document/encoding.hpp"

namespace podfit {
namespace {

/// As many as a spreadsheet has.
constexpr std::size_t k_most_columns = 16'384;

/// Without outer spaces, the no-break kind included, or the byte order mark of a file that was appended.
std::string_view bare_cell(std::string_view cell) {
  const auto is_plain = [](char byte) { return byte > ' ' && byte < '\x7F'; };
  if (cell.empty() || (is_plain(cell.front()) && is_plain(cell.back()))) return cell;
  for (auto size = k_nowhere; cell.size() != size;) {
    size = cell.size();
    cell = trim(cell);
    for (const auto blank : {k_byte_order_mark, std::string_view("\u00A0")}) {
      if (cell.starts_with(blank)) cell.remove_prefix(blank.size());
      if (cell.ends_with(blank)) cell.remove_suffix(blank.size());
    }
  }
  return cell;
}

std::string column_name(std::string_view cell) {
  auto name = lowercase(trim(cell.substr(0, cell.find('['))));
  std::ranges::replace(name, ' ', '_');
  return name;
}

}  // namespace

Result<std::string_view> CsvTable::read_quoted() {
  auto& cell = m_rewritten.emplace_back();
  while (true) {
    const auto close = m_rest.find('"', 1);
    if (close == k_nowhere) return fault("a quote is never closed");
    cell += m_rest.substr(1, close - 1);
    m_rest.remove_prefix(close + 1);
    if (!m_rest.starts_with('"')) break;
    cell += '"';
  }
  m_next_line += static_cast<std::size_t>(std::ranges::count(cell, '\n'));
  return cell;
}

Result<> CsvTable::read_row() {
  m_cells.clear();
  m_rewritten.clear();
  m_line = m_next_line++;
  while (true) {
    while (m_rest.starts_with(' ')) m_rest.remove_prefix(1);
    std::optional<std::string_view> quoted;
    if (m_rest.starts_with('"')) {
      const auto cell = read_quoted();
      if (!cell) return fail(cell.error());
      quoted = *cell;
    }
    const char* end = m_rest.begin();
    while (end != m_rest.end() && *end != m_separator && *end != '\n' && *end != '\r') ++end;
    const auto plain = bare_cell({m_rest.begin(), end});
    if (quoted && !plain.empty()) return fault("there is text after a closing quote");
    m_cells.push_back(quoted ? bare_cell(*quoted) : plain);
    if (m_cells.size() > k_most_columns)
      return fault(fmt::format("this row is past the column limit of {} cells", k_most_columns));
    m_rest = {end, m_rest.end()};
    if (!m_rest.starts_with(m_separator)) break;
    m_rest.remove_prefix(1);
  }
  if (m_rest.starts_with('\r')) m_rest.remove_prefix(1);
  if (m_rest.starts_with('\n')) m_rest.remove_prefix(1);
  return {};
}

Result<bool> CsvTable::next() {
  while (!m_rest.empty()) {
    if (const auto row = read_row(); !row) return fail(row.error());
    if (std::ranges::any_of(m_cells, [](std::string_view cell) { return !cell.empty(); })) return true;
  }
  return false;
}

void CsvTable::keep_header() {
  m_header.assign(m_cells.begin(), m_cells.end());
  while (m_header.back().empty()) m_header.pop_back();
}

bool CsvTable::repeats_header() const {
  return m_cells.size() >= m_header.size() && std::equal(m_header.begin(), m_header.end(), m_cells.begin());
}

std::optional<std::size_t> CsvTable::column(std::initializer_list<std::string_view> names) const {
  for (const auto name : names)
    for (std::size_t at = 0; at < m_header.size(); ++at)
      if (column_name(m_header[at]) == name) return at;
  return std::nullopt;
}

Result<> CsvTable::check_width() const {
  auto width = m_cells.size();
  while (width > m_header.size() && m_cells[width - 1].empty()) --width;
  if (width == m_header.size()) return {};
  return fault(fmt::format("this row has {}, and the header has {}", counted(static_cast<std::int64_t>(width), "cell"),
                           m_header.size()));
}

void CsvTable::absorb_extra_cells(std::size_t column) {
  if (m_cells.size() <= m_header.size()) return;
  const auto first = m_cells.begin() + static_cast<std::ptrdiff_t>(column);
  const auto end = first + static_cast<std::ptrdiff_t>(m_cells.size() - m_header.size() + 1);
  *first = m_rewritten.emplace_back(join(std::vector<std::string>(first, end), std::string(1, m_separator)));
  m_cells.erase(first + 1, end);
}

tl::unexpected<Error> CsvTable::fault(std::string_view cause) const {
  return fail(fmt::format("{}:{}: {}", m_file_name, m_line, cause));
}

tl::unexpected<Error> CsvTable::fault(std::size_t column, std::string_view cause) const {
  constexpr std::size_t k_most_shown = 60;
  const auto cell = m_cells[column];
  auto shown = std::min(cell.size(), k_most_shown);
  while (shown < cell.size() && !starts_character(cell[shown])) ++shown;
  return fault(fmt::format("{} {} {}", column_name(m_header[column]), quote(cell.substr(0, shown)), cause));
}

}  // namespace podfit
