#pragma once

#include <deque>
#include <functional>
#include <map>

#include "analysis/check.hpp"
#include "cli/inputs.hpp"
#include "cli/options.hpp"
#include "report/report.hpp"

namespace podfit::cli {

/// What `-o` takes.
std::vector<std::string> format_names();
/// Refuses an unknown format, two reports to one place, and a report over an input.
Result<> check_outputs(const Options& options, const Inputs& inputs);
/// Makes a result ready to be shown: says how the cluster of `inputs` was read, adds the other half of each rendered
/// value's origin, and takes out what a snapshot withholds. Its labels may then point into the files that are returned.
[[nodiscard]] std::deque<SourceFile> seal(CheckResult& result, const Inputs& inputs);

/// Of a command whose answer is more than a `CheckResult` holds.
struct OwnReports {
  std::string_view command = {};
  /// These take the place of the common ones of their names.
  std::map<std::string_view, std::function<std::string(const ReportOptions&)>> formats = {};
  bool prints_manifests = false;  ///< So its text report goes to standard error.
};

/// Whether a report for programs takes standard output, in place of a command's diff or manifests.
bool prints_data(const Options& options);
Result<> write_reports(const CheckResult& result, const Options& options, const OwnReports& own = {});
int exit_status(const CheckResult& result, const Options& options);

}  // namespace podfit::cli
