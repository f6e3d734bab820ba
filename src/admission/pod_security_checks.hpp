#pragma once

#include <string>
#include <vector>

#include "document/value.hpp"

namespace podfit {

enum class SecurityLevel { Privileged, Baseline, Restricted };

/// One Pod Security check that a pod fails.
struct SecurityViolation {
  std::string reason;
  std::string detail;
  Value at;  ///< The first value at fault, or the name of the container that lacks one.
};

/// In the order of Kubernetes' message. `minor` picks the standards of Kubernetes 1.`minor`.
std::vector<SecurityViolation> security_violations(const Value& pod, SecurityLevel level, int minor);

}  // namespace podfit
