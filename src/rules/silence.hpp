#pragma once

#include <functional>

#include "analysis/check.hpp"
#include "rules/config.hpp"

namespace podfit {

/// A file's path from the folder of the settings, with forward slashes.
using RelativePath = std::function<std::string(const SourceFile&)>;

/// Gives findings the severities of the settings, and takes out those that are off or ignored. Then it adds findings
/// about the ignores themselves. `is_whole_view` says that a snapshot was given, so that every rule had its chance.
void silence(CheckResult& result, const Config& config, const RelativePath& path_of, bool is_whole_view);

}  // namespace podfit
