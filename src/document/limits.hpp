#pragma once

#include <cstddef>
#include <string>

namespace podfit {

/// Trees are walked by recursion, so this also bounds the stack. The deepest real CRDs need about 50.
inline constexpr std::size_t k_most_depth = 200;
/// Of anything held whole: a manifest file, one object of a snapshot, or the text that aliases add.
inline constexpr std::size_t k_most_bytes = std::size_t{64} << 20;

inline std::string past_nesting_limit() {
  return "this is deeper than the nesting limit of " + std::to_string(k_most_depth) + " levels";
}

inline std::string past_size_limit(const std::string& what) {
  return what + " is larger than the size limit of " + std::to_string(k_most_bytes >> 20) + " MiB";
}

}  // namespace podfit
