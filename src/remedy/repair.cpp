#include "remedy/repair.hpp"

#include <algorithm>
#include <functional>
#include <set>

#include "model/kinds.hpp"
#include "remedy/describe.hpp"
#include "remedy/file_edits.hpp"

namespace podfit {
namespace {

constexpr std::int64_t k_budget = 60'000'000;

class Repairer {
 public:
  Repairer(Cluster& cluster, const SimulationSettings& settings, std::span<const Value> objects, bool allows_unsafe)
      : m_cluster(cluster),
        m_settings(settings),
        m_written(objects),
        m_objects(objects.begin(), objects.end()),
        m_allows_unsafe(allows_unsafe),
        m_outcomes(replay(objects, {})) {}

  Repair run() {
    // Each round cures a workload and makes none worse, so the rounds come to an end.
    while (round()) {
    }
    return std::move(m_repair);
  }

 private:
  struct Choice {
    std::size_t slot;
    const Remedy* remedy;
  };

  std::vector<ObjectOutcome> replay(std::span<const Value> objects, const Plan& plan) const {
    const Cluster::Fork fork(m_cluster);
    std::vector<PodId> deleted;
    for (const auto& part : plan) deleted.insert(deleted.end(), part.deleted_pods.begin(), part.deleted_pods.end());
    return simulate(m_cluster, objects, m_settings, deleted);
  }

  bool round() {
    const auto remedies = find_remedies(m_cluster, m_settings, m_objects, m_outcomes, k_budget);
    std::vector<std::vector<Choice>> options;
    for (const auto& [slot, found] : remedies) {
      if (auto choices = usable(slot, found); !choices.empty()) options.push_back(std::move(choices));
    }
    // One replay usually settles them all.
    std::vector<Choice> firsts;
    m_touched.clear();
    for (const auto& choices : options) {
      if (is_untouched(choices.front())) touch(firsts.emplace_back(choices.front()));
    }
    if (firsts.size() > 1 && take(firsts)) return true;

    m_touched.clear();
    for (const auto& choices : options) {
      for (const auto& choice : choices) {
        if (!is_untouched(choice) || !needs_fix(*m_outcomes[choice.slot].workload)) break;
        if (take({&choice, 1})) touch(choice);
      }
    }
    return !m_touched.empty();
  }

  std::vector<Choice> usable(std::size_t slot, const Remedies& found) {
    std::vector<Choice> choices;
    for (const auto& remedy : found.working) {
      // Where a safe cure lies outside the files, no risky edit of them should stand in for it.
      if (!remedy.is_safe() && (!m_allows_unsafe || found.working.front().is_safe())) break;
      if (remedy.is_in_files() && can_be_written(remedy)) choices.push_back({slot, &remedy});
    }
    return choices;
  }

  bool can_be_written(const Remedy& remedy) {
    auto plan = m_repair.plan;

    plan.insert(plan.end(), remedy.plan.begin(), remedy.plan.end());
    const auto is_edited_now = [&](const ObjectEdits& object) {
      return std::ranges::any_of(remedy.plan, [&](const Candidate& part) {
        return std::ranges::any_of(
            part.edits, [&](const ManifestEdit& edit) { return m_objects[edit.slot].span() == object.object; });
      });
    };
    for (auto& [file, edits] : file_edits(m_written, plan)) {
      std::erase_if(edits, std::not_fn(is_edited_now));
      const auto hunks = splice_hunks(*file, edits, 0);
      if (hunks) continue;
      if (std::ranges::count(m_repair.refused, hunks.error().message, &Error::message) == 0)
        m_repair.refused.push_back(hunks.error());
      return false;
    }
    return true;
  }

  /// An edit's path is good only for the object as the search saw it.
  bool is_untouched(const Choice& choice) const {
    return std::ranges::all_of(choice.remedy->plan, [&](const Candidate& part) {
      return std::ranges::none_of(part.edits, [&](const ManifestEdit& edit) { return m_touched.contains(edit.slot); });
    });
  }

  void touch(const Choice& choice) {
    for (const auto& part : choice.remedy->plan) {
      for (const auto& edit : part.edits) m_touched.insert(edit.slot);
    }
  }

  bool take(std::span<const Choice> choices) {
    auto plan = m_repair.plan;
    for (const auto& choice : choices) plan.insert(plan.end(), choice.remedy->plan.begin(), choice.remedy->plan.end());
    auto objects = edited_objects(m_written, plan);
    auto outcomes = replay(objects, plan);
    if (std::ranges::any_of(choices, [&](const Choice& choice) { return needs_fix(*outcomes[choice.slot].workload); }))
      return false;
    for (std::size_t slot = 0; slot < m_outcomes.size(); ++slot) {
      if (is_worse(m_outcomes[slot], outcomes[slot])) return false;
    }
    for (const auto& [slot, remedy] : choices) {
      auto fix = describe(*remedy, m_outcomes[slot], m_cluster);
      fix.title.insert(0, name_of(objects[slot]).str() + ": ");
      m_repair.taken.push_back(std::move(fix));
    }
    m_repair.plan = std::move(plan);
    m_objects = std::move(objects);
    m_outcomes = std::move(outcomes);
    return true;
  }

  Cluster& m_cluster;
  const SimulationSettings& m_settings;
  std::span<const Value> m_written;
  std::vector<Value> m_objects;
  bool m_allows_unsafe;
  std::vector<ObjectOutcome> m_outcomes;
  std::set<std::size_t> m_touched;
  Repair m_repair;
};

}  // namespace

Repair repair(Cluster& cluster, const SimulationSettings& settings, std::span<const Value> objects,
              bool allows_unsafe) {
  return Repairer(cluster, settings, objects, allows_unsafe).run();
}

}  // namespace podfit
