#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "document/value.hpp"
#include "source/api/url.hpp"

namespace podfit::api {

using NamedValues = std::vector<std::pair<std::string, std::string>>;

/// Where the server is, and how to trust it.
struct Server {
  Url url;
  std::string authority = {};  ///< PEM. Empty for the system's own.
  std::string tls_name = {};
  bool skips_verification = false;
  bool compresses = true;
  std::optional<Url> proxy = {};
};

/// What is shown to the server. Any part may be empty.
struct Credential {
  std::string token = {};
  std::string username = {};
  std::string password = {};
  std::string certificate = {};  ///< PEM, as is the key.
  std::string key = {};
};

/// A program that prints an `ExecCredential`.
struct Plugin {
  enum class Interaction : std::uint8_t { Never, IfAvailable, Always };

  std::string api_version;
  std::vector<std::string> arguments;  ///< The program comes first.
  NamedValues environment = {};
  Interaction interaction = Interaction::IfAvailable;
  std::string install_hint = {};
  Value cluster = {};  ///< Set with `provideClusterInfo`.
};

/// Where credentials come from.
struct User {
  Credential credential = {};
  std::string token_file = {};  ///< Wins over the token while it can be read.
  std::optional<Plugin> plugin = {};
  std::string advice = {};  ///< What to do if the server refuses the login.
};

/// One context of a kubeconfig, with its files read.
struct Connection {
  std::string context;
  std::string namespace_name;
  Server server;
  User user = {};
  NamedValues impersonation = {};  ///< As headers.
};

}  // namespace podfit::api
