#include "source/gzip.hpp"

#define ZLIB_CONST
#include <fmt/core.h>
#include <zlib.h>

#include <new>
#include <span>

namespace podfit {
namespace {

constexpr int k_gzip_window = MAX_WBITS + 16;
constexpr std::size_t k_piece = std::size_t{128} << 10;

/// The largest cluster that Kubernetes supports comes to about 2 GiB, and packs to between a tenth and a hundredth.
constexpr std::uint64_t k_most_gibibytes = 16;
constexpr std::uint64_t k_most_ratio = 500;
constexpr std::uint64_t k_bytes_at_any_ratio = std::uint64_t{16} << 20;

void point_at(z_stream& stream, std::string_view input, std::span<char> output) {
  stream.next_in = reinterpret_cast<const Bytef*>(input.data());
  stream.avail_in = static_cast<uInt>(input.size());
  stream.next_out = reinterpret_cast<Bytef*>(output.data());
  stream.avail_out = static_cast<uInt>(output.size());
}

std::shared_ptr<z_stream> new_stream(int (*end)(z_stream*)) {
  return {new z_stream{}, [end](z_stream* stream) {
            end(stream);
            delete stream;
          }};
}

}  // namespace

bool is_gzip(std::string_view bytes) { return bytes.starts_with("\x1f\x8b"); }

GzipReader::GzipReader() : m_stream(new_stream(inflateEnd)) {
  if (inflateInit2(m_stream.get(), k_gzip_window) != Z_OK) throw std::bad_alloc();
}

Result<> GzipReader::unpack(std::string& piece) {
  auto& stream = *m_stream;
  if (m_is_between_members) inflateReset(&stream);
  piece.resize(k_piece);
  point_at(stream, m_input, piece);
  const int status = inflate(&stream, Z_NO_FLUSH);
  if (status != Z_OK && status != Z_STREAM_END)
    return fail(fmt::format("the gzip stream is corrupt: {}", stream.msg != nullptr ? stream.msg : zError(status)));
  m_is_between_members = status == Z_STREAM_END;
  m_packed += m_input.size() - stream.avail_in;
  m_input.remove_prefix(m_input.size() - stream.avail_in);
  piece.resize(k_piece - stream.avail_out);
  m_unpacked += piece.size();
  if (m_unpacked > k_most_gibibytes << 30)
    return fail(fmt::format("this unpacks to more than the gzip limit of {} GiB", k_most_gibibytes));
  if (m_unpacked > k_bytes_at_any_ratio && m_unpacked / k_most_ratio > m_packed)
    return fail(fmt::format("this unpacks to more than the gzip limit of {} times its size", k_most_ratio));
  return {};
}

GzipWriter::GzipWriter() : m_stream(new_stream(deflateEnd)) {
  if (deflateInit2(m_stream.get(), Z_DEFAULT_COMPRESSION, Z_DEFLATED, k_gzip_window, MAX_MEM_LEVEL,
                   Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::bad_alloc();
  }
}

std::string GzipWriter::pack(std::string_view text, bool is_last) {
  auto& stream = *m_stream;
  std::string packed;
  for (bool is_full = true; is_full; is_full = stream.avail_out == 0) {
    packed.resize(packed.size() + k_piece);
    point_at(stream, text, std::span(packed).last(k_piece));
    deflate(&stream, is_last ? Z_FINISH : Z_NO_FLUSH);
    text.remove_prefix(text.size() - stream.avail_in);
    packed.resize(packed.size() - stream.avail_out);
  }
  return packed;
}

}  // namespace podfit
