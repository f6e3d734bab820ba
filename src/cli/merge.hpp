#pragma once

#include <string>
#include <vector>

#include "analysis/check.hpp"

namespace podfit::cli {

struct TargetResult {
  std::string name;
  TargetSummary::State state;
  CheckResult result;
};

/// One result for all, with the target on each finding and the gravest first. There is at least one part.
CheckResult merge(std::vector<TargetResult> parts);

}  // namespace podfit::cli
