#include "document/encoding.hpp"

#include <array>
#include <cstring>

namespace podfit {
namespace {

struct Sequence {
  std::size_t size;  ///< Of a malformed one, the longest start that could have become a character.
  bool is_valid;
};

/// The first sequence of `bytes`, which starts outside ASCII. The ranges are those of Unicode's table 3-7.
Sequence first_sequence(std::string_view bytes) {
  const auto lead = static_cast<unsigned char>(bytes[0]);
  if (lead < 0xC2 || lead > 0xF4) return {1, false};
  const std::size_t wanted = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  int least = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
  int most = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
  std::size_t size = 1;
  for (; size < wanted && size < bytes.size(); ++size, least = 0x80, most = 0xBF) {
    const auto byte = static_cast<unsigned char>(bytes[size]);
    if (byte < least || byte > most) break;
  }
  return {size, size == wanted};
}

std::size_t skip_ascii(std::string_view bytes, std::size_t at) {
  for (std::array<std::uint64_t, 4> words{}; at + sizeof words <= bytes.size(); at += sizeof words) {
    std::memcpy(words.data(), bytes.data() + at, sizeof words);
    if (((words[0] | words[1] | words[2] | words[3]) & 0x8080808080808080) != 0) break;
  }
  while (at < bytes.size() && (bytes[at] & 0x80) == 0) ++at;
  return at;
}

/// Returns how many bytes it used.
std::size_t decode_utf8(std::string_view bytes, bool is_last, std::string& text) {
  std::size_t copied = 0;
  auto at = skip_ascii(bytes, 0);
  while (at < bytes.size()) {
    const auto [size, is_valid] = first_sequence(bytes.substr(at));
    if (!is_valid) {
      if (!is_last && at + size == bytes.size()) break;
      text += bytes.substr(copied, at - copied);
      append_utf8(k_replacement_character, text);
      copied = at + size;
    }
    at = skip_ascii(bytes, at + size);
  }
  text += bytes.substr(copied, at - copied);
  return at;
}

}  // namespace

void append_utf8(char32_t character, std::string& text) {
  if (character < 0x80) {
    text += static_cast<char>(character);
    return;
  }
  if (is_high_surrogate(character) || is_low_surrogate(character)) character = k_replacement_character;
  const int followers = character < 0x800 ? 1 : character < 0x10000 ? 2 : 3;
  text += static_cast<char>((0xFF80U >> followers) | (character >> (6 * followers)));
  for (int left = followers - 1; left >= 0; --left) {
    text += static_cast<char>(0x80 | ((character >> (6 * left)) & 0x3F));
  }
}

void append_repaired_utf8(std::string_view bytes, std::string& text) { decode_utf8(bytes, true, text); }

Result<> TextDecoder::decode(std::string_view bytes, std::string& text) {
  const bool is_last = bytes.empty();
  if (!m_unfinished.empty()) bytes = m_unfinished.append(bytes);
  if (m_encoding == Encoding::Unknown && (is_last || bytes.size() >= k_byte_order_mark.size())) {
    if (auto detected = detect(bytes); !detected) return detected;
  }
  if (m_encoding == Encoding::Utf8) {
    bytes.remove_prefix(decode_utf8(bytes, is_last, text));
  } else if (m_encoding != Encoding::Unknown) {
    bytes.remove_prefix(decode_utf16(bytes, is_last, text));
  }
  m_unfinished = std::string(bytes);
  return {};
}

Result<> TextDecoder::detect(std::string_view& bytes) {
  const auto start = bytes.substr(0, 2);
  if (start == "\x1F\x8B") return fail("this file is compressed; unpack it with gunzip first");
  if (start.find('\0') != std::string_view::npos) {
    return fail("this is not text, or it is UTF-16 with no byte order mark; save it as UTF-8");
  }
  m_encoding = start == "\xFF\xFE" ? Encoding::Utf16Little : start == "\xFE\xFF" ? Encoding::Utf16Big : Encoding::Utf8;
  if (m_encoding != Encoding::Utf8) {
    bytes.remove_prefix(start.size());
  } else if (bytes.starts_with(k_byte_order_mark)) {
    bytes.remove_prefix(k_byte_order_mark.size());
  }
  return {};
}

std::size_t TextDecoder::decode_utf16(std::string_view bytes, bool is_last, std::string& text) const {
  const std::size_t high_byte = m_encoding == Encoding::Utf16Little ? 1 : 0;
  const auto unit = [&](std::size_t at) {
    return static_cast<char32_t>((bytes[at + high_byte] & 0xFF) << 8 | (bytes[at + 1 - high_byte] & 0xFF));
  };
  std::size_t at = 0;
  for (; at + 2 <= bytes.size(); at += 2) {
    auto character = unit(at);
    if (is_high_surrogate(character)) {
      const bool has_next = at + 4 <= bytes.size();
      if (!has_next && !is_last) return at;
      if (has_next && is_low_surrogate(unit(at + 2))) {
        at += 2;
        character = join_surrogates(character, unit(at));
      }
    }
    append_utf8(character, text);
  }
  if (!is_last || at == bytes.size()) return at;
  append_utf8(k_replacement_character, text);
  return bytes.size();
}

}  // namespace podfit
