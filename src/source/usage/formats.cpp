#include "source/usage/formats.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "document/limits.hpp"
#include "source/input_file.hpp"
#include "usage/merging.hpp"

namespace podfit {
namespace {

constexpr std::size_t k_most_usage_bytes = std::size_t{1} << 30;
/// A title, a comment or a spreadsheet's `sep=` line may stand above the header.
constexpr int k_most_title_rows = 20;

struct TableFormat {
  bool (*has_header)(const CsvTable&);
  Result<UsageReading> (*read)(CsvTable&);
};

struct TextFormat {
  bool (*is_in)(std::string_view text);
  Result<UsageReading> (*read)(const std::string& name, std::string_view text);
};

/// The first that recognises a file reads it, and tables come last.
constexpr TextFormat k_text_formats[] = {{is_load_test_file, read_load_test_file},
                                         {is_saved_answers, read_saved_answers}};
constexpr TableFormat k_table_formats[] = {{is_plain_csv, read_plain_csv}, {is_nvidia_smi_csv, read_nvidia_smi_csv}};

Result<std::string> read_all(InputFile& file) {
  std::string text;
  while (text.size() <= k_most_usage_bytes) {
    // Growing by doubling would take three times the limit at its end. Pages that are never written cost nothing.
    if (text.size() > k_most_bytes && text.capacity() < k_most_usage_bytes)
      text.reserve(k_most_usage_bytes + k_most_bytes);
    const auto has_more = file.read(text);
    if (!has_more) return fail(has_more.error());
    if (!*has_more) return text;
  }
  return fail(file.name() + ": this is larger than the usage limit of 1 GiB; split it, and give --usage for each part");
}

Result<UsageReading> read_any_format(const std::string& name, std::string_view text) {
  for (const auto& format : k_text_formats)
    if (format.is_in(text)) return format.read(name, text);
  for (const char separator : {',', ';', '\t', '|'}) {
    CsvTable table(name, text, separator);
    for (int row = 0; row <= k_most_title_rows && table.next().value_or(false); ++row) {
      table.keep_header();
      for (const auto& format : k_table_formats)
        if (format.has_header(table)) return format.read(table);
    }
  }
  return fail(name +
              ":1: there is no header that podfit knows. It reads CSV with the header "
              "timestamp,namespace,pod,gpu_memory_bytes, the output of nvidia-smi --format=csv (without noheader) "
              "with memory.used or used_gpu_memory, the JSON of a Prometheus query, and the result of podfit loadtest");
}

}  // namespace

usage::Gap read_as_utc(const CsvTable& table) {
  return {table.file_name() + ": its times name no zone, and are read as UTC",
          "write them in UTC, so that they line up with other sources", usage::Gap::Kind::Assumed};
}

Result<UsageReading> read_usage_file(const std::string& path) {
  auto file = InputFile::open(path);
  if (!file) return fail(file.error());
  file->allow_gzip();
  const auto text = read_all(*file);
  if (!text) return fail(text.error());
  if (trim(*text).empty()) return fail(file->name() + ": this file is empty");

  auto reading = read_any_format(file->name(), *text);
  if (!reading) return reading;
  bool has_samples = !reading->dataset.empty() || !reading->observations.load_tests.empty();
  usage::for_each_series(reading->observations, [&](usage::Series& series) {
    usage::put_in_order(series);
    has_samples = has_samples || !series.empty();
  });
  if (!has_samples) return fail(file->name() + ": this file has no samples");
  return reading;
}

}  // namespace podfit
