#include "loadtest/endpoint.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>

#include "base/text.hpp"
#include "loadtest/presets.hpp"
#include "source/input_file.hpp"

namespace podfit::loadtest {
namespace {

Result<BodyTemplate> read_verbatim_body(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string bytes;
  for (std::array<char, 1 << 16> piece{}; file && bytes.size() <= BodyTemplate::k_most_bytes;) {
    file.read(piece.data(), piece.size());
    bytes.append(piece.data(), static_cast<std::size_t>(file.gcount()));
  }
  if (!file && !file.eof()) return fail(fmt::format("{}: cannot read: {}", path, std::strerror(errno)));
  return BodyTemplate::verbatim(std::move(bytes));
}

Result<BodyTemplate> body_of(const Flags& flags, std::string_view type) {
  if (flags.body) return BodyTemplate::parse("--body", *flags.body);
  if (type.find("json") == k_nowhere && !type.starts_with("text/")) return read_verbatim_body(flags.body_file);
  return read_source_file(flags.body_file).and_then([](const auto& file) {
    return BodyTemplate::parse(file->name(), std::string(file->text()));
  });
}

/// All but the URL.
Result<Endpoint> shared_part_of(const Flags& flags) {
  Endpoint endpoint{.url = {}, .authority_file = flags.authority_file};
  std::string type;
  for (const auto& text : flags.headers) {
    auto header = http::parse_header(text);
    if (!header) return fail("--header: " + header.error().message);
    if (lowercase(header->first) == "content-type") type = lowercase(header->second);
    endpoint.headers.push_back(std::move(*header));
  }
  if (!flags.token_file.empty()) {
    const auto is_login = [](const auto& header) { return lowercase(header.first) == "authorization"; };
    if (std::ranges::any_of(endpoint.headers, is_login))
      return fail("give --token-file or an Authorization header, not both");
    const auto token = http::read_token_file(flags.token_file);
    if (!token) return fail(token.error());
    endpoint.headers.emplace_back("Authorization", http::bearer(*token));
  }
  const bool has_body = flags.body || !flags.body_file.empty();
  if (type.empty() && (has_body || !flags.preset.empty()))
    endpoint.headers.emplace_back("Content-Type", type = "application/json");
  if (!has_body) return endpoint;
  return body_of(flags, type).map([&](BodyTemplate body) {
    endpoint.body = std::move(body);
    return endpoint;
  });
}

Result<> set_url(Endpoint& endpoint, const std::string& text) {
  if (text.find('#') != k_nowhere) return fail("--url: a # is never sent; write it as %23");
  const auto bare = text.substr(0, text.find('?'));
  auto url = api::Url::parse(bare);
  endpoint.query = text.substr(bare.size());
  // With a bare `?` in a password, the start of the login would be taken for the host.
  const bool has_odd_query = std::ranges::any_of(endpoint.query, [](char each) { return each <= ' ' || each == '@'; });
  if (!url || bare.find("://") == k_nowhere || (url->scheme != "http" && url->scheme != "https") || has_odd_query)
    return fail("--url: this is not an http:// or https:// URL, or it has a character that must be escaped");
  endpoint.url = std::move(*url);
  endpoint.path = endpoint.url.path + (bare.ends_with('/') ? "/" : "");
  const auto client = http::Client::open(bare, {endpoint.headers});
  return client ? Result<>() : fail("--header: " + client.error().message);
}

/// A server may repeat one cookie of several, or escape the punctuation in a key.
void add_words(std::string_view text, std::vector<std::string>& words) {
  for (std::size_t at = 0; at < text.size();) {
    const auto end = std::min(text.find_first_of(" ,;=&?:/+%\\\"'<>", at), text.size());
    words.emplace_back(text.substr(at, end - at));
    at = end + (text.substr(end).starts_with('%') ? 3 : 1);
  }
}

}  // namespace

std::string Endpoint::without_secrets(std::string text) const {
  std::vector<std::string> secrets = {url.username, url.password, api::escape(url.password)};
  if (!url.username.empty()) add_words(api::encode_base64(url.username + ':' + url.password), secrets);
  for (const auto& [header, value] : headers) {
    if (lowercase(header) == "content-type") continue;
    secrets.push_back(value.substr(value.rfind(' ') + 1));
    add_words(value, secrets);
  }
  add_words(query, secrets);
  for (const auto field : split(query, '&')) secrets.emplace_back(field.substr(field.find('=') + 1));
  std::ranges::sort(secrets, std::greater(), &std::string::size);
  for (const auto& secret : secrets) {
    if (secret.size() < 4) continue;  // It would be found in ordinary words.
    for (auto at = text.find(secret); at != k_nowhere; at = text.find(secret, at + 3))
      text.replace(at, secret.size(), "***");
  }
  return text;
}

Result<std::vector<Endpoint>> endpoints_of(const Flags& flags) {
  const auto shared = shared_part_of(flags);
  if (!shared) return fail(shared.error());
  std::vector<Endpoint> endpoints;
  for (const auto& url : flags.urls) {
    const auto& models = flags.models;
    const auto model = models.empty() ? "" : models[std::min(endpoints.size(), models.size() - 1)];
    auto& endpoint = endpoints.emplace_back(*shared);
    auto made = set_url(endpoint, url);
    if (made && !flags.preset.empty()) made = apply_preset(flags, model, endpoint);
    if (!made) return fail(made.error());
  }
  return endpoints;
}

}  // namespace podfit::loadtest
