#pragma once

#include <span>
#include <string>
#include <vector>

#include "analysis/guardrails/guardrail.hpp"
#include "base/result.hpp"

namespace podfit::cli {

/// Writes the guardrails' files, and lists the objects among them in the folder's kustomization. It removes no file and
/// no entry. Without `overwrites`, it writes nothing if a file is there with other content. Returns the paths written.
Result<std::vector<std::string>> write_guardrails(const std::string& folder,
                                                  std::span<const guardrails::Guardrail> guardrails, bool overwrites);

}  // namespace podfit::cli
