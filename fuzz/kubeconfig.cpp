// Only the loader is linked in: the code that runs a plugin or opens a connection is not in this program.
#include "source/api/kubeconfig.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "document/json.hpp"
#include "document/yaml.hpp"
#include "support/scratch_folder.hpp"
#include "target.hpp"

namespace podfit::fuzz {
namespace {

/// The dictionary offers it as a credential.
constexpr std::string_view k_secret = "hunter2";
constexpr std::string_view k_secret_keys[] = {"token", "password", "client-key", "client-key-data", "id-token"};
constexpr std::string_view k_path_keys[] = {"certificate-authority", "client-certificate", "client-key", "tokenFile"};

/// Whether any value below `value`, with its key if it has one, passes the test.
bool has_entry(const Value& value, bool (*test)(std::string_view key, std::string_view text)) {
  const auto passes = [&](std::string_view key, const Value& each) {
    return test(key, each.text()) || has_entry(each, test);
  };
  return std::ranges::any_of(value.items(), [&](const Value& item) { return passes({}, item); }) ||
         std::ranges::any_of(value.members(), [&](const Member& member) { return passes(member.key, member.value); });
}

bool leaves_the_folder(std::string_view key, std::string_view text) {
  return std::ranges::count(k_path_keys, key) > 0 && (text.find('/') != k_nowhere || text.starts_with(".."));
}

bool shows_the_secret(std::string_view key, std::string_view text) {
  return key.find(k_secret) != k_nowhere ||
         (text.find(k_secret) != k_nowhere && std::ranges::count(k_secret_keys, key) == 0);
}

Result<api::Connection> connection_in(std::string_view bytes, std::string_view no_proxy) {
  static const ScratchFolder folder;
  [[maybe_unused]] static const auto pem = folder.write("pem", "-----BEGIN NOTHING-----\n");
  const auto variable = [&](std::string_view name) {
    return std::string(name == "NO_PROXY" ? no_proxy : name == "HTTPS_PROXY" ? "127.0.0.1:1" : "");
  };
  api::ClientOptions options;
  options.kubeconfig = folder.write("f", bytes);
  auto connection = api::load_connection(options, {.variable = variable, .account_folder = folder.path()});
  if (!connection) return fail(folder.relative(connection.error().message));
  return connection;
}

std::string described(const api::Connection& connection) {
  const auto& [context, namespace_name, server, user, impersonation] = connection;
  const auto& [token, username, password, certificate, key] = user.credential;
  auto parts = user.plugin ? user.plugin->arguments : std::vector<std::string>();
  parts.insert(parts.end(), {context, namespace_name, server.url.origin(), server.url.path, server.authority,
                             server.proxy ? server.proxy->origin() : "", token, username, password, certificate, key});
  for (const auto& [name, value] : impersonation) parts.insert(parts.end(), {name, value});
  return join(parts, "\n");
}

void check_connection(const api::Connection& connection) {
  const auto& [url, authority, tls_name, skips_verification, compresses, proxy] = connection.server;
  const auto& [token, username, password, certificate, key] = connection.user.credential;
  const bool logs_in =
      connection.user.plugin || !(token + username + password + key + connection.user.token_file).empty();
  require(url.scheme == "https" || (url.scheme == "http" && !logs_in), "only an https server is given a login");
  require(!skips_verification || authority.empty(), "an authority that is given is used");
  const auto again = api::Url::parse(url.origin());
  require(again && again->origin() == url.origin(), "the server that is shown reads back", url.origin());
}

}  // namespace

/// A whole file; or, parted by dividers, the fields of a cluster, those of a user, and `NO_PROXY`.
void fuzz_kubeconfig(std::string_view bytes) {
  auto parts = split(bytes, k_divider);
  const bool is_whole = parts.size() == 1;
  parts.resize(3);
  const auto content = is_whole ? std::string(bytes)
                                : fmt::format(
                                      "current-context: c\ncontexts: [{{name: c, context: {{cluster: k, user: u}}}}]\n"
                                      "clusters: [{{name: k, cluster: {{server: 'https://k.invalid', {}}}}}]\n"
                                      "users: [{{name: u, user: {{{}}}}}]\n",
                                      parts[0], parts[1]);
  const SourceFile file("f", decoded(content).value_or(""));
  std::vector<Finding> dropped;
  const auto documents = Value::array(parse_yaml_or_json(file, dropped).value_or(std::vector<Value>()));
  if (has_entry(documents, leaves_the_folder)) return;

  const auto connection = connection_in(content, parts[2]);
  if (!connection) {
    const auto& message = connection.error().message;
    require(message.find(k_secret) == k_nowhere || has_entry(documents, shows_the_secret),
            "no error holds a credential", message);
    return;
  }
  check_connection(*connection);
  // `f` is the one file whose content differs between the two.
  if (has_entry(documents, [](std::string_view, std::string_view text) { return text == "f"; })) return;
  const auto again = connection_in(to_json(documents.at(0)), parts[2]);
  require(again && described(*again) == described(*connection), "JSON gives the same connection");
}

}  // namespace podfit::fuzz
