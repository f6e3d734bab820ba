#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analysis/gpu/usage_findings.hpp"
#include "analysis/gpu/wording.hpp"
#include "analysis/load_findings.hpp"
#include "base/text.hpp"
#include "report/load_test.hpp"
#include "report/terminal.hpp"
#include "report/text_finding.hpp"

namespace podfit {
namespace {

using usage::LoadStep;
using usage::LoadTest;
using LoadSteps = std::vector<const LoadStep*>;

std::string load_latency(std::optional<double> seconds) { return seconds ? latency_text(*seconds) : "-"; }
std::string load_memory(std::optional<std::int64_t> bytes) { return bytes ? gpu::memory_text(*bytes) : "-"; }
std::string load_share(std::optional<double> share) { return share ? gpu::share_text(*share) : "-"; }
std::string load_amount(const LoadStep& step) {
  return step.rate ? fmt::format("{:g}", *step.rate) : std::to_string(step.concurrency);
}

/// What was wrong with a step; empty if nothing was.
std::string load_faults(const LoadTest& test, const LoadStep& step) {
  std::vector<std::string> faults;
  if (usage::broke(test, step)) faults.emplace_back(step.is_fatal ? "went down" : "broke");
  if (usage::exceeds_declaration(test, step)) faults.emplace_back("over the declaration");
  if (test.max_p99 && step.p99 > test.max_p99) faults.emplace_back("too slow");
  if (step.is_cut_short && !usage::broke(test, step)) faults.emplace_back("cut short");
  return join(faults, ", ");
}

std::string against_alone(const LoadTest& test, const LoadStep& step) {
  const auto* const alone = usage::same_load_alone(test, step);
  if (alone == nullptr || !(alone->p99 > 0) || !step.p99 || usage::throughput(*alone) <= 0) return "-";
  return fmt::format("{:+.0f}% req/s, {:+.0f}% p99", (usage::throughput(step) / usage::throughput(*alone) - 1) * 100,
                     (*step.p99 / alone->p99.value_or(1) - 1) * 100);
}

std::string load_table(const LoadTest& test, const LoadSteps& steps) {
  const auto& first = *steps.front();
  const bool is_command = test.targets[first.target].is_command;
  std::vector<std::vector<std::string>> rows(steps.size() + 1);
  // A column with nothing in it is left out.
  const auto column = [&](const char* title, const auto& cell) {
    if (std::ranges::all_of(steps, [&](const LoadStep* step) { return cell(*step) == "-"; })) return;
    rows.front().emplace_back(title);
    for (std::size_t index = 0; index < steps.size(); ++index) rows[index + 1].push_back(cell(*steps[index]));
  };
  column(first.rate ? "RATE" : "CONCURRENCY", load_amount);
  column("BATCH", [](const LoadStep& step) { return std::to_string(step.batch); });
  if (is_command) {
    column("TIME", [](const LoadStep& step) { return latency_text(step.duration); });
  } else {
    column("REQUESTS", [](const LoadStep& step) { return std::to_string(step.requests); });
    column("REQ/S", [](const LoadStep& step) { return fmt::format("{:.1f}", usage::throughput(step)); });
    column("P50", [](const LoadStep& step) { return load_latency(step.p50); });
    column("P99", [](const LoadStep& step) { return load_latency(step.p99); });
    column("ERRORS", [](const LoadStep& step) { return std::to_string(step.errors); });
  }
  column("MEMORY",
         [](const LoadStep& step) { return load_memory(step.peak_memory) + (step.is_memory_stale ? "?" : ""); });
  column("BUSY", [](const LoadStep& step) { return load_share(step.utilization); });
  column("THROTTLED", [](const LoadStep& step) {
    return load_share(step.share_throttled > 0 ? step.share_throttled : std::nullopt);
  });
  if (first.is_together) column("AGAINST ALONE", [&](const LoadStep& step) { return against_alone(test, step); });
  for (std::size_t index = 0; index < steps.size(); ++index) {
    if (auto faults = load_faults(test, *steps[index]); !faults.empty()) rows[index + 1].push_back(std::move(faults));
  }
  return table(rows, 2);
}

/// From zero to `top`. The limit is drawn over the bar, and what is past it is shaded.
std::string load_bar(std::optional<double> value, double top, std::optional<double> limit) {
  constexpr long k_width = 28;
  const auto cells = [&](double amount) { return top > 0 ? std::lround(std::ceil(amount / top * k_width)) : 0; };
  const auto mark = limit ? cells(*limit) : k_width + 1;
  const auto length = value > limit && limit ? std::max(cells(*value), mark + 1) : cells(value.value_or(0));
  std::string bar;
  for (long cell = 0; cell <= k_width; ++cell) {
    if (cell == mark) bar += "│";
    bar += cell >= length ? (cell < k_width ? "·" : " ") : (cell < mark ? "█" : "▒");
  }
  return bar;
}

std::string load_plot(const LoadTest& test, const LoadSteps& steps) {
  const auto real = [](std::optional<std::int64_t> bytes) {
    return bytes ? std::optional(static_cast<double>(*bytes)) : std::nullopt;
  };
  const auto declared = usage::declared_in_all(test);
  std::optional<std::int64_t> peak;
  std::optional<double> slowest;
  for (const auto& step : test.steps) {
    peak = std::max(peak, step.peak_memory);
    slowest = std::max(slowest, step.p99);
  }
  if (!peak && !slowest) return {};
  const auto top = std::max({peak, declared, test.card_memory});
  const auto longest = std::max(slowest, test.max_p99).value_or(0);
  std::vector<std::vector<std::string>> rows = {{""}};
  if (peak) rows[0].push_back("memory, to " + load_memory(top) + (declared ? "; │ declared" : ""));
  if (slowest) rows[0].push_back("p99, to " + latency_text(longest) + (test.max_p99 ? "; │ limit" : ""));
  for (const auto* step : steps) {
    auto& row = rows.emplace_back(1, fmt::format("{} × {}", load_amount(*step), step->batch));
    if (peak) row.push_back(load_bar(real(step->peak_memory), real(top).value_or(0), real(declared)));
    if (slowest) row.push_back(load_bar(step->p99, longest, test.max_p99));
    if (usage::broke(test, *step)) row.emplace_back("✗ broke");
    row.back() = trim(row.back());
  }
  return table(rows, 2) + '\n';
}

std::string load_sections(const LoadTest& test, const ReportOptions& options) {
  std::string out;
  for (const bool is_together : {false, true}) {
    for (std::size_t target = 0; target < test.targets.size(); ++target) {
      LoadSteps steps;
      for (const auto& step : test.steps) {
        if (step.target == target && step.is_together == is_together) steps.push_back(&step);
      }
      if (steps.empty()) continue;
      std::ranges::stable_sort(steps, {}, &LoadStep::batch);
      const auto* const company = test.targets.size() == 1 ? "" : (is_together ? ", together" : ", alone");
      out += fmt::format("{}\n{}\n{}",
                         styled(printable(load_target_text(test, target)) + company, Style::Bold, options.colour),
                         load_table(test, steps), load_plot(test, steps));
    }
  }
  return out;
}

std::string safe_load_text(const LoadTest& test, const usage::SafeLoad& safe) {
  const auto limit = safe.next != nullptr
                         ? fmt::format("at {}: {}", load_amount(*safe.next), load_faults(test, *safe.next))
                         : "the most that was tried";
  return fmt::format("{} at batch {}{} ({})", safe.step != nullptr ? load_amount(*safe.step) : "none", safe.batch,
                     safe.is_together ? ", together" : "", limit);
}

std::string load_advice(const LoadTest& test, const ReportOptions& options) {
  std::vector<std::vector<std::string>> rows;
  const bool has_several = test.targets.size() > 1;
  if (const auto all = usage::conclude(test); all.recommended) {
    rows.push_back({"declare", fmt::format("{}{}: the peak of {} at {}, and {}", load_memory(all.recommended),
                                           has_several ? " for all together" : "", load_memory(all.peak),
                                           load_level_text(*all.peak_step),
                                           all.recommended == test.card_memory ? "the rest of the card" : "a margin")});
    if (all.tenants) {
      rows.push_back({"tenants", fmt::format("{}{} on this card of {}, by memory alone", *all.tenants,
                                             has_several ? " of each" : "", load_memory(test.card_memory))});
    }
  }
  for (std::size_t target = 0; target < test.targets.size(); ++target) {
    const auto own = usage::conclude(test, target);
    const auto name = has_several ? load_target_text(test, target) + ": " : "";
    if (has_several && own.growth)
      rows.push_back({"growth", fmt::format("{}at least {} above its own idle memory", name, load_memory(own.growth))});
    for (const auto& safe : own.safe)
      rows.push_back({test.steps.front().rate ? "safe rate" : "safe concurrency", name + safe_load_text(test, safe)});
  }
  return rows.empty() ? ""
                      : fmt::format("{}\n{}\n", styled("Recommended", Style::Bold, options.colour), table(rows, 2));
}

std::string load_memory_note(const LoadReport& report) {
  const auto& test = report.test;
  std::string out = "GPU memory was not measured.\n";
  const bool has_peak = std::ranges::any_of(test.steps, [](const LoadStep& step) { return step.peak_memory >= 0; });
  const auto card = test.card + (test.product.empty() ? "" : " (" + test.product + ')');
  if (!test.memory_source.empty() && !has_peak) {
    out = printable(fmt::format("GPU memory was not measured: {} gave no figure for card {} during the load.",
                                test.memory_source, card)) +
          '\n';
  } else if (!test.memory_source.empty()) {
    out = printable(fmt::format("Memory is the peak of card {}, from {}.", card, test.memory_source)) +
          fmt::format("\nIt includes whatever else is on the card. Before the load, {} was in use.\n",
                      test.idle_memory ? load_memory(test.idle_memory) : "an unknown amount");
  }
  for (const auto& remark : report.remarks) out += "  " + printable(remark) + '\n';
  return out;
}

}  // namespace

std::string load_test_text(const LoadReport& report, const ReportOptions& options) {
  auto out = load_sections(report.test, options);
  for (const auto& finding : report.findings) out += finding_text(finding, options.colour) + '\n';
  return out + load_advice(report.test, options) + load_memory_note(report);
}

std::string load_step_text(const LoadTest& test, const LoadStep& step) {
  const auto who =
      test.targets.size() > 1 ? load_target_text(test, step.target) + (step.is_together ? ", together, " : ", ") : "";
  const auto figures = test.targets[step.target].is_command
                           ? "ran for " + latency_text(step.duration)
                           : fmt::format("{:.1f} req/s, p99 {}, {}", usage::throughput(step), load_latency(step.p99),
                                         counted(step.errors, "error"));
  return fmt::format("{}{}: {}{}", who, load_level_text(step), figures,
                     step.errors > 0 ? " (" + step.commonest_error + ')' : "");
}

}  // namespace podfit
