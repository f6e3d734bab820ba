#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "base/result.hpp"
#include "source/api/connection.hpp"

namespace podfit::api {

/// Keeps a user's credential fresh.
class Login {
 public:
  explicit Login(User user) : m_user(std::move(user)) {}

  /// Runs the plugin, or reads the token file, when the last credential has expired.
  Result<Credential> credential();
  /// Takes the credential for expired, and returns whether another could come.
  bool expire();
  /// What to tell a user whose login is refused.
  std::string advice() const;
  /// `text` without any token or password that was in use, which a server or proxy may have echoed.
  std::string redacted(std::string text) const;

 private:
  Result<> run_plugin(const Plugin& plugin);
  Result<> read_token_file();

  User m_user;
  std::optional<std::chrono::sys_seconds> m_expiry = std::chrono::sys_seconds();
  std::vector<std::string> m_secrets;
};

}  // namespace podfit::api
