#include "remedy/search.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "analysis/delivery_findings.hpp"
#include "rules/catalogue.hpp"

namespace podfit {
namespace {

constexpr std::size_t k_most_parts = 5;
constexpr std::size_t k_enough_remedies = 3;
constexpr std::size_t k_most_ideas = 40;

bool reaches(const Proposal& proposal, const WorkloadOutcome& workload) {
  // The failure that is reported is of the first role that has one.
  if (workload.focus > proposal.role) return true;
  const auto goal = proposal.goal;
  if (goal == Proposal::Goal::NotPending) return workload.verdict != Verdict::Pending;
  const auto* field = goal == Proposal::Goal::WithinQuota ? "hard" : "max";
  const auto is_over = [&](const Refusal& refusal) {
    return std::ranges::count(refusal.bounds, field, &Refusal::Bound::field) > 0;
  };
  return goal == Proposal::Goal::None || std::ranges::none_of(workload.refusals, is_over);
}

std::string shortfall(const Trial& trial) {
  const auto& workload = trial.workload;
  if (!trial.harm.empty()) return "it runs, but " + trial.harm;
  if (workload.verdict == Verdict::Pending) {
    const auto& blockers = workload.diagnosis.blockers;
    return "still pending" + (blockers.empty() ? "" : ": " + blockers.front().causes.front().detail);
  }
  return workload.message.empty() ? "not enough" : fmt::format("{}: {}", to_string(workload.verdict), workload.message);
}

int invasiveness_of(const Remedy& remedy) {
  int sum = remedy.is_safe() ? 0 : 100;
  for (const auto& part : remedy.plan) sum += static_cast<int>(part.invasiveness);
  return sum;
}

/// A breadth-first search over combinations, so that no remedy holds a smaller one.
class Search {
 public:
  Search(Replayer& replayer, const Situation& unedited, std::int64_t budget)
      : m_replayer(replayer), m_unedited(unedited), m_budget(budget) {}

  Remedies run() {
    std::vector<State> level = {{{}, {}, m_unedited.workload}};
    for (std::size_t parts = 1; parts <= k_most_parts && m_found.working.size() < k_enough_remedies; ++parts) {
      for (const auto& state : std::exchange(level, {})) expand(state, level);
    }
    std::ranges::stable_sort(m_found.working, {}, invasiveness_of);
    return std::move(m_found);
  }

 private:
  using Ideas = std::set<std::string>;
  struct State {
    Ideas ideas;
    Plan plan;
    WorkloadOutcome workload;
  };

  void expand(const State& state, std::vector<State>& next) {
    const auto objects = state.plan.empty() ? std::vector<Value>() : edited_objects(m_unedited.objects, state.plan);
    const auto current = state.plan.empty() ? m_unedited.objects : std::span(objects).first(m_unedited.objects.size());
    auto found = propose_fixes({m_unedited.cluster, current, m_unedited.unedited, m_unedited.slot, state.workload});
    if (auto earlier = close_gaps(m_replayer.sync_plan(), m_unedited.slot))
      proposals::propose(found, std::move(*earlier));
    for (const auto& proposal : found) {
      auto ideas = state.ideas;
      const auto is_part = [&](const Ideas& solved) { return std::ranges::includes(ideas, solved); };
      if (!ideas.insert(proposal.id).second || std::ranges::any_of(m_solved, is_part) || m_tried.contains(ideas))
        continue;
      m_found.is_cut_short = m_replayer.work() > m_budget;
      if (m_found.is_cut_short || m_tried.size() >= k_most_ideas) return;

      auto [plan, trial] = least_that_helps(state.plan, proposal);
      const bool helps = reaches(proposal, trial.workload);
      // An idea that does not help here may help in another order, once what hid its effect is cured.
      if (helps) m_tried.insert(ideas);
      if (!needs_fix(trial.workload) && trial.harm.empty()) {
        m_solved.push_back(std::move(ideas));
        m_found.working.push_back({std::move(plan), std::move(trial.workload)});
        continue;
      }
      if (state.plan.empty()) m_found.failed.push_back({plan.back().title, shortfall(trial)});
      if (helps && trial.harm.empty()) next.push_back({std::move(ideas), std::move(plan), std::move(trial.workload)});
    }
  }

  /// The first of the proposal's candidates that reaches its goal and harms nothing, or else its last.
  std::pair<Plan, Trial> least_that_helps(const Plan& before, const Proposal& proposal) {
    const auto attempt = [&](std::size_t index) {
      auto plan = before;
      plan.push_back(proposal.candidate(index));
      const bool explains = index == 0 || index + 1 == proposal.count;
      auto trial = m_replayer.run(m_unedited.slot, plan, explains);
      return std::pair(std::move(plan), std::move(trial));
    };
    const auto is_enough = [&](const Trial& trial) { return reaches(proposal, trial.workload) && trial.harm.empty(); };
    auto best = attempt(0);
    if (is_enough(best.second) || proposal.count == 1) return best;
    best = attempt(proposal.count - 1);
    if (!is_enough(best.second)) return best;
    for (std::size_t too_little = 0, enough = proposal.count - 1; enough - too_little > 1;) {
      const auto middle = (too_little + enough) / 2;
      if (auto tried = attempt(middle); is_enough(tried.second)) {
        best = std::move(tried);
        enough = middle;
      } else {
        too_little = middle;
      }
    }
    if (best.second.workload.verdict == Verdict::Pending)
      best.second = m_replayer.run(m_unedited.slot, best.first, true);
    return best;
  }

  Replayer& m_replayer;
  Situation m_unedited;
  std::int64_t m_budget;
  std::set<Ideas> m_tried;
  std::vector<Ideas> m_solved;
  Remedies m_found;
};

}  // namespace

bool Remedy::is_safe() const {
  return std::ranges::all_of(plan, [](const Candidate& part) { return part.risk.empty(); });
}

bool Remedy::is_in_files() const {
  return std::ranges::any_of(plan, [](const Candidate& part) { return !part.edits.empty(); }) &&
         std::ranges::all_of(plan, [](const Candidate& part) {
           return part.live_edits.empty() && part.nodes.empty() && part.created.empty();
         });
}

bool calls_for_search(const Finding& finding) {
  return finding.slot && (is_predicted_failure(finding.rule) || finding.rule == "injected-extended-resource");
}

std::set<std::size_t> slots_to_cure(const std::vector<Finding>& findings) {
  std::set<std::size_t> slots;
  for (const auto& finding : findings) {
    if (calls_for_search(finding)) slots.insert(*finding.slot);
  }
  return slots;
}

std::map<std::size_t, Remedies> find_remedies(const SearchInput& input, const std::set<std::size_t>& slots,
                                              std::int64_t& budget) {
  std::map<std::size_t, Remedies> found;
  if (slots.empty()) return found;
  const auto& [cluster, settings, objects, unedited] = input;
  Replayer replayer(cluster, settings, objects, unedited, true);
  const auto pods_of = [](const ObjectOutcome& each) {
    return each.workload ? static_cast<std::size_t>(each.workload->scheduled + each.workload->pending) : 0;
  };
  std::size_t all_pods = 0;
  for (const auto& each : unedited) all_pods += std::min(pods_of(each), k_most_pods);
  for (const auto slot : replayer.targets()) {
    if (!slots.contains(slot)) continue;
    // No trial could show that all of its pods run.
    const auto of_others = all_pods - std::min(pods_of(unedited[slot]), k_most_pods);
    if (std::cmp_greater(unedited[slot].workload->desired, most_pods_after(of_others))) {
      found[slot].is_past_pod_limit = true;
      continue;
    }
    found[slot] = Search(replayer, {cluster, objects, unedited, slot, *unedited[slot].workload}, budget).run();
    for (auto& remedy : found[slot].working) remedy.is_in_order = !replayer.is_moved(slot);
  }
  budget -= replayer.work();
  return found;
}

void confirm_in_order(const SearchInput& input, std::map<std::size_t, Remedies>& remedies, std::int64_t budget) {
  if (std::ranges::all_of(
          remedies, [](const auto& entry) { return std::ranges::all_of(entry.second.working, &Remedy::is_in_order); }))
    return;
  Replayer replayer(input.cluster, input.settings, input.objects, input.unedited, false);
  for (const auto slot : replayer.targets()) {
    const auto found = remedies.find(slot);
    if (found == remedies.end()) continue;
    for (auto& remedy : std::exchange(found->second.working, {})) {
      if (!remedy.is_in_order && replayer.work() + replayer.cost_of_run(slot, remedy.plan) <= budget) {
        const auto trial = replayer.run(slot, remedy.plan, false);
        remedy.is_in_order = !needs_fix(trial.workload) && trial.harm.empty();
        if (!remedy.is_in_order) {
          found->second.failed.push_back({remedy.plan.back().title, shortfall(trial)});
          continue;
        }
      }
      found->second.working.push_back(std::move(remedy));
    }
  }
}

}  // namespace podfit
