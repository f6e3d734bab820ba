#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "source/http.hpp"
#include "source/prometheus/answer.hpp"

namespace podfit::prometheus {

/// The flags that say how to reach a server.
struct Access {
  std::string url;
  std::string token_file = {};  ///< If empty, `PODFIT_PROMETHEUS_TOKEN` may hold the token.
  std::string authority_file = {};
  std::vector<std::string> headers = {};  ///< `Name: value`.
};

/// The times `start`, `start + step` and so on, up to `end`. All are in seconds.
struct Range {
  std::int64_t start = 0;
  std::int64_t end = 0;
  std::int64_t step = 1;
};

/// The HTTP API of Prometheus 2 and 3, and of the servers that imitate it. Errors name the server, and no credential.
class Client {
 public:
  static Result<Client> open(const Access& access);

  Result<usage::Dataset> query(const std::string& expression, std::int64_t time);
  /// In as many requests as the server's limits on points and samples call for.
  Result<usage::Dataset> query_range(const std::string& expression, const Range& range);
  /// Labels, with no samples.
  Result<usage::Dataset> series(std::span<const std::string> selectors, std::int64_t start, std::int64_t end);
  Result<std::vector<std::string>> label_values(std::string_view label, std::int64_t start, std::int64_t end);
  Result<std::vector<Rule>> rules();

  std::string address() const { return m_http.address(); }
  /// The warnings and infos of all answers so far, each once.
  const std::vector<std::string>& warnings() const { return m_warnings; }

 private:
  explicit Client(http::Client http) : m_http(std::move(http)) {}

  Result<Answer> ask(const std::string& endpoint, const http::NamedValues& fields, bool may_post = true);
  tl::unexpected<Error> failure(const std::string& cause) const;

  http::Client m_http;
  bool m_takes_posts = true;
  std::vector<std::string> m_warnings;
};

}  // namespace podfit::prometheus
