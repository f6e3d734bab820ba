#pragma once

#include "report/report.hpp"

namespace podfit {

/// With bars if the options have colour, which means a terminal.
std::string capacity_text(const CapacityReport& report, const ReportOptions& options);

/// The members that `capacity` adds to the JSON report.
Value capacity_json(const CapacityReport& report);

}  // namespace podfit
