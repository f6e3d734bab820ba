#include "cli/merge.hpp"

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "rules/catalogue.hpp"

namespace podfit::cli {
namespace {

bool is_of_settings(const Finding& finding) { return finding.rule == "unused-ignore" && !finding.slot; }

/// An ignore of the settings is unused only if no target uses it, and one that did not run might.
void settle_unused_ignores(std::vector<TargetResult>& parts) {
  std::map<std::uint32_t, std::size_t> counts;
  for (const auto& part : parts) {
    for (const auto& finding : part.result.findings) {
      if (is_of_settings(finding)) ++counts[finding.labels.front().span.begin];
    }
  }
  for (auto& part : parts) {
    std::erase_if(part.result.findings, [&](const Finding& finding) {
      return is_of_settings(finding) &&
             (&part != &parts.front() || counts[finding.labels.front().span.begin] < parts.size());
    });
  }
}

/// The lists of a question's own are joined, and each item names its target.
Value with_extra(Value all, const TargetResult& part) {
  for (const auto& [key, list] : part.result.extra.members()) {
    std::vector<Value> items(all[key].items().begin(), all[key].items().end());
    for (const auto& item : list.items())
      items.push_back(part.name.empty() ? item : item.with("target", Value::string(part.name)));
    all = all.with(key, list.is_array() ? Value::array(std::move(items)) : list);
  }
  return all;
}

}  // namespace

CheckResult merge(std::vector<TargetResult> parts) {
  settle_unused_ignores(parts);
  CheckResult all;
  std::vector<std::string> conclusions;
  for (auto& part : parts) {
    auto& result = part.result;
    for (auto& finding : result.findings) {
      if (finding.slot) *finding.slot += all.outcomes.size();
      if (finding.cure) *finding.cure += all.cures.size();
      finding.target = is_of_settings(finding) ? "" : part.name;
      all.findings.push_back(std::move(finding));
    }
    all.targets.push_back({part.name, part.state, result.outcomes.size(), result.snapshot_age});
    std::ranges::move(result.outcomes, std::back_inserter(all.outcomes));
    std::ranges::move(result.cures, std::back_inserter(all.cures));
    std::ranges::move(result.pruned, std::back_inserter(all.pruned));
    std::ranges::move(result.node_maps, std::back_inserter(all.node_maps));
    all.ignored += result.ignored;
    all.baselined += result.baselined;
    all.in_base += result.in_base;
    if (result.changed) all.changed = all.changed.value_or(0) + *result.changed;
    all.skipped_files += result.skipped_files;
    all.has_unknowns = all.has_unknowns || result.has_unknowns;
    all.extra = with_extra(all.extra, part);
    if (result.question != CheckResult::Question::Check) all.question = result.question;
    if (result.capacity) all.capacity = std::move(result.capacity);
    if (result.outage) all.outage = std::move(result.outage);
    if (result.repair) all.repair = std::move(result.repair);
    if (!result.conclusion.empty())
      conclusions.push_back((parts.size() > 1 ? part.name + ": " : "") + result.conclusion);
    // The oldest snapshot speaks for the run.
    if (result.snapshot_age > all.snapshot_age || (!all.snapshot_age && all.coverage.server_version.empty())) {
      all.snapshot_age = result.snapshot_age;
      all.coverage = std::move(result.coverage);
    }
  }
  // A target with no old side to compare may have changed.
  const auto is_uncompared = [](const TargetResult& part) {
    return part.state != TargetSummary::State::Unchanged && !part.result.changed;
  };
  if (std::ranges::any_of(parts, is_uncompared)) all.changed.reset();
  all.conclusion = join(conclusions, "\n");
  std::ranges::stable_sort(all.findings, std::greater(), [](const Finding& each) {
    return std::pair(each.severity, is_predicted_failure(each.rule));
  });
  return all;
}

}  // namespace podfit::cli
