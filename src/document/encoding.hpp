#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/result.hpp"

namespace podfit {

inline constexpr std::string_view k_byte_order_mark = "\xEF\xBB\xBF";
inline constexpr char32_t k_replacement_character = 0xFFFD;

inline bool starts_character(char byte) { return (byte & 0xC0) != 0x80; }
inline bool is_high_surrogate(char32_t unit) { return unit >= 0xD800 && unit < 0xDC00; }
inline bool is_low_surrogate(char32_t unit) { return unit >= 0xDC00 && unit < 0xE000; }
inline char32_t join_surrogates(char32_t high, char32_t low) {
  return 0x10000 + ((high & 0x3FF) << 10) + (low & 0x3FF);
}

/// A surrogate is written as U+FFFD.
void append_utf8(char32_t character, std::string& text);

/// Appends `bytes` with each malformed sequence replaced by U+FFFD.
void append_repaired_utf8(std::string_view bytes, std::string& text);

/// Turns a file's bytes into valid UTF-8 with no byte order mark, as kubectl does, however they are cut into pieces.
class TextDecoder {
 public:
  /// Appends the text of the next piece; an empty piece marks the end. It fails on what is plainly not text.
  Result<> decode(std::string_view bytes, std::string& text);

 private:
  enum class Encoding : std::uint8_t { Unknown, Utf8, Utf16Little, Utf16Big };

  Result<> detect(std::string_view& bytes);
  /// Returns how many bytes it used.
  std::size_t decode_utf16(std::string_view bytes, bool is_last, std::string& text) const;

  Encoding m_encoding = Encoding::Unknown;
  std::string m_unfinished;  ///< The start of a character that the next piece completes.
};

}  // namespace podfit
