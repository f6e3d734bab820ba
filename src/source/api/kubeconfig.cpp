#include "source/api/kubeconfig.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "base/text.hpp"
#include "source/api/kubeconfig_file.hpp"
#include "source/input_file.hpp"

// Follows client-go's clientcmd (1.34), but never falls back to localhost:8080.
namespace podfit::api {
namespace {

constexpr std::string_view k_plugin_v1 = "client.authentication.k8s.io/v1";
constexpr std::string_view k_plugin_v1beta1 = "client.authentication.k8s.io/v1beta1";

bool is_missing(const std::string& path) {
  std::error_code error;
  return std::filesystem::status(path, error).type() == std::filesystem::file_type::not_found;
}

std::optional<Url> parse_proxy(const std::string& text) {
  auto url = Url::parse(text);
  const bool is_known =
      url && (url->scheme == "http" || url->scheme == "https" || url->scheme == "socks5" || url->scheme == "socks5h");
  return is_known ? url : std::nullopt;
}

class Loader {
 public:
  Loader(const ClientOptions& options, const Surroundings& surroundings)
      : m_options(options), m_surroundings(surroundings) {}

  Result<Connection> load() {
    if (const auto read = read_files(); !read) return fail(read.error());
    const auto name = m_options.context.empty() ? m_config.current_context.str() : m_options.context;
    const auto found = m_config.contexts.find(name);
    if (!name.empty() && found == m_config.contexts.end()) {
      m_fields.refuse(m_options.context.empty() ? m_config.current_context : Value(),
                      fmt::format("there is no context {} in {}{}", quote(name), sources(), choices()));
      return fail(m_fields.outcome().error());
    }
    const auto context = found == m_config.contexts.end() ? Value() : found->second;
    auto connection = m_fields.text(context, "cluster").empty() ? in_cluster(context) : from_context(name, context);
    if (auto written = m_fields.text(context, "namespace"); !written.empty())
      connection.namespace_name = std::move(written);
    if (connection.namespace_name.empty()) connection.namespace_name = "default";
    if (!connection.server.proxy) connection.server.proxy = proxy_from_environment(connection.server.url);
    if (const auto outcome = m_fields.outcome(); !outcome) return fail(outcome.error());
    return connection;
  }

  std::vector<std::string> context_names() {
    std::vector<std::string> names;
    if (!read_files()) return names;
    names.reserve(m_config.contexts.size());
    for (const auto& [name, context] : m_config.contexts) names.push_back(name);
    return names;
  }

 private:
  Result<> read_files() {
    if (!m_options.kubeconfig.empty()) {
      m_paths = {m_options.kubeconfig};
      return m_config.add(m_options.kubeconfig);
    }
    const auto listed = m_surroundings.variable("KUBECONFIG");
    const auto home = m_surroundings.variable("HOME");
    if (listed.empty() && !home.empty()) m_paths = {home + "/.kube/config"};
    for (const auto path : split(listed, ':'))
      if (!path.empty() && std::ranges::find(m_paths, path) == m_paths.end()) m_paths.emplace_back(path);
    for (const auto& path : m_paths)
      if (auto added = is_missing(path) ? Result<>() : m_config.add(path); !added) return added;
    return {};
  }

  std::string sources() const { return m_paths.empty() ? "~/.kube/config" : abridged(m_paths); }

  std::string choices() const {
    std::vector<std::string> names;
    names.reserve(m_config.contexts.size());
    for (const auto& [name, context] : m_config.contexts) names.push_back(quote(name));
    return names.empty() ? "" : "; --context can name " + abridged(names, 8);
  }

  /// The cluster or user that a context names.
  Value entry(const Value& context, std::string_view noun, const Kubeconfig::Entries& entries) {
    const auto name = m_fields.text(context, noun);
    if (const auto found = entries.find(name); found != entries.end()) return found->second;
    if (!name.empty())
      m_fields.refuse(context[noun], fmt::format("there is no {} {} in {}", noun, quote(name), sources()));
    return {};
  }

  Connection from_context(const std::string& name, const Value& context) {
    const auto cluster = entry(context, "cluster", m_config.clusters);
    Connection connection{.context = name, .namespace_name = {}, .server = read_server(cluster)};
    const bool is_secure = connection.server.url.scheme == "https";
    // An unknown user is no fault where no login would be sent, as behind `kubectl proxy`.
    const bool has_user = is_secure || m_config.users.contains(context["user"].text());
    const auto user = has_user ? entry(context, "user", m_config.users) : Value();
    if (is_secure)
      connection.user = read_user(user, cluster, connection.server);
    else
      connection.user.advice = "credentials are sent only to an https:// server";
    connection.impersonation = impersonation(user);
    return connection;
  }

  Connection in_cluster(const Value& context) {
    auto host = m_surroundings.variable("KUBERNETES_SERVICE_HOST");
    const auto port = m_surroundings.variable("KUBERNETES_SERVICE_PORT");
    const auto& folder = m_surroundings.account_folder;
    if (host.empty() || port.empty() || is_missing(folder + "/token")) {
      const auto cause = m_config.files.empty() ? "there is no kubeconfig at " + sources()
                         : context              ? "this context names no cluster"
                                   : fmt::format("there is no current-context in {}{}", sources(), choices());
      m_fields.refuse(context, cause + "; name a cluster with --kubeconfig, or a snapshot with --cluster");
      return {};
    }
    if (host.find(':') != std::string::npos) host = '[' + host + ']';
    const auto url = Url::parse(fmt::format("https://{}:{}", host, port));
    if (!url) m_fields.refuse({}, "KUBERNETES_SERVICE_HOST and KUBERNETES_SERVICE_PORT are not a host and a port");
    const auto authority = read_source_file(folder + "/ca.crt");
    if (!authority) m_fields.refuse({}, authority.error().message);
    auto namespace_name = m_surroundings.variable("POD_NAMESPACE");
    if (const auto file = read_source_file(folder + "/namespace"); file && namespace_name.empty())
      namespace_name = trim((*file)->text());
    return {.context = "in-cluster",
            .namespace_name = namespace_name,
            .server = {.url = url.value_or(Url()), .authority = authority ? std::string((*authority)->text()) : ""},
            .user = {.token_file = folder + "/token"},
            .impersonation = impersonation({})};
  }

  std::string pem(const Value& parent, const std::string& key) {
    auto content = m_fields.content(parent, key);
    const auto written = parent[key].empty() ? key + "-data" : key;
    if (!content.empty() && content.find("-----BEGIN ") == std::string::npos)
      m_fields.refuse(parent[written], written + " is not in PEM format");
    return content;
  }

  Server read_server(const Value& cluster) {
    const auto address = m_fields.text(cluster, "server");
    const auto url = Url::parse(address);
    if (address.empty()) m_fields.refuse(cluster, "this cluster has no server");
    if (!url || (url->scheme != "https" && url->scheme != "http"))
      m_fields.refuse(cluster["server"], "server must be an https:// or http:// URL");
    Server server{.url = url.value_or(Url()),
                  .authority = pem(cluster, "certificate-authority"),
                  .tls_name = m_fields.text(cluster, "tls-server-name"),
                  .skips_verification = m_fields.flag(cluster, "insecure-skip-tls-verify"),
                  .compresses = !m_fields.flag(cluster, "disable-compression")};
    if (server.skips_verification && !server.authority.empty())
      m_fields.refuse(cluster["insecure-skip-tls-verify"],
                      "insecure-skip-tls-verify and a certificate authority cannot both be given");
    if (!server.tls_name.empty()) {
      auto host = lowercase(server.tls_name);
      if (host.find(':') != std::string::npos && !host.starts_with('[')) host = '[' + host + ']';
      if (Url::parse(host).value_or(Url()).host != host)
        m_fields.refuse(cluster["tls-server-name"], "tls-server-name must be a host name or an address");
      server.tls_name = host;
    }
    if (const auto proxy = m_fields.text(cluster, "proxy-url"); !proxy.empty()) {
      server.proxy = parse_proxy(proxy);
      if (!server.proxy || proxy.find("://") == std::string::npos)
        m_fields.refuse(cluster["proxy-url"], "proxy-url must be an http://, https:// or socks5:// URL");
    }
    return server;
  }

  std::optional<Url> proxy_from_environment(const Url& server) {
    const auto variable = [&](const std::string& name) {
      const auto value = m_surroundings.variable(name.c_str());
      return value.empty() ? m_surroundings.variable(lowercase(name).c_str()) : value;
    };
    const std::string name = server.scheme == "https" ? "HTTPS_PROXY" : "HTTP_PROXY";
    const auto address = variable(name);
    if (address.empty() || bypasses_proxy(server, variable("NO_PROXY"))) return std::nullopt;
    auto proxy = parse_proxy(address);
    if (!proxy) m_fields.refuse({}, name + " must be an http://, https:// or socks5:// URL");
    return proxy;
  }

  User read_user(const Value& entry, const Value& cluster, const Server& server) {
    User user{.credential = {.token = m_fields.text(entry, "token"),
                             .username = m_fields.text(entry, "username"),
                             .password = m_fields.text(entry, "password"),
                             .certificate = pem(entry, "client-certificate")},
              .token_file = m_fields.path(entry, "tokenFile")};
    auto& credential = user.credential;
    if (!credential.certificate.empty()) {
      credential.key = pem(entry, "client-key");
      if (credential.key.empty()) m_fields.refuse(entry, "this user has a client certificate and no client-key");
    }
    const bool has_token = !credential.token.empty() || !user.token_file.empty();
    const bool has_password = !credential.username.empty() || !credential.password.empty();
    if (has_token && has_password) m_fields.refuse(entry, "a token and a username cannot both be given");
    if (credential.token.empty() && !user.token_file.empty() && is_missing(user.token_file))
      m_fields.refuse(entry["tokenFile"], "there is no file at tokenFile");

    const auto exec = m_fields.mapping(entry, "exec");
    const auto provider = m_fields.mapping(entry, "auth-provider");
    if (exec && provider) m_fields.refuse(provider, "auth-provider and exec cannot both be given");
    if (has_token || has_password) return user;
    if (exec && credential.certificate.empty()) user.plugin = read_plugin(exec, cluster, server);
    if (provider) read_provider(provider, user);
    if (!exec && !provider)
      std::tie(credential.username, credential.password) = std::tie(server.url.username, server.url.password);
    return user;
  }

  void read_provider(const Value& provider, User& user) {
    const auto name = m_fields.text(provider, "name");
    if (name != "oidc") {
      const auto* plugin = name == "gcp" ? "gke-gcloud-auth-plugin" : name == "azure" ? "kubelogin" : "its own program";
      m_fields.refuse(provider,
                      fmt::format("auth-provider {} is gone from kubectl too; use exec, with {}", quote(name), plugin));
      return;
    }
    user.credential.token = m_fields.text(m_fields.mapping(provider, "config"), "id-token");
    user.advice = "podfit does not renew an oidc id-token: run any kubectl command first, or use exec, with kubelogin";
    if (user.credential.token.empty()) m_fields.refuse(provider, "there is no id-token, and " + user.advice);
  }

  Plugin read_plugin(const Value& exec, const Value& cluster, const Server& server) {
    Plugin plugin{.api_version = m_fields.text(exec, "apiVersion"),
                  .arguments = m_fields.texts(exec, "args"),
                  .install_hint = m_fields.text(exec, "installHint")};
    const auto command = m_fields.text(exec, "command");
    if (command.empty()) m_fields.refuse(exec, "exec has no command");
    plugin.arguments.insert(plugin.arguments.begin(),
                            command.find('/') == std::string::npos ? command : m_fields.path(exec, "command"));
    if (plugin.api_version != k_plugin_v1 && plugin.api_version != k_plugin_v1beta1)
      m_fields.refuse(exec, fmt::format("the apiVersion of exec must be {} or {}", k_plugin_v1, k_plugin_v1beta1));
    for (const auto& variable : m_fields.list(exec, "env")) {
      plugin.environment.emplace_back(m_fields.text(variable, "name"), m_fields.text(variable, "value"));
      if (plugin.environment.back().first.empty()) m_fields.refuse(variable, "this variable has no name");
    }
    const auto mode = m_fields.text(exec, "interactiveMode");
    if (mode == "Never")
      plugin.interaction = Plugin::Interaction::Never;
    else if (mode == "Always")
      plugin.interaction = Plugin::Interaction::Always;
    else if (mode != "IfAvailable" && (!mode.empty() || plugin.api_version == k_plugin_v1))
      m_fields.refuse(exec, "the interactiveMode of exec must be Never, IfAvailable or Always");
    if (m_fields.flag(exec, "provideClusterInfo")) plugin.cluster = cluster_info(cluster, server);
    return plugin;
  }

  Value cluster_info(const Value& cluster, const Server& server) {
    auto info = Value::object();
    for (const auto* key :
         {"server", "tls-server-name", "insecure-skip-tls-verify", "proxy-url", "disable-compression"})
      if (!cluster[key].empty() && !cluster[key].is_false()) info = info.with(key, cluster[key]);
    if (!server.authority.empty())
      info = info.with("certificate-authority-data", Value::string(encode_base64(server.authority)));
    info = info.with("config", Value::null());
    for (const auto& extension : m_fields.list(cluster, "extensions"))
      if (extension["name"].text() == "client.authentication.k8s.io/exec")
        info = info.with("config", extension["extension"]);
    return info;
  }

  NamedValues impersonation(const Value& user) {
    NamedValues headers;
    const auto name = m_options.as_user.empty() ? m_fields.text(user, "as") : m_options.as_user;
    if (!name.empty()) headers.emplace_back("Impersonate-User", name);
    if (const auto uid = m_fields.text(user, "as-uid"); !uid.empty()) headers.emplace_back("Impersonate-Uid", uid);
    for (const auto& group : m_options.as_groups.empty() ? m_fields.texts(user, "as-groups") : m_options.as_groups)
      headers.emplace_back("Impersonate-Group", group);
    const auto extra = m_fields.mapping(user, "as-user-extra");
    for (const auto& member : extra.members())
      for (const auto& value : m_fields.texts(extra, member.key))
        headers.emplace_back("Impersonate-Extra-" + escape(member.key), value);
    if (name.empty() && !headers.empty())
      m_fields.refuse(m_options.as_groups.empty() ? user : Value(),
                      "to impersonate groups, a uid or extras, name a user too, with --as");
    return headers;
  }

  const ClientOptions& m_options;
  const Surroundings& m_surroundings;
  std::vector<std::string> m_paths;
  Kubeconfig m_config;
  KubeconfigFields m_fields;
};

}  // namespace

Surroundings Surroundings::actual() {
  const auto variable = [](const char* name) {
    const char* const value = std::getenv(name);
    return std::string(value != nullptr ? value : "");
  };
  return {.variable = variable, .account_folder = "/var/run/secrets/kubernetes.io/serviceaccount"};
}

Result<Connection> load_connection(const ClientOptions& options, const Surroundings& surroundings) {
  return Loader(options, surroundings).load();
}

std::vector<std::string> context_names(const ClientOptions& options, const Surroundings& surroundings) {
  return Loader(options, surroundings).context_names();
}

}  // namespace podfit::api
