#include "report/text_findings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "analysis/incomplete_nodes.hpp"
#include "base/invoked.hpp"
#include "base/text.hpp"
#include "report/likeness.hpp"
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

/// A target is declared on a line. The columns of one that a template prints many times tell a reader nothing.
std::string short_place_of(const Finding& finding) {
  const auto place = place_of(finding);
  return finding.rule == "not-evaluated" && !finding.object ? place.substr(0, place.rfind(':')) : place;
}

/// `[prod] `, or nothing.
std::string tag_of(const Finding& finding) { return finding.target.empty() ? "" : '[' + finding.target + "] "; }

std::vector<std::string> objects_of(const Group& group, bool names_places) {
  std::vector<std::string> names;
  for (const auto* finding : group) {
    auto subject = finding->object ? finding->object->str() : (names_places ? short_place_of(*finding) : "");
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

bool have_one_edit(const Group& group) {
  return std::ranges::all_of(group, [&](const Finding* each) {
    return !each->fixes.empty() && !each->fixes.front().diff.empty() &&
           each->fixes.front().diff == group.front()->fixes.front().diff;
  });
}

/// Every failure keeps a row, since any one of them may be the reader's.
Finding with_alike_failures(Finding shown, const Group& group) {
  Detail rows;
  for (const auto* finding : group) {
    const auto label = finding->labels.empty() ? "" : finding->labels.front().text;
    rows.rows.push_back({place_of(*finding), finding->message + (label.empty() ? "" : "; " + label)});
  }
  shown.message =
      fmt::format("{}{}: their pods {}, for one reason", tag_of(shown), counted(std::ssize(group), "workload"),
                  shown.rule == "pod-pending" ? "cannot all be scheduled" : "are refused");
  shown.details.insert(shown.details.begin(), {std::move(rows), {"This is the first; --verbose shows each in full."}});
  if (have_one_edit(group)) return shown;
  for (auto& fix : shown.fixes) fix.title.insert(0, "for the first, ");
  return shown;
}

/// Fixes that each work may all count on the same room.
void say_fixes_are_apart(const std::vector<Finding>& findings, Digest& digest) {
  const auto is_cured = [](const Finding& each) {
    return is_predicted_failure(each.rule) && !each.fixes.empty() && each.fixes.front().verified;
  };
  Group cured;
  for (const auto& finding : findings) {
    if (is_cured(finding)) cured.push_back(&finding);
  }
  const auto first = std::ranges::find_if(digest.blocks, is_cured);
  if (cured.size() < 2 || have_one_edit(cured) || first == digest.blocks.end()) return;
  first->help += first->help.empty() ? "" : "; ";
  first->help +=
      "each fix was simulated alone, so two may count on the same room; " + own_command("fix") + " tries them together";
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
  if (is_predicted_failure(shown.rule)) return with_alike_failures(std::move(shown), group);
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

template <class Part>
bool agree_in(const Group& group, Part part_of) {
  return std::ranges::all_of(group, [&](const Finding* each) { return part_of(*each) == part_of(*group.front()); });
}

/// The most that is true of them all.
std::string shared_remark(const Group& group) {
  const auto& first = *group.front();
  if (agree_in(group, remark_of)) return std::string(remark_of(first));
  if (agree_in(group, anonymous_remark_of)) return anonymous_remark_of(first);
  const auto label_of = [](const Finding& each) { return each.labels.empty() ? "" : each.labels.front().text; };
  const std::string summary(find_rule(first.rule)->rule->summary);
  return label_of(first).empty() || !agree_in(group, label_of) ? summary : summary + " (" + label_of(first) + ')';
}

Finding line_of(const Group& group) {
  const auto& first = *group.front();
  const bool has_one_place =
      group.size() == 1 || (!first.object && !first.target.empty() && agree_in(group, short_place_of));
  auto message = group.size() == 1
                     ? tag_of(first) + first.message
                     : fmt::format("{}: {}", abridged(objects_of(group, !has_one_place), 2), shared_remark(group));
  if (has_one_place && !first.labels.empty()) message += " (" + short_place_of(first) + ')';
  // A note about the whole run has no other place for its advice.
  return {.rule = first.rule, .severity = first.severity, .message = message, .help = first.object ? "" : first.help};
}

/// What a finding must share with others of its rule to be shown with them; nothing if it stands alone.
std::optional<std::string> bond_of(const Finding& finding) {
  if (finding.help.starts_with(k_incomplete_nodes)) return finding.help;
  if (is_predicted_failure(finding.rule)) {
    auto cause = failure_cause_of(finding);
    return cause.empty() ? std::nullopt : std::optional(std::move(cause));
  }
  if (std::ranges::count(k_unalike, finding.rule) > 0) return std::nullopt;
  // Each reason for an unknown verdict is worth its own line.
  return std::string(finding.rule == "not-evaluated" ? remark_of(finding) : "");
}

std::vector<Group> groups_of(std::vector<Finding>& findings, const ReportOptions& options, bool names_targets) {
  std::vector<Group> groups;
  std::map<std::tuple<Severity, std::string_view, std::string>, std::size_t> places;
  for (auto& finding : findings) {
    if (!names_targets) finding.target.clear();
    const auto bond = options.verbose ? std::nullopt : bond_of(finding);
    const auto place =
        bond ? places.try_emplace({finding.severity, finding.rule, *bond}, groups.size()).first->second : groups.size();
    if (place == groups.size()) groups.emplace_back();
    groups[place].push_back(&finding);
  }
  return groups;
}

}  // namespace

Digest digest_of(std::vector<Finding> findings, const ReportOptions& options, bool names_targets) {
  const auto groups = groups_of(findings, options, names_targets);
  Digest digest;
  std::set<std::string> diffs;
  for (const auto& group : groups) {
    if (group.front()->severity == Severity::Note && !options.verbose) {
      digest.lines.push_back(line_of(group));
    } else {
      digest.blocks.push_back(block_of(group, diffs));
      digest.sizes.push_back(std::ssize(group));
    }
  }
  say_fixes_are_apart(findings, digest);
  return digest;
}

std::string headlines_text(std::vector<Finding> findings, const ReportOptions& options) {
  std::string out;
  for (const auto& group : groups_of(findings, options, false)) out += finding_text(line_of(group), options.colour);
  return out.empty() ? out : out + '\n';
}

std::string findings_text(const std::vector<Finding>& findings, const ReportOptions& options, bool names_targets) {
  const auto [blocks, lines, sizes] = digest_of(findings, options, names_targets);
  std::string out;
  for (const auto& block : blocks) out += finding_text(block, options.colour) + '\n';
  for (const auto& line : lines) out += finding_text(line, options.colour);
  const auto notes = std::ranges::count(findings, Severity::Note, &Finding::severity);
  if (!lines.empty() && notes > std::ssize(lines)) {
    out += styled(fmt::format("These are {} notes; --verbose (-v) shows each in full.", notes), Style::Dim,
                  options.colour);
    out += '\n';
  }
  return lines.empty() ? out : out + '\n';
}

}  // namespace podfit
