#pragma once

#include "analysis/check.hpp"
#include "cli/options.hpp"
#include "source/manifests.hpp"

namespace podfit::cli {

/// Refuses an unknown format, two reports to one place, and a report over an input.
Result<> check_outputs(const Options& options, const Manifests& manifests);
Result<> write_reports(const CheckResult& result, const Options& options);
int exit_status(const CheckResult& result, const Options& options);

}  // namespace podfit::cli
