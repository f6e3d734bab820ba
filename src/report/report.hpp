#pragma once

#include <string>

#include "analysis/check.hpp"

namespace podfit {

struct ReportOptions {
  bool explain = false;
  bool verbose = false;
  bool colour = false;
};

std::string text_report(const CheckResult& result, const ReportOptions& options);
std::string json_report(const CheckResult& result, const ReportOptions& options);

}  // namespace podfit
