#pragma once

#include <string>

#include "analysis/check.hpp"

namespace podfit {

struct ReportOptions {
  bool explain = false;
  bool verbose = false;
  bool colour = false;
};

/// For each outcome, the name of its target; empty if it has none.
inline std::vector<std::string_view> target_names(const CheckResult& result) {
  std::vector<std::string_view> names;
  for (const auto& target : result.targets) names.insert(names.end(), target.outcomes, target.name);
  names.resize(result.outcomes.size());
  return names;
}

std::string text_report(const CheckResult& result, const ReportOptions& options);
std::string json_report(const CheckResult& result, const ReportOptions& options);

}  // namespace podfit
