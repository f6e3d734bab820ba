#pragma once

#include <optional>
#include <string_view>

#include "base/result.hpp"

/// The values in a table's cells, as programs and spreadsheets write them. An error is a cause that follows the cell.
namespace podfit::cells {

/// Empty, `N/A`, `NaN`, or one of nvidia-smi's reasons in brackets.
bool is_missing(std::string_view cell);

/// A finite number, with a decimal point or comma, and with or without thousands separators. `1,234` is an error, since
/// it can be read in two ways; so is `1.234` in a table whose `separator` is the semicolon.
Result<double> to_number(std::string_view cell, char separator);

struct Time {
  double seconds = 0;    ///< Since 1970.
  bool has_zone = true;  ///< If not, it was read as UTC.
};

/// Unix seconds or milliseconds, or a date that starts with its year and has a time of day.
Result<Time> to_time(std::string_view cell, char separator);

}  // namespace podfit::cells
