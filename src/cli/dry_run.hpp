#pragma once

#include <map>
#include <optional>
#include <string>

#include "admission/server_answer.hpp"
#include "cli/inputs.hpp"

namespace podfit::cli {

/// Sends the pods of a simulation through the live server's admission, each distinct one once.
class DryRunner {
 public:
  /// Hooks itself into `inputs.settings`, so it must outlive their use. The cluster is as it was read.
  explicit DryRunner(Inputs& inputs);
  DryRunner(const DryRunner&) = delete;
  DryRunner& operator=(const DryRunner&) = delete;

  /// A simulation cannot fail, so a server that could not be reached is reported here, afterwards.
  Result<> status() const;

 private:
  /// The live objects that decide what admission does in one namespace, by `Kind name`.
  using Policies = std::map<std::string, Value>;

  void admit(const Value& submitted, const Cluster& cluster, Admitted& admitted);
  /// The first object that admission reads for this pod and that is not as the server has it; empty if none.
  std::string altered_policy(const Value& pod, const Cluster& cluster) const;
  void find_altered_extension(const Value& manifest);

  api::Client& m_client;
  std::map<std::string, Policies, std::less<>> m_policies;
  std::string m_altered_extension;  ///< A webhook or a policy engine's rule that the change adds or edits.
  std::map<std::string, ServerAnswer> m_answers;
  std::optional<Error> m_error;
};

}  // namespace podfit::cli
