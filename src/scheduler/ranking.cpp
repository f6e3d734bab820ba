#include "scheduler/ranking.hpp"

#include <algorithm>
#include <array>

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
#pragma GCC unroll 8
  for (std::size_t i = 0; i < k_lanes; ++i) totals[i] += points[i];  // vectorised
}

void add_masked(Points* __restrict totals, std::uint32_t bits, Points points) {
#pragma GCC unroll 8
  for (std::size_t i = 0; i < k_lanes; ++i) totals[i] += points & mask_of(bits, i);  // vectorised
}

/// No total is negative, so a node that is masked out changes nothing.
void raise_to(Points* __restrict highest, const Points* __restrict totals, std::uint32_t bits) {
#pragma GCC unroll 8
  for (std::size_t i = 0; i < k_lanes; ++i) {  // vectorised
    highest[i] = std::max(highest[i], totals[i] & mask_of(bits, i));
  }
}

bool reaches(const Points* totals, Points top) {
  Points found = 0;
#pragma GCC unroll 8
  for (std::size_t i = 0; i < k_lanes; ++i) found |= -static_cast<Points>(totals[i] == top);  // vectorised
  return found != 0;
}

void lower_to(Points* __restrict first, const Points* __restrict totals, const std::int32_t* __restrict ranks,
              std::uint32_t bits, Points top) {
#pragma GCC unroll 8
  for (std::size_t i = 0; i < k_lanes; ++i) {  // vectorised
    const auto counts = mask_of(bits, i) & -static_cast<Points>(totals[i] == top);
    first[i] = std::min(first[i], (ranks[i] | ~counts) & INT32_MAX);
  }
}

}  // namespace

void Ranking::reset(const NodeSet& feasible) {
  m_nodes = feasible;
  m_totals.assign(feasible.padded_size(), 0);
  m_common = 0;
}

void Ranking::add(const NodeSet& nodes, Points points) {
  if (points == 0) return;
  for_each_block(nodes, [&](std::size_t first, std::uint32_t bits) { add_masked(&m_totals[first], bits, points); });
}

void Ranking::add(std::span<const Points> by_node) {
  for_each_block(m_nodes, [&](std::size_t first, std::uint32_t) { add_block(&m_totals[first], &by_node[first]); });
}

NodeId Ranking::best(const Nodes& nodes) const {
  Lanes lanes{};
  for_each_block(m_nodes,
                 [&](std::size_t first, std::uint32_t bits) { raise_to(lanes.data(), &m_totals[first], bits); });
  const auto top = std::ranges::max(lanes);
  const auto& order = nodes.name_order();
  lanes.fill(INT32_MAX);
  for_each_block(m_nodes, [&](std::size_t first, std::uint32_t bits) {
    if (reaches(&m_totals[first], top)) lower_to(lanes.data(), &m_totals[first], &order.ranks[first], bits, top);
  });
  return order.nodes[std::ranges::min(lanes)];
}

}  // namespace podfit::scheduler
