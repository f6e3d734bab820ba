#pragma once

#include "analysis/check.hpp"
#include "remedy/file_edits.hpp"
#include "remedy/search.hpp"

namespace podfit {

/// A remedy in words and commands, with no diff. `cluster` names the pods that it deletes.
Fix describe(const Remedy& remedy, const ObjectOutcome& unedited, const Cluster& cluster);

Fix describe_cure(const Candidate& cure);

/// Gives the finding the best three, or else says what was tried.
void attach_remedies(const Remedies& found, Finding& finding, const std::function<Fix(const Remedy&)>& describe_one);

struct FixContext {
  std::span<const Value> objects;
  const Cluster& cluster;
  Rendering rendering;
};

/// Gives each failure its best three fixes, or else says what was tried, and each piece of advice its cure.
void attach_fixes(const std::map<std::size_t, Remedies>& remedies, const FixContext& context, CheckResult& result);

}  // namespace podfit
