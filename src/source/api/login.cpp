#include "source/api/login.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "base/text.hpp"
#include "document/json.hpp"
#include "document/yaml.hpp"
#include "source/input_file.hpp"
#include "source/process.hpp"

namespace podfit::api {
namespace {

constexpr std::size_t k_most_plugin_output = std::size_t{1} << 20;
constexpr std::chrono::seconds k_token_file_period(60);

std::chrono::sys_seconds now() { return std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now()); }

/// RFC 3339. Unlike the API server, a plugin may write its local time.
std::optional<std::chrono::sys_seconds> parse_expiry(std::string_view text) {
  constexpr std::size_t k_zone_size = 6;
  std::int64_t offset = 0;
  std::string utc(text);
  if (!text.ends_with('Z') && text.size() > k_zone_size) {
    const auto zone = text.substr(text.size() - k_zone_size);
    const auto distance = parse_time(fmt::format("1970-01-01T{}:00Z", zone.substr(1)));
    if (!distance || (zone[0] != '+' && zone[0] != '-')) return std::nullopt;
    offset = zone[0] == '+' ? *distance : -*distance;
    utc.replace(utc.size() - k_zone_size, k_zone_size, "Z");
  }
  const auto time = parse_time(utc);
  if (!time) return std::nullopt;
  return std::chrono::sys_seconds(std::chrono::seconds(*time - offset));
}

Command command_of(const Plugin& plugin, bool is_interactive) {
  const auto spec = Value::object().with("cluster", plugin.cluster).with("interactive", Value::boolean(is_interactive));
  const auto info = Value::object(
      {{"kind", Value::string("ExecCredential")}, {"apiVersion", Value::string(plugin.api_version)}, {"spec", spec}});
  // Its standard error is the user's, since that is where it asks them to open a browser.
  Command command{.arguments = plugin.arguments,
                  .environment = plugin.environment,
                  .captures_errors = false,
                  .most_output = k_most_plugin_output};
  command.environment.emplace_back("KUBERNETES_EXEC_INFO", to_json(info));
  if (is_interactive) {
    command.input.reset();
    command.time_limit.reset();
  }
  return command;
}

}  // namespace

Result<Credential> Login::credential() {
  if (m_expiry && now() >= *m_expiry) {
    m_expiry.reset();
    const auto renewed = m_user.plugin ? run_plugin(*m_user.plugin) : read_token_file();
    if (!renewed) {
      expire();
      return fail(renewed.error());
    }
    auto& fresh = m_user.credential;
    fresh.token = std::string(trim(fresh.token));
    for (const auto& secret : {fresh.token, encode_base64(fresh.username + ':' + fresh.password), fresh.password})
      if (!secret.empty() && std::ranges::find(m_secrets, secret) == m_secrets.end()) m_secrets.push_back(secret);
  }
  return m_user.credential;
}

bool Login::expire() {
  m_expiry = std::chrono::sys_seconds();
  return m_user.plugin || !m_user.token_file.empty();
}

std::string Login::advice() const {
  const auto& credential = m_user.credential;
  if (!m_user.advice.empty()) return m_user.advice;
  if (m_user.plugin) return "log in again, so that " + m_user.plugin->arguments.front() + " gives a valid credential";
  if (!credential.token.empty()) return "the token may have expired";
  if (!credential.certificate.empty()) return "the client certificate may have expired";
  return credential.username.empty() ? "this context has no credential" : "check the username and password";
}

std::string Login::redacted(std::string text) const {
  constexpr std::string_view k_mask = "[withheld]";
  constexpr std::size_t k_shortest = 6;  // A shorter one would match ordinary words, and be told by the gaps.
  for (const auto& secret : m_secrets) {
    if (secret.size() < k_shortest) continue;
    for (auto at = text.find(secret); at != std::string::npos; at = text.find(secret, at + k_mask.size()))
      text.replace(at, secret.size(), k_mask);
  }
  return text;
}

Result<> Login::read_token_file() {
  if (m_user.token_file.empty()) return {};
  m_expiry = now() + k_token_file_period;
  const auto file = read_source_file(m_user.token_file);
  const auto token = file ? trim((*file)->text()) : std::string_view();
  if (!token.empty()) m_user.credential.token = token;
  if (!m_user.credential.token.empty()) return {};
  return fail(file ? m_user.token_file + ": the token file is empty" : file.error().message);
}

// Follows client-go's exec authenticator (1.34). What the plugin printed is never shown.
Result<> Login::run_plugin(const Plugin& plugin) {
  const auto failure = [&](std::string_view cause) {
    return fail(fmt::format("the credential plugin {} {}", plugin.arguments.front(), cause));
  };
  const bool is_interactive = plugin.interaction != Plugin::Interaction::Never && ::isatty(STDIN_FILENO) != 0;
  if (plugin.interaction == Plugin::Interaction::Always && !is_interactive)
    return failure("has interactiveMode Always, and standard input is not a terminal");
  const auto outcome = run_command(command_of(plugin, is_interactive));
  if (outcome.end == CommandOutcome::End::NotFound && !plugin.install_hint.empty()) {
    std::string hint(trim(plugin.install_hint));
    std::ranges::replace(hint, '\n', ' ');
    return failure(outcome.cause + ": " + hint);
  }
  if (!outcome.succeeded()) return failure(outcome.cause);

  const SourceFile output("", outcome.output);
  std::vector<Finding> dropped;
  const auto documents = parse_yaml_or_json(output, dropped);
  const auto reply = documents && documents->size() == 1 ? documents->front() : Value();
  if (reply["kind"].text() != "ExecCredential") return failure("did not print an ExecCredential");
  if (reply["apiVersion"].text() != plugin.api_version)
    return failure("did not answer in the kubeconfig's apiVersion, " + plugin.api_version);
  const auto& status = reply["status"];
  Credential credential{.token = status["token"].str(),
                        .certificate = status["clientCertificateData"].str(),
                        .key = status["clientKeyData"].str()};
  if (credential.certificate.empty() != credential.key.empty())
    return failure("gave only one of a certificate and its key");
  if (credential.token.empty() && credential.certificate.empty()) return failure("gave no token and no certificate");
  if (const auto& expiry = status["expirationTimestamp"]) {
    m_expiry = parse_expiry(expiry.text());
    if (!m_expiry) return failure("gave an expirationTimestamp that is not an RFC 3339 time");
    // Go's zero time means that there is none.
    if (expiry.text() == "0001-01-01T00:00:00Z") m_expiry.reset();
  }
  m_user.credential = std::move(credential);
  return {};
}

}  // namespace podfit::api
