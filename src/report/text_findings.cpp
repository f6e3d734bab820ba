#include "report/text_findings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "report/terminal.hpp"
#include "report/text_finding.hpp"
#include "rules/catalogue.hpp"

namespace podfit {
namespace {

using Group = std::vector<const Finding*>;

constexpr std::size_t k_most_rows = 8;

/// One finding of these rules cannot stand for the others, since each has evidence of its own.
constexpr std::string_view k_unalike[] = {"config-not-found",
                                          "consequential-default",
                                          "container-cannot-start",
                                          "container-crashes",
                                          "container-oom-killed",
                                          "drain-blocked",
                                          "dry-run-differs",
                                          "headroom-exceeded",
                                          "hpa-maximum-unreachable",
                                          "scales-up",
                                          "image-pull-failed",
                                          "live-drift",
                                          "outage-unrecoverable",
                                          "pod-evicted",
                                          "pod-failed",
                                          "pod-not-ready",
                                          "preempts-pods",
                                          "rollout-stalled"};

std::string place_of(const Finding& finding) {
  return finding.labels.empty() ? "" : to_string(finding.labels.front().span);
}

/// The message without the object that it starts with.
std::string_view remark_of(const Finding& finding) {
  const std::string_view message = finding.message;
  const auto lead = finding.object ? finding.object->str() + ": " : "";
  return message.starts_with(lead) ? message.substr(lead.size()) : message;
}

/// `[prod] `, or nothing.
std::string tag_of(const Finding& finding) { return finding.target.empty() ? "" : '[' + finding.target + "] "; }

std::vector<std::string> objects_of(const Group& group) {
  std::vector<std::string> names;
  for (const auto* finding : group) {
    auto subject = finding->object ? finding->object->str() : place_of(*finding);
    if (subject.empty() && finding->rule.starts_with("gpu-"))
      subject = finding->key.empty() ? "the nodes in no pool" : "pool " + finding->key;
    auto name = std::string(trim(tag_of(*finding) + subject));
    if (names.empty() || names.back() != name) names.push_back(std::move(name));
  }
  return names;
}

/// The same edit of a rendered object may be shown once as a diff and once as a patch, so that is known by its title.
bool is_among(const std::set<std::string>& printed, const Finding& finding) {
  const auto& fix = finding.fixes.front();
  return printed.contains(fix.patch.empty() ? fix.diff : finding.target + fix.title);
}

/// The first finding in full stands for the others, which take a row each. A cure whose diff is among `diffs`, those
/// that were printed before, is not printed again.
Finding block_of(const Group& group, std::set<std::string>& diffs) {
  auto shown = *group.front();
  if (group.size() == 1 && shown.cure && !shown.fixes.empty() && is_among(diffs, shown)) {
    shown.help = "a fix above cures this too: " + shown.fixes.front().title;
    shown.fixes.clear();
  }
  for (auto& fix : shown.fixes) {
    if (!fix.diff.empty() && !diffs.insert(fix.diff).second && fix.patch.empty()) {
      fix.diff.clear();
      fix.title += ", as above";
      continue;
    }
    if (!shown.cure) diffs.insert(shown.target + fix.title);
  }

  shown.message.insert(0, tag_of(shown));
  if (group.size() == 1) return shown;
  shown.message = fmt::format("{} ({} times)", find_rule(shown.rule)->rule->summary, group.size());
  Detail rows;
  for (const auto* finding : std::span(group).first(std::min(group.size(), k_most_rows)))
    rows.rows.push_back({place_of(*finding), tag_of(*finding) + finding->message});
  if (group.size() > k_most_rows)
    rows.rows.push_back({fmt::format("and {} more", group.size() - k_most_rows), "--verbose shows them all"});
  shown.details.insert(shown.details.begin(), std::move(rows));
  for (auto& fix : shown.fixes) fix.title.insert(0, "for the first, ");
  return shown;
}

Finding line_of(const Group& group) {
  const auto& first = *group.front();
  const bool is_alike =
      std::ranges::all_of(group, [&](const Finding* each) { return remark_of(*each) == remark_of(first); });
  auto message = group.size() == 1 ? tag_of(first) + first.message
                                   : fmt::format("{}: {}", abridged(objects_of(group), 2),
                                                 is_alike ? remark_of(first) : find_rule(first.rule)->rule->summary);
  if (group.size() == 1 && !first.labels.empty()) message += " (" + place_of(first) + ')';
  // A note about the whole run has no other place for its advice.
  return {.rule = first.rule, .severity = first.severity, .message = message, .help = first.object ? "" : first.help};
}

}  // namespace

Digest digest_of(std::vector<Finding> findings, const ReportOptions& options, bool names_targets) {
  for (auto& finding : findings) {
    if (!names_targets) finding.target.clear();
  }
  std::vector<Group> groups;
  std::map<std::tuple<Severity, std::string_view, std::string_view>, std::size_t> places;
  for (const auto& finding : findings) {
    const bool stands_alone =
        options.verbose || is_predicted_failure(finding.rule) || std::ranges::count(k_unalike, finding.rule) > 0;
    // Each reason for an unknown verdict is worth its own line.
    const auto reason = finding.rule == "not-evaluated" ? remark_of(finding) : "";
    const auto place = stands_alone
                           ? groups.size()
                           : places.try_emplace({finding.severity, finding.rule, reason}, groups.size()).first->second;
    if (place == groups.size()) groups.emplace_back();
    groups[place].push_back(&finding);
  }
  Digest digest;
  std::set<std::string> diffs;
  for (const auto& group : groups) {
    if (group.front()->severity == Severity::Note && !options.verbose) {
      digest.lines.push_back(line_of(group));
    } else {
      digest.blocks.push_back(block_of(group, diffs));
    }
  }
  return digest;
}

std::string findings_text(const std::vector<Finding>& findings, const ReportOptions& options, bool names_targets) {
  const auto [blocks, lines] = digest_of(findings, options, names_targets);
  std::string out;
  for (const auto& block : blocks) out += finding_text(block, options.colour) + '\n';
  for (const auto& line : lines) out += finding_text(line, options.colour);
  return lines.empty() ? out : out + '\n';
}

}  // namespace podfit
