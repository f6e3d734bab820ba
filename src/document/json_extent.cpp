#include "document/json_extent.hpp"

#if defined(__SSE2__)
#include <emmintrin.h>
#endif

#include <array>
#include <bit>
#include <cstdint>

namespace podfit {
namespace {

constexpr std::size_t k_scan_block = 64;
constexpr char k_bracket_to_brace = '{' - '[';

/// One bit for each byte of a block.
struct Masks {
  std::uint64_t quotes = 0;
  std::uint64_t backslashes = 0;
  std::uint64_t opening = 0;
  std::uint64_t closing = 0;
};

Masks classify(const char* block) {
  Masks masks;
#if defined(__SSE2__)
#pragma GCC unroll 4
  for (std::size_t at = 0; at < k_scan_block; at += sizeof(__m128i)) {
    const auto bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(block + at));
    const auto braces = _mm_or_si128(bytes, _mm_set1_epi8(k_bracket_to_brace));
    const auto matching = [at](__m128i among, char wanted) {
      return static_cast<std::uint64_t>(_mm_movemask_epi8(_mm_cmpeq_epi8(among, _mm_set1_epi8(wanted)))) << at;
    };
    masks.quotes |= matching(bytes, '"');
    masks.backslashes |= matching(bytes, '\\');
    masks.opening |= matching(braces, '{');
    masks.closing |= matching(braces, '}');
  }
#else
  for (std::size_t at = 0; at < k_scan_block; ++at) {
    masks.quotes |= std::uint64_t{block[at] == '"'} << at;
    masks.backslashes |= std::uint64_t{block[at] == '\\'} << at;
    masks.opening |= std::uint64_t{(block[at] | k_bracket_to_brace) == '{'} << at;
    masks.closing |= std::uint64_t{(block[at] | k_bracket_to_brace) == '}'} << at;
  }
#endif
  return masks;
}

/// Tells which bytes lie in strings, for one block after another.
class StringTracker {
 public:
  std::uint64_t inside(const Masks& masks) {
    auto escaped = m_escaped;
    m_escaped = 0;
    for (auto rest = masks.backslashes & ~escaped; rest != 0;) {
      const auto backslash = rest & -rest;
      escaped |= backslash << 1;
      m_escaped = backslash >> (k_scan_block - 1);
      rest &= ~(backslash | backslash << 1);
    }
    // Each bit becomes the parity of the quotes up to it.
    auto bits = masks.quotes & ~escaped;
#pragma GCC unroll 6
    for (std::size_t shift = 1; shift < k_scan_block; shift *= 2) bits ^= bits << shift;
    bits ^= m_inside;
    m_inside = -(bits >> (k_scan_block - 1));
    return bits;
  }

 private:
  std::uint64_t m_escaped = 0;  ///< 1 if the last block ended in a backslash that escapes.
  std::uint64_t m_inside = 0;   ///< All ones if it ended in a string.
};

std::optional<std::size_t> size_to_close(std::string_view text, std::int64_t depth) {
  StringTracker strings;
  std::array<char, k_scan_block> padded{};
  for (std::size_t at = 0; at < text.size(); at += k_scan_block) {
    const bool is_whole = at + k_scan_block <= text.size();
    if (!is_whole) text.copy(padded.data(), k_scan_block, at);
    const auto masks = classify(is_whole ? &text[at] : padded.data());
    for (auto rest = (masks.opening | masks.closing) & ~strings.inside(masks); rest != 0; rest &= rest - 1) {
      const auto index = std::countr_zero(rest);
      depth += static_cast<std::int64_t>((masks.opening >> index) & 1) * 2 - 1;
      if (depth == 0) return at + static_cast<std::size_t>(index) + 1;
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::size_t> json_value_size(std::string_view text) {
  if (text.starts_with('{') || text.starts_with('[')) return size_to_close(text, 0);
  if (!text.starts_with('"')) {
    const auto end = text.find_first_of(",]} \t\r\n");
    return end != std::string_view::npos ? std::optional(end) : std::nullopt;
  }
  for (std::size_t at = 1; at < text.size(); at += text[at] == '\\' ? 2 : 1) {
    if (text[at] == '"') return at + 1;
  }
  return std::nullopt;
}

std::optional<std::size_t> json_remainder_size(std::string_view text) { return size_to_close(text, 1); }

}  // namespace podfit
