#include "source/helm/archive.hpp"

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <utility>

#include "base/text.hpp"
#include "document/limits.hpp"
#include "source/gzip.hpp"

namespace podfit::helm {
namespace {

constexpr std::size_t k_block = 512;

Result<std::string> unzip(std::string_view packed) {
  if (!is_gzip(packed)) return fail("this is not a packed chart");
  GzipReader reader;
  reader.feed(packed);
  std::string bytes;
  for (std::string piece; !reader.needs_input();) {
    if (const auto unpacked = reader.unpack(piece); !unpacked) return fail(unpacked.error());
    bytes += piece;
    if (bytes.size() > k_most_bytes) return fail(past_size_limit("this chart"));
  }
  if (!reader.is_whole()) return fail("the gzip stream ends too soon; the file seems to be cut off");
  return bytes;
}

std::string until_nul(std::string_view field) { return std::string(field.substr(0, field.find('\0'))); }

/// The name in a pax header, whose records read `<length> <key>=<value>`.
std::string pax_path(std::string_view records) {
  constexpr std::string_view k_key = " path=";
  for (const auto record : split(records, '\n')) {
    const auto rest = record.substr(std::min(record.find(' '), record.size()));
    if (rest.starts_with(k_key)) return std::string(rest.substr(k_key.size()));
  }
  return {};
}

std::string name_in(std::string_view header) {
  const auto prefix = until_nul(header.substr(257, 6)) == "ustar" ? until_nul(header.substr(345, 155)) : "";
  return (prefix.empty() ? "" : prefix + '/') + until_nul(header.substr(0, 100));
}

}  // namespace

Result<Archive> unpack_chart(std::string_view packed) {
  const auto bytes = unzip(packed);
  if (!bytes) return fail(bytes.error());
  Archive files;
  std::string long_name;
  for (std::string_view rest = *bytes; rest.size() >= k_block && rest.front() != '\0';) {
    const auto header = rest.substr(0, k_block);
    const auto digits = trim(header.substr(124, 12));
    std::size_t size = 0;
    if (std::from_chars(digits.data(), digits.data() + digits.size(), size, 8).ec != std::errc() ||
        size > rest.size() - k_block) {
      return fail("the tar archive is damaged");
    }
    const auto content = rest.substr(k_block, size);
    rest.remove_prefix(std::min(rest.size(), k_block + (size + k_block - 1) / k_block * k_block));

    const char type = header[156];
    if (type == 'x' || type == 'L') {
      long_name = type == 'x' ? pax_path(content) : until_nul(content);
      continue;
    }
    auto name = long_name.empty() ? name_in(header) : std::exchange(long_name, {});
    if (type != '0' && type != '\0') continue;
    if (name.find('\\') != std::string::npos) std::ranges::replace(name, '\\', '/');
    const auto path = std::filesystem::path(name.substr(name.find('/') + 1)).lexically_normal();
    if (path.empty() || path.is_absolute() || *path.begin() == "..") return fail(quote(name) + " is outside the chart");
    files.insert_or_assign(path.string(), std::string(content));
  }
  return files;
}

}  // namespace podfit::helm
