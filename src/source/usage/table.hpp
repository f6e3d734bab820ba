#pragma once

#include <deque>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"

namespace podfit {

/// The rows of CSV text, one after another. The text must outlast it.
class CsvTable {
 public:
  CsvTable(std::string file_name, std::string_view text, char separator)
      : m_file_name(std::move(file_name)), m_rest(text), m_separator(separator) {}

  /// Moves to the next row that is not blank, and returns whether there is one.
  Result<bool> next();

  /// Those of the row, without quotes and outer spaces.
  const std::vector<std::string_view>& cells() const { return m_cells; }
  char separator() const { return m_separator; }
  const std::string& file_name() const { return m_file_name; }

  /// Takes the row as the header.
  void keep_header();
  const std::vector<std::string>& header() const { return m_header; }
  bool repeats_header() const;
  /// The first of these names that the header has, whatever its case, and with or without a `[unit]`.
  std::optional<std::size_t> column(std::initializer_list<std::string_view> names) const;
  /// It is an error if the row is short, or has a value beyond the header.
  Result<> check_width() const;
  /// Makes the row as wide as the header, by taking the separators beyond that as text of this column.
  void absorb_extra_cells(std::size_t column);

  /// With the file and the row's line.
  tl::unexpected<Error> fault(std::string_view cause) const;
  /// With the column's name and the cell too.
  tl::unexpected<Error> fault(std::size_t column, std::string_view cause) const;

 private:
  Result<> read_row();
  Result<std::string_view> read_quoted();

  std::string m_file_name;
  std::string_view m_rest;
  char m_separator;
  std::size_t m_line = 0;
  std::size_t m_next_line = 1;
  std::vector<std::string_view> m_cells;
  std::deque<std::string> m_rewritten;  ///< The cells that are not in the text as they are.
  std::vector<std::string> m_header;
};

}  // namespace podfit
