#pragma once

#include <string>

#include "analysis/check.hpp"
#include "base/result.hpp"

namespace podfit::cli {

/// Saves the findings as a baseline. What is written is accepted, in this run too.
Result<> write_baseline(const std::string& path, CheckResult& result);

}  // namespace podfit::cli
