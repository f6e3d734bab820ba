#pragma once

#include "base/finding.hpp"
#include "usage/observations.hpp"

namespace podfit::gpu {

/// What a load test showed of one of its targets, from the steps in which that ran alone. Memory is in bytes.
struct TestedUse {
  struct Step {
    std::string load;  ///< `concurrency 4, batch 8`.
    std::int64_t peak = 0;
    bool is_held = false;  ///< It ran to its end, and the server did not break.
    bool is_broken = false;
  };

  std::string file;
  std::string target;
  usage::PodName named;                       ///< The workload as the file has it. Both parts may be empty.
  std::optional<ObjectName> workload = {};    ///< If the cluster has it.
  std::optional<std::int64_t> declared = {};  ///< By that.
  std::vector<Step> steps = {};               ///< Those that were measured, in the order that they ran.
  /// The card had other targets too. Its peaks are then the least that it added, and nothing is recommended.
  bool is_among_others = false;
  bool may_miss_peak = false;  ///< The test was cut short, or its source was too slow for its steps.
  std::optional<std::int64_t> idle = {};
  std::optional<std::int64_t> recommended = {};
  std::optional<std::int64_t> peak_together = {};  ///< The card's, with load on all targets.
  std::vector<usage::Gap> gaps = {};

  /// Of those that held; null if none did.
  const Step* fullest() const;
  /// One that broke counts only if none held: a test goes on until the server fails, and no declaration covers that.
  const Step* first_above(std::int64_t bytes) const;
  const Step* first_break() const;
};

/// One for each target, with no `workload` yet.
std::vector<TestedUse> tested_uses(const usage::LoadTestFile& file);

}  // namespace podfit::gpu
