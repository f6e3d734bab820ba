#pragma once

#include <functional>

#include "analysis/check.hpp"
#include "cli/inputs.hpp"

namespace podfit::cli {

/// For a question with no manifests, about the snapshot or else the live cluster. Reads the settings, asks, and writes
/// the reports. `ask` reads what it wants of the cluster. Returns the exit status.
Result<int> answer_for_cluster(const Options& options, const std::function<Result<CheckResult>(Inputs&)>& ask);

}  // namespace podfit::cli
