#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "analysis/gpu/ledger.hpp"

namespace podfit::gpu {

/// Far above any real node, so that a wrong label can neither overflow a sum nor fill the memory with cards.
inline constexpr std::int64_t k_most_gpu_bytes = std::int64_t{1} << 44;
inline constexpr std::int64_t k_most_cards = 1024;

inline std::int64_t capped_bytes(std::int64_t amount, std::int64_t unit) {
  return amount > k_most_gpu_bytes / unit ? k_most_gpu_bytes : std::max<std::int64_t>(amount, 0) * unit;
}

/// Cards or MIG instances of one size, which one resource hands out.
struct CardGroup {
  std::string resource;  ///< One of it is a slot. Empty if pods ask only for memory.
  std::int64_t count = 0;
  std::optional<std::int64_t> memory = {};
  std::int64_t slots = 1;   ///< Of each card; 0 for any number.
  bool is_divided = false;  ///< Each slot is held to an equal part of its card.
  std::string id_prefix = {};
};

/// How a node hands out its GPUs, as far as the node itself shows it.
struct Sharing {
  Scheme scheme = Scheme::WholeCards;
  Enforcement enforcement = Enforcement::Unknown;
  std::string evidence = {};
  std::string unevaluated = {};
  std::string product = {};
  std::vector<CardGroup> groups = {};  ///< None where an annotation lists the cards.
  std::string memory_resource = {};    ///< In which pods declare memory, if any.
  std::int64_t unit = 0;               ///< Its bytes; 0 if unknown.
};

/// Nothing if it advertises no GPU. KAI and DRA leave no mark on a node.
std::optional<Sharing> sharing_of(const Node& node, const GpuSettings& settings);

}  // namespace podfit::gpu
