#pragma once

#include <cstddef>
#include <string>

namespace podfit {

/// Trees are walked by recursion, so this also bounds the stack. The deepest real CRDs need about 50.
inline constexpr std::size_t k_most_depth = 200;
/// Of anything held whole: a manifest file, one object of a snapshot, or the text that aliases add.
inline constexpr std::size_t k_most_bytes = std::size_t{64} << 20;
/// Of the same things, with aliases expanded. A value takes about 150 bytes as a tree, however short its text.
inline constexpr std::size_t k_most_values = 4'000'000;
/// A repeated key counts as so many values, since it is kept as a finding.
inline constexpr std::size_t k_values_of_repeated_key = 100;

inline std::string past_value_limit() {
  return "this is past the value limit of " + std::to_string(k_most_values / 1'000'000) + " million values";
}

inline std::string past_nesting_limit() {
  return "this is deeper than the nesting limit of " + std::to_string(k_most_depth) + " levels";
}

inline std::string past_size_limit(const std::string& what) {
  return what + " is larger than the size limit of " + std::to_string(k_most_bytes >> 20) + " MiB";
}

}  // namespace podfit
