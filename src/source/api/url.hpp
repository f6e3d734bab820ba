#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace podfit::api {

struct Url {
  std::string scheme;
  std::string host;  ///< In lowercase. An IPv6 address has its brackets.
  std::string port;  ///< The scheme's own if none is written.
  std::string path;  ///< Still escaped, and with no final slash.
  std::string username;
  std::string password;

  /// With no scheme, it is `http`.
  static std::optional<Url> parse(const std::string& text);
  /// Scheme, host and port: the parts that are safe to show.
  std::string origin() const;
};

/// Percent-encodes all but letters, digits and `-._~`.
std::string escape(std::string_view text);
std::string encode_base64(std::string_view bytes);

/// Whether Go's `ProxyFromEnvironment` goes straight to `server`, given the value of `NO_PROXY`.
bool bypasses_proxy(const Url& server, std::string_view no_proxy);

}  // namespace podfit::api
