#include "source/http.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdlib>
#include <vector>

#include "base/text.hpp"
#include "source/api/libcurl.hpp"
#include "source/input_file.hpp"

namespace podfit::http {
namespace {

constexpr long k_connect_seconds = 15;

struct Inbox {
  std::size_t most_bytes = 0;
  std::string text = {};
  bool is_too_large = false;
};

std::size_t receive(char* data, std::size_t /*one*/, std::size_t size, void* target) {
  auto& inbox = *static_cast<Inbox*>(target);
  inbox.is_too_large = inbox.text.size() + size > inbox.most_bytes;
  if (inbox.is_too_large) return 0;
  inbox.text.append(data, size);
  return size;
}

bool is_header_name(std::string_view name) {
  return !name.empty() && std::ranges::all_of(name, [](unsigned char byte) {
    return std::isalnum(byte) != 0 || std::string_view("!#$%&'*+-.^_`|~").find(static_cast<char>(byte)) != k_nowhere;
  });
}

}  // namespace

Result<std::pair<std::string, std::string>> parse_header(std::string_view text) {
  const auto colon = text.find(':');
  const auto name = trim(text.substr(0, colon));
  if (colon == k_nowhere || !is_header_name(name)) return fail("write a header as 'Name: value'");
  return std::pair(std::string(name), std::string(trim(text.substr(colon + 1))));
}

Result<std::string> read_token_file(const std::string& path) {
  const auto file = read_source_file(path);
  if (!file) return fail(file.error());
  const auto token = trim((*file)->text());
  if (token.empty()) return fail(path + ": the token file is empty");
  return std::string(token);
}

std::string bearer(const std::string& token) { return token.starts_with("Bearer ") ? token : "Bearer " + token; }

std::string encode_form(const NamedValues& fields) {
  std::string form;
  for (const auto& [name, value] : fields)
    form += fmt::format("{}{}={}", form.empty() ? "" : "&", api::escape(name), api::escape(value));
  return form;
}

void Client::Close::operator()(void* handle) const { curl_easy_cleanup(handle); }

Client::Client(api::Url url, Settings settings)
    : m_url(std::move(url)), m_settings(std::move(settings)), m_handle(api::new_handle()) {}

Result<Client> Client::open(const std::string& url, Settings settings) {
  auto parsed = api::Url::parse(url);
  if (!parsed || (parsed->scheme != "http" && parsed->scheme != "https"))
    return fail("this is not an http:// or https:// URL");
  if (url.find_first_of("?#") != k_nowhere) return fail("the URL may have a path, but no ? or #");
  for (const auto& [name, value] : settings.headers) {
    if (!is_header_name(name)) return fail("a header's name has a character that is not allowed");
    if (const auto known = lowercase(name); known == "content-length" || known == "transfer-encoding")
      return fail(fmt::format("the {} header cannot be set", name));
  }
  if (const auto headers = api::header_list(settings.headers); !headers) return fail(headers.error());
  return Client(std::move(*parsed), std::move(settings));
}

void Client::configure() {
  auto* const handle = m_handle.get();
  curl_easy_setopt(handle, CURLOPT_USERAGENT, "podfit");
  curl_easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(handle, CURLOPT_ACCEPT_ENCODING, "gzip");
  curl_easy_setopt(handle, CURLOPT_CONNECTTIMEOUT, k_connect_seconds);
  curl_easy_setopt(handle, CURLOPT_TIMEOUT_MS, static_cast<long>(m_settings.time_limit.count()));
  curl_easy_setopt(handle, CURLOPT_SSLVERSION, static_cast<long>(CURL_SSLVERSION_TLSv1_2));
  if (api::bypasses_proxy(m_url, ".localhost")) curl_easy_setopt(handle, CURLOPT_PROXY, "");
  if (!m_settings.authority.empty())
    api::trust_only(handle, m_settings.authority);
  else if (const char* const file = std::getenv("SSL_CERT_FILE"); file != nullptr && *file != '\0')
    curl_easy_setopt(handle, CURLOPT_CAINFO, file);
  if (m_url.username.empty()) return;
  curl_easy_setopt(handle, CURLOPT_USERNAME, m_url.username.c_str());
  curl_easy_setopt(handle, CURLOPT_PASSWORD, m_url.password.c_str());
}

Result<Response> Client::exchange(const Request& request) {
  auto fields = m_settings.headers;
  const auto is_type = [](const auto& field) { return lowercase(field.first) == "content-type"; };
  if (!request.content_type.empty()) {
    std::erase_if(fields, is_type);
    fields.emplace_back("Content-Type", request.content_type);
  }
  auto headers = api::header_list(fields);
  if (!headers) return fail(headers.error());
  headers->add("Expect:");  // Or a large body would wait a second for leave to be sent.

  auto* const handle = m_handle.get();
  configure();
  if (request.body) {
    curl_easy_setopt(handle, CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request.body->size()));
    curl_easy_setopt(handle, CURLOPT_POSTFIELDS, request.body->data());
  }
  Inbox inbox{m_settings.most_bytes};
  std::array<char, CURL_ERROR_SIZE> detail{};
  const auto url = address() + request.path + (request.query.empty() ? "" : '?' + request.query);
  curl_easy_setopt(handle, CURLOPT_URL, url.c_str());
  curl_easy_setopt(handle, CURLOPT_HTTPHEADER, headers->get());
  curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, receive);
  curl_easy_setopt(handle, CURLOPT_WRITEDATA, &inbox);
  curl_easy_setopt(handle, CURLOPT_ERRORBUFFER, detail.data());
  const auto code = curl_easy_perform(handle);
  long status = 0;
  curl_easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &status);
  curl_easy_reset(handle);  // It points at what is about to go.

  if (inbox.is_too_large) return fail(fmt::format("the response is larger than {} MiB", inbox.most_bytes >> 20));
  if (code == CURLE_OK) return Response{static_cast<int>(status), std::move(inbox.text)};
  // libcurl quotes a proxy that it cannot parse, with its login.
  const std::string_view words = detail.data();
  if (words.starts_with("Unsupported proxy")) return fail("the proxy that the environment names cannot be used");
  return fail(api::describe(code, words).cause);
}

std::string Client::without_secrets(std::string text) const {
  // Shorter ones would be found in ordinary words.
  constexpr std::size_t k_shortest_secret = 6;
  std::vector<std::string> secrets = {m_url.password};
  if (!m_url.username.empty()) secrets.push_back(api::encode_base64(m_url.username + ':' + m_url.password));
  for (const auto& [name, value] : m_settings.headers) secrets.push_back(value.substr(value.rfind(' ') + 1));
  for (const auto& secret : secrets) {
    if (secret.size() < k_shortest_secret) continue;
    for (auto at = text.find(secret); at != k_nowhere; at = text.find(secret, at + 3))
      text.replace(at, secret.size(), "***");
  }
  return text;
}

}  // namespace podfit::http
