#include <fmt/core.h>

#include <algorithm>

#include "analysis/why/attribution.hpp"
#include "analysis/why/complaints.hpp"
#include "analysis/why/replay.hpp"
#include "analysis/why/symptoms.hpp"
#include "analysis/why/why.hpp"
#include "base/text.hpp"
#include "model/kinds.hpp"

namespace podfit::why {
namespace {

std::vector<RootCause> group_by_cause(std::span<const Share> shares, const std::vector<Finding>& findings) {
  std::map<std::tuple<std::size_t, std::string_view, std::string_view>, const Share*> by_finding;
  for (const auto& share : shares) by_finding[{share.slot, share.rule, share.key}] = &share;
  std::map<std::string, RootCause> groups;
  std::set<std::pair<std::string_view, std::size_t>> counted_slots;
  for (std::size_t index = 0; index < findings.size(); ++index) {
    const auto& finding = findings[index];
    const auto* share = finding.slot ? find_in(by_finding, {*finding.slot, finding.rule, finding.key}) : nullptr;
    if (share == nullptr) continue;
    auto& group = groups[(*share)->cause];
    group.pods += (*share)->pods;
    group.findings.push_back(index);
    if (counted_slots.emplace((*share)->cause, *finding.slot).second) group.workloads.push_back(*finding.object);
  }
  std::vector<RootCause> causes;
  for (auto& [cause, group] : groups) {
    const auto& first = group.workloads.front();
    auto who =
        fmt::format("{} of {}", counted(group.pods, "pod"),
                    group.workloads.size() == 1 ? first.str() : counted(std::ssize(group.workloads), "workload"));
    if (group.workloads.size() == 1 && first.kind == "Pod") who = first.str();
    group.cause = cause;
    group.summary = fmt::format("{}, {}from {}", who, group.pods == 1 ? "" : "all ", cause);
    causes.push_back(std::move(group));
  }
  std::ranges::stable_sort(causes, std::greater(), &RootCause::pods);
  return causes;
}

std::string all_is_well(const Scope& scope, const CheckResult& result) {
  const auto& outcomes = result.outcomes;
  if (scope.name.empty()) {
    return fmt::format("{} in the {}",
                       result.has_unknowns ? "nothing that podfit can see is stuck" : "nothing is stuck",
                       scope.namespace_name.empty() ? "cluster" : "namespace " + scope.namespace_name);
  }
  std::int64_t placed = 0;
  std::int64_t desired = 0;
  for (const auto& outcome : outcomes) {
    placed += outcome.workload->scheduled;
    desired += outcome.workload->desired;
  }
  const auto name = outcomes.size() == 1 ? name_of(outcomes.front().applied.manifest).str() : scope.name;
  if (outcomes.size() == 1 && outcomes.front().applied.manifest["spec"]["suspend"].is_true())
    return name + " is suspended, so it makes no pods";
  if (result.has_unknowns)
    return fmt::format("{} shows no trouble that podfit can see, with {} on a node", name, counted(placed, "pod"));
  if (desired == 0 && placed == 0) return name + " shows no trouble: it wants no pods now";
  return fmt::format("{} shows no trouble: {} of {} pods have a node", name, placed, desired);
}

}  // namespace

void note_blind_spots(const Cluster& cluster, const Scope& scope, std::span<const LiveWorkload> workloads,
                      CheckResult& result) {
  auto hidden = hidden_owner_kinds(cluster, scope.namespace_name);
  if (!scope.name.empty()) {
    const auto is_unseen = [](const LiveWorkload& each) { return !each.object && each.focus.empty(); };
    if (std::ranges::none_of(workloads, is_unseen)) return;
  }
  if (hidden.empty()) return;
  result.has_unknowns = true;
  result.findings.push_back(
      {.rule = "not-evaluated",
       .severity = Severity::Note,
       .message = fmt::format("pods that were never created cannot be seen, since {} could not be listed",
                              abridged(hidden, hidden.size()))});
}

void conclude(std::span<const Share> shares, const Scope& scope, CheckResult& result) {
  result.causes = group_by_cause(shares, result.findings);
  std::vector<bool> has_findings(result.outcomes.size());
  std::int64_t troubled = 0;
  for (const auto& finding : result.findings) {
    if (!finding.slot || has_findings[*finding.slot]) continue;
    has_findings[*finding.slot] = true;
    ++troubled;
  }
  // Settings may silence a finding, but its workload is no less stuck.
  for (std::size_t slot = 0; slot < has_findings.size(); ++slot) {
    const auto& workload = result.outcomes[slot].workload;
    if (has_findings[slot] || !workload || workload->verdict >= Verdict::Unknown) continue;
    has_findings[slot] = true;
    ++troubled;
  }
  result.conclusion = troubled == 0 ? all_is_well(scope, result) : counted(troubled, "workload") + " in trouble";
  if (!result.causes.empty()) result.conclusion += ", from " + counted(std::ssize(result.causes), "cause");
  for (std::size_t slot = 0; slot < has_findings.size() && scope.name.empty(); ++slot) {
    if (!has_findings[slot]) result.outcomes[slot].workload.reset();
  }
}

std::string first_evidence(const Cluster& cluster, const Scope& scope) {
  constexpr std::size_t k_most_workloads = 5;
  constexpr std::size_t k_most_rows = 4;
  const Events events(cluster, scope.namespace_name);
  std::string text;
  std::size_t shown = 0;
  for (const auto& workload : find_workloads(cluster, scope).value_or(std::vector<LiveWorkload>())) {
    std::vector<std::string> lines;
    if (const auto stuck = stuck_pod(cluster, workload)) {
      const auto& pod = cluster.pod(*stuck);

      lines.push_back(fmt::format("pod {} is Pending. {}", pod.name, scheduler_sentence(pod.reported.text())));
      auto rows = attribute(text_of(cluster, *stuck), cluster, {}).differences;
      // An added device says more than a default for CPU. Webhooks have not been read yet, so nobody is guessed at.
      std::erase_if(rows,
                    [](const Detail::Row& row) { return row.text.find("something unknown") != std::string::npos; });
      std::ranges::stable_partition(rows,
                                    [](const Detail::Row& row) { return row.subject.find('/') != std::string::npos; });
      for (const auto& row : std::span(rows).first(std::min(rows.size(), k_most_rows)))
        lines.push_back(row.subject + ": " + row.text);
    }
    for (const auto id : workload.pods) {
      const auto pod = lines.empty() && !is_waiting(cluster, id) ? text_of(cluster, id) : Value();
      for (const auto& symptom : pod ? symptoms_of(pod, cluster, events) : std::vector<Symptom>()) {
        if (!symptom.over_since && !symptom.starting_since) lines.push_back(symptom.headline);
      }
    }
    if (auto refusal = reported_refusal(cluster, events, workload).message; !refusal.empty())
      lines.push_back(std::move(refusal));
    if (!lines.empty() && ++shown <= k_most_workloads)
      text += fmt::format("  {}: {}\n", workload.name.str(), join(lines, "\n    "));
  }
  if (shown > k_most_workloads) text += fmt::format("  and {} more\n", shown - k_most_workloads);
  return text.empty() ? text : fmt::format("So far, from the namespace {} alone:\n{}\n", scope.namespace_name, text);
}

}  // namespace podfit::why
