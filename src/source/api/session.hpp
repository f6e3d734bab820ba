#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "base/result.hpp"
#include "source/api/connection.hpp"
#include "source/api/login.hpp"
#include "source/api/transport.hpp"

namespace podfit::api {

/// The time limit of one request, from `--request-timeout`: whole seconds, or a Go duration. Zero is none.
Result<std::chrono::milliseconds> parse_request_timeout(std::string_view text);

/// Sends requests as one user, and sends them again while that may help.
class Session {
 public:
  Session(const Connection& connection, std::chrono::milliseconds time_limit);

  /// The last response, of any status but a redirect or a refused login. `action` follows "cannot" in an error.
  Result<Response> send(const Request& request, std::string_view action);

  /// Names the server and the context.
  Error error(std::string_view action, std::string_view cause) const;
  /// For a response that the caller has no use for. Of its body, only the message of a `Status` is shown.
  Error error(std::string_view action, const Response& response) const;

 private:
  std::string m_place;
  Login m_login;
  Transport m_transport;
  bool m_has_answered = false;
};

}  // namespace podfit::api
