#pragma once

#include <cstdint>
#include <stdexcept>

namespace podfit {

/// The most of one resource that a node is counted with, so that scores and percentages of it fit 64 bits. A pod that
/// asks for more is counted with one more than this, and so fits nowhere.
inline constexpr std::int64_t k_largest_amount = std::int64_t{1} << 50;

/// For a sum over any number of pods or nodes. It takes thousands of amounts of a pebibyte to pass the limit, which no
/// real cluster has, so that ends the run. The limit leaves room for the sum or difference of two such sums.
inline void add_amount(std::int64_t& sum, std::int64_t amount) {
  constexpr std::int64_t k_largest_sum = (std::int64_t{1} << 62) - 1;
  std::int64_t result = 0;
  if (__builtin_add_overflow(sum, amount, &result) || result > k_largest_sum || result < -k_largest_sum)
    throw std::overflow_error("the amounts of one resource add up to more than the sum limit of 2^62");
  sum = result;
}

}  // namespace podfit
