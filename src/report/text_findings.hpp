#pragma once

#include "report/report.hpp"

namespace podfit {

/// Findings as a person reads them, where one may stand for a group.
struct Digest {
  std::vector<Finding> blocks;  ///< Predicted failures in full, and then one for each rule that gives advice.
  std::vector<Finding> lines;   ///< One for each rule's notes, with a message alone.
};

Digest digest_of(std::vector<Finding> findings, const ReportOptions& options, bool names_targets);
std::string findings_text(const std::vector<Finding>& findings, const ReportOptions& options, bool names_targets);

}  // namespace podfit
