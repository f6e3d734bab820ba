#pragma once

#include "report/report.hpp"

namespace podfit {

/// Findings as a person reads them, where one may stand for a group.
struct Digest {
  /// One for each cause of predicted failures, and then one for each rule that gives advice.
  std::vector<Finding> blocks;
  std::vector<Finding> lines;       ///< One for each rule's notes, with a message alone.
  std::vector<std::int64_t> sizes;  ///< How many findings each block stands for.
};

Digest digest_of(std::vector<Finding> findings, const ReportOptions& options, bool names_targets);
/// One line for each rule, whatever its severity.
std::string headlines_text(std::vector<Finding> findings, const ReportOptions& options);
std::string findings_text(const std::vector<Finding>& findings, const ReportOptions& options, bool names_targets);

}  // namespace podfit
