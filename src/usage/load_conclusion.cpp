#include "usage/load_conclusion.hpp"

#include <algorithm>
#include <cmath>

#include "base/quantity.hpp"

namespace podfit::usage {
namespace {

void note_load_step(const LoadTest& test, const LoadStep& step, LoadConclusion& conclusion) {
  if (broke(test, step) && conclusion.first_break == nullptr) conclusion.first_break = &step;
  // Of equal peaks the last is kept, so that the conclusion names the most load that the peak covers.
  if (!held(test, step) || !step.peak_memory || step.peak_memory < conclusion.peak) return;
  conclusion.peak = step.peak_memory;
  conclusion.peak_step = &step;
}

void size_from_load(const LoadTest& test, LoadConclusion& conclusion) {
  const auto peak = conclusion.peak.value_or(0);
  if (peak == 0) return;
  const auto unit = (peak < 2048 * k_mebibyte ? 64 : 256) * k_mebibyte;
  auto bytes =
      std::llround(std::ceil(static_cast<double>(peak) * (1 + k_load_margin) / static_cast<double>(unit))) * unit;
  if (const auto card = test.card_memory) {
    bytes = std::min<std::int64_t>(bytes, std::max(*card, peak));
    conclusion.tenants =
        std::max<std::int64_t>(std::llround(static_cast<double>(*card) * k_load_card_share) / bytes, 1);
  }
  conclusion.recommended = bytes;
}

/// The step that shows this load to be too much, if one does. Only its twin alone shows what one target adds.
const LoadStep* step_against(const LoadTest& test, const LoadStep& step) {
  if (broke(test, step) || exceeds_declaration(test, step) || (test.max_p99 && step.p99 > test.max_p99)) return &step;
  const auto* const alone = same_load_alone(test, step);
  return alone != nullptr && exceeds_declaration(test, *alone) ? alone : nullptr;
}

void note_safe_load(const LoadTest& test, const LoadStep& step, std::vector<SafeLoad>& all) {
  const auto* const against = step_against(test, step);
  if (against == nullptr && !held(test, step)) return;
  auto safe = std::ranges::find_if(
      all, [&](const SafeLoad& each) { return each.batch == step.batch && each.is_together == step.is_together; });
  if (safe == all.end()) safe = all.insert(safe, {step.batch, step.is_together});
  if (safe->next != nullptr) return;
  safe->next = against;
  if (against == nullptr) safe->step = &step;
}

}  // namespace

bool broke(const LoadTest& test, const LoadStep& step) {
  return step.is_fatal || static_cast<double>(step.errors) > test.max_error_share * static_cast<double>(step.requests);
}

bool held(const LoadTest& test, const LoadStep& step) {
  return step.requests > step.errors && !step.is_cut_short && !broke(test, step);
}

double throughput(const LoadStep& step) {
  return step.duration > 0 ? static_cast<double>(step.requests - step.errors) / step.duration : 0;
}

const LoadStep* same_load_alone(const LoadTest& test, const LoadStep& step) {
  const auto found = std::ranges::find_if(test.steps, [&](const LoadStep& each) {
    return !each.is_together && each.target == step.target && each.concurrency == step.concurrency &&
           each.batch == step.batch && each.rate == step.rate;
  });
  return found == test.steps.end() ? nullptr : &*found;
}

std::optional<std::int64_t> declared_in_all(const LoadTest& test) {
  std::int64_t sum = 0;
  for (const auto& target : test.targets) {
    if (!target.declared || __builtin_add_overflow(sum, *target.declared, &sum)) return {};
  }
  return sum;
}

std::int64_t held_by_other_targets(const LoadTest& test, std::size_t target) {
  std::int64_t highest = 0;
  std::int64_t kept = 0;
  std::optional<std::int64_t> lowest_own;
  for (const auto& step : test.steps) {
    if (!step.peak_memory) continue;
    if (step.target != target || step.is_together) {
      highest = std::max(highest, *step.peak_memory);
    } else {
      lowest_own = std::min(lowest_own.value_or(*step.peak_memory), *step.peak_memory);
      kept = std::min(highest, *lowest_own);
    }
  }
  return std::max(kept, test.idle_memory.value_or(0));
}

std::optional<std::int64_t> added_alone(const LoadTest& test, const LoadStep& step) {
  if (step.is_together || !step.peak_memory || !test.idle_memory) return {};
  return std::max<std::int64_t>(*step.peak_memory - held_by_other_targets(test, step.target), 0);
}

bool exceeds_declaration(const LoadTest& test, const LoadStep& step) {
  if (!step.peak_memory) return false;
  const auto all = declared_in_all(test);
  const auto own = test.targets[step.target].declared;
  return (all && *step.peak_memory > *all) || (own && added_alone(test, step) > own);
}

LoadConclusion conclude(const LoadTest& test, std::size_t target) {
  LoadConclusion conclusion;
  for (const auto& step : test.steps) {
    if (step.target != target) continue;
    if (!step.is_together) note_load_step(test, step, conclusion);
    note_safe_load(test, step, conclusion.safe);
  }
  if (conclusion.peak_step != nullptr) conclusion.growth = added_alone(test, *conclusion.peak_step);
  if (test.targets.size() == 1) size_from_load(test, conclusion);
  return conclusion;
}

LoadConclusion conclude(const LoadTest& test) {
  LoadConclusion conclusion;
  for (const auto& step : test.steps) note_load_step(test, step, conclusion);
  if (conclusion.peak && test.idle_memory)
    conclusion.growth = std::max<std::int64_t>(*conclusion.peak - *test.idle_memory, 0);
  size_from_load(test, conclusion);
  return conclusion;
}

}  // namespace podfit::usage
