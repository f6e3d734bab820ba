#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "base/result.hpp"

struct z_stream_s;

namespace podfit {

/// Whether the bytes start as a gzip stream does.
bool is_gzip(std::string_view bytes);

/// Unpacks one gzip member after another, within limits. Its errors name no file.
class GzipReader {
 public:
  GzipReader();

  bool needs_input() const { return m_input.empty(); }
  /// The bytes must last until it needs input again.
  void feed(std::string_view bytes) { m_input = bytes; }
  /// Replaces `piece` by the next bytes, of which there may be none.
  Result<> unpack(std::string& piece);
  /// Whether what was fed ends where a member does.
  bool is_whole() const { return m_is_between_members; }

 private:
  std::shared_ptr<z_stream_s> m_stream;
  std::string_view m_input;
  std::uint64_t m_packed = 0;
  std::uint64_t m_unpacked = 0;
  bool m_is_between_members = false;
};

/// Packs one gzip member.
class GzipWriter {
 public:
  GzipWriter();

  /// The packed bytes that are ready. `is_last` ends the member.
  std::string pack(std::string_view text, bool is_last);

 private:
  std::shared_ptr<z_stream_s> m_stream;
};

}  // namespace podfit
