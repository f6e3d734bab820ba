#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/result.hpp"
#include "base/text.hpp"
#include "model/validation/checks.hpp"

namespace podfit::validation {
namespace {

struct Column {
  std::int64_t low;
  std::int64_t high;
  std::string_view names = {};  ///< Three letters each, starting at `low`.
};

constexpr std::array<Column, 5> k_columns = {
    {{0, 59}, {0, 23}, {1, 31}, {1, 12, "janfebmaraprmayjunjulaugsepoctnovdec"}, {0, 6, "sunmontuewedthufrisat"}}};

Result<std::int64_t> parse_number(std::string_view text) {
  const auto number = parse_integer(text.starts_with('+') ? text.substr(1) : text);
  if (!number)
    return fail(
        fmt::format("failed to parse int from {}: strconv.Atoi: parsing {}: invalid syntax", text, quote(text)));
  if (*number < 0) return fail(fmt::format("negative number ({}) not allowed: {}", *number, text));
  return *number;
}

Result<std::int64_t> parse_bound(std::string_view text, const Column& column) {
  for (std::size_t at = 0; at < column.names.size(); at += 3) {
    if (column.names.substr(at, 3) == lowercase(text)) return column.low + static_cast<std::int64_t>(at / 3);
  }
  return parse_number(text);
}

/// `*`, `first` or `first-last`, each with an optional `/step`.
Result<> parse_range(std::string_view text, const Column& column) {
  const auto pieces = split(text, '/');
  const auto bounds = split(pieces.front(), '-');
  Result<std::int64_t> first = column.low;
  Result<std::int64_t> last = column.high;
  if (bounds.front() != "*" && bounds.front() != "?") {
    first = parse_bound(bounds.front(), column);
    if (!first) return fail(first.error());
    if (bounds.size() > 2) return fail(fmt::format("too many hyphens: {}", text));
    if (bounds.size() == 2 || pieces.size() == 1) last = parse_bound(bounds.back(), column);
    if (!last) return fail(last.error());
  }
  if (pieces.size() > 2) return fail(fmt::format("too many slashes: {}", text));
  const auto step = parse_number(pieces.size() == 2 ? pieces.back() : "1");
  if (!step) return fail(step.error());
  if (*first < column.low)
    return fail(fmt::format("beginning of range ({}) below minimum ({}): {}", *first, column.low, text));
  if (*last > column.high)
    return fail(fmt::format("end of range ({}) above maximum ({}): {}", *last, column.high, text));
  if (*first > *last)
    return fail(fmt::format("beginning of range ({}) beyond end of range ({}): {}", *first, *last, text));
  if (*step == 0) return fail(fmt::format("step of range should be a positive number: {}", text));
  return {};
}

Result<> parse_schedule(std::string_view text) {
  if (text.starts_with('@')) {
    constexpr auto k_descriptors = std::to_array<std::string_view>(
        {"@yearly", "@annually", "@monthly", "@weekly", "@daily", "@midnight", "@hourly"});
    if (text.starts_with("@every ") || std::ranges::count(k_descriptors, text) > 0) return {};
    return fail(fmt::format("unrecognized descriptor: {}", text));
  }
  std::string spaced(text);
  std::ranges::replace_if(spaced, [](char c) { return c >= '\t' && c <= '\r'; }, ' ');
  std::vector<std::string> fields;
  for (const auto field : split(spaced, ' ')) {
    if (!field.empty()) fields.emplace_back(field);
  }
  if (fields.size() != k_columns.size()) {
    return fail(fmt::format("expected exactly 5 fields, found {}: [{}]", fields.size(), join(fields, " ")));
  }
  for (std::size_t index = 0; index < fields.size(); ++index) {
    for (const auto range : split(fields[index], ',')) {
      if (range.empty()) continue;
      if (auto parsed = parse_range(range, k_columns.at(index)); !parsed) return parsed;
    }
  }
  return {};
}

}  // namespace

void check_cron_schedule(const Field& schedule) {
  if (schedule.text().find("TZ") != std::string_view::npos) {
    schedule.invalid("cannot use TZ or CRON_TZ in schedule, use timeZone field instead");
  } else if (const auto parsed = parse_schedule(schedule.text()); !parsed) {
    schedule.invalid(parsed.error().message);
  }
}

}  // namespace podfit::validation
