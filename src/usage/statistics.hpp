#pragma once

#include <span>

#include "usage/observations.hpp"

namespace podfit::usage {

/// The shortest window that is taken to have seen a daily peak: a day, less the slack of a query's steps.
inline constexpr double k_whole_day = 23.5 * 3600;

struct Summary {
  double median = 0;
  double p99 = 0;
  double peak = 0;
  double first = 0;  ///< The times of its first and last sample.
  double last = 0;
  std::int64_t samples = 0;
};

/// Between the two nearest ranks. `values` must not be empty, and are reordered.
double quantile(std::span<double> values, double share);

/// Of all their samples together; nothing if there is none.
std::optional<Summary> summarize(std::span<const Series* const> all);
std::optional<Summary> summarize(const Series& series);

/// The peak in each of `count` equal parts of the time from `first` to `last`; nothing where there is no sample.
std::vector<std::optional<double>> peaks_over_time(std::span<const Series* const> all, double first, double last,
                                                   std::size_t count);

/// The share of the samples that are above `level`; nothing if there is none.
std::optional<double> share_above(const Series& series, double level);

/// At each time that any has a sample. Each holds its value until its next sample, and counts up to its last.
Series sum_of(std::span<const std::span<const Sample>> all);

/// Both ends count, and `first` is not after `last`.
std::span<const Sample> samples_between(const Series& series, double first, double last);

}  // namespace podfit::usage
