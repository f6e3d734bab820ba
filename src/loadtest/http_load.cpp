#include "loadtest/http_load.hpp"

#include <fmt/core.h>
#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <deque>
#include <utility>

#include "base/text.hpp"
#include "loadtest/interruption.hpp"
#include "source/api/libcurl.hpp"

namespace podfit::loadtest {
namespace {

constexpr std::size_t k_kept_of_answer = std::size_t{16} << 10;
constexpr std::size_t k_kept_of_single_answer = std::size_t{1} << 20;
/// Sending stops at this many errors, if they are also this share.
constexpr std::int64_t k_mounting_errors = 10;
constexpr double k_mounting_share = 0.05;

struct Lane;

/// A request that is open, or the means to send another.
struct Transfer {
  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> handle{api::new_handle(), curl_easy_cleanup};
  Lane* lane = nullptr;
  std::string body;
  std::string answer;  ///< Only its start.
  std::size_t kept = 0;
  double due = 0;  ///< When it was to be sent.
  bool was_sent = false;
};

/// The load on one endpoint.
struct Lane {
  const Endpoint* endpoint = nullptr;
  api::StringList headers;
  std::string fixed_body;
  std::deque<Transfer> transfers;
  std::vector<Transfer*> idle;
  std::int64_t sent = 0;
  Tally tally;
  std::string last_answer;

  std::int64_t open() const { return std::ssize(transfers) - std::ssize(idle); }
};

std::size_t keep_start(char* data, std::size_t /*one*/, std::size_t size, void* target) {
  auto& transfer = *static_cast<Transfer*>(target);
  transfer.answer.append(data, std::min(size, transfer.kept - transfer.answer.size()));
  return size;
}

/// When a kept connection closes with no answer, libcurl sends the request again. That would hide a worker that died.
int send_only_once(void* target, char* /*host*/, char* /*own_host*/, int /*port*/, int /*own_port*/) {
  return std::exchange(static_cast<Transfer*>(target)->was_sent, true) ? CURL_PREREQFUNC_ABORT : CURL_PREREQFUNC_OK;
}

void configure_transfer(Transfer& transfer) {
  auto* const handle = transfer.handle.get();
  const auto& endpoint = *transfer.lane->endpoint;
  curl_easy_setopt(handle, CURLOPT_URL, (endpoint.name() + endpoint.query).c_str());
  curl_easy_setopt(handle, CURLOPT_PROXY, "");
  curl_easy_setopt(handle, CURLOPT_USERAGENT, "podfit-loadtest");
  curl_easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(handle, CURLOPT_HTTP_VERSION, static_cast<long>(CURL_HTTP_VERSION_1_1));
  curl_easy_setopt(handle, CURLOPT_SSLVERSION, static_cast<long>(CURL_SSLVERSION_TLSv1_2));
  curl_easy_setopt(handle, CURLOPT_HTTPHEADER, transfer.lane->headers.get());
  curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, keep_start);
  curl_easy_setopt(handle, CURLOPT_WRITEDATA, &transfer);
  curl_easy_setopt(handle, CURLOPT_PREREQFUNCTION, send_only_once);
  curl_easy_setopt(handle, CURLOPT_PREREQDATA, &transfer);
  curl_easy_setopt(handle, CURLOPT_PRIVATE, &transfer);
  const char* const authority =
      endpoint.authority_file.empty() ? std::getenv("SSL_CERT_FILE") : endpoint.authority_file.c_str();
  if (authority != nullptr && *authority != '\0') curl_easy_setopt(handle, CURLOPT_CAINFO, authority);
  if (!endpoint.authority_file.empty()) curl_easy_setopt(handle, CURLOPT_CAPATH, nullptr);
  if (endpoint.url.username.empty()) return;
  curl_easy_setopt(handle, CURLOPT_USERNAME, endpoint.url.username.c_str());
  curl_easy_setopt(handle, CURLOPT_PASSWORD, endpoint.url.password.c_str());
}

/// Empty for a success.
std::string failure_of(const Transfer& transfer, CURLcode code) {
  if (code == CURLE_ABORTED_BY_CALLBACK || code == CURLE_GOT_NOTHING) return "the connection closed with no answer";
  if (code != CURLE_OK) return api::describe(code, {}).cause;
  long status = 0;
  curl_easy_getinfo(transfer.handle.get(), CURLINFO_RESPONSE_CODE, &status);
  const auto& field = transfer.lane->endpoint->answer_field;
  // 202 says that the work is still to be done, so its latency would be that of a queue.
  if (field.empty() ? status / 100 != 2 || status == 202 : status != 200) return fmt::format("HTTP {}", status);
  if (!field.empty() && transfer.answer.find(quote(field)) == k_nowhere) return "HTTP 200 with no " + quote(field);
  return {};
}

/// One spell of load, from its first request to its last answer.
class Spell {
 public:
  Spell(CURLM* multi, const Plan& plan, Budget& budget, std::span<const Endpoint* const> endpoints, const Level& level)
      : m_multi(multi), m_plan(plan), m_budget(budget), m_level(level) {
    for (const auto* endpoint : endpoints) {
      auto& lane = m_lanes.emplace_back();
      lane.endpoint = endpoint;
      if (auto headers = api::header_list(endpoint->headers)) lane.headers = std::move(*headers);
      lane.headers.add("Expect:");  // Or a large body would wait a second for leave to be sent.
      if (endpoint->body && !endpoint->body->varies()) lane.fixed_body = endpoint->body->render(level.batch, m_random);
    }
  }
  Spell(const Spell&) = delete;
  Spell& operator=(const Spell&) = delete;
  ~Spell() {
    for (auto& lane : m_lanes) {
      for (auto& transfer : lane.transfers) curl_multi_remove_handle(m_multi, transfer.handle.get());
    }
  }

  /// With no time at all, each lane sends one round of requests.
  std::deque<Lane>& run(double seconds) {
    m_seconds = seconds;
    m_start = steady_seconds();
    while (true) {
      m_budget.is_spent = m_budget.is_spent || steady_seconds() >= m_budget.deadline;
      if (Interruption::has_come() || steady_seconds() >= m_budget.deadline) {
        m_is_stopped = true;
        break;
      }
      for (auto& lane : m_lanes) send_what_is_due(lane);
      int running = 0;
      curl_multi_perform(m_multi, &running);
      if (collect()) continue;
      if (std::ranges::none_of(m_lanes, [&](const Lane& lane) { return lane.open() > 0 || has_more(lane); })) break;
      curl_multi_poll(m_multi, nullptr, 0, milliseconds_to_wait(), nullptr);
    }
    for (auto& lane : m_lanes) {
      lane.tally.is_cut_short = m_is_stopped;
      // At a fixed rate, the last request is sent one interval before the end.
      if (m_level.rate && !m_is_stopped) lane.tally.duration = std::max(lane.tally.duration, next_due(lane) - m_start);
    }
    return m_lanes;
  }

 private:
  double next_due(const Lane& lane) const {
    return m_level.rate ? m_start + static_cast<double>(lane.sent) / *m_level.rate : steady_seconds();
  }

  bool has_more(const Lane& lane) const {
    if (m_is_stopped) return false;
    if (m_level.rate) return static_cast<double>(lane.sent) < m_seconds * *m_level.rate;
    return lane.sent < m_level.concurrency || steady_seconds() < m_start + m_seconds;
  }

  bool has_room(const Lane& lane) const { return lane.open() < m_level.concurrency && has_more(lane); }

  /// Rounded down, since a request that is sent late would count against the server.
  int milliseconds_to_wait() const {
    double wait = 0.05;
    for (const auto& lane : m_lanes) {
      if (has_room(lane)) wait = std::min(wait, next_due(lane) - steady_seconds());
    }
    return static_cast<int>(std::max(wait, 0.0) * 1000);
  }

  void send_what_is_due(Lane& lane) {
    while (has_room(lane) && (!m_level.rate || next_due(lane) <= steady_seconds())) {
      if (m_budget.requests == 0) {
        m_budget.is_spent = m_is_stopped = true;
        return;
      }
      --m_budget.requests;
      send(lane);
    }
  }

  void send(Lane& lane) {
    if (lane.idle.empty()) {
      auto& made = lane.transfers.emplace_back();
      made.lane = &lane;
      made.kept = m_seconds > 0 ? k_kept_of_answer : k_kept_of_single_answer;
      configure_transfer(made);
      lane.idle.push_back(&made);
    }
    auto& transfer = *lane.idle.back();
    lane.idle.pop_back();
    auto* const handle = transfer.handle.get();
    if (const auto& body = lane.endpoint->body) {
      if (body->varies()) transfer.body = body->render(m_level.batch, m_random);
      const auto& bytes = body->varies() ? transfer.body : lane.fixed_body;
      curl_easy_setopt(handle, CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(bytes.size()));
      curl_easy_setopt(handle, CURLOPT_POSTFIELDS, bytes.data());
    }
    transfer.answer.clear();
    transfer.was_sent = false;
    transfer.due = next_due(lane);
    ++lane.sent;
    // The wait for a free connection counts, as it would for the server's own users.
    const auto left = transfer.due + m_plan.timeout - steady_seconds();
    if (left <= 0) return finish(transfer, CURLE_OPERATION_TIMEDOUT);
    curl_easy_setopt(handle, CURLOPT_TIMEOUT_MS, std::lround(std::ceil(left * 1000)));
    if (curl_multi_add_handle(m_multi, handle) != CURLM_OK) finish(transfer, CURLE_FAILED_INIT);
  }

  /// Returns whether any request ended.
  bool collect() {
    bool has_any = false;
    int waiting = 0;
    while (const auto* const message = curl_multi_info_read(m_multi, &waiting)) {
      void* transfer = nullptr;
      const auto code = message->data.result;
      auto* const handle = message->easy_handle;
      curl_easy_getinfo(handle, CURLINFO_PRIVATE, &transfer);
      curl_multi_remove_handle(m_multi, handle);
      finish(*static_cast<Transfer*>(transfer), code);
      has_any = true;
    }
    return has_any;
  }

  void finish(Transfer& transfer, CURLcode code) {
    const auto now = steady_seconds();
    auto& lane = *transfer.lane;
    auto& tally = lane.tally;
    lane.idle.push_back(&transfer);
    tally.duration = now - m_start;
    if (const auto failure = failure_of(transfer, code); failure.empty()) {
      ++tally.successes;
      tally.latencies.push_back(now - transfer.due);
      std::swap(lane.last_answer, transfer.answer);
    } else {
      tally.add_error(failure);
      if (tally.complaint.empty() && code == CURLE_OK) tally.complaint = transfer.answer;
      const auto bearable = std::max(k_mounting_share, m_plan.blank.max_error_share);
      m_is_stopped = m_is_stopped || (tally.errors >= k_mounting_errors && tally.error_share() > bearable);
    }
  }

  CURLM* m_multi;
  const Plan& m_plan;
  Budget& m_budget;
  Level m_level;
  std::mt19937_64 m_random{std::random_device{}()};
  std::deque<Lane> m_lanes;
  double m_start = 0;
  double m_seconds = 0;
  bool m_is_stopped = false;
};

}  // namespace

void HttpLoad::Close::operator()(void* multi) const { curl_multi_cleanup(multi); }

HttpLoad::HttpLoad(const Plan& plan, Budget& budget) : m_plan(&plan), m_budget(&budget) {
  curl_easy_cleanup(api::new_handle());  // It sets up libcurl, which must be done before any other use.
  m_multi.reset(curl_multi_init());
  if (!m_multi) throw std::bad_alloc();
}

Result<HttpLoad> HttpLoad::open(const Plan& plan, Budget& budget) {
  // Running out of descriptors would look like a server that refuses connections.
  const auto connections = plan.levels.back().concurrency * std::ssize(plan.endpoints);
  const auto needed = static_cast<rlim_t>(connections) * 3 + 64;
  if (rlimit limit{}; ::getrlimit(RLIMIT_NOFILE, &limit) == 0 && limit.rlim_cur < needed) {
    limit.rlim_cur = needed;
    if (::setrlimit(RLIMIT_NOFILE, &limit) != 0)
      return fail(fmt::format("--concurrency needs {} open files, which is over the limit; see ulimit -n", needed));
  }
  HttpLoad load(plan, budget);
  curl_multi_setopt(load.m_multi.get(), CURLMOPT_MAXCONNECTS, static_cast<long>(connections));
  return load;
}

std::vector<Tally> HttpLoad::run(std::span<const Endpoint* const> endpoints, const Level& level, double seconds) {
  Spell spell(m_multi.get(), *m_plan, *m_budget, endpoints, level);
  std::vector<Tally> tallies;
  for (auto& lane : spell.run(seconds)) tallies.push_back(std::move(lane.tally));
  return tallies;
}

Result<std::string> HttpLoad::ask(const Endpoint& endpoint, std::int64_t batch) {
  const std::array endpoints{&endpoint};
  Spell spell(m_multi.get(), *m_plan, *m_budget, endpoints, {.batch = batch});
  const auto& lane = spell.run(0).front();
  if (lane.tally.successes > 0) return lane.last_answer;
  if (lane.tally.causes.empty()) return fail("the test was stopped before it answered");
  const auto complaint = complaint_of(endpoint, lane.tally);
  return fail(lane.tally.causes.begin()->first + (complaint.empty() ? "" : ": " + complaint));
}

std::string complaint_of(const Endpoint& endpoint, const Tally& tally) {
  return std::string(trim(one_line(endpoint.without_secrets(tally.complaint).substr(0, 200))));
}

}  // namespace podfit::loadtest
