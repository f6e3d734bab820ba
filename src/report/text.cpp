#include "base/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "analysis/origins.hpp"
#include "model/kinds.hpp"
#include "report/capacity.hpp"
#include "report/gpu.hpp"
#include "report/gpu_usage.hpp"
#include "report/layers.hpp"
#include "report/outage.hpp"
#include "report/report.hpp"
#include "report/terminal.hpp"
#include "report/text_finding.hpp"
#include "report/text_findings.hpp"

namespace podfit {
namespace {

using Rows = std::vector<std::vector<std::string>>;

/// With more workloads than this, only the summary counts them.
constexpr std::size_t k_most_listed = 12;

std::string explanation(const ObjectOutcome& outcome, bool colour) {
  const auto& workload = *outcome.workload;
  auto out = fmt::format("{}: its first pod is {}, and gains\n",
                         styled(printable(name_of(outcome.applied.manifest).str()), Style::Bold, colour),
                         workload.pod["status"]["qosClass"].text());
  for (const auto& [path, value] : gains_of(workload.pod)) {
    const auto [actor, chain] = origin_chain(value, "");
    const auto source = value.span() ? fmt::format("{}, {}", actor, to_string(value.span())) : actor;
    out += fmt::format("  {}: {}  {}\n", printable(path), printable(chain),
                       styled('(' + printable(source) + ')', Style::Dim, colour));
  }
  out += layers_text(outcome);
  auto scores = workload.scores;
  std::ranges::stable_sort(scores, std::greater(), &std::pair<Symbol, std::int64_t>::second);
  std::vector<std::string> ranked;
  ranked.reserve(scores.size());
  for (const auto& [node, total] : scores) ranked.push_back(fmt::format("{} {}", node.text(), total));
  if (!ranked.empty()) out += fmt::format("  scores: {}\n", printable(abridged(ranked, 8)));
  return out + '\n';
}

/// Every node against every plugin that turns one down.
std::string blocker_grid(const ObjectOutcome& outcome) {
  const auto& blockers = outcome.workload->diagnosis.blockers;
  Rows rows = {{"node"}};
  for (const auto& blocker : blockers) {
    for (const auto& cause : blocker.causes) {
      if (std::ranges::count(rows[0], cause.plugin) == 0) rows[0].emplace_back(cause.plugin);
    }
  }
  for (const auto& blocker : blockers) {
    std::vector<std::string> row(rows[0].size(), "ok");
    for (const auto& cause : blocker.causes) {
      auto& cell = row[std::ranges::find(rows[0], cause.plugin) - rows[0].begin()];
      if (cause.resource.empty()) {
        cell = "fails";
      } else if (cell == "ok") {
        cell.assign("short of ").append(cause.resource.text());
      } else {
        cell.append(", ").append(cause.resource.text());
      }
    }
    for (const auto node : blocker.nodes) {
      row[0] = node.str();
      rows.push_back(row);
    }
  }
  return fmt::format("{}: nodes against plugins\n{}\n", printable(name_of(outcome.applied.manifest).str()),
                     table(rows, 2));
}

std::string repair_text(const CheckResult& result, bool colour) {
  const auto& repair = *result.repair;
  std::string out;
  for (const auto& fix : repair.fixes) out += fix_text(fix, repair.is_written ? "fixed" : "would fix", colour);
  for (const auto& refusal : repair.refusals) out += fmt::format("  not fixed: {}\n", printable(refusal));
  const auto has_unsafe_edit = [](const Finding& finding) {
    return finding.severity > Severity::Note && std::ranges::any_of(finding.fixes, [](const Fix& fix) {
             return !fix.safe && !(fix.diff.empty() && fix.patch.empty());
           });
  };
  if (repair.fixes.empty()) out += "No edit was made.\n";
  if (!repair.fixes.empty() && !repair.is_written)
    out += "No file was changed; --write makes these edits, and then it stands as follows.\n";
  if (!repair.includes_unsafe && std::ranges::any_of(result.findings, has_unsafe_edit))
    out += "--unsafe also takes the unsafe fixes above.\n";
  return out + '\n';
}

std::string progress(const WorkloadOutcome& workload) {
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
    parts.push_back(fmt::format("at its HPA's maximum of {} {}", most->replicas,
                                most->verdict < Verdict::Unknown ? fmt::format("only {} run", most->running) : fate));
  }
  return join(parts, ", ");
}

/// In its largest unit, rounded down.
std::string age_text(std::int64_t seconds) {
  constexpr std::pair<std::int64_t, std::string_view> k_units[] = {{86'400, "day"}, {3'600, "hour"}, {60, "minute"}};
  for (const auto& [length, unit] : k_units) {
    if (seconds >= (length == 60 ? 1 : 2) * length) return counted(seconds / length, unit);
  }
  return "less than a minute";
}

std::string causes_text(const CheckResult& result, bool colour) {
  std::string out;
  for (const auto& cause : result.causes) out += styled(printable(cause.summary), Style::Bold, colour) + '\n';
  return out.empty() ? out : out + '\n';
}

std::string printable_lines(std::string_view text) {
  std::vector<std::string> lines;
  for (const auto line : split(text, '\n')) lines.push_back(printable(line));
  return join(lines, "\n");
}

/// Nothing for a single target that was checked.
std::string targets_text(const CheckResult& result) {
  using State = TargetSummary::State;
  const auto count = [&](State state) { return std::ranges::count(result.targets, state, &TargetSummary::state); };
  const bool is_check = result.question == CheckResult::Question::Check;
  auto text = is_check && result.targets.size() > 1 && count(State::Checked) > 0
                  ? " in " + counted(count(State::Checked), "target")
                  : "";
  if (count(State::Unchanged) > 0) text += fmt::format("; {} unchanged", counted(count(State::Unchanged), "target"));
  if (count(State::NotEvaluated) > 0)
    text += fmt::format("; {} not evaluated", counted(count(State::NotEvaluated), "target"));
  return text;
}

std::string pruned_text(const CheckResult& result, const ReportOptions& options) {
  std::vector<std::string> names;
  names.reserve(result.pruned.size());
  for (const auto& name : result.pruned) names.push_back(name.str());
  return names.empty() ? ""
                       : fmt::format("The change removes {}.\n\n",
                                     printable(abridged(names, options.verbose ? names.size() : 5)));
}

std::string summary(const CheckResult& result, const ReportOptions& options) {
  Rows rows;
  std::map<Verdict, std::int64_t> verdicts;
  const auto targets = target_names(result);
  for (std::size_t slot = 0; slot < result.outcomes.size(); ++slot) {
    const auto& outcome = result.outcomes[slot];
    if (!outcome.workload) continue;
    ++verdicts[outcome.workload->verdict];
    rows.push_back({std::string(to_string(outcome.workload->verdict)), name_of(outcome.applied.manifest).str(),
                    progress(*outcome.workload)});
    if (result.targets.size() > 1) rows.back().insert(rows.back().begin(), std::string(targets[slot]));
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
  auto line = rows.empty() ? "no workloads in " + counted(std::ssize(result.outcomes), "object")
                           : fmt::format("{}, of {}", join(parts, ", "), counted(std::ssize(rows), "workload"));
  const bool is_check = result.question == CheckResult::Question::Check;
  if (!is_check) line = printable_lines(result.conclusion);
  if (is_check && !result.targets.empty() && result.outcomes.empty() && result.pruned.empty())
    line = "nothing was checked";
  line += targets_text(result);
  parts.clear();
  for (const auto severity : {Severity::Error, Severity::Warning, Severity::Note}) {
    const auto count = std::ranges::count(result.findings, severity, &Finding::severity);
    if (count > 0) parts.push_back(counted(count, to_string(severity)));
  }
  if (result.ignored > 0) parts.push_back(fmt::format("{} ignored", result.ignored));
  if (result.baselined > 0) parts.push_back(fmt::format("{} in the baseline", result.baselined));
  if (result.in_base > 0) parts.push_back(fmt::format("{} also on the old side", result.in_base));
  if (!parts.empty()) line += "; " + join(parts, ", ");
  if (result.skipped_files > 0)
    line += fmt::format("; {} skipped as no manifests", counted(result.skipped_files, "file"));
  if (result.snapshot_age) line += fmt::format("; the snapshot is {} old", age_text(*result.snapshot_age));
  const bool lists = !rows.empty() && (options.verbose || (is_check && rows.size() <= k_most_listed));
  return (lists ? table(rows, 0) + '\n' : "") + styled(line, Style::Bold, options.colour) + '\n';
}

}  // namespace

std::string text_report(const CheckResult& result, const ReportOptions& options) {
  auto out = findings_text(result.findings, options, result.targets.size() > 1);
  for (const auto& outcome : result.outcomes) {
    if (!outcome.workload) continue;
    if (options.verbose && !outcome.workload->diagnosis.blockers.empty()) out += blocker_grid(outcome);
    if (options.explain && outcome.workload->pod) out += explanation(outcome, options.colour);
  }
  if (result.capacity) out += capacity_text(*result.capacity, options);
  if (result.outage) out += outage_text(*result.outage, options.verbose);
  if (result.gpu) out += gpu_text(*result.gpu, options);
  if (result.gpu_use) out += gpu_usage_text(*result.gpu_use, options);
  if (result.repair) out += repair_text(result, options.colour);
  return out + pruned_text(result, options) + causes_text(result, options.colour) + summary(result, options);
}

}  // namespace podfit
