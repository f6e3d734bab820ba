#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/text.hpp"
#include "model/kinds.hpp"
#include "report/markup.hpp"
#include "report/summary.hpp"
#include "report/terminal.hpp"
#include "report/text_finding.hpp"
#include "report/text_findings.hpp"

namespace podfit {
namespace {

/// GitHub takes 65,536 characters in a comment. The rest is for what a workflow adds.
constexpr std::size_t k_comment_bytes = 60'000;
// No part may crowd out the others.
constexpr std::size_t k_table_bytes = 8'000;
constexpr std::size_t k_answer_bytes = 12'000;
constexpr std::size_t k_block_bytes = 5'000;
constexpr std::size_t k_line_bytes = 400;
/// With more workloads than this, those that run are folded away.
constexpr std::size_t k_most_unfolded = 12;

/// It is escaped here, since what is escaped after the page is laid out would not be counted.
std::string fitted(std::string_view text, std::size_t most_bytes) {
  return truncated(without_workflow_commands(text), most_bytes);
}

std::string_view sign_of(Verdict verdict) {
  if (verdict < Verdict::Unknown) return "❌";
  return verdict == Verdict::Unknown ? "❔" : "✅";
}

std::string_view sign_of(Severity severity) {
  if (severity == Severity::Error) return "❌";
  return severity == Severity::Warning ? "⚠️" : "ℹ️";
}

/// A pass that rests on something unknown is not shown green.
std::string comment_heading(const CheckResult& result, const ReportOptions& options) {
  const bool has_unknown = fails_run(result, {.on = options.gate.on, .on_unknown = true});
  const auto is_failing = [](const ObjectOutcome& each) {
    return each.workload && each.workload->verdict < Verdict::Unknown;
  };
  const bool has_concern =
      std::ranges::any_of(result.outcomes, is_failing) ||
      std::ranges::any_of(result.findings, [](const Finding& each) { return each.severity > Severity::Note; });
  if (fails_run(result, options.gate)) return fmt::format("### ❌ podfit {} failed\n\n", options.command);
  if (is_planned(result)) return "### ⚠️ podfit fix has edits to make\n\n";
  if (has_unknown) return fmt::format("### ❔ podfit {} passed, but could not evaluate all\n\n", options.command);
  if (has_concern) return fmt::format("### ⚠️ podfit {} passed with warnings\n\n", options.command);
  return fmt::format("### ✅ podfit {} passed\n\n", options.command);
}

std::string folded(std::string_view summary, std::string_view body, bool is_open = false) {
  return fmt::format("<details{}><summary>{}</summary>\n\n{}</details>\n\n", is_open ? " open" : "", summary, body);
}

std::string table_cell(std::string_view text) {
  return replace_all(code_span(fitted(printable(text), k_line_bytes)), "|", "\\|");
}

std::string verdict_table(const CheckResult& result, std::span<const std::size_t> slots) {
  if (slots.empty()) return {};
  const bool names_targets = result.targets.size() > 1;
  const auto targets = target_names(result);
  std::string out = names_targets ? "| Verdict | Target | Workload | Pods |\n|---|---|---|---|\n"
                                  : "| Verdict | Workload | Pods |\n|---|---|---|\n";
  for (; !slots.empty() && out.size() < k_table_bytes; slots = slots.subspan(1)) {
    const auto& [applied, workload] = result.outcomes[slots.front()];
    if (!workload) continue;
    out += fmt::format("| {} {} | {}{} | {} |\n", sign_of(workload->verdict), to_string(workload->verdict),
                       names_targets ? table_cell(targets[slots.front()]) + " | " : "",
                       table_cell(name_of(applied.manifest).str()), table_cell(progress_text(*workload)));
  }
  return out + (slots.empty() ? "\n" : fmt::format("\nAnd {}.\n\n", counted(std::ssize(slots), "more workload")));
}

/// The worst first. The summary says all of those that only want a cluster.
std::string verdicts_markdown(const CheckResult& result) {
  std::vector<std::pair<Verdict, std::size_t>> ranked;
  for (std::size_t slot = 0; slot < result.outcomes.size(); ++slot) {
    const auto& workload = result.outcomes[slot].workload;
    if (workload && !lacks_only_nodes(*workload)) ranked.emplace_back(workload->verdict, slot);
  }
  std::ranges::sort(ranked);
  std::vector<std::size_t> shown;
  std::vector<std::size_t> running;
  for (const auto& [verdict, slot] : ranked)
    (verdict == Verdict::Runs && ranked.size() > k_most_unfolded ? running : shown).push_back(slot);
  if (running.empty()) return verdict_table(result, shown);
  return verdict_table(result, shown) + folded(fmt::format("✅ {} will run", counted(std::ssize(running), "workload")),
                                               verdict_table(result, running));
}

/// Its message is the summary, so the blocks start with the excerpts. Diffs are apart, to be coloured.
std::string finding_markdown(Finding finding) {
  const auto fixes = std::exchange(finding.fixes, {});
  const auto text = finding_text(finding, false);
  const auto headline = std::string_view(text).substr(0, text.find('\n'));
  auto body = code_block("text", fitted(std::string_view(text).substr(headline.size()), k_block_bytes));
  for (const auto& fix : fixes) {
    auto bare = fix;
    bare.diff.clear();
    const auto advice = fix_text(bare, &fix == fixes.data() ? "fix" : "or fix", false);
    body += code_block("diff", fitted(advice + diff_text(fix.diff, 0, false), k_block_bytes));
  }
  const auto summary =
      fmt::format("{} <code>{}</code>", sign_of(finding.severity), xml_text(fitted(headline, k_line_bytes)));
  return body.empty() ? "<p>" + summary + "</p>\n\n" : folded(summary, body, finding.severity == Severity::Error);
}

/// As many as fit in `room`, from the first on, and then how many did not.
std::string findings_markdown(const CheckResult& result, const ReportOptions& options, std::size_t room) {
  constexpr std::size_t k_closing_bytes = 200;
  const auto [blocks, lines, sizes] = digest_of(result.findings, options, result.targets.size() > 1);
  std::string notes;
  for (const auto& line : lines) notes += finding_text(line, false);
  if (!notes.empty()) notes = folded("ℹ️ Notes", code_block("text", fitted(notes, k_block_bytes)));
  std::string out;
  auto left = std::reduce(sizes.begin(), sizes.end());
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    const auto part = finding_markdown(blocks[i]);
    if (out.size() + part.size() + notes.size() + k_closing_bytes > room) break;
    out += part;
    left -= sizes[i];
  }
  if (left > 0)
    out += fmt::format("**{} did not fit here.** The other formats have all.\n\n", counted(left, "more finding"));
  return out + notes;
}

}  // namespace

std::string markdown_report(const CheckResult& result, const ReportOptions& options) {
  auto out = comment_heading(result, options);
  if (options.own_text) return out + code_block("text", fitted(options.own_text(), k_comment_bytes / 2));
  const auto summary = fitted(summary_line(result), k_block_bytes / 2);
  // Only a conclusion holds names.
  out += result.conclusion.empty() ? summary + "\n\n" : code_block("text", summary);
  if (result.question == CheckResult::Question::Check || result.question == CheckResult::Question::Why)
    out += verdicts_markdown(result);
  out += code_block("text", fitted(answer_text(result, options), k_answer_bytes));
  out += findings_markdown(result, options, k_comment_bytes - std::min(out.size(), k_comment_bytes));
  out.pop_back();
  return out;
}

}  // namespace podfit
