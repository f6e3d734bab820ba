#pragma once

#include "report/report.hpp"

namespace podfit {

/// "2 of 3 pods, 2 new on a and b". Empty if the verdict says all. It is not printable yet.
std::string progress_text(const WorkloadOutcome& workload);

/// Whether it is unknown only because no nodes were given.
inline bool lacks_only_nodes(const WorkloadOutcome& workload) {
  return workload.verdict == Verdict::Unknown && workload.unknowns.empty();
}

/// Whether it tells of files as `fix` would leave them, and not as they are.
inline bool is_planned(const CheckResult& result) {
  return result.repair && !result.repair->is_written && !result.repair->fixes.empty();
}

/// The last line of a report, which counts verdicts and findings. It is printable, and has a line for each target of a
/// question that concludes for each.
std::string summary_line(const CheckResult& result);

/// Whether it gives exit status 1.
inline bool fails_run(const Finding& finding, const Gate& gate) { return finding.severity >= gate.on; }
bool fails_run(const ObjectOutcome& outcome, const Gate& gate);
bool fails_run(const CheckResult& result, const Gate& gate);

}  // namespace podfit
