#include "source/usage/from_prometheus.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <set>

#include "base/text.hpp"
#include "usage/metrics.hpp"
#include "usage/patterns.hpp"

namespace podfit {
namespace {

/// A sample takes 16 bytes.
constexpr std::int64_t k_most_held_samples = 10'000'000;
constexpr std::int64_t k_most_samples_a_request = 1'000'000;
constexpr std::int64_t k_minute_seconds = 60;
constexpr std::string_view k_restarts = "kube_pod_container_status_restarts_total";

/// Patterns that each match some of the names, and are short enough for a URL.
std::vector<std::string> in_batches(const std::set<std::string>& names, std::size_t size) {
  const std::vector<std::string> all(names.begin(), names.end());
  std::vector<std::string> patterns;
  for (std::size_t at = 0; at < all.size(); at += size)
    patterns.push_back(usage::any_of_literal(std::span(all).subspan(at, std::min(size, all.size() - at))));
  return patterns;
}

/// Each point stands for the step before it, so the points cover the time without a hole. Short-lived pods inflate the
/// number of series and not that of samples, so the step stops at an hour, for windows of up to a month.
prometheus::Range tile(std::int64_t seconds, std::int64_t end, std::int64_t series) {
  constexpr std::int64_t k_fewest_steps = 30 * std::int64_t{24};
  const auto coarsest = std::max(60 * k_minute_seconds, seconds / k_fewest_steps);
  const auto wanted = std::clamp(seconds * series / k_most_held_samples, k_minute_seconds, coarsest);
  const auto step = (wanted + k_minute_seconds - 1) / k_minute_seconds * k_minute_seconds;
  return {.start = end - (seconds - 1) / step * step, .end = end, .step = step};
}

class CardSeriesReader {
 public:
  CardSeriesReader(prometheus::Client& client, usage::Dataset& dataset) : m_client(&client), m_dataset(&dataset) {}

  Result<> read(std::int64_t seconds, std::int64_t end) {
    std::vector<std::string> names;
    for (const auto& metric : usage::known_metrics())
      if (metric.name != k_restarts) names.emplace_back(metric.name);
    const auto listed = m_client->series(names, end - seconds, end);
    if (!listed) return fail(listed.error());
    std::map<std::string, std::int64_t> counts;
    std::set<std::string> pods;
    for (const auto& series : *listed) {
      ++counts[std::string(series.label("__name__"))];
      for (const auto* const label : {"pod", "exported_pod", "pod_name", "podname"})
        if (!series.label(label).empty()) pods.emplace(series.label(label));
    }
    m_range = tile(seconds, end, std::ssize(*listed) + std::ssize(pods));
    for (const auto& metric : usage::known_metrics()) {
      const auto count = counts.find(std::string(metric.name));
      if (count == counts.end()) continue;
      // The least that was free goes with the most that was used, and adds up to the card's size.
      const auto* const function = metric.meaning == usage::Meaning::Free ? "min" : "max";
      const auto expression = fmt::format("{}_over_time({}[{}s])", function, metric.name, m_range.step);
      if (auto added = add(metric.name, expression, count->second); !added) return added;
    }
    return listed->empty() ? Result<>() : read_restarts(std::move(pods));
  }

 private:
  /// A function drops the name, so it is put back.
  Result<> add(std::string_view name, const std::string& expression, std::int64_t series) {
    const auto stride =
        std::max<std::int64_t>(k_most_samples_a_request / std::max<std::int64_t>(series, 1), 200) * m_range.step;
    for (auto start = m_range.start; start <= m_range.end; start += stride) {
      auto found = m_client->query_range(expression,
                                         {start, std::min(start + stride - m_range.step, m_range.end), m_range.step});
      if (!found) return fail(found.error());
      for (auto& each : *found) {
        each.labels["__name__"] = name;
        m_dataset->push_back(std::move(each));
      }
    }
    return {};
  }

  /// Of the pods that ask for a GPU, and of any others that the cards' series name.
  Result<> read_restarts(std::set<std::string> pods) {
    constexpr std::size_t k_pods_a_query = 100;
    const auto first = m_dataset->size();
    const auto expression = fmt::format(
        "max_over_time({0}[{1}s]) and on (namespace, pod) "
        "max_over_time(kube_pod_container_resource_limits{{resource=~\".*(gpu|_mig_).*\"}}[{1}s])",
        k_restarts, m_range.step);
    if (auto added = add(k_restarts, expression, std::ssize(pods)); !added) return added;
    for (const auto& series : std::span(*m_dataset).subspan(first)) pods.erase(std::string(series.label("pod")));
    for (const auto& batch : in_batches(pods, k_pods_a_query)) {
      const auto named = fmt::format("max_over_time({}{{pod=~{}}}[{}s])", k_restarts, batch, m_range.step);
      if (auto added = add(k_restarts, named, k_pods_a_query); !added) return added;
    }
    return {};
  }

  prometheus::Client* m_client;
  usage::Dataset* m_dataset;
  prometheus::Range m_range;
};

/// In an expression, `{0}` chooses the containers, `{1}` is the window, `{2}` a subquery's step, and `{3}` a rate's
/// span.
struct ContainerQuery {
  std::string_view expression;
  void (*keep)(usage::ContainerUse&, double);
};

void keep_oom_kills(usage::ContainerUse& use, double count) {
  use.oom_kills = std::max(use.oom_kills.value_or(0), std::int64_t{std::llround(std::min(count, 1e9))});
}

constexpr ContainerQuery k_container_queries[] = {
    {"max_over_time(container_memory_working_set_bytes{0}[{1}s])",
     [](usage::ContainerUse& use, double bytes) { use.peak_memory = bytes; }},
    {"max_over_time(rate(container_cpu_usage_seconds_total{0}[{3}s])[{1}s:{2}s])",
     [](usage::ContainerUse& use, double cores) { use.peak_cpu = cores; }},
    {"sum by (namespace, pod, container) (increase(container_cpu_cfs_throttled_periods_total{0}[{1}s])) / "
     "sum by (namespace, pod, container) (increase(container_cpu_cfs_periods_total{0}[{1}s]))",
     [](usage::ContainerUse& use, double share) { use.throttled_share = std::min(share, 1.0); }},
    // No one series counts kills: cAdvisor's often goes with the container before it is scraped. The largest count
    // holds.
    {"max_over_time(container_oom_events_total{0}[{1}s]) - min_over_time(container_oom_events_total{0}[{1}s])",
     keep_oom_kills},
    {"0 * max_over_time(kube_pod_container_status_restarts_total{0}[{1}s])", keep_oom_kills},
    {"max_over_time(kube_pod_container_status_terminated_reason{4}[{1}s])", keep_oom_kills},
    {"sum_over_time(((kube_pod_container_status_restarts_total{0} - (kube_pod_container_status_restarts_total{0} "
     "offset {2}s or min_over_time(kube_pod_container_status_restarts_total{0}[{2}s])) > 0) "
     "and on (namespace, pod, container) kube_pod_container_status_last_terminated_reason{4} == 1)[{1}s:{2}s])",
     keep_oom_kills},
};

Result<> read_containers(prometheus::Client& client, std::int64_t seconds, std::int64_t end,
                         const std::set<std::string>& namespaces, usage::Observations& observations) {
  constexpr std::size_t k_namespaces_a_query = 10;
  constexpr std::int64_t k_most_steps = 2016;  // Five minutes, over a week.
  const auto step = std::max(k_minute_seconds, seconds / k_most_steps);
  const auto rate_span = std::max(5 * k_minute_seconds, step);
  bool has_peaks = false;
  for (const auto& batch : in_batches(namespaces, k_namespaces_a_query)) {
    const auto matchers = fmt::format(R"(namespace=~{},container!="",container!="POD",pod!="")", batch);
    for (const auto& query : k_container_queries) {
      const auto inner = fmt::format(fmt::runtime(query.expression), '{' + matchers + '}', seconds, step, rate_span,
                                     '{' + matchers + R"(,reason="OOMKilled"})");
      const auto found = client.query("max by (namespace, pod, container) (" + inner + ')', end);
      if (!found) return fail(found.error());
      for (const auto& series : *found) {
        if (series.samples.empty() || series.samples[0].value < 0) continue;
        auto& pod = observations.pods[{std::string(series.label("namespace")), std::string(series.label("pod"))}];
        auto& container = pod.containers[std::string(series.label("container"))];
        query.keep(container, series.samples[0].value);
        has_peaks = has_peaks || container.peak_memory;
      }
    }
  }
  if (!has_peaks && !namespaces.empty())
    observations.gaps.push_back({"Prometheus has no container_memory_working_set_bytes for " +
                                     abridged(std::vector(namespaces.begin(), namespaces.end())),
                                 "scrape the kubelets' /metrics/cadvisor with honor_labels: true",
                                 usage::Gap::Kind::OfContainers});
  return {};
}

}  // namespace

Result<UsageReading> read_from_prometheus(prometheus::Client& client, std::int64_t seconds, std::int64_t end,
                                          const UsageNeeds& needs) {
  UsageReading reading;
  auto read = CardSeriesReader(client, reading.dataset).read(seconds, end);
  if (read && needs.with_containers)
    read = read_containers(client, seconds, end, needs.namespaces, reading.observations);
  if (!read) return fail(read.error());
  if (reading.dataset.empty() && !needs.with_containers)
    reading.observations.gaps.push_back(
        {fmt::format("Prometheus at {} has no series of dcgm-exporter or HAMi in this time", client.address()),
         "scrape dcgm-exporter or HAMi's vGPU monitor, or widen --since"});
  reading.observations.warnings = client.warnings();
  return reading;
}

}  // namespace podfit
