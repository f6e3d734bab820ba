#pragma once

#include <chrono>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "base/result.hpp"
#include "source/api/connection.hpp"
#include "source/api/url.hpp"

/// HTTP to servers other than Kubernetes' own, which only `api::Transport` talks to.
namespace podfit::http {

using api::NamedValues;

struct Settings {
  NamedValues headers = {};    ///< Of every request. Their values count as secret.
  std::string authority = {};  ///< PEM certificates that replace the system's.
  std::chrono::milliseconds time_limit = std::chrono::minutes(3);
  std::size_t most_bytes = std::size_t{256} << 20;  ///< Of one response, unpacked.
};

/// A POST if it has a body, and else a GET.
struct Request {
  std::string path = {};   ///< Escaped. It follows the path of the client's URL.
  std::string query = {};  ///< Escaped, with no `?`.
  std::optional<std::string> body = {};
  std::string content_type = {};
};

struct Response {
  int status = 0;
  std::string text = {};
};

/// `Name: value`. The error does not show the text, which may be a secret.
Result<std::pair<std::string, std::string>> parse_header(std::string_view text);

Result<std::string> read_token_file(const std::string& path);
/// The value of an `Authorization` header. The token may have its scheme already.
std::string bearer(const std::string& token);

/// For a query, or a body of the type `application/x-www-form-urlencoded`.
std::string encode_form(const NamedValues& fields);

/// Single exchanges with one server, over a connection that is kept open. It follows no redirect and reads no `.netrc`.
/// It takes proxies from the environment as curl does, but never for a loopback address. One thread at a time may use
/// it.
class Client {
 public:
  /// The URL is http or https, with no query. A login in it is sent as basic authentication.
  static Result<Client> open(const std::string& url, Settings settings);

  /// Any status is a response. An error is a cause, and names no server.
  Result<Response> exchange(const Request& request);

  /// The URL without its login.
  std::string address() const { return m_url.origin() + m_url.path; }
  /// For showing what the server wrote, which may repeat a credential.
  std::string without_secrets(std::string text) const;

 private:
  struct Close {
    void operator()(void* handle) const;
  };

  Client(api::Url url, Settings settings);
  void configure();

  api::Url m_url;
  Settings m_settings;
  std::unique_ptr<void, Close> m_handle;
};

}  // namespace podfit::http
