#pragma once

#include "document/value.hpp"
#include "report/report.hpp"

namespace podfit {

/// Each pool's scheme, and the ledgers of the fullest nodes that share their cards; with `verbose`, of all.
std::string gpu_text(const gpu::Survey& survey, const ReportOptions& options);
/// The members that the JSON report gains.
Value gpu_json(const gpu::Survey& survey);

}  // namespace podfit
