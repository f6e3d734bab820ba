#pragma once

#include "report/report.hpp"
#include "usage/load_test.hpp"

namespace podfit {

struct LoadReport {
  usage::LoadTest test;
  std::vector<Finding> findings;
  std::vector<std::string> remarks;  ///< On how memory was measured, or why it was not.
};

std::string load_test_text(const LoadReport& report, const ReportOptions& options);
/// For the formats that all commands share. The test is its `extra`.
CheckResult load_test_result(const LoadReport& report);
/// One line, for showing progress.
std::string load_step_text(const usage::LoadTest& test, const usage::LoadStep& step);

}  // namespace podfit
