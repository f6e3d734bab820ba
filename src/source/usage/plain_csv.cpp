#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <unordered_map>

#include "base/text.hpp"
#include "source/usage/cells.hpp"
#include "source/usage/formats.hpp"

namespace podfit {
namespace {

constexpr std::array<std::string_view, 4> k_plain_columns = {"timestamp", "namespace", "pod", "gpu_memory_bytes"};
/// No card has a pebibyte, and sums of such values still fit an integer.
constexpr double k_most_card_bytes = 0x1p50;

Result<std::array<std::size_t, 4>> find_plain_columns(const CsvTable& table) {
  std::array<std::size_t, 4> columns{};
  for (std::size_t at = 0; at < columns.size(); ++at) {
    const auto name = k_plain_columns.at(at);
    const auto found = table.column({name});
    if (!found)
      return table.fault(fmt::format("the header has no {}; it needs timestamp,namespace,pod,gpu_memory_bytes", name));
    if (std::ranges::count(table.header(), lowercase(table.header()[*found]), lowercase) > 1)
      return table.fault(fmt::format("the header has {} twice", name));
    columns.at(at) = *found;
  }
  return columns;
}

void note_unmeasured_pods(usage::Observations& observations) {
  std::vector<std::string> names;
  for (const auto& [name, use] : observations.pods)
    if (use.gpu_memory.empty()) names.push_back(name.str());
  if (!names.empty())
    observations.gaps.push_back({"no row has a value for " + abridged(names), "fill in their gpu_memory_bytes"});
}

}  // namespace

bool is_plain_csv(const CsvTable& table) {
  return std::ranges::count_if(k_plain_columns, [&](auto name) { return table.column({name}).has_value(); }) >= 2;
}

Result<UsageReading> read_plain_csv(CsvTable& table) {
  const auto columns = find_plain_columns(table);
  if (!columns) return fail(columns.error());
  const auto [time_at, namespace_at, pod_at, bytes_at] = *columns;

  UsageReading reading;
  auto& observations = reading.observations;
  std::unordered_map<std::string, usage::Series*> known;
  std::string key;
  while (true) {
    const auto has_row = table.next();
    if (!has_row) return fail(has_row.error());
    if (!*has_row) break;
    const auto& row = table.cells();
    if (table.repeats_header() || (row[0].starts_with('#') && row.size() < table.header().size())) continue;
    if (const auto width = table.check_width(); !width) return fail(width.error());
    const auto time = cells::to_time(row[time_at], table.separator());
    if (!time) return table.fault(time_at, time.error().message);
    if (!time->has_zone && observations.gaps.empty()) observations.gaps.push_back(read_as_utc(table));
    if (row[pod_at].empty()) return table.fault("this row names no pod");

    auto& series = known[key.assign(row[namespace_at]).append(1, '\0').append(row[pod_at])];
    if (series == nullptr)
      series = &observations.pods[{std::string(row[namespace_at]), std::string(row[pod_at])}].gpu_memory;
    if (cells::is_missing(row[bytes_at])) continue;
    const auto bytes = cells::to_number(row[bytes_at], table.separator());
    if (!bytes) return table.fault(bytes_at, bytes.error().message);
    if (*bytes < 0) return table.fault(bytes_at, "is negative");
    if (*bytes > k_most_card_bytes) return table.fault(bytes_at, "is more than any card has");
    series->push_back({time->seconds, *bytes});
  }
  note_unmeasured_pods(observations);
  return reading;
}

}  // namespace podfit
