#pragma once

#include "report/report.hpp"

namespace podfit {

/// Predicted failures in full, and then advice grouped by rule: one block for each rule, or one line for its notes.
std::string findings_text(std::vector<Finding> findings, const ReportOptions& options, bool names_targets);

}  // namespace podfit
