#include "analysis/unevaluated.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/text.hpp"
#include "model/kinds.hpp"

namespace podfit {
namespace {

constexpr std::string_view k_policies_key = "policies: ";

struct OpenPolicy {
  std::string subject;
  Span at;
  std::vector<std::string> reasons = {};
  std::set<std::size_t> slots = {};
  bool awaits_dry_run = false;
};

std::vector<OpenPolicy> open_policies(std::span<const ObjectOutcome> outcomes) {
  std::vector<OpenPolicy> policies;
  std::map<std::string_view, std::size_t> places;
  for (std::size_t slot = 0; slot < outcomes.size(); ++slot) {
    const auto& workload = outcomes[slot].workload;
    const bool is_answered = workload && workload->dry_run.is_answered;
    const auto add = [&](const Trail& trail) {
      for (const auto& each : trail.unevaluated) {
        const auto [place, is_new] = places.try_emplace(each.subject, policies.size());
        if (is_new) policies.push_back({each.subject, each.at});
        auto& policy = policies[place->second];
        if (std::ranges::count(policy.reasons, each.reason) == 0) policy.reasons.push_back(each.reason);
        policy.slots.insert(slot);
        policy.awaits_dry_run = policy.awaits_dry_run || !is_answered;
      }
    };
    // A dry run sends the pod, and not the object that makes it.
    if (!is_answered || outcomes[slot].applied.manifest["kind"].text() != "Pod") add(outcomes[slot].applied.trail);
    if (!workload || is_answered) continue;
    add(workload->trail);
    for (const auto& role : workload->roles) add(role.trail);
  }
  return policies;
}

std::string objects_in(const std::set<std::size_t>& slots, std::span<const ObjectOutcome> outcomes, std::size_t shown) {
  std::vector<std::string> names;
  names.reserve(slots.size());
  for (const auto slot : slots) names.push_back(name_of(outcomes[slot].applied.manifest).str());
  return abridged(names, shown);
}

Finding policies_note(const std::vector<const OpenPolicy*>& group, std::string_view reason,
                      std::span<const ObjectOutcome> outcomes) {
  Finding note{.rule = "not-evaluated", .severity = Severity::Note, .details = {{}}};
  std::vector<std::string> subjects;
  std::set<std::size_t> slots;
  for (const auto* policy : group) {
    subjects.push_back(policy->subject);
    slots.insert(policy->slots.begin(), policy->slots.end());
    note.details[0].rows.push_back(
        {policy->subject,
         fmt::format("is for {}; {}", objects_in(policy->slots, outcomes, 8), join(policy->reasons, "; "))});
    if (policy->at) note.labels.push_back({policy->at, policy->reasons.front()});
  }
  note.message = fmt::format("{} may act on {}: {}", abridged(subjects, 6), objects_in(slots, outcomes, 2), reason);
  if (std::ranges::any_of(group, &OpenPolicy::awaits_dry_run))
    note.message += "; --live --server-dry-run shows what happens to pods";
  note.key = std::string(k_policies_key).append(reason);
  return note;
}

}  // namespace

std::vector<Finding> unevaluated_policies(std::span<const ObjectOutcome> outcomes) {
  constexpr std::size_t k_most_notes = 5;
  const auto policies = open_policies(outcomes);
  std::vector<std::pair<std::string, std::vector<const OpenPolicy*>>> groups;
  for (const auto& policy : policies) {
    const auto reason = join(policy.reasons, "; ");
    auto group = std::ranges::find_if(groups, [&](const auto& each) { return each.first == reason; });
    (group == groups.end() ? groups.emplace_back(reason, 0) : *group).second.push_back(&policy);
  }
  if (groups.size() > k_most_notes) {
    auto& [reason, rest] = groups[k_most_notes - 1];
    reason = "--verbose says why they are not evaluated";
    for (const auto& more : std::span(groups).subspan(k_most_notes))
      rest.insert(rest.end(), more.second.begin(), more.second.end());
    groups.resize(k_most_notes);
  }
  std::vector<Finding> notes;
  notes.reserve(groups.size());
  for (const auto& [reason, group] : groups) notes.push_back(policies_note(group, reason, outcomes));
  return notes;
}

bool lists_unevaluated_policies(const Finding& finding) { return finding.key.starts_with(k_policies_key); }

}  // namespace podfit
