#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/result.hpp"
#include "source/api/connection.hpp"

namespace podfit::api {

/// There is no way to name a method: a request is a GET, or else a POST to which `Transport` adds `dryRun=All`.
struct Request {
  std::string path;  ///< Escaped, and with no query.
  NamedValues query = {};
  std::optional<std::string> dry_run_body = {};
};

struct Response {
  int status = 0;
  std::string text;
  std::string gzipped;  ///< The same as it was sent, if it was sent so.
  std::optional<std::chrono::seconds> retry_after;
  std::vector<std::string> warnings;
};

struct TransportError {
  enum class Kind : std::uint8_t { Refused, Broken, Lasting };

  Kind kind = Kind::Lasting;
  std::string cause;
};

/// Single exchanges with one server, over a connection that is kept open. It follows no redirect, and takes no
/// setting from libcurl's own variables or from `.netrc`.
class Transport {
 public:
  /// A `time_limit` of zero is none.
  Transport(Server server, NamedValues headers, std::chrono::milliseconds time_limit);

  tl::expected<Response, TransportError> exchange(const Request& request, const Credential& credential);

 private:
  struct Close {
    void operator()(void* handle) const;
  };

  std::string url_of(const Request& request) const;
  void set_route();
  void set_trust();
  void set_login(const Credential& credential);

  Server m_server;
  NamedValues m_headers;
  std::chrono::milliseconds m_time_limit;
  std::unique_ptr<void, Close> m_handle;
};

}  // namespace podfit::api
