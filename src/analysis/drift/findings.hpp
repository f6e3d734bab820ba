#pragma once

#include <span>
#include <string>
#include <vector>

#include "analysis/check.hpp"
#include "analysis/drift/difference.hpp"

namespace podfit {

/// A finding about the manifest of `result.outcomes[slot]`. `text` follows the object's name.
Finding& add_finding(CheckResult& result, std::size_t slot, std::string rule, Severity severity, std::string_view text);

/// Adds one finding for each class of an object's differences, and returns them as the JSON report lists them.
std::vector<Value> report_differences(std::size_t slot, const Compared& object, std::span<const Difference> differences,
                                      bool notes_harmless, CheckResult& result);

/// Reports the defaults that pods get from LimitRanges and that the manifests never wrote. In `result.outcomes`, `old`
/// is each manifest's live object. `differences` has an entry for each outcome, in which the defaults are sorted anew.
void report_limit_range_defaults(const Cluster& cluster, std::span<std::vector<Difference>> differences,
                                 CheckResult& result);

}  // namespace podfit
