#include "analysis/gpu/tested_use.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/invoked.hpp"
#include "usage/load_conclusion.hpp"

namespace podfit::gpu {
namespace {

std::string tested_load_text(const usage::LoadStep& step) {
  return step.rate ? fmt::format("{:g} requests a second, batch {}", *step.rate, step.batch)
                   : fmt::format("concurrency {}, batch {}", step.concurrency, step.batch);
}

void add_tested_steps(const usage::LoadTest& test, std::size_t target, TestedUse& use) {
  const auto others = use.is_among_others ? usage::held_by_other_targets(test, target) : 0;
  for (const auto& step : test.steps) {
    if (step.target != target || !step.peak_memory) continue;
    use.may_miss_peak = use.may_miss_peak || step.is_memory_stale;
    if (step.is_together)
      use.peak_together = std::max(use.peak_together, step.peak_memory);
    else if (!use.is_among_others || test.idle_memory)
      use.steps.push_back({tested_load_text(step), std::max<std::int64_t>(*step.peak_memory - others, 0),
                           usage::held(test, step), usage::broke(test, step)});
  }
}

void add_tested_gaps(const usage::LoadTest& test, TestedUse& use) {
  const auto add = [&](std::string_view what, std::string cure) {
    use.gaps.push_back({fmt::format("{}: {}", use.file, what), std::move(cure)});
  };
  if (std::ranges::none_of(test.steps, [](const usage::LoadStep& step) { return step.peak_memory.has_value(); })) {
    add("this load test measured no GPU memory",
        "run " + own_command("loadtest") + " where it can read the card, or its dcgm-exporter");
    return;
  }
  if (use.is_among_others)
    add("its targets shared a card, so each is charged only with what it added while it ran alone",
        "test each by itself, to get a recommendation");
  else if (use.fullest() == nullptr)
    add("no step of this load test held, so nothing is recommended", "start with a lighter load");
  if (use.may_miss_peak)
    add("this load test was cut short, or its steps were too short for its source, so it may have missed the peak",
        "run it to its end, with longer steps");
}

}  // namespace

const TestedUse::Step* TestedUse::fullest() const {
  const Step* found = nullptr;
  for (const auto& step : steps)
    if (step.is_held && (found == nullptr || step.peak >= found->peak)) found = &step;
  return found;
}

const TestedUse::Step* TestedUse::first_above(std::int64_t bytes) const {
  const bool has_held = fullest() != nullptr;
  const auto found =
      std::ranges::find_if(steps, [&](const Step& step) { return step.peak > bytes && !(has_held && step.is_broken); });
  return found == steps.end() ? nullptr : &*found;
}

const TestedUse::Step* TestedUse::first_break() const {
  const auto found = std::ranges::find(steps, true, &Step::is_broken);
  return found == steps.end() ? nullptr : &*found;
}

std::vector<TestedUse> tested_uses(const usage::LoadTestFile& file) {
  using End = usage::LoadTest::End;
  const auto& test = *file.test;
  std::vector<TestedUse> uses;
  for (std::size_t index = 0; index < test.targets.size(); ++index) {
    const auto& target = test.targets[index];
    auto& use = uses.emplace_back(TestedUse{.file = file.name,
                                            .target = target.name,
                                            .named = {target.namespace_name, target.workload},
                                            .is_among_others = test.targets.size() > 1,
                                            .may_miss_peak = test.end == End::Limit || test.end == End::Interrupted,
                                            .idle = test.idle_memory,
                                            .recommended = usage::conclude(test, index).recommended});
    add_tested_steps(test, index, use);
    add_tested_gaps(test, use);
  }
  return uses;
}

}  // namespace podfit::gpu
