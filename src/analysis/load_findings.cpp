#include "analysis/load_findings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/gpu/wording.hpp"
#include "base/text.hpp"

namespace podfit {
namespace {

using usage::LoadStep;
using usage::LoadTest;

bool gates_memory(const LoadTest& test) { return test.targets.front().declared.has_value(); }

template <class Predicate>
const LoadStep* first_load_step(const LoadTest& test, const Predicate& predicate) {
  const auto found = std::ranges::find_if(test.steps, predicate);
  return found == test.steps.end() ? nullptr : &*found;
}

Finding step_finding(const LoadTest& test, const LoadStep& step, std::string rule, std::string_view what) {
  return {.rule = std::move(rule),
          .message = fmt::format("{}: at {}{}, {}", load_target_text(test, step.target), load_level_text(step),
                                 step.is_together ? " with its neighbours under load" : "", what)};
}

Finding break_finding(const LoadTest& test, const LoadStep& step) {
  const auto what = test.targets[step.target].is_command
                        ? "it failed"
                        : fmt::format("{} of {} failed", step.errors, counted(step.requests, "request"));
  auto finding = step_finding(test, step, "load-test-broke", fmt::format("{} ({})", what, step.commonest_error));
  if (step.is_fatal) finding.details.push_back({"The server did not answer again, so the test ended there."});
  if (step.peak_memory && test.card_memory) {
    finding.details.push_back({fmt::format("The card was seen to reach {} of its {}.",
                                           gpu::memory_text(*step.peak_memory), gpu::memory_text(*test.card_memory))});
  }
  // Finding the break is what an ungated test is for. Under a gate, the requests that failed would flatter the rest.
  const bool has_held = std::ranges::any_of(
      test.steps, [&](const LoadStep& each) { return each.target == step.target && usage::held(test, each); });
  if (has_held && !gates_memory(test) && !test.max_p99) finding.severity = Severity::Warning;
  finding.help = "limit the server's concurrency or batch size to a step that held";
  return finding;
}

Finding memory_finding(const LoadTest& test, const LoadStep& step) {
  const auto peak = step.peak_memory.value_or(0);
  const auto all = usage::declared_in_all(test).value_or(peak);
  const auto what = peak > all ? fmt::format("the card reached {}, over the {} declared{}", gpu::memory_text(peak),
                                             gpu::memory_text(all), test.targets.size() > 1 ? " by all targets" : "")
                               : fmt::format("it added at least {} to the card, over the {} declared",
                                             gpu::memory_text(usage::added_alone(test, step).value_or(0)),
                                             gpu::memory_text(test.targets[step.target].declared.value_or(0)));
  auto finding = step_finding(test, step, "load-test-over-declaration", what);
  finding.help = "declare more, or limit the load to a step that stayed within it";
  return finding;
}

/// Why the card's figures cannot vouch for a declaration; empty if they can.
std::string doubt_of_memory(const LoadTest& test) {
  if (std::ranges::none_of(test.steps, [](const LoadStep& step) { return step.peak_memory.has_value(); }))
    return "memory was not measured";
  const auto* const missed = first_load_step(test, [&](const LoadStep& step) {
    return usage::held(test, step) && (!step.peak_memory || step.is_memory_stale);
  });
  if (missed != nullptr) {
    return fmt::format("the peak at {} may have been missed: the step was too short for {}, or that stopped answering",
                       load_level_text(*missed), test.memory_source);
  }
  const bool is_untouched = std::ranges::all_of(test.steps, [&](const LoadStep& step) {
    return step.peak_memory <= test.idle_memory && (step.utilization == 0 || step.peak_memory == 0);
  });
  return is_untouched ? "the card stayed idle under the load, so the server may not be on it" : "";
}

void add_doubts(const LoadTest& test, std::vector<Finding>& findings) {
  const auto add = [&](std::string message, bool is_gated) {
    findings.push_back(
        {std::string(k_load_test_incomplete), is_gated ? Severity::Error : Severity::Warning, std::move(message)});
  };
  const bool is_gated = gates_memory(test) || test.max_p99;
  if (test.end == LoadTest::End::Interrupted) add("the test was interrupted; these are its results so far", true);
  if (test.end == LoadTest::End::Limit)
    add("the test reached --max-duration or --max-requests before its last step ended", is_gated);
  if (const auto doubt = doubt_of_memory(test); !doubt.empty() && (gates_memory(test) || !test.memory_source.empty()))
    add(doubt, gates_memory(test));
}

}  // namespace

std::vector<Finding> load_findings(const LoadTest& test) {
  std::vector<Finding> findings;
  for (const auto& step : test.steps) {
    if (usage::broke(test, step)) findings.push_back(break_finding(test, step));
  }
  for (std::size_t target = 0; target < test.targets.size(); ++target) {
    const auto* const over = first_load_step(
        test, [&](const LoadStep& step) { return step.target == target && usage::exceeds_declaration(test, step); });
    if (over != nullptr) findings.push_back(memory_finding(test, *over));
    const auto* const slow = first_load_step(
        test, [&](const LoadStep& step) { return step.target == target && test.max_p99 && step.p99 > test.max_p99; });
    if (slow == nullptr) continue;
    findings.push_back(step_finding(test, *slow, "load-test-slow",
                                    fmt::format("p99 was {}, over the limit of {}", latency_text(slow->p99.value_or(0)),
                                                latency_text(test.max_p99.value_or(0)))));
  }
  if (const auto* const hot = first_load_step(test, [](const LoadStep& step) { return step.share_throttled >= 0.1; })) {
    findings.push_back(step_finding(test, *hot, "load-test-throttled", "heat or power slowed the card down"));
    findings.back().severity = Severity::Note;
  }
  add_doubts(test, findings);
  std::ranges::stable_sort(findings, std::greater(), &Finding::severity);
  return findings;
}

std::string load_target_text(const LoadTest& test, std::size_t target) {
  const auto& each = test.targets[target];
  if (!each.workload.empty()) return each.namespace_name + '/' + each.workload;
  const bool is_shared = std::ranges::count(test.targets, each.name, &usage::LoadTarget::name) > 1;
  return is_shared ? fmt::format("{} ({})", each.name, target + 1) : each.name;
}

std::string load_level_text(const LoadStep& step) {
  return (step.rate ? fmt::format("{:g} requests a second", *step.rate)
                    : fmt::format("concurrency {}", step.concurrency)) +
         (step.batch > 1 ? fmt::format(" and batch {}", step.batch) : "");
}

std::string latency_text(double seconds) {
  return seconds < 0.9995 ? fmt::format("{:.{}f}ms", seconds * 1000, seconds < 0.1 ? 1 : 0)
                          : fmt::format("{:.2f}s", seconds);
}

}  // namespace podfit
