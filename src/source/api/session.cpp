#include "source/api/session.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <thread>

#include "base/duration.hpp"
#include "base/text.hpp"
#include "document/json.hpp"

namespace podfit::api {
namespace {

using namespace std::chrono_literals;

constexpr std::chrono::milliseconds k_default_time_limit = 10min;

/// How much more one request may be tried.
class Patience {
 public:
  /// Each of these waits, and returns whether to try again.
  bool after_failure() {
    if (m_failures == k_backoff.size()) return false;
    std::this_thread::sleep_for(k_backoff.at(m_failures++));
    return true;
  }

  bool as_asked(std::chrono::seconds wait) {
    if (m_deferrals_left == 0 || wait > m_wait_left) return false;
    --m_deferrals_left;
    m_wait_left -= wait;
    std::this_thread::sleep_for(wait);
    return true;
  }

 private:
  static constexpr std::array k_backoff{100ms, 400ms, 1000ms};

  std::size_t m_failures = 0;
  int m_deferrals_left = 10;  // As in client-go.
  std::chrono::seconds m_wait_left = 2min;
};

bool is_worth_another_try(const Request& request, const Response& response, Patience& patience) {
  const int status = response.status;
  if (status != 429 && status < 500) return false;
  if (response.retry_after) return patience.as_asked(*response.retry_after);
  // To a dry run, such a status may be a webhook's verdict.
  return !request.dry_run_body && status != 501 && patience.after_failure();
}

}  // namespace

Result<std::chrono::milliseconds> parse_request_timeout(std::string_view text) {
  constexpr double k_longest = 2e9;  // libcurl holds it in 31 bits.
  if (text.empty()) return k_default_time_limit;
  const auto seconds = parse_integer(text);
  const auto time = seconds ? static_cast<double>(*seconds) : parse_duration(text);
  if (!time || *time < 0 || text.find('d') != std::string_view::npos)
    return fail("--request-timeout must be whole seconds or a duration such as 30s or 2m, not " + quote(text));
  return std::chrono::milliseconds(std::llround(std::ceil(std::min(*time * 1e3, k_longest))));
}

Session::Session(const Connection& connection, std::chrono::milliseconds time_limit)
    : m_place(fmt::format("{} (context {}{})", connection.server.url.origin(), connection.context,
                          connection.server.proxy ? ", through " + connection.server.proxy->origin() : "")),
      m_login(connection.user),
      m_transport(connection.server, connection.impersonation, time_limit) {}

Result<Response> Session::send(const Request& request, std::string_view action) {
  Patience patience;
  bool has_renewed = false;
  while (true) {
    const auto credential = m_login.credential();
    if (!credential) return fail(credential.error());
    auto response = m_transport.exchange(request, *credential);
    if (!response) {
      // A server that has never answered is more likely absent than restarting.
      const auto kind = response.error().kind;
      const bool may_pass =
          kind == TransportError::Kind::Broken || (kind == TransportError::Kind::Refused && m_has_answered);
      if (may_pass && patience.after_failure()) continue;
      return fail(error(action, response.error().cause));
    }
    m_has_answered = true;
    if (response->status == 401) {
      if (!std::exchange(has_renewed, true) && m_login.expire()) continue;
      return fail(error(action, "the login was refused (401 Unauthorized); " + m_login.advice()));
    }
    if (response->status / 100 == 3)
      return fail(
          error(action, fmt::format("the server answered {}, and podfit follows no redirect", response->status)));
    if (is_worth_another_try(request, *response, patience)) continue;
    if (response->status >= 400) response->text = m_login.redacted(std::move(response->text));
    for (auto& warning : response->warnings) warning = m_login.redacted(std::move(warning));
    return std::move(*response);
  }
}

Error Session::error(std::string_view action, std::string_view cause) const {
  return {fmt::format("cannot {} at {}: {}", action, m_place, m_login.redacted(std::string(cause)))};
}

Error Session::error(std::string_view action, const Response& response) const {
  auto cause = fmt::format("the server answered {}", response.status);
  const auto body = parse_json(response.text).value_or(Value());
  if (body["kind"].text() == "Status" && !body["message"].empty()) cause += ": " + body["message"].str();
  if (response.retry_after)
    cause += fmt::format(" (it asks for another try in {})", counted(response.retry_after->count(), "second"));
  return error(action, cause);
}

}  // namespace podfit::api
