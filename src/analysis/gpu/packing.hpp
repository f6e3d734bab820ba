#pragma once

#include <cstdint>
#include <vector>

#include "analysis/gpu/ledger.hpp"

namespace podfit::gpu {

/// Memory that must be on a single card.
struct Piece {
  std::int64_t size = 0;
  bool takes_slot = true;
};

/// Pieces, and cards of one size.
struct PackingProblem {
  std::int64_t memory = 0;
  std::int64_t slots = 0;                ///< Of each card; 0 for any number. There must be enough for the pieces.
  std::vector<std::int64_t> loads = {};  ///< What each card holds already. There is at least one.
  std::vector<Piece> pieces = {};
};

/// The card of each piece.
using Assignment = std::vector<std::size_t>;

struct Packing {
  Holds fits = Holds::Unknown;
  Assignment best = {};   ///< Its fullest card is the least full, as far as the budget went.
  Assignment worst = {};  ///< Its fullest card is as full as any can be.
};

/// Steps of search, each about one look at a card.
inline constexpr std::int64_t k_packing_budget = 4'000'000;

/// Exact, or `Unknown` once `budget` is spent. A twentieth as much again goes into making `best` more even.
Packing pack(const PackingProblem& problem, std::int64_t budget = k_packing_budget);

}  // namespace podfit::gpu
