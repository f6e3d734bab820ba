#include "usage/statistics.hpp"

#include <algorithm>

namespace podfit::usage {

double quantile(std::span<double> values, double share) {
  const auto rank = share * static_cast<double>(values.size() - 1);
  const auto below = values.begin() + static_cast<std::ptrdiff_t>(rank);
  std::ranges::nth_element(values, below);
  if (below + 1 == values.end()) return *below;
  const auto above = *std::min_element(below + 1, values.end());
  return *below + ((above - *below) * (rank - static_cast<double>(below - values.begin())));
}

std::optional<Summary> summarize(std::span<const Series* const> all) {
  std::vector<double> values;
  Summary summary;
  for (const auto* series : all) {
    if (series->empty()) continue;
    summary.first = values.empty() ? series->front().time : std::min(summary.first, series->front().time);
    summary.last = values.empty() ? series->back().time : std::max(summary.last, series->back().time);
    for (const auto& sample : *series) values.push_back(sample.value);
  }
  if (values.empty()) return std::nullopt;
  summary.median = quantile(values, 0.5);
  summary.p99 = quantile(values, 0.99);
  summary.peak = std::ranges::max(values);
  summary.samples = std::ssize(values);
  return summary;
}

std::optional<Summary> summarize(const Series& series) {
  const Series* const only[] = {&series};
  return summarize(only);
}

std::vector<std::optional<double>> peaks_over_time(std::span<const Series* const> all, double first, double last,
                                                   std::size_t count) {
  std::vector<std::optional<double>> peaks(count);
  for (const auto* series : all) {
    for (const auto& [time, value] : *series) {
      const auto along = last > first ? std::clamp((time - first) / (last - first), 0.0, 1.0) : 0;
      auto& peak = peaks[std::min(static_cast<std::size_t>(along * static_cast<double>(count)), count - 1)];
      peak = std::max(peak.value_or(value), value);
    }
  }
  return peaks;
}

std::optional<double> share_above(const Series& series, double level) {
  if (series.empty()) return std::nullopt;
  const auto above = std::ranges::count_if(series, [&](const Sample& each) { return each.value > level; });
  return static_cast<double>(above) / static_cast<double>(series.size());
}

std::span<const Sample> samples_between(const Series& series, double first, double last) {
  return {std::ranges::lower_bound(series, first, {}, &Sample::time),
          std::ranges::upper_bound(series, last, {}, &Sample::time)};
}

Series sum_of(std::span<const std::span<const Sample>> all) {
  struct Step {
    double time;
    double rise;
    double fall_after;
  };
  std::vector<Step> steps;
  for (const auto series : all) {
    double held = 0;
    for (const auto& [time, value] : series) {
      steps.push_back({time, value - held, 0});
      held = value;
    }
    if (!series.empty()) steps.back().fall_after = held;
  }
  std::ranges::stable_sort(steps, {}, &Step::time);
  Series sum;
  double total = 0;
  for (std::size_t next = 0; next < steps.size();) {
    const auto time = steps[next].time;
    double fall = 0;
    for (; next < steps.size() && steps[next].time == time; ++next) {
      total += steps[next].rise;
      fall += steps[next].fall_after;
    }
    sum.push_back({time, total});
    total -= fall;
  }
  return sum;
}

}  // namespace podfit::usage
