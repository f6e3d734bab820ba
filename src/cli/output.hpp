#pragma once

#include <deque>
#include <functional>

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
Result<> write_reports(const CheckResult& result, const Options& options);
/// For a command whose result takes standard output: the text report is `text`, and goes to standard error.
Result<> write_reports_beside(const CheckResult& result, const Options& options,
                              const std::function<std::string(const ReportOptions&)>& text);
/// For a command with a result of its own type. `render` is given a format's name.
Result<> write_rendered(const Options& options,
                        const std::function<std::string(std::string_view, const ReportOptions&)>& render);
int exit_status(const CheckResult& result, const Options& options);

}  // namespace podfit::cli
