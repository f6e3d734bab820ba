#include "source/api/body.hpp"

#define ZLIB_CONST
#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <memory>
#include <new>

#include "base/text.hpp"
#include "document/json.hpp"
#include "document/json_extent.hpp"

namespace podfit::api {
namespace {

constexpr int k_gzip_window = MAX_WBITS + 16;
constexpr int k_memory_level = 8;

z_stream stream_from(std::string_view bytes) {
  z_stream stream{};
  stream.next_in = reinterpret_cast<const Bytef*>(bytes.data());
  stream.avail_in = static_cast<uInt>(bytes.size());
  return stream;
}

void direct_into(z_stream& stream, std::string& text) {
  stream.next_out = reinterpret_cast<Bytef*>(text.data()) + stream.total_out;
  stream.avail_out = static_cast<uInt>(text.size() - stream.total_out);
}

bool take_mark(std::string_view& text, char mark) {
  text = trim(text);
  if (!text.starts_with(mark)) return false;
  text.remove_prefix(1);
  return true;
}

/// Empty if there is no whole value.
std::string_view take_value(std::string_view& text) {
  text = trim(text);
  const auto value = text.substr(0, text.empty() ? 0 : json_value_size(text).value_or(0));
  text.remove_prefix(value.size());
  return value;
}

}  // namespace

Result<std::string> gunzip(std::string_view bytes) {
  auto stream = stream_from(bytes);
  if (inflateInit2(&stream, k_gzip_window) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> guard(&stream, inflateEnd);
  std::string text;
  int status = Z_OK;
  while (status == Z_OK && stream.total_out < k_most_response_bytes) {
    text.resize(std::min(std::max(text.size() * 2, bytes.size() * 8 + 1), k_most_response_bytes));
    direct_into(stream, text);
    status = inflate(&stream, Z_NO_FLUSH);
    if (stream.avail_out != 0) break;
  }
  if (status != Z_STREAM_END && stream.total_out >= k_most_response_bytes)
    return fail(fmt::format("the response unpacks to more than {} MiB", k_most_response_bytes >> 20));
  if (status != Z_STREAM_END || stream.avail_in != 0) return fail("the response is cut off or damaged");
  text.resize(stream.total_out);
  return text;
}

std::string gzip(std::string_view text) {
  auto stream = stream_from(text);
  if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, k_gzip_window, k_memory_level, Z_DEFAULT_STRATEGY) != Z_OK)
    throw std::bad_alloc();
  const std::unique_ptr<z_stream, decltype(&deflateEnd)> guard(&stream, deflateEnd);
  std::string bytes(deflateBound(&stream, text.size()), '\0');
  direct_into(stream, bytes);
  deflate(&stream, Z_FINISH);
  return bytes.substr(0, stream.total_out);
}

bool is_cut_off(std::string_view text) {
  text = trim(text);
  return text.starts_with('{') && !json_value_size(text);
}

Result<PageHead> read_page_head(std::string_view json) {
  auto rest = json;
  const auto failure = [&] {
    return fail(is_cut_off(json) ? "the response is cut off" : "the response is not a list");
  };
  bool has_items = false;
  Value metadata;
  if (!take_mark(rest, '{')) return failure();
  do {
    const auto key = take_value(rest);
    if (!take_mark(rest, ':')) return failure();
    const auto value = take_value(rest);
    if (value.empty()) return failure();
    if (key == R"("items")") has_items = value.starts_with('[') || value == "null";
    if (key != R"("metadata")") continue;
    const auto parsed = parse_json(value);
    if (!parsed) return failure();
    metadata = *parsed;
  } while (take_mark(rest, ','));
  if (!has_items || trim(rest) != "}") return failure();
  return PageHead{.next = metadata["continue"].str(), .remaining = metadata["remainingItemCount"].integer_or(0)};
}

}  // namespace podfit::api
