#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <random>

#include "analysis/gpu/packing.hpp"
#include "support/property.hpp"

namespace podfit::gpu {
namespace {

/// The load of the fullest card; nothing if a card has too few slots.
std::optional<std::int64_t> fullest_card(const PackingProblem& problem, const Assignment& assignment) {
  auto loads = problem.loads;
  std::vector<std::int64_t> taken(loads.size());
  for (std::size_t i = 0; i < problem.pieces.size(); ++i) {
    loads.at(assignment.at(i)) += problem.pieces[i].size;
    if (problem.pieces[i].takes_slot && ++taken[assignment[i]] > problem.slots && problem.slots > 0) return {};
  }
  return std::ranges::max(loads);
}

/// The least and the most that the fullest card holds, over every assignment.
std::pair<std::int64_t, std::int64_t> by_brute_force(const PackingProblem& problem) {
  std::pair<std::int64_t, std::int64_t> range{INT64_MAX, 0};
  Assignment assignment(problem.pieces.size());
  for (bool has_more = true; has_more;) {
    if (const auto load = fullest_card(problem, assignment))
      range = {std::min(range.first, *load), std::max(range.second, *load)};
    has_more = false;
    for (auto& card : assignment) {
      card = (card + 1) % problem.loads.size();
      has_more = card != 0;
      if (has_more) break;
    }
  }
  return range;
}

std::int64_t drawn(std::int64_t least, std::int64_t most) {
  return *rc::gen::resize(100, rc::gen::inRange(least, most + 1));
}

PackingProblem drawn_problem() {
  PackingProblem problem;
  const auto cards = drawn(1, 4);
  const bool is_used = drawn(0, 2) == 0;
  // Few sizes make equal pieces, and many make close calls.
  const auto largest = *rc::gen::element(3, 9, 60);
  for (auto i = 0; i < cards; ++i) problem.loads.push_back(is_used ? drawn(0, largest) : 0);
  const bool all_take_slots = drawn(0, 1) == 0;
  for (auto left = drawn(0, 14 - (2 * cards)); left > 0; --left)
    problem.pieces.push_back({drawn(0, largest), all_take_slots || drawn(0, 1) == 0});
  const auto taken = std::ranges::count_if(problem.pieces, &Piece::takes_slot);
  if (drawn(0, 2) > 0) problem.slots = ((taken + cards - 1) / cards) + drawn(0, 1);
  return problem;
}

TEST(GpuPacking, AgreesWithBruteForce) {
  std::map<Holds, int> seen;
  check_property([&] {
    for (int round = 0; round < 3; ++round) {
      auto problem = drawn_problem();
      const auto [least, most] = by_brute_force(problem);
      for (const auto memory : {least - 1, least, most - 1, most}) {
        problem.memory = memory;
        const auto packing = pack(problem);
        const auto if_any_fits = most <= memory ? Holds::Always : Holds::Sometimes;
        RC_ASSERT(packing.fits == (least <= memory ? if_any_fits : Holds::Never));
        RC_ASSERT(fullest_card(problem, packing.best).value_or(-1) == least);
        RC_ASSERT(fullest_card(problem, packing.worst).value_or(-1) == most);
        ++seen[packing.fits];
      }
    }
  });
  for (const auto answer : {Holds::Never, Holds::Sometimes, Holds::Always}) EXPECT_GT(seen[answer], 50);
}

PackingProblem eight_cards(std::int64_t memory, std::initializer_list<std::pair<int, std::int64_t>> pieces) {
  PackingProblem problem{memory, 10, std::vector<std::int64_t>(8)};
  for (const auto& [count, size] : pieces) problem.pieces.insert(problem.pieces.end(), count, {size});
  return problem;
}

TEST(GpuPacking, DecidesEightyTenantsOfFewSizes) {
  EXPECT_EQ(pack(eight_cards(80, {{80, 8}})).fits, Holds::Always);
  EXPECT_EQ(pack(eight_cards(80, {{40, 10}, {40, 6}})).fits, Holds::Sometimes);
  // Each fits the node's total.
  EXPECT_EQ(pack(eight_cards(80, {{9, 41}, {71, 3}})).fits, Holds::Never);
  EXPECT_EQ(pack(eight_cards(82, {{41, 10}, {39, 6}})).fits, Holds::Never);
  EXPECT_EQ(pack(eight_cards(80, {{1, 72}, {79, 1}})).fits, Holds::Never);
}

TEST(GpuPacking, DecidesEightyTenantsOfManySizesOnNearlyFullCards) {
  std::mt19937 random(1);
  for (int round = 0; round < 20; ++round) {
    auto problem = eight_cards(0, {});
    std::int64_t total = 0;
    for (int i = 0; i < 80; ++i) {
      problem.pieces.push_back({static_cast<std::int64_t>(500 + (random() % 15000))});
      total += problem.pieces.back().size;
    }
    problem.memory = total / 8 * 1002 / 1000;
    const auto packing = pack(problem);
    EXPECT_EQ(packing.fits, Holds::Sometimes);
    EXPECT_LE(fullest_card(problem, packing.best).value_or(INT64_MAX), problem.memory);
  }
}

TEST(GpuPacking, SaysUnknownPastItsBudget) {
  const PackingProblem problem{6, 0, {0, 0}, {{3}, {3}, {2}, {2}, {2}}};
  EXPECT_EQ(pack(problem).fits, Holds::Sometimes);
  EXPECT_EQ(pack(problem, 0).fits, Holds::Unknown);
  EXPECT_EQ(fullest_card(problem, pack(problem, 0).best), 7);
}

}  // namespace
}  // namespace podfit::gpu
