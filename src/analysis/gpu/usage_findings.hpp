#pragma once

#include "analysis/gpu/measurements.hpp"

namespace podfit::gpu {

struct UsageLimits {
  double overdeclared_ratio = 0;  ///< Of the declaration to the recommendation.
  double saturated_percent = 0;   ///< Of the time.
};

/// A finding, and the declaration that would cure it.
struct UsageFinding {
  Finding finding;
  const MeasuredWorkload* workload = nullptr;  ///< Set if there is one to recommend.
  bool is_of_new_pods = false;                 ///< Of a card: the change has a part in it.
};

/// They point into `measurements`.
std::vector<UsageFinding> usage_findings(const Measurements& measurements, const UsageLimits& limits);

/// The recommendation as edits of `object`, the workload as it is written or live. With none, it is only words.
Candidate redeclaration(const Cluster& cluster, const MeasuredWorkload& workload, const Value& object,
                        std::size_t slot);

/// Adds those findings that are about the change's workloads, with their cures. `cluster` is as the change left it.
void check_against_use(const Cluster& cluster, const Measurements& measurements, const UsageLimits& limits,
                       CheckResult& result);

/// `40%` and `7 days`, for what was measured.
std::string share_text(double share);
std::string span_text(double seconds);

}  // namespace podfit::gpu
