#pragma once

#include "report/report.hpp"

namespace podfit {

/// Empty if no source of measurements was named.
std::string gpu_usage_text(const gpu::Measurements& measurements, const ReportOptions& options);

/// The members `pods` and `usage` of the JSON report.
Value gpu_usage_json(const gpu::Measurements& measurements);

}  // namespace podfit
