#include "report/summary.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "report/terminal.hpp"

namespace podfit {
namespace {

/// In its largest unit, rounded down.
std::string age_text(std::int64_t seconds) {
  constexpr std::pair<std::int64_t, std::string_view> k_units[] = {{86'400, "day"}, {3'600, "hour"}, {60, "minute"}};
  for (const auto& [length, unit] : k_units) {
    if (seconds >= (length == 60 ? 1 : 2) * length) return counted(seconds / length, unit);
  }
  return "less than a minute";
}

/// Nothing but `remark`, which is about those that were checked, for a single such target.
std::string targets_text(const CheckResult& result, const std::string& remark) {
  using State = TargetSummary::State;
  const auto count = [&](State state) { return std::ranges::count(result.targets, state, &TargetSummary::state); };
  const bool is_check = result.question == CheckResult::Question::Check;
  auto text = is_check && result.targets.size() > 1 && count(State::Checked) > 0
                  ? " in " + counted(count(State::Checked), "target")
                  : "";
  text += remark;
  if (count(State::Unchanged) > 0) text += fmt::format("; {} unchanged", counted(count(State::Unchanged), "target"));
  if (count(State::NotEvaluated) > 0)
    text += fmt::format("; {} not evaluated", counted(count(State::NotEvaluated), "target"));
  return text;
}

/// So that a run with no cluster does not read as a failure.
std::string offline_text(const CheckResult& result, std::int64_t workloads) {
  const auto count = std::ranges::count_if(
      result.outcomes, [](const ObjectOutcome& each) { return each.workload && lacks_only_nodes(*each.workload); });
  if (count == 0) return {};
  const auto subject = count < workloads ? std::to_string(count) : (count == 1 ? "it" : "all");
  return fmt::format(": {} passed validation and offline admission, and scheduling needs a cluster", subject);
}

}  // namespace

std::string progress_text(const WorkloadOutcome& workload) {
  if (workload.verdict == Verdict::Invalid || workload.verdict == Verdict::Unknown) return {};
  if (workload.verdict == Verdict::Rejected && workload.desired == 0) return {};
  std::vector<std::string> parts = {fmt::format("{} of {} pods", workload.updated_pods, workload.desired)};
  if (workload.is_unchanged) parts.emplace_back("unchanged");
  if (workload.old_pods > 0)
    parts.push_back(fmt::format("{} not replaced ({})", counted(workload.old_pods, "old pod"), workload.strategy));
  if (workload.old_pods == 0 && workload.strategy == "paused") parts.emplace_back("paused");
  std::vector<std::string> nodes;
  nodes.reserve(workload.placements.size());
  for (const auto& placement : workload.placements) nodes.push_back(placement.node.str());
  std::ranges::sort(nodes);
  nodes.erase(std::ranges::unique(nodes).begin(), nodes.end());
  if (!nodes.empty()) parts.push_back(fmt::format("{} new on {}", workload.scheduled, abridged(nodes)));
  if (const auto& most = workload.at_maximum) {
    const auto* fate = most->verdict == Verdict::Runs
                           ? "all fit"
                           : (most->verdict == Verdict::ScalesUp ? "it needs new nodes" : "it is unknown");
    parts.push_back(fmt::format("at its autoscaler's maximum of {} {}", most->replicas,
                                most->verdict < Verdict::Unknown ? fmt::format("only {} run", most->running) : fate));
  }
  return join(parts, ", ");
}

std::string summary_line(const CheckResult& result) {
  std::int64_t workloads = 0;
  std::map<Verdict, std::int64_t> verdicts;
  for (const auto& outcome : result.outcomes) {
    if (!outcome.workload) continue;
    ++workloads;
    ++verdicts[outcome.workload->verdict];
  }
  std::vector<std::string> parts;
  for (const auto verdict :
       {Verdict::Unknown, Verdict::Invalid, Verdict::Pending, Verdict::Rejected, Verdict::ScalesUp, Verdict::Runs}) {
    const auto count = verdicts[verdict];
    if (count > 0)
      parts.push_back(fmt::format("{} {}", count,
                                  verdict == Verdict::Runs
                                      ? "will run"
                                      : (verdict == Verdict::ScalesUp ? "will run on new nodes" : to_string(verdict))));
  }
  auto line = workloads == 0 ? "no workloads in " + counted(std::ssize(result.outcomes), "object")
                             : fmt::format("{}, of {}", join(parts, ", "), counted(workloads, "workload"));
  const bool is_check = result.question == CheckResult::Question::Check;
  if (!is_check || !result.conclusion.empty()) line = printable_lines(result.conclusion);
  if (is_check && !result.targets.empty() && result.outcomes.empty() && result.pruned.empty())
    line = "nothing was checked";
  line += targets_text(result, is_check && result.conclusion.empty() ? offline_text(result, workloads) : "");
  if (is_planned(result)) line.insert(0, "with the edits, which are not written: ");
  parts.clear();
  for (const auto severity : {Severity::Error, Severity::Warning, Severity::Note}) {
    const auto count = std::ranges::count(result.findings, severity, &Finding::severity);
    if (count > 0) parts.push_back(counted(count, to_string(severity)));
  }
  if (result.ignored > 0) parts.push_back(fmt::format("{} ignored", result.ignored));
  if (result.baselined > 0) parts.push_back(fmt::format("{} in the baseline", result.baselined));
  if (result.in_base > 0) parts.push_back(counted(result.in_base, "finding") + " not shown that the old side has too");
  if (!parts.empty()) line += "; " + join(parts, ", ");
  if (result.skipped_files > 0)
    line += fmt::format("; {} skipped as no manifests", counted(result.skipped_files, "file"));
  if (result.snapshot_age) line += fmt::format("; the snapshot is {} old", age_text(*result.snapshot_age));
  return line;
}

bool fails_run(const ObjectOutcome& outcome, const Gate& gate) {
  return gate.on_unknown && outcome.workload && outcome.workload->verdict == Verdict::Unknown;
}

bool fails_run(const CheckResult& result, const Gate& gate) {
  const auto fails = [&](const auto& each) { return fails_run(each, gate); };
  return std::ranges::any_of(result.findings, fails) || std::ranges::any_of(result.outcomes, fails) ||
         (gate.on_unknown && result.has_unknowns);
}

}  // namespace podfit
