#include "rules/gpu/measured.hpp"

#include "rules/gpu/table.hpp"

namespace podfit::rules {
namespace {

constexpr Threshold k_overdeclared_thresholds[] = {
    {"ratio", 1.25, "The most that a declaration may be, as a multiple of the recommendation"}};
constexpr Threshold k_contention_thresholds[] = {
    {"percent", 10, "The share of the time for which a card may be more than 90% busy"}};

const Rule k_gpu_usage_exceeds_declared{
    .id = "gpu-usage-exceeds-declared",
    .severity = Severity::Warning,
    .summary = "a workload has used more GPU memory than it declares",
    .harm =
        "The scheduler fills a card by what its tenants declare. What one takes beyond that is missing when a "
        "neighbour needs it, and the neighbour is often the one that fails. It needs --usage or --prometheus.",
    .cure = "Declare what is recommended, or bound the workload's batch size and concurrency.",
    .controls = k_gpu_baseline_controls};

const Rule k_gpu_cache_saturated{
    .id = "gpu-cache-saturated",
    .severity = Severity::Warning,
    .summary = "a server's KV cache is full while requests wait",
    .harm =
        "vLLM takes its memory at its start, so its use looks the same when idle and when overloaded. It is short of "
        "memory if its cache is 95% full with requests waiting, for 2% of the time or more.",
    .cure = "Add replicas, give it more of its card, or shorten its longest context.",
    .controls = k_gpu_failure_controls};

const Rule k_gpu_window_too_short{.id = "gpu-window-too-short",
                                  .severity = Severity::Note,
                                  .summary = "less than a day was measured",
                                  .harm = "A window that misses the daily peak gives recommendations that are too low.",
                                  .cure = "Measure for a week, or run a load test."};

const Rule k_gpu_usage_assumed{.id = "gpu-usage-assumed",
                               .severity = Severity::Note,
                               .summary = "measurements are read under an assumption",
                               .harm =
                                   "The source leaves something open, such as the zone of its times or whether a pod "
                                   "had its card to itself. The figures are right only if the assumption is.",
                               .cure = "Give what the note asks for."};

}  // namespace

const Rule k_gpu_overdeclared{
    .id = "gpu-overdeclared",
    .severity = Severity::Note,
    .summary = "a workload declares far more GPU memory than it uses",
    .harm =
        "The rest is reserved and idle, so cards are bought that are not needed. A server that takes its memory at its "
        "start has too much if its cache was never half full and no request waited. It needs --usage or --prometheus.",
    .cure = "Declare what is recommended, if the window has seen the busiest hour.",
    .thresholds = k_overdeclared_thresholds,
    .controls = k_gpu_baseline_controls};

const Rule k_gpu_contention{
    .id = "gpu-contention",
    .severity = Severity::Warning,
    .summary = "the tenants of a card need more than it has",
    .harm =
        "Their peaks add up to more than its memory, so one fails when they coincide. Or its compute or memory "
        "bandwidth is saturated, so each slows the others. It needs --usage or --prometheus.",
    .cure = "Declare true peaks, and put fewer tenants on a card.",
    .thresholds = k_contention_thresholds,
    .controls = k_gpu_failure_controls};

std::span<const Rule* const> gpu_usage_rules() {
  static const Rule* const k_usage_table[] = {
      &k_gpu_usage_exceeds_declared, &k_gpu_overdeclared,     &k_gpu_contention,
      &k_gpu_cache_saturated,        &k_gpu_window_too_short, &k_gpu_usage_assumed};
  return k_usage_table;
}

}  // namespace podfit::rules
