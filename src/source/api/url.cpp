#include "source/api/url.hpp"

#include <arpa/inet.h>
#include <curl/curl.h>
#include <fmt/core.h>
#include <openssl/evp.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <memory>
#include <utility>

#include "base/text.hpp"

namespace podfit::api {
namespace {

/// IPv4 is held in its IPv6 form, `::ffff:a.b.c.d`.
using Address = std::array<unsigned char, 16>;
constexpr int k_ipv4_offset = 96;

std::optional<Address> parse_address(std::string_view host) {
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  const auto text = (host.find(':') == std::string_view::npos ? "::ffff:" : "") + std::string(host);
  Address address{};
  return ::inet_pton(AF_INET6, text.c_str(), address.data()) == 1 ? std::optional(address) : std::nullopt;
}

bool share_prefix(const Address& left, const Address& right, std::int64_t bits) {
  for (std::size_t bit = 0; std::cmp_less(bit, bits); ++bit)
    if (((left.at(bit / 8) ^ right.at(bit / 8)) & (0x80 >> (bit % 8))) != 0) return false;
  return true;
}

bool is_ipv4(const Address& address) { return share_prefix(address, *parse_address("0.0.0.0"), k_ipv4_offset); }

bool is_in_range(const Address& address, std::string_view range) {
  const auto slash = range.find('/');
  const auto base = parse_address(range.substr(0, slash));
  const auto size = parse_integer(range.substr(slash + 1));
  if (!base || !size || is_ipv4(*base) != is_ipv4(address)) return false;
  const int offset = range.find(':') == std::string_view::npos ? k_ipv4_offset : 0;
  return *size >= 0 && *size <= 128 - offset && share_prefix(address, *base, offset + *size);
}

bool matches(const Url& server, const std::optional<Address>& address, std::string_view entry) {
  if (entry == "*") return true;
  if (entry.find('/') != std::string_view::npos) return address && is_in_range(*address, entry);
  const auto colon = entry.rfind(':');
  if (colon != std::string_view::npos && !parse_address(entry)) {
    if (entry.substr(colon + 1) != server.port) return false;
    entry = entry.substr(0, colon);
  }
  if (address || entry.empty()) return address && address == parse_address(entry);
  if (entry.starts_with("*.")) entry.remove_prefix(1);
  if (entry.starts_with('.')) return server.host.ends_with(entry);
  return server.host == entry || server.host.ends_with('.' + std::string(entry));
}

}  // namespace

std::optional<Url> Url::parse(const std::string& text) {
  const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> handle(curl_url(), curl_url_cleanup);
  auto whole = text.find("://") == std::string::npos ? "http://" + text : text;
  if (const auto last = whole.rfind('@'); last != std::string::npos) {
    // With a bare slash in a password, the start of the password would be taken for the host, and be shown.
    if (whole.find_first_of("/?#", whole.find("://") + 3) < last) return std::nullopt;
    // As in Go, the login ends at the last `@`.
    for (auto at = whole.find('@'); at != whole.rfind('@'); at = whole.find('@')) whole.replace(at, 1, "%40");
  }
  if (text.find('\0') != std::string::npos ||
      curl_url_set(handle.get(), CURLUPART_URL, whole.c_str(), CURLU_NON_SUPPORT_SCHEME) != CURLUE_OK)
    return std::nullopt;
  const auto part = [&](CURLUPart name, unsigned flags = 0) {
    char* content = nullptr;
    std::string result = curl_url_get(handle.get(), name, &content, flags) == CURLUE_OK ? content : "";
    curl_free(content);
    return result;
  };
  Url url{.scheme = part(CURLUPART_SCHEME),
          .host = lowercase(part(CURLUPART_HOST)),
          .port = part(CURLUPART_PORT, CURLU_DEFAULT_PORT),
          .path = part(CURLUPART_PATH),
          .username = part(CURLUPART_USER, CURLU_URLDECODE),
          .password = part(CURLUPART_PASSWORD, CURLU_URLDECODE)};
  if (url.port.empty() && url.scheme.starts_with("socks")) url.port = "1080";
  while (url.path.ends_with('/')) url.path.pop_back();
  return url.host.empty() ? std::nullopt : std::optional(url);
}

std::string Url::origin() const { return fmt::format("{}://{}:{}", scheme, host, port); }

std::string escape(std::string_view text) {
  std::string escaped;
  for (const char character : text) {
    const auto byte = static_cast<unsigned char>(character);
    const bool is_plain = std::isalnum(byte) != 0 || std::string_view("-._~").find(character) != std::string::npos;
    escaped += is_plain ? std::string(1, character) : fmt::format("%{:02X}", byte);
  }
  return escaped;
}

std::string encode_base64(std::string_view bytes) {
  std::string text((bytes.size() + 2) / 3 * 4, '\0');
  EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()), reinterpret_cast<const unsigned char*>(bytes.data()),
                  static_cast<int>(bytes.size()));
  return text;
}

bool bypasses_proxy(const Url& server, std::string_view no_proxy) {
  const auto address = parse_address(server.host);
  if (server.host == "localhost") return true;
  if (address && (is_in_range(*address, "127.0.0.0/8") || address == parse_address("::1"))) return true;
  return std::ranges::any_of(split(no_proxy, ','),
                             [&](std::string_view entry) { return matches(server, address, lowercase(trim(entry))); });
}

}  // namespace podfit::api
