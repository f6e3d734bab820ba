#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/result.hpp"
#include "source/api/client.hpp"
#include "source/api/connection.hpp"

namespace podfit::api {

/// What the process finds around it.
struct Surroundings {
  std::function<std::string(const char*)> variable;  ///< Empty if it is not set.
  std::string account_folder;                        ///< Where a pod has its ServiceAccount.

  static Surroundings actual();
};

/// Finds the context that kubectl would use, or else the pod's own account. No error holds a credential.
Result<Connection> load_connection(const ClientOptions& options, const Surroundings& surroundings);
/// Reads the kubeconfig and nothing else. There are none if it cannot be read.
std::vector<std::string> context_names(const ClientOptions& options, const Surroundings& surroundings);

}  // namespace podfit::api
