#include "source/usage/read.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ctime>
#include <limits>

#include "base/duration.hpp"
#include "base/text.hpp"
#include "source/usage/formats.hpp"
#include "source/usage/from_prometheus.hpp"
#include "usage/attribution.hpp"
#include "usage/merging.hpp"

namespace podfit {
namespace {

constexpr double k_day_seconds = 86400;

/// In seconds; nothing if it is not given.
Result<std::optional<double>> parse_since(const std::string& text) {
  if (text.empty()) return std::nullopt;
  // Prometheus counts in weeks too.
  const auto weeks = text.ends_with('w') ? parse_integer(text.substr(0, text.size() - 1)) : std::nullopt;
  const auto seconds = weeks ? static_cast<double>(*weeks) * 7 * k_day_seconds : parse_duration(text);
  if (!seconds || *seconds < 1 || *seconds > 3650 * k_day_seconds)
    return fail(fmt::format("--since {}: write a time from 1s to 3650d, such as 90m, 12h or 7d", quote(text)));
  return seconds;
}

void for_each_series(UsageReading& reading, const std::function<void(usage::Series&)>& visit) {
  usage::for_each_series(reading.observations, visit);
  for (auto& series : reading.dataset) visit(series.samples);
}

double last_time(UsageReading& reading) {
  auto last = std::numeric_limits<double>::lowest();
  for_each_series(reading, [&](const usage::Series& series) {
    if (!series.empty()) last = std::max(last, series.back().time);
  });
  return last;
}

void keep_latest(UsageReading& reading, double seconds) {
  const auto first = last_time(reading) - seconds;
  const auto is_over = [&](const usage::Series& series) { return !series.empty() && series.back().time < first; };
  std::erase_if(reading.observations.pods, [&](const auto& pod) { return is_over(pod.second.gpu_memory); });
  std::erase_if(reading.observations.cards, [&](const auto& card) { return is_over(card.memory); });
  std::erase_if(reading.dataset, [&](const auto& series) { return is_over(series.samples); });
  for_each_series(reading, [&](usage::Series& series) {
    series.erase(series.begin(), std::ranges::lower_bound(series, first, {}, &usage::Sample::time));
  });
}

/// Lets what has no times end with the rest, so that the window does not stretch back to 1970.
void place_untimed(std::vector<UsageReading>& readings) {
  double end = 0;
  for (auto& reading : readings) end = std::max(end, last_time(reading));
  for (auto& reading : readings) {
    if (reading.has_times) continue;
    for_each_series(reading, [shift = end - last_time(reading)](usage::Series& series) {
      for (auto& sample : series) sample.time += shift;
    });
  }
}

}  // namespace

Result<usage::Observations> read_usage(const UsageOptions& options, const UsageNeeds& needs) {
  const auto since = parse_since(options.since);
  if (!since) return fail(since.error());
  std::vector<UsageReading> readings;
  for (const auto& path : options.files) {
    auto reading = read_usage_file(path);
    if (!reading) return fail(reading.error());
    if (*since && reading->has_times) keep_latest(*reading, **since);
    readings.push_back(std::move(*reading));
  }
  if (!options.prometheus.empty()) {
    auto client =
        prometheus::Client::open({options.prometheus, options.token_file, options.authority_file, options.headers});
    if (!client) return fail(client.error());
    const auto seconds = static_cast<std::int64_t>(since->value_or(7 * k_day_seconds));
    auto reading = read_from_prometheus(*client, seconds, std::time(nullptr), needs);
    if (!reading) return fail(reading.error());
    readings.push_back(std::move(*reading));
  }
  place_untimed(readings);

  usage::Observations observations;
  std::vector<usage::Dataset> datasets;
  for (auto& reading : readings) {
    usage::merge_observations(observations, std::move(reading.observations));
    datasets.push_back(std::move(reading.dataset));
  }
  usage::merge_observations(observations, usage::attribute(std::move(datasets), needs.occupancy));
  return observations;
}

}  // namespace podfit
