#include "base/text.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/origins.hpp"
#include "model/kinds.hpp"
#include "report/capacity.hpp"
#include "report/gpu.hpp"
#include "report/gpu_usage.hpp"
#include "report/layers.hpp"
#include "report/outage.hpp"
#include "report/report.hpp"
#include "report/summary.hpp"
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
  const auto has_unsafe_edit = [&](const Finding& finding) {
    return std::ranges::count(repair.rules, finding.rule) > 0 && std::ranges::any_of(finding.fixes, [](const Fix& fix) {
             return !fix.safe && !(fix.diff.empty() && fix.patch.empty());
           });
  };
  if (repair.fixes.empty()) out += "No edit was made.\n";
  if (!repair.fixes.empty() && !repair.is_written)
    out += "No file was changed; --write makes these edits, and then it stands as follows.\n";
  if (!repair.includes_unsafe && std::ranges::any_of(result.findings, has_unsafe_edit))
    out += "--unsafe also takes the fixes that may change how an application behaves.\n";
  return out + '\n';
}

/// What `fix` was asked about and has left comes in full. Other failures and warnings take a line, and other advice is
/// only counted.
std::string leftovers_text(const CheckResult& result, const ReportOptions& options) {
  std::vector<Finding> asked;
  std::vector<Finding> others;
  for (const auto& finding : result.findings) {
    if (std::ranges::count(result.repair->rules, finding.rule) > 0) {
      asked.push_back(finding);
    } else if (finding.severity > Severity::Note || finding.rule == "not-evaluated") {
      others.push_back(finding);
    }
  }
  return findings_text(asked, options, false) + headlines_text(others, options);
}

std::string causes_text(const CheckResult& result, bool colour) {
  std::string out;
  for (const auto& cause : result.causes) out += styled(printable(cause.summary), Style::Bold, colour) + '\n';
  return out.empty() ? out : out + '\n';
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
  std::size_t workloads = 0;
  const auto targets = target_names(result);
  for (std::size_t slot = 0; slot < result.outcomes.size(); ++slot) {
    const auto& outcome = result.outcomes[slot];
    if (!outcome.workload) continue;
    ++workloads;
    if (!options.verbose && lacks_only_nodes(*outcome.workload)) continue;
    rows.push_back({std::string(to_string(outcome.workload->verdict)), name_of(outcome.applied.manifest).str(),
                    progress_text(*outcome.workload)});
    if (result.targets.size() > 1) rows.back().insert(rows.back().begin(), std::string(targets[slot]));
  }
  const bool is_check = result.question == CheckResult::Question::Check;
  const bool lists = !rows.empty() && (options.verbose || (is_check && !result.repair && workloads <= k_most_listed));
  return (lists ? table(rows, 0) + '\n' : "") + styled(summary_line(result), Style::Bold, options.colour) + '\n';
}

}  // namespace

std::string answer_text(const CheckResult& result, const ReportOptions& options) {
  std::string out;
  if (result.capacity) out += capacity_text(*result.capacity, options);
  if (result.outage) out += outage_text(*result.outage, options.verbose);
  if (result.gpu) out += gpu_text(*result.gpu, options);
  if (result.gpu_use) out += gpu_usage_text(*result.gpu_use, options);
  if (result.repair) out += repair_text(result, options.colour);
  if (result.changed == 0) out += "No object differs from the old side.\n\n";
  return out + pruned_text(result, options) + causes_text(result, options.colour);
}

std::string text_report(const CheckResult& result, const ReportOptions& options) {
  auto out = result.repair && !options.verbose ? leftovers_text(result, options)
                                               : findings_text(result.findings, options, result.targets.size() > 1);
  for (const auto& outcome : result.outcomes) {
    if (!outcome.workload) continue;
    if (options.verbose && !outcome.workload->diagnosis.blockers.empty()) out += blocker_grid(outcome);
    if (options.explain && outcome.workload->pod) out += explanation(outcome, options.colour);
  }
  return out + answer_text(result, options) + summary(result, options);
}

}  // namespace podfit
