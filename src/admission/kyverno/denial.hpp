#pragma once

#include <map>
#include <string>
#include <vector>

#include "admission/admission.hpp"

namespace podfit::kyverno {

/// What one rule has against an object.
struct Violation {
  std::string message;  ///< Kyverno's.
  std::vector<Refusal::Culprit> culprits = {};
  std::string field = {};  ///< The key at which a pattern failed.
  bool is_error = false;   ///< It blocks only under `failurePolicy: Fail`.
};

/// By the names of policy and rule.
using Violations = std::map<std::string, std::map<std::string, Violation>>;

Refusal denial(const Value& object, std::string_view webhook, const Violations& violations);

}  // namespace podfit::kyverno
