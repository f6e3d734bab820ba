#include "source/rewrite.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <system_error>

#include "document/diff.hpp"
#include "document/encoding.hpp"

namespace podfit {
namespace {

constexpr std::size_t k_context = 3;
constexpr std::string_view k_little_endian_mark = "\xFF\xFE";
constexpr std::string_view k_big_endian_mark = "\xFE\xFF";

/// `text` must be valid UTF-8.
std::string to_utf16(std::string_view text, bool is_little_endian) {
  std::string bytes;
  const auto append = [&](char32_t unit) {
    const auto high = static_cast<char>(unit >> 8);
    const auto low = static_cast<char>(unit & 0xFF);
    bytes += {is_little_endian ? low : high, is_little_endian ? high : low};
  };
  for (std::size_t at = 0; at < text.size();) {
    char32_t character = static_cast<unsigned char>(text[at++]);
    if (character >= 0x80) character &= character < 0xE0 ? 0x1F : character < 0xF0 ? 0x0F : 0x07;
    while (at < text.size() && !starts_character(text[at])) character = character << 6 | (text[at++] & 0x3F);
    if (character >= 0x10000) append(0xD800 + ((character - 0x10000) >> 10));
    append(character >= 0x10000 ? 0xDC00 + (character & 0x3FF) : character);
  }
  return bytes;
}

std::string encoded_like(std::string_view bytes, std::string_view text) {
  for (const auto mark : {k_little_endian_mark, k_big_endian_mark}) {
    if (bytes.starts_with(mark)) return std::string(mark) + to_utf16(text, mark == k_little_endian_mark);
  }
  return std::string(bytes.starts_with(k_byte_order_mark) ? k_byte_order_mark : "").append(text);
}

bool reads_as(std::string_view bytes, std::string_view text) {
  TextDecoder decoder;
  std::string decoded;
  return decoder.decode(bytes, decoded) && decoder.decode({}, decoded) && decoded == text;
}

/// As git writes it: quoted as in C if need be, and ended by a tab if it holds a space.
std::string header_name(const std::string& name) {
  const auto is_special = [](unsigned char byte) { return byte < ' ' || byte == '"' || byte == '\\' || byte == 0x7F; };
  if (std::ranges::none_of(name, is_special)) return name.find(' ') != std::string::npos ? name + '\t' : name;
  std::string quoted = "\"";
  for (const char byte : name) {
    quoted += is_special(byte) ? fmt::format("\\{:03o}", static_cast<int>(byte)) : std::string(1, byte);
  }
  return quoted + '"';
}

/// It has no `diff --git` line, with which git would look for the file from the top of the repository. UTF-16 is
/// compared as bytes, as by `git diff --text`, since that is what `git apply` matches.
std::string unified_diff(const std::string& name, std::string_view before, std::string_view after) {
  const auto hunks = diff_hunks(before, after, k_context);
  if (hunks.empty()) return {};
  return "--- " + header_name("a/" + name) + "\n+++ " + header_name("b/" + name) + '\n' + hunks;
}

}  // namespace

Result<Rewrite> prepare_rewrite(const SourceFile& file, std::string_view text) {
  const auto& path = file.name();
  std::error_code error;
  // A pipe cannot be read twice, and is no more a place to write to than standard input is.
  if (path == "<stdin>" || std::filesystem::is_other(path, error)) {
    return Rewrite{{}, std::string(file.text()), std::string(text), unified_diff(path, file.text(), text)};
  }
  if (file.text().empty() && !std::filesystem::exists(path, error)) {
    const auto header = "--- /dev/null\n+++ " + header_name("b/" + std::filesystem::proximate(path, error).string());
    return Rewrite{path, {}, std::string(text), header + '\n' + diff_hunks({}, text, k_context)};
  }
  std::ifstream stream(path, std::ios::binary);
  if (!stream) return fail(path + ": " + std::generic_category().message(errno));
  std::string before;
  if (std::filesystem::is_regular_file(path, error)) before.assign(std::istreambuf_iterator<char>(stream), {});
  if (encoded_like(before, file.text()) != before) {
    return fail(path + (reads_as(before, file.text())
                            ? ": has bytes that are not valid text, which an edit would lose; save it as UTF-8"
                            : ": changed while podfit was running, so it was left as it is"));
  }
  auto after = encoded_like(before, text);
  // This resolves symbolic links, which git does not patch through.
  const auto relative = std::filesystem::relative(path, error);
  auto diff = unified_diff(error ? path : relative.string(), before, after);
  return Rewrite{path, std::move(before), std::move(after), std::move(diff)};
}

}  // namespace podfit
