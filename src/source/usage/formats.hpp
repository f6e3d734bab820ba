#pragma once

#include <string>
#include <string_view>

#include "base/result.hpp"
#include "source/usage/table.hpp"
#include "usage/labelled_series.hpp"

/// The formats of `--usage`. `formats.cpp` lists them.
namespace podfit {

/// What one file or server gave.
struct UsageReading {
  usage::Observations observations = {};  ///< What is known to be a pod's or a card's.
  usage::Dataset dataset = {};            ///< What has yet to be attributed.
  bool has_times = true;                  ///< If not, its rounds are a second apart, from 0.
};

/// Tells the format from the content. It is an error if there is no sample.
Result<UsageReading> read_usage_file(const std::string& path);

/// Each of these takes a table that stands at its header.
bool is_plain_csv(const CsvTable& table);
Result<UsageReading> read_plain_csv(CsvTable& table);
bool is_nvidia_smi_csv(const CsvTable& table);
Result<UsageReading> read_nvidia_smi_csv(CsvTable& table);

/// The row's cell in `unit`, which it may end with. Nothing if there is no such column, or no value.
Result<std::optional<double>> nvidia_smi_amount(const CsvTable& table, std::optional<std::size_t> column,
                                                std::string_view unit);

/// Each of these takes the whole text.
bool is_load_test_file(std::string_view text);
Result<UsageReading> read_load_test_file(const std::string& name, std::string_view text);
bool is_saved_answers(std::string_view text);
Result<UsageReading> read_saved_answers(const std::string& name, std::string_view text);

/// The assumption for a file with times that name no zone.
usage::Gap read_as_utc(const CsvTable& table);

}  // namespace podfit
