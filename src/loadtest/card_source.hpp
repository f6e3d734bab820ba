#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "loadtest/sampler.hpp"

/// What the sources of `open_sampler` have in common.
namespace podfit::loadtest {

/// A card, or a MIG instance.
struct ListedCard {
  CardReading reading;
  std::string index = {};                 ///< `0`, or `0:1` for an instance.
  std::vector<std::string> parents = {};  ///< The index and the UUID of an instance's card.
  std::string fault = {};                 ///< Why it cannot be read at all.
};

using CardList = Result<std::vector<ListedCard>>;

struct CardSource {
  std::string name;
  double interval = 0;
  double staleness = 0;
  std::function<CardList()> list = {};  ///< An error is a cause, and does not name the source.
};

/// Whether the clock event reasons have a hardware slowdown, a thermal one or a power brake. The software power cap is
/// none: every healthy card runs into it under full load.
constexpr bool has_clock_fault(std::uint64_t reasons) { return (reasons & 0xE8U) != 0; }

/// An error is a cause.
Result<CardSource> open_nvml();
Result<CardSource> open_nvidia_smi();
Result<CardSource> open_dcgm(const std::string& url);

}  // namespace podfit::loadtest
