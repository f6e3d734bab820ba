#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "source/usage/formats.hpp"
#include "support/scratch_folder.hpp"
#include "target.hpp"
#include "usage/merging.hpp"

namespace podfit::fuzz {
namespace {

using Rows = std::vector<std::vector<std::string>>;

Result<Rows> rows_of(std::string_view text, char separator) {
  CsvTable table("f", text, separator);
  Rows rows;
  auto has_row = table.next();
  for (; has_row.value_or(false); has_row = table.next()) rows.emplace_back(table.cells().begin(), table.cells().end());
  if (!has_row) return fail(has_row.error());
  return rows;
}

void check_quoting(std::string_view text, char separator) {
  const auto rows = rows_of(text, separator);
  // A table also ends a line at a lone CR.
  if (!rows) return require_place(rows.error(), "f", replaced(text, '\r', "\n"));
  std::string written;
  for (auto row : *rows) {
    for (auto& cell : row) cell = '"' + replaced(cell, '"', "\"\"") + '"';
    written += join(row, {&separator, 1}) + "\r\n";
  }
  const auto again = rows_of(written, separator);
  require(again && *again == *rows, "cells that were quoted read back", written);
}

/// The samples or the error, as text.
std::string usage_in(std::string_view bytes) {
  static const ScratchFolder folder;
  auto reading = read_usage_file(folder.write("f", bytes));
  if (!reading) {
    auto message = folder.relative(reading.error().message);
    require(message.starts_with("f:") && is_utf8(message), "an error is UTF-8, and names its file", message);
    return message;
  }
  std::string text;
  for (const auto& [name, use] : reading->observations.pods) text += name.str() + '\n';
  usage::for_each_series(reading->observations, [&](const usage::Series& series) {
    require(std::ranges::adjacent_find(series, std::greater_equal(), &usage::Sample::time) == series.end(),
            "samples are in order of time");
    for (const auto& [time, value] : series) {
      require(std::isfinite(time) && value >= 0 && value < 0x1p63, "a sample fits an integer");
      text += fmt::format("{} {}\n", time, value);
    }
  });
  return text;
}

}  // namespace

void fuzz_csv(std::string_view bytes) {
  const auto usage = usage_in(bytes);
  const auto text = decoded(bytes);
  if (!text) return;
  check_quoting(*text, Dice(bytes).one_of(std::string_view(",;\t|")));
  // A line ending in quotes is part of its cell.
  if (*text == bytes && text->find_first_of("\r\"\x1F") == k_nowhere)
    require(usage_in("\xEF\xBB\xBF" + replaced(*text, '\n', "\r\n")) == usage, "a BOM and CRLF change nothing", usage);
}

}  // namespace podfit::fuzz
