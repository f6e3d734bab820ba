#include "source/api/client.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <set>

#include "base/text.hpp"
#include "document/json.hpp"
#include "report/terminal.hpp"
#include "source/api/body.hpp"
#include "source/api/kubeconfig.hpp"
#include "source/api/session.hpp"
#include "source/file_writer.hpp"

namespace podfit::api {
namespace {

constexpr std::size_t k_page_size = 500;
constexpr std::size_t k_most_pages = 20'000;
constexpr std::size_t k_most_held_bytes = std::size_t{2} << 30;
constexpr int k_most_restarts = 3;

/// The server decodes a path before it routes it, so escaping alone would not keep `name/log` a name.
bool is_segment(std::string_view text) {
  return !text.empty() && text != "." && text != ".." && text.find_first_of("/%") == std::string_view::npos;
}

/// A 404 there is an error. Or else a server that is not Kubernetes would pass for an empty cluster.
bool is_always_served(std::string_view api_version) { return api_version == "v1"; }

std::optional<std::string> root_of(std::string_view api_version) {
  if (api_version == "v1") return "/api/v1";
  const auto parts = split(api_version, '/');
  if (parts.size() != 2 || !std::ranges::all_of(parts, is_segment)) return std::nullopt;
  return fmt::format("/apis/{}/{}", escape(parts[0]), escape(parts[1]));
}

/// Nothing if no server could have it.
std::optional<std::string> collection_of(const Resource& resource, std::string_view namespace_name) {
  const auto root = root_of(resource.api_version);
  if (!root || !is_segment(resource.plural)) return std::nullopt;
  if (!resource.namespaced || namespace_name.empty()) return fmt::format("{}/{}", *root, escape(resource.plural));
  if (!is_segment(namespace_name)) return std::nullopt;
  return fmt::format("{}/namespaces/{}/{}", *root, escape(namespace_name), escape(resource.plural));
}

Reply status_reply(int status, std::string_view message) {
  return {.status = status,
          .body = Value::object({{"kind", Value::string("Status")},
                                 {"reason", Value::string(status == 404 ? "NotFound" : "Forbidden")},
                                 {"message", Value::string(message)}})};
}

Reply not_found(std::string_view plural, std::string_view name) {
  return status_reply(404, fmt::format("{} {} not found", plural, quote(name)));
}

/// One line on a terminal's standard error, which is gone when this is.
class Progress {
 public:
  explicit Progress(std::string_view plural) : m_plural(printable(plural)) {
    const char* const terminal = std::getenv("TERM");
    m_is_shown = ::isatty(STDERR_FILENO) != 0 && terminal != nullptr && std::string_view(terminal) != "dumb";
    draw("Reading " + m_plural);
  }
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { draw(""); }

  /// The server counts what remains only where no selector thins the pages.
  void advance(std::size_t pages, std::int64_t remaining) const {
    const auto read = pages * k_page_size;
    draw(remaining > 0 ? fmt::format("Reading {}: {} of {}", m_plural, read, read + static_cast<std::size_t>(remaining))
                       : fmt::format("Reading {}: page {}", m_plural, pages + 1));
  }

 private:
  void draw(const std::string& line) const {
    if (m_is_shown) std::ignore = write_stream(STDERR_FILENO, "\r\033[K" + line);
  }

  std::string m_plural;
  bool m_is_shown = false;
};

/// One pass over a list.
struct Pages {
  enum class End { Whole, Forbidden, NotServed, Expired };

  End end = End::Whole;
  std::vector<std::string> gzipped = {};  ///< All but the last.
  std::string last = {};
};

class HttpClient final : public Client {
 public:
  HttpClient(const Connection& connection, std::chrono::milliseconds time_limit)
      : m_context(connection.context), m_namespace(connection.namespace_name), m_session(connection, time_limit) {}

  const std::string& context() const override { return m_context; }
  const std::string& default_namespace() const override { return m_namespace; }

  Result<std::string> server_version() override {
    if (!m_version.empty()) return m_version;
    constexpr std::string_view k_action = "read the Kubernetes version";
    const auto response = m_session.send({.path = "/version"}, k_action);
    if (!response) return fail(response.error());
    const auto body = object_of(*response, k_action);
    if (!body) return fail(body.error());
    m_version = (*body)["gitVersion"].str();
    if (m_version.empty()) return fail(m_session.error(k_action, "this is not a Kubernetes API server"));
    return m_version;
  }

  /// Each group version is asked for by itself, so one that is unavailable fails only those who need it.
  Result<std::optional<Resource>> discover(std::string_view api_version, std::string_view kind) override {
    auto known = m_resources.find(api_version);
    if (known == m_resources.end()) known = m_resources.emplace(api_version, resources_of(api_version)).first;
    if (!known->second) return fail(known->second.error());
    const auto found = std::ranges::find(*known->second, kind, &Resource::kind);
    return found == known->second->end() ? std::nullopt : std::optional(*found);
  }

  Result<Listed> list(const ListRequest& request, const std::function<Result<>(std::string_view)>& visit) override {
    const auto action = "list " + request.resource.plural;
    for (int restarts = 0; restarts <= k_most_restarts; ++restarts) {
      auto pages = read_pages(request, action);
      if (!pages) return fail(pages.error());
      if (pages->end == Pages::End::Expired) continue;
      if (pages->end == Pages::End::Forbidden) return Listed::Forbidden;
      if (pages->end == Pages::End::NotServed) return Listed::NotServed;
      for (auto& page : pages->gzipped)
        if (const auto visited = gunzip(std::exchange(page, {})).and_then(visit); !visited)
          return fail(visited.error());
      return visit(pages->last).map([] { return Listed::Whole; });
    }
    return fail(m_session.error(
        action, fmt::format("the list expired {} times before its end (410 Gone)", k_most_restarts + 1)));
  }

  Result<Reply> get(const Resource& resource, std::string_view namespace_name, std::string_view name) override {
    const auto collection = collection_of(resource, namespace_name.empty() ? m_namespace : namespace_name);
    if (!collection || !is_segment(name)) return not_found(resource.plural, name);
    const auto action = fmt::format("read {} {}", resource.kind, name);
    auto response = m_session.send({.path = *collection + '/' + escape(name)}, action);
    if (!response) return fail(response.error());
    if (response->status != 403 && response->status != 404) return reply_of(*response, action);
    if (auto refusal = refusal_of(*response)) return std::move(*refusal);
    return response->status == 404 ? not_found(resource.plural, name) : status_reply(403, "forbidden");
  }

  Result<Reply> dry_run(const Resource& resource, const Value& object) override {
    const auto written = object["metadata"]["namespace"].text();
    const auto collection = collection_of(resource, written.empty() ? m_namespace : written);
    if (!collection) return not_found("namespaces", written);
    const auto action = "send a dry run of a " + resource.kind;
    auto response = m_session.send({.path = *collection, .dry_run_body = to_json(object)}, action);
    if (!response) return fail(response.error());
    if (auto refusal = refusal_of(*response)) return std::move(*refusal);
    return reply_of(*response, action);
  }

 private:
  static std::optional<Reply> refusal_of(const Response& response) {
    if (response.status < 400) return std::nullopt;
    const auto body = parse_json(response.text).value_or(Value());
    if (body["kind"].text() != "Status") return std::nullopt;
    return Reply{.status = response.status, .body = body, .warnings = response.warnings};
  }

  Result<Value> object_of(const Response& response, std::string_view action) const {
    if (response.status / 100 != 2) return fail(m_session.error(action, response));
    auto body = parse_json(response.text);
    if (body && body->is_object()) return body;
    return fail(m_session.error(
        action, is_cut_off(response.text) ? "the response is cut off" : "the response is not a JSON object"));
  }

  Result<Reply> reply_of(const Response& response, std::string_view action) const {
    const auto body = object_of(response, action);
    if (!body) return fail(body.error());
    return Reply{.status = response.status, .body = *body, .warnings = response.warnings};
  }

  Result<std::vector<Resource>> resources_of(std::string_view api_version) {
    std::vector<Resource> resources;
    const auto root = root_of(api_version);
    if (!root) return resources;
    const auto action = fmt::format("discover {}", api_version);
    const auto response = m_session.send({.path = *root}, action);
    if (!response) return fail(response.error());
    if (response->status == 404 && !is_always_served(api_version)) return resources;
    const auto body = object_of(*response, action);
    if (!body) return fail(body.error());
    if ((*body)["resources"].is_missing())
      return fail(m_session.error(action, "the response is not an APIResourceList"));
    for (const auto& entry : (*body)["resources"].items()) {
      if (!is_segment(entry["name"].text())) continue;  // A subresource, such as pods/status.
      resources.push_back({.api_version = std::string(api_version),
                           .kind = entry["kind"].str(),
                           .plural = entry["name"].str(),
                           .namespaced = entry["namespaced"].is_true()});
    }
    return resources;
  }

  Result<Pages> read_pages(const ListRequest& list, std::string_view action) {
    const auto collection = collection_of(list.resource, list.namespace_name);
    if (!collection) return fail(m_session.error(action, quote(list.namespace_name) + " cannot name a namespace"));
    const Progress progress(list.resource.plural);
    Pages pages;
    std::set<std::string> tokens;
    std::size_t held_bytes = 0;
    for (std::string token;;) {
      Request request{.path = *collection, .query = {{"limit", std::to_string(k_page_size)}}};
      if (!list.field_selector.empty()) request.query.emplace_back("fieldSelector", list.field_selector);
      if (!token.empty()) request.query.emplace_back("continue", token);
      auto response = m_session.send(request, action);
      if (!response) return fail(response.error());
      const int status = response->status;
      if (status == 403) return Pages{.end = Pages::End::Forbidden};
      const bool is_absent = status == 405 || (status == 404 && !is_always_served(list.resource.api_version));
      if (is_absent && token.empty()) return Pages{.end = Pages::End::NotServed};
      // A 410 offers a token that goes on from a newer state, which would give a list that never existed.
      if (status == 410 && !token.empty()) return Pages{.end = Pages::End::Expired};
      if (status != 200) return fail(m_session.error(action, *response));

      const auto head = read_page_head(response->text);
      if (!head) return fail(m_session.error(action, head.error().message));
      token = head->next;
      if (token.empty()) {
        pages.last = std::move(response->text);
        return pages;
      }
      if (!tokens.insert(token).second) return fail(m_session.error(action, "the server repeats a continue token"));
      pages.gzipped.push_back(response->gzipped.empty() ? gzip(response->text) : response->gzipped);
      held_bytes += pages.gzipped.back().size() + token.size();
      if (pages.gzipped.size() >= k_most_pages || held_bytes > k_most_held_bytes)
        return fail(m_session.error(action, fmt::format("the list has no end after {} pages", pages.gzipped.size())));
      progress.advance(pages.gzipped.size(), head->remaining);
    }
  }

  std::string m_context;
  std::string m_namespace;
  Session m_session;
  std::string m_version;
  std::map<std::string, Result<std::vector<Resource>>, std::less<>> m_resources;
};

}  // namespace

Result<std::unique_ptr<Client>> Client::create(const ClientOptions& options) {
  const auto time_limit = parse_request_timeout(options.request_timeout);
  if (!time_limit) return fail(time_limit.error());
  const auto connection = load_connection(options, Surroundings::actual());
  if (!connection) return fail(connection.error());
  return std::make_unique<HttpClient>(*connection, *time_limit);
}

}  // namespace podfit::api
