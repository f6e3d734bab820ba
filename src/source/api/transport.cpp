#include "source/api/transport.hpp"

#include <curl/curl.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <ctime>
#include <new>

#include "base/text.hpp"
#include "source/api/body.hpp"
#include "source/api/libcurl.hpp"

namespace podfit::api {
namespace {

constexpr long k_connect_seconds = 15;
/// The API server gives up on a request after 60 seconds, and its own message is the better one.
constexpr long k_stall_seconds = 70;
constexpr std::size_t k_most_warnings = 100;

using Kind = TransportError::Kind;

struct Receiver {
  Response response;
  std::string body;
  bool is_gzipped = false;
  bool is_too_large = false;
};

/// The texts of a header such as `299 - "one", 299 - "two" "date"`. Kubernetes uses only that code.
void add_warnings(std::string_view header, std::vector<std::string>& warnings) {
  for (auto open = header.find('"'); open != std::string_view::npos; open = header.find('"')) {
    const auto head = header.substr(0, open);
    std::string text;
    auto at = open + 1;
    for (; at < header.size() && header[at] != '"'; ++at)
      text += header[at] == '\\' && at + 1 < header.size() ? header[++at] : header[at];
    if (at == header.size()) return;
    if (trim(head.substr(head.find(',') + 1)).starts_with("299 ") && warnings.size() < k_most_warnings)
      warnings.push_back(std::move(text));
    header.remove_prefix(at + 1);
  }
}

/// In seconds or as a date.
std::optional<std::chrono::seconds> parse_retry_after(std::string_view text) {
  if (const auto seconds = parse_integer(text)) return std::chrono::seconds(std::max<std::int64_t>(*seconds, 0));
  const auto date = curl_getdate(std::string(text).c_str(), nullptr);
  if (date < 0) return std::nullopt;
  return std::chrono::seconds(std::max<std::int64_t>(date - std::time(nullptr), 0));
}

std::size_t receive_header(char* data, std::size_t /*one*/, std::size_t size, void* target) {
  auto& receiver = *static_cast<Receiver*>(target);
  const std::string_view line(data, size);
  const auto colon = line.find(':');
  const auto name = lowercase(line.substr(0, colon));
  const auto value = trim(line.substr(colon + 1));
  if (name == "content-encoding") receiver.is_gzipped = lowercase(value) == "gzip";
  if (name == "retry-after") receiver.response.retry_after = parse_retry_after(value);
  if (name == "warning") add_warnings(value, receiver.response.warnings);
  return size;
}

std::size_t receive_body(char* data, std::size_t /*one*/, std::size_t size, void* target) {
  auto& receiver = *static_cast<Receiver*>(target);
  receiver.is_too_large = receiver.body.size() + size > k_most_response_bytes;
  if (receiver.is_too_large) return 0;
  receiver.body.append(data, size);
  return size;
}

tl::unexpected<TransportError> failure(Kind kind, std::string cause) {
  return tl::unexpected(TransportError{kind, std::move(cause)});
}

}  // namespace

void Transport::Close::operator()(void* handle) const { curl_easy_cleanup(handle); }

Transport::Transport(Server server, NamedValues headers, std::chrono::milliseconds time_limit)
    : m_server(std::move(server)), m_headers(std::move(headers)), m_time_limit(time_limit), m_handle(new_handle()) {
  if (m_server.url.scheme != "https") m_server.tls_name.clear();
  m_headers.emplace_back("Accept", "application/json");
  if (m_server.compresses) m_headers.emplace_back("Accept-Encoding", "gzip");
  if (!m_server.tls_name.empty()) m_headers.emplace_back("Host", m_server.url.host + ':' + m_server.url.port);
}

/// libcurl verifies the URL's host, so `tls-server-name` stands there, and the connection is sent to the real one.
std::string Transport::url_of(const Request& request) const {
  auto address = m_server.url;
  if (!m_server.tls_name.empty()) address.host = m_server.tls_name;
  auto query = request.query;
  if (request.dry_run_body) query.emplace(query.begin(), "dryRun", "All");
  auto url = address.origin() + address.path + request.path;
  for (char mark = '?'; const auto& [name, value] : query)
    url += fmt::format("{}{}={}", std::exchange(mark, '&'), name, escape(value));
  return url;
}

void Transport::set_route() {
  auto* const handle = m_handle.get();
  curl_easy_setopt(handle, CURLOPT_USERAGENT, "podfit");
  curl_easy_setopt(handle, CURLOPT_HTTP_VERSION, static_cast<long>(CURL_HTTP_VERSION_1_1));
  curl_easy_setopt(handle, CURLOPT_TCP_KEEPALIVE, 1L);
  curl_easy_setopt(handle, CURLOPT_CONNECTTIMEOUT, k_connect_seconds);
  curl_easy_setopt(handle, CURLOPT_LOW_SPEED_LIMIT, 1L);
  curl_easy_setopt(handle, CURLOPT_LOW_SPEED_TIME, k_stall_seconds);
  curl_easy_setopt(handle, CURLOPT_TIMEOUT_MS, static_cast<long>(m_time_limit.count()));
  // Empty strings keep libcurl from reading the environment, which it does by other rules than Go's.
  curl_easy_setopt(handle, CURLOPT_PROXY, "");
  curl_easy_setopt(handle, CURLOPT_NOPROXY, "");
  if (!m_server.proxy) return;
  auto proxy = *m_server.proxy;
  if (proxy.scheme == "socks5") proxy.scheme = "socks5h";  // Go leaves names to the proxy.
  curl_easy_setopt(handle, CURLOPT_PROXY, proxy.origin().c_str());
  curl_easy_setopt(handle, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
  if (proxy.username.empty()) return;
  curl_easy_setopt(handle, CURLOPT_PROXYUSERNAME, proxy.username.c_str());
  curl_easy_setopt(handle, CURLOPT_PROXYPASSWORD, proxy.password.c_str());
}

void Transport::set_trust() {
  auto* const handle = m_handle.get();
  curl_easy_setopt(handle, CURLOPT_SSLVERSION, static_cast<long>(CURL_SSLVERSION_TLSv1_2));
  if (m_server.skips_verification) {
    for (const auto option :
         {CURLOPT_SSL_VERIFYPEER, CURLOPT_SSL_VERIFYHOST, CURLOPT_PROXY_SSL_VERIFYPEER, CURLOPT_PROXY_SSL_VERIFYHOST})
      curl_easy_setopt(handle, option, 0L);
  } else if (!m_server.authority.empty()) {
    trust_only(handle, m_server.authority);
    set_pem(handle, CURLOPT_PROXY_CAINFO_BLOB, m_server.authority);
  } else if (const char* const file = std::getenv("SSL_CERT_FILE"); file != nullptr && *file != '\0') {
    for (const auto option : {CURLOPT_CAINFO, CURLOPT_PROXY_CAINFO}) curl_easy_setopt(handle, option, file);
  }
}

void Transport::set_login(const Credential& credential) {
  auto* const handle = m_handle.get();
  if (!credential.username.empty()) {
    curl_easy_setopt(handle, CURLOPT_USERNAME, credential.username.c_str());
    curl_easy_setopt(handle, CURLOPT_PASSWORD, credential.password.c_str());
  }
  if (credential.certificate.empty()) return;
  set_pem(handle, CURLOPT_SSLCERT_BLOB, credential.certificate);
  set_pem(handle, CURLOPT_SSLKEY_BLOB, credential.key);
  curl_easy_setopt(handle, CURLOPT_KEYPASSWD, "");  // Or OpenSSL would ask for one, and wait.
}

tl::expected<Response, TransportError> Transport::exchange(const Request& request, const Credential& credential) {
  auto* const handle = m_handle.get();
  curl_easy_reset(handle);
  set_route();
  set_trust();
  set_login(credential);

  auto fields = m_headers;
  if (!credential.token.empty()) fields.emplace_back("Authorization", "Bearer " + credential.token);
  if (request.dry_run_body) {
    fields.emplace_back("Content-Type", "application/json");
    curl_easy_setopt(handle, CURLOPT_POSTFIELDS, request.dry_run_body->c_str());
  }
  const auto headers = header_list(fields);
  if (!headers) return failure(Kind::Lasting, headers.error().message);
  StringList route;
  if (!m_server.tls_name.empty()) route.add(fmt::format("::{}:{}", m_server.url.host, m_server.url.port));

  Receiver receiver;
  std::array<char, CURL_ERROR_SIZE> detail{};
  curl_easy_setopt(handle, CURLOPT_URL, url_of(request).c_str());
  curl_easy_setopt(handle, CURLOPT_HTTPHEADER, headers->get());
  curl_easy_setopt(handle, CURLOPT_CONNECT_TO, route.get());
  curl_easy_setopt(handle, CURLOPT_HEADERFUNCTION, receive_header);
  curl_easy_setopt(handle, CURLOPT_HEADERDATA, &receiver);
  curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, receive_body);
  curl_easy_setopt(handle, CURLOPT_WRITEDATA, &receiver);
  curl_easy_setopt(handle, CURLOPT_ERRORBUFFER, detail.data());
  const auto code = curl_easy_perform(handle);
  long status = 0;
  long proxy_status = 0;
  curl_easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &status);
  curl_easy_getinfo(handle, CURLINFO_HTTP_CONNECTCODE, &proxy_status);
  curl_easy_reset(handle);  // It points at what is about to go.

  if (receiver.is_too_large)
    return failure(Kind::Lasting, fmt::format("the response is larger than {} MiB", k_most_response_bytes >> 20));
  if (proxy_status >= 300) return failure(Kind::Lasting, fmt::format("the proxy answered {}", proxy_status));
  if (code != CURLE_OK) return tl::unexpected(describe(code, detail.data()));
  auto& response = receiver.response;
  response.status = static_cast<int>(status);
  (receiver.is_gzipped ? response.gzipped : response.text) = std::move(receiver.body);
  if (!response.gzipped.empty()) {
    auto text = gunzip(response.gzipped);
    if (!text) return failure(Kind::Lasting, text.error().message);
    response.text = std::move(*text);
  }
  return std::move(response);
}

}  // namespace podfit::api
