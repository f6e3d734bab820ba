#include "source/prometheus/client.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <map>

#include "base/text.hpp"
#include "source/input_file.hpp"
#include "usage/merging.hpp"

namespace podfit::prometheus {
namespace {

/// The server's limit is 11,000.
constexpr std::int64_t k_most_points = 10'000;
/// Below this, halving would take too many requests to be of use.
constexpr std::int64_t k_fewest_points = 8;
constexpr std::size_t k_most_notes = 20;

Result<std::string> read_token(const std::string& path) {
  if (!path.empty()) return http::read_token_file(path);
  const char* const token = std::getenv("PODFIT_PROMETHEUS_TOKEN");
  return std::string(trim(token == nullptr ? "" : token));
}

Result<http::Settings> settings_for(const Access& access) {
  http::Settings settings;
  for (const auto& text : access.headers) {
    auto header = http::parse_header(text);
    if (!header) return fail("--header: " + header.error().message);
    settings.headers.push_back(std::move(*header));
  }
  const auto token = read_token(access.token_file);
  if (!token) return fail(token.error());
  const bool has_login = std::ranges::any_of(
      settings.headers, [](const auto& header) { return lowercase(header.first) == "authorization"; });
  if (has_login && !access.token_file.empty()) return fail("give --token-file or an Authorization header, not both");
  if (!has_login && !token->empty()) settings.headers.emplace_back("Authorization", http::bearer(*token));
  if (access.authority_file.empty()) return settings;
  const auto file = read_source_file(access.authority_file);
  if (!file) return fail(file.error());
  settings.authority = (*file)->text();
  if (settings.authority.find("CERTIFICATE-----") == k_nowhere)
    return fail(access.authority_file + ": there is no PEM certificate in this file");
  return settings;
}

/// Of a response that is not the API's. `cause` is why it could not be read.
std::string explain_response(int status, std::string_view body, const std::string& cause) {
  constexpr std::size_t k_most_shown = 200;
  const bool is_page = body.starts_with('<');
  auto text = fmt::format("it answered {}", status);
  if (status / 100 == 3)
    return text +
           ", a redirect, which podfit does not follow. Check the URL's path; a login needs --token-file or --header";
  if (is_page)
    text += " with a web page";
  else if (status == 200 && body.starts_with('{'))
    return text + ", but " + cause;
  else if (!body.empty())
    text += ": " + quote(body.substr(0, std::min(body.find('\n'), k_most_shown)));
  if (status == 401 || status == 403)
    return text + ". Check the credentials: --token-file, --header, or a login in the URL";
  if (status == 404) return text + ". Check the URL's path: /api/v1 is added to it";
  if (status == 200) return text + ", not the API's JSON. Check the URL; a login page needs --token-file or --header";
  return text;
}

/// Whether a shorter range may succeed, by the words of Prometheus, Mimir, Thanos, VictoriaMetrics or `http::Client`.
bool is_too_much(std::string_view error) {
  constexpr std::string_view k_signs[] = {
      "too many samples",       "exceeded maximum resolution", "exceeds the limit",          "exceeded the maximum",
      "exceeded samples limit", "cannot select more than",     "the response is larger than"};
  return std::ranges::any_of(k_signs, [&](std::string_view sign) { return error.find(sign) != k_nowhere; });
}

}  // namespace

Result<Client> Client::open(const Access& access) {
  auto settings = settings_for(access);
  if (!settings) return fail(settings.error());
  auto url = access.url;
  while (url.ends_with('/')) url.pop_back();
  if (constexpr std::string_view k_api = "/api/v1"; url.ends_with(k_api)) url.resize(url.size() - k_api.size());
  auto http = http::Client::open(url, std::move(*settings));
  if (!http) return fail("--prometheus: " + http.error().message);
  return Client(std::move(*http));
}

tl::unexpected<Error> Client::failure(const std::string& cause) const {
  return fail(fmt::format("Prometheus at {}: {}", address(), m_http.without_secrets(cause)));
}

Result<Answer> Client::ask(const std::string& endpoint, const http::NamedValues& fields, bool may_post) {
  const auto path = "/api/v1/" + endpoint;
  const auto form = http::encode_form(fields);
  const bool posts = may_post && m_takes_posts;
  const auto response = m_http.exchange(
      posts ? http::Request{.path = path, .body = form, .content_type = "application/x-www-form-urlencoded"}
            : http::Request{.path = path, .query = form});
  if (!response) return failure(response.error().message);
  if (posts && (response->status == 405 || response->status == 501)) {
    m_takes_posts = false;
    return ask(endpoint, fields);
  }
  auto answer = parse_answer(response->text);
  if (answer && !answer->error.empty()) return failure(answer->error);
  if (!answer || response->status != 200 || !trim(response->text).starts_with('{'))
    return failure(explain_response(response->status, trim(m_http.without_secrets(response->text)),
                                    answer ? "" : answer.error().message));
  for (const auto& warning : answer->warnings) {
    auto shown = m_http.without_secrets(warning);
    if (m_warnings.size() < k_most_notes && std::ranges::count(m_warnings, shown) == 0)
      m_warnings.push_back(std::move(shown));
  }
  return answer;
}

Result<usage::Dataset> Client::query(const std::string& expression, std::int64_t time) {
  return ask("query", {{"query", expression}, {"time", std::to_string(time)}}).map(&Answer::series);
}

Result<usage::Dataset> Client::query_range(const std::string& expression, const Range& range) {
  std::map<decltype(usage::LabelledSeries::labels), usage::Series> joined;
  auto points = k_most_points;
  for (auto start = range.start; start <= range.end;) {
    points = std::min(points, (range.end - start) / range.step + 1);
    auto answer = ask("query_range", {{"query", expression},
                                      {"start", std::to_string(start)},
                                      {"end", std::to_string(start + (points - 1) * range.step)},
                                      {"step", std::to_string(range.step)}});
    if (!answer) {
      if (points <= k_fewest_points || !is_too_much(answer.error().message)) return fail(answer.error());
      points = (points + 1) / 2;
      continue;
    }
    for (auto& each : answer->series) usage::merge_larger(joined[std::move(each.labels)], std::move(each.samples));
    start += points * range.step;
  }
  usage::Dataset dataset;
  for (auto& [labels, samples] : joined) {
    samples.shrink_to_fit();
    dataset.push_back({labels, std::move(samples)});
  }
  return dataset;
}

Result<usage::Dataset> Client::series(std::span<const std::string> selectors, std::int64_t start, std::int64_t end) {
  http::NamedValues fields = {{"start", std::to_string(start)}, {"end", std::to_string(end)}};
  for (const auto& selector : selectors) fields.emplace_back("match[]", selector);
  return ask("series", fields).map(&Answer::series);
}

Result<std::vector<std::string>> Client::label_values(std::string_view label, std::int64_t start, std::int64_t end) {
  const http::NamedValues fields = {{"start", std::to_string(start)}, {"end", std::to_string(end)}};
  return ask("label/" + api::escape(label) + "/values", fields, false).map(&Answer::values);
}

Result<std::vector<Rule>> Client::rules() { return ask("rules", {}, false).map(&Answer::rules); }

}  // namespace podfit::prometheus
