#include "scheduler/ranking.hpp"

#include <algorithm>
#include <array>

// AVX2 has twice the lanes, and a maximum of its own. The loader chooses, which ThreadSanitizer cannot follow.
#if defined(__x86_64__) && defined(__OPTIMIZE__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define PODFIT_NODE_LOOP [[gnu::target_clones("avx2", "default"), gnu::flatten]]
#else
#define PODFIT_NODE_LOOP
#endif

namespace podfit::scheduler {
namespace {

constexpr std::size_t k_lanes = 32;
using Lanes = std::array<Points, k_lanes>;

/// All ones if the lane's bit is set. SSE2 cannot shift each lane by its own count, so the bits come from a table.
Points mask_of(std::uint32_t bits, std::size_t lane) {
  static constexpr auto k_bit = [] {
    std::array<std::uint32_t, k_lanes> each{};
    for (std::size_t i = 0; i < k_lanes; ++i) each[i] = std::uint32_t{1} << i;
    return each;
  }();
  return -static_cast<Points>((bits & k_bit[lane]) == k_bit[lane]);
}

/// Visits the first node and the bits of each block that has a member.
template <class Visitor>
void for_each_block(const NodeSet& nodes, const Visitor& visit) {
  const auto words = nodes.words();
  for (std::size_t block = 0; block < 2 * words.size(); ++block) {
    if (const auto bits = static_cast<std::uint32_t>(words[block / 2] >> block % 2 * k_lanes); bits != 0)
      visit(block * k_lanes, bits);
  }
}

void add_block(Points* __restrict totals, const Points* __restrict points) {
#pragma GCC unroll 4
  for (std::size_t i = 0; i < k_lanes; ++i) totals[i] += points[i];  // vectorised
}

void add_masked(Points* __restrict totals, std::uint32_t bits, Points points) {
#pragma GCC unroll 4
  for (std::size_t i = 0; i < k_lanes; ++i) totals[i] += points & mask_of(bits, i);  // vectorised
}

/// No total is negative, so a node that is masked out changes nothing.
void raise_to(Points* __restrict highest, const Points* __restrict totals, std::uint32_t bits) {
#pragma GCC unroll 4
  for (std::size_t i = 0; i < k_lanes; ++i) {  // vectorised
    // Given `highest[i]` itself, GCC makes the store conditional, and gives up.
    const auto before = highest[i];
    highest[i] = std::max(before, totals[i] & mask_of(bits, i));
  }
}

void lower_to(Points* __restrict first, const Points* __restrict totals, const std::int32_t* __restrict ranks,
              std::uint32_t bits, Points top) {
#pragma GCC unroll 4
  for (std::size_t i = 0; i < k_lanes; ++i) {  // vectorised
    const auto counts = mask_of(bits, i) & -static_cast<Points>(totals[i] == top);
    first[i] = std::min(first[i], (ranks[i] | ~counts) & INT32_MAX);
  }
}

PODFIT_NODE_LOOP void add_each(Points* totals, const NodeSet& nodes, const Points* points) {
  for_each_block(nodes, [&](std::size_t first, std::uint32_t) { add_block(totals + first, points + first); });
}

PODFIT_NODE_LOOP void add_same(Points* totals, const NodeSet& nodes, Points points) {
  for_each_block(nodes, [&](std::size_t first, std::uint32_t bits) { add_masked(totals + first, bits, points); });
}

PODFIT_NODE_LOOP std::int32_t rank_of_best(const Points* totals, const NodeSet& nodes, const std::int32_t* ranks) {
  Lanes highest{};
  for_each_block(nodes, [&](std::size_t first, std::uint32_t bits) { raise_to(highest.data(), totals + first, bits); });
  const auto top = std::ranges::max(highest);
  Lanes lowest;
  lowest.fill(INT32_MAX);
  for_each_block(nodes, [&](std::size_t first, std::uint32_t bits) {
    lower_to(lowest.data(), totals + first, ranks + first, bits, top);
  });
  return std::ranges::min(lowest);
}

}  // namespace

void Ranking::reset(const NodeSet& feasible) {
  m_nodes = feasible;
  m_totals.assign(feasible.padded_size(), 0);
  m_common = 0;
}

void Ranking::add(const NodeSet& nodes, Points points) {
  if (points != 0) add_same(m_totals.data(), nodes, points);
}

void Ranking::add(std::span<const Points> by_node) { add_each(m_totals.data(), m_nodes, by_node.data()); }

NodeId Ranking::best(const Nodes& nodes) const {
  const auto& order = nodes.name_order();
  return order.nodes[rank_of_best(m_totals.data(), m_nodes, order.ranks.data())];
}

}  // namespace podfit::scheduler
