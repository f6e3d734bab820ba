#pragma once

#include "usage/statistics.hpp"

namespace podfit::usage {

/// One pod's measured memory.
struct Witness {
  Summary use;
  std::size_t workload = 0;  ///< The same for the pods of one.
};

struct Recommendation {
  double bytes = 0;
  std::int64_t peers = 0;  ///< The pods that it rests on, itself included; 1 if it stands alone.
};

/// What each should declare. It uses ratios only, so that it does not depend on the unit. docs/gpu-sizing.md has the
/// method and its backtest.
std::vector<Recommendation> recommend(std::span<const Witness> witnesses);

}  // namespace podfit::usage
