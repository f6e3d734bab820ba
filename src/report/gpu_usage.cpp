#include "report/gpu_usage.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analysis/gpu/usage_findings.hpp"
#include "analysis/gpu/wording.hpp"
#include "report/json_parts.hpp"
#include "report/terminal.hpp"

namespace podfit {
namespace {

using gpu::MeasuredCard;
using gpu::MeasuredWorkload;
using UsageRows = std::vector<std::vector<std::string>>;

constexpr std::size_t k_most_usage_rows = 20;

/// From zero to `top`, with a blank where nothing was measured.
std::string sparkline(std::span<const std::optional<double>> values, double top) {
  constexpr std::string_view k_bars[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  std::string line;
  for (const auto& value : values)
    line += !value ? " " : k_bars[top > 0 ? std::lround(std::clamp(*value / top, 0.0, 1.0) * 7) : 0];
  return line;
}

/// Exporters count in MiB, and 8984Mi beside 8.77Gi cannot be compared at a glance.
std::string size_cell(double bytes) {
  constexpr double k_gibibyte = 1 << 30;
  const bool is_of_a_card = bytes >= k_gibibyte && bytes < 1024 * k_gibibyte;
  return is_of_a_card ? fmt::format("{:.4g}Gi", bytes / k_gibibyte) : gpu::memory_text(bytes);
}

template <class Number>
std::string size_or_dash(const std::optional<Number>& bytes) {
  return bytes ? size_cell(static_cast<double>(*bytes)) : "-";
}
std::string share_or_dash(std::optional<double> share) { return share ? gpu::share_text(*share) : "-"; }

/// The first row is the header.
std::string usage_section(const std::string& title, UsageRows rows, const ReportOptions& options) {
  if (rows.size() < 2) return {};
  const auto hidden = options.verbose ? 0 : rows.size() - std::min(rows.size(), k_most_usage_rows + 1);
  rows.resize(rows.size() - hidden);
  return fmt::format("{}\n{}{}\n", styled(title, Style::Bold, options.colour), table(rows, 2),
                     hidden > 0 ? fmt::format("  and {} more; -v lists them all\n", hidden) : "");
}

UsageRows workload_rows(std::vector<MeasuredWorkload> workloads) {
  // Those furthest over their declaration first, and then the largest.
  std::ranges::stable_sort(workloads, std::greater(), [](const MeasuredWorkload& each) {
    const auto peak = each.peak().value_or(0);
    return std::pair(each.declared() > 0 ? peak / static_cast<double>(*each.declared()) : 0, peak);
  });
  UsageRows rows = {{"WORKLOAD", "PODS", "DECLARED", "MEDIAN", "P99", "PEAK", "RECOMMENDED", "OVER TIME"}};
  for (const auto& each : workloads) {
    if (!each.use) continue;
    const auto& use = *each.use;
    rows.push_back({each.name(), std::to_string(each.pods), size_or_dash(each.declared()), size_cell(use.median),
                    size_cell(use.p99), size_or_dash(each.peak()), size_or_dash(each.recommended),
                    sparkline(each.trend, use.peak)});
  }
  return rows;
}

UsageRows load_test_rows(const gpu::Measurements& measurements) {
  UsageRows rows = {{"WORKLOAD", "FILE", "DECLARED", "PEAK", "AT", "RECOMMENDED", "BROKE AT"}};
  std::map<std::string, std::int64_t> together;
  for (const auto& test : measurements.tests) {
    const auto name = test.workload ? test.workload->str() : test.named.name.empty() ? test.target : test.named.str();
    const auto* const step = test.fullest();
    auto peak =
        step != nullptr ? (test.is_among_others ? "at least " : "") + size_or_dash(std::optional(step->peak)) : "-";
    if (test.steps.empty()) peak = "not measured";
    rows.push_back({name, test.file, size_or_dash(test.declared), peak, step != nullptr ? step->load : "-",
                    size_or_dash(test.recommended), test.first_break() != nullptr ? test.first_break()->load : "-"});
    if (test.peak_together) together[test.file] = std::max(together[test.file], *test.peak_together);
  }
  for (const auto& [file, peak] : together)
    rows.push_back({"the card", file, "-", size_or_dash(std::optional(peak)), "load on all targets", "-", "-"});
  return rows;
}

UsageRows server_rows(std::span<const MeasuredWorkload> workloads) {
  UsageRows rows = {{"WORKLOAD", "FULLEST CACHE", "LONGEST QUEUE", "FULL WITH A QUEUE"}};
  for (const auto& each : workloads) {
    if (!each.preallocates) continue;
    const bool has_both = each.cache_peak && each.queue_peak;
    rows.push_back({each.name(), each.cache_peak ? gpu::share_text(*each.cache_peak) : "not measured",
                    each.queue_peak ? fmt::format("{:g}", *each.queue_peak) : "not measured",
                    has_both ? gpu::share_text(each.share_starved) : "-"});
  }
  return rows;
}

UsageRows measured_card_rows(std::vector<MeasuredCard> cards, double headroom_percent) {
  std::ranges::stable_sort(cards, std::greater(), &MeasuredCard::share_over_headroom);
  UsageRows rows = {{"CARD", "MOST TENANTS", "MEMORY", "PEAK", fmt::format("OVER {:g}%", headroom_percent),
                     "COMPUTE BUSY", "BANDWIDTH BUSY"}};
  for (const auto& each : cards) {
    rows.push_back({each.name(),
                    each.most_tenants > 0 ? std::to_string(each.most_tenants) +
                                                (each.id.empty() || each.perhaps.empty() ? "" : " or more")
                                          : "-",
                    size_or_dash(each.total), each.memory ? size_cell(each.memory->peak) : "-",
                    share_or_dash(each.share_over_headroom), share_or_dash(each.share_compute_saturated),
                    share_or_dash(each.share_bandwidth_saturated)});
  }
  return rows;
}

std::string density_text(std::span<const gpu::Density> densities, const ReportOptions& options) {
  if (std::ranges::all_of(densities, [](const gpu::Density& each) { return each.tenants < 2; })) return {};
  const bool has_rates = std::ranges::any_of(densities, [](const gpu::Density& each) { return each.pod_days > 0; });
  UsageRows rows = {{"TENANTS", "PODS", "RESTARTS", has_rates ? "PER POD AND DAY" : "PER POD"}};
  for (const auto& [tenants, pods, restarts, pod_days] : densities) {
    const auto exposure = has_rates ? pod_days : static_cast<double>(pods);
    rows.push_back({std::to_string(tenants), std::to_string(pods), std::to_string(restarts),
                    exposure > 0 ? fmt::format("{:.2f}", static_cast<double>(restarts) / exposure) : "-"});
  }
  return usage_section(has_rates ? "Restarts, by the tenants that the card had at the time"
                                 : "Restarts since each pod began, by the tenants that its card has now",
                       std::move(rows), options);
}

Value bytes_or_null(std::optional<double> bytes) {
  return bytes ? Value::integer(std::llround(std::clamp(*bytes, 0.0, 0x1p62))) : Value::null();
}

Value with_use(const Value& object, const std::optional<usage::Summary>& use) {
  const auto part = [&](double usage::Summary::* field) { return use ? bytes_or_null((*use).*field) : Value::null(); };
  return object.with("medianBytes", part(&usage::Summary::median))
      .with("p99Bytes", part(&usage::Summary::p99))
      .with("peakBytes", part(&usage::Summary::peak))
      .with("samples", Value::integer(use ? use->samples : 0));
}

Value owner_json(const std::optional<ObjectName>& name) {
  if (!name) return Value::null();
  return Value::object({{"kind", Value::string(name->kind)}, {"name", Value::string(name->name)}});
}

Value measured_pod_json(const gpu::MeasuredPod& pod) {
  return with_use(Value::object({{"namespace", Value::string(pod.name.namespace_name)},
                                 {"name", Value::string(pod.name.name)},
                                 {"workload", owner_json(pod.workload)},
                                 {"inSnapshot", Value::boolean(pod.is_live)},
                                 {"declaredBytes", integer_or_null(pod.declared)}}),
                  pod.use)
      .with("recommendedBytes", integer_or_null(pod.recommended));
}

Value measured_workload_json(const MeasuredWorkload& each) {
  return with_use(
             Value::object({{"namespace", Value::string(each.family.namespace_name)},
                            {"name", Value::string(each.family.name)},
                            {"workload", owner_json(each.tenant ? std::optional(each.tenant->workload) : std::nullopt)},
                            {"pods", Value::integer(each.pods)},
                            {"declaredBytes", integer_or_null(each.declared())}}),
             each.use)
      .with("recommendedBytes", integer_or_null(each.recommended))
      .with("peakBytes", bytes_or_null(each.peak()))
      .with("peers", Value::integer(each.peers))
      .with("trendBytes", array_of(each.trend, bytes_or_null))
      .with("preallocates", Value::boolean(each.preallocates))
      .with("cachePeak", real_or_null(each.cache_peak))
      .with("queuePeak", real_or_null(each.queue_peak));
}

Value load_test_json(const gpu::TestedUse& test) {
  const auto* const step = test.fullest();
  const auto peak = step != nullptr ? Value::integer(step->peak) : Value::null();
  return Value::object(
      {{"file", Value::string(test.file)},
       {"target", Value::string(test.target)},
       {"namespace", text_or_null(test.workload ? test.workload->namespace_name : test.named.namespace_name)},
       {"name", text_or_null(test.named.name)},
       {"workload", owner_json(test.workload)},
       {"declaredBytes", integer_or_null(test.declared)},
       {"peakBytes", test.is_among_others ? Value::null() : peak},
       {"addedBytes", test.is_among_others ? peak : Value::null()},
       {"cardPeakTogetherBytes", integer_or_null(test.peak_together)},
       {"recommendedBytes", integer_or_null(test.recommended)}});
}

Value measured_card_json(const MeasuredCard& card) {
  return with_use(Value::object({{"node", text_or_null(card.node)},
                                 {"id", text_or_null(card.id)},
                                 {"uuid", text_or_null(card.uuid)},
                                 {"cards", Value::integer(card.cards)},
                                 {"memoryBytes", bytes_or_null(card.total)},
                                 {"mostTenants", Value::integer(card.most_tenants)}}),
                  card.memory)
      .with("shareOverHeadroom", real_or_null(card.share_over_headroom))
      .with("shareComputeSaturated", real_or_null(card.share_compute_saturated))
      .with("shareBandwidthSaturated", real_or_null(card.share_bandwidth_saturated));
}

}  // namespace

std::string gpu_usage_text(const gpu::Measurements& measurements, const ReportOptions& options) {
  if (!measurements.has_source) return {};
  const auto& window = measurements.window;
  return usage_section(window ? "GPU memory, measured over " + gpu::span_text(window->second - window->first) : "",
                       workload_rows(measurements.workloads), options) +
         usage_section("GPU memory in load tests", load_test_rows(measurements), options) +
         usage_section("Servers that take their memory at their start", server_rows(measurements.workloads), options) +
         usage_section("Cards, with the share of the time that each was full or busy",
                       measured_card_rows(measurements.cards, measurements.headroom_percent), options) +
         density_text(measurements.densities, options);
}

Value gpu_usage_json(const gpu::Measurements& measurements) {
  const auto pods = Value::object({{"pods", array_of(measurements.pods, measured_pod_json)}});
  if (!measurements.has_source) return pods.with("usage", Value::null());
  const auto gap_json = [](const usage::Gap& gap) {
    return Value::object({{"what", Value::string(gap.what)},
                          {"cure", text_or_null(gap.cure)},
                          {"assumed", Value::boolean(gap.kind == usage::Gap::Kind::Assumed)}});
  };
  const auto density_json = [](const gpu::Density& each) {
    return Value::object({{"tenants", Value::integer(each.tenants)},
                          {"pods", Value::integer(each.pods)},
                          {"restarts", Value::integer(each.restarts)},
                          {"podDays", each.pod_days > 0 ? real_or_null(each.pod_days) : Value::null()}});
  };
  const auto& window = measurements.window;
  return pods.with("usage", Value::object({{"start", window ? real_or_null(window->first) : Value::null()},
                                           {"end", window ? real_or_null(window->second) : Value::null()},
                                           {"workloads", array_of(measurements.workloads, measured_workload_json)},
                                           {"cards", array_of(measurements.cards, measured_card_json)},
                                           {"loadTests", array_of(measurements.tests, load_test_json)},
                                           {"densities", array_of(measurements.densities, density_json)},
                                           {"gaps", array_of(measurements.gaps, gap_json)},
                                           {"warnings", array_of(measurements.warnings, Value::string)}}));
}

}  // namespace podfit
