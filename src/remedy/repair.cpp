#include "remedy/repair.hpp"

#include <algorithm>
#include <functional>
#include <set>

#include "model/kinds.hpp"
#include "remedy/describe.hpp"

namespace podfit {
namespace {

constexpr std::int64_t k_budget = 60'000'000;

class Repairer {
 public:
  Repairer(Cluster& cluster, const SimulationSettings& settings, std::span<const Value> objects,
           const Rendering& rendering, bool allows_unsafe)
      : m_cluster(cluster),
        m_settings(settings),
        m_written(objects),
        m_rendering(rendering),
        m_objects(objects.begin(), objects.end()),
        m_allows_unsafe(allows_unsafe),
        m_outcomes(replay(objects, {})) {}

  Repair run(const Assessor& assess) {
    // A round cures a workload and makes none worse, or tries a cure for the only time. So the rounds come to an end.
    for (bool goes_on = true; goes_on;) {
      const auto result = assess(m_objects);
      goes_on = cure_failures(slots_to_cure(result.findings)) || follow_advice(result);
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

  bool follow_advice(const CheckResult& result) {
    std::vector<const Candidate*> cures;
    std::set<std::size_t> taken_slots;
    for (const auto& finding : result.findings) {
      if (!finding.cure || taken_slots.contains(*finding.slot)) continue;
      const auto& cure = result.cures[*finding.cure];
      if ((!cure.risk.empty() && !m_allows_unsafe) ||
          !m_tried_cures.emplace(*finding.slot, finding.rule, finding.key, cure.title).second)
        continue;
      // A proof costs a rendering, so rendered cures are proved together, as they are taken.
      if (m_rendering.editor == nullptr && !can_be_written({cure})) continue;
      taken_slots.insert(*finding.slot);
      cures.push_back(&cure);
    }
    take_cures(cures);
    return !cures.empty();
  }

  /// All at once if they can be, and otherwise by halves.
  void take_cures(std::span<const Candidate* const> cures) {
    if (cures.empty()) return;
    Plan more;
    for (const auto* cure : cures) more.push_back(*cure);
    const auto taken = renders_right(more).and_then([&] { return extend(more, {}); });
    if (taken) {
      for (const auto* cure : cures) {
        auto& fix = m_repair.taken.emplace_back(describe_cure(*cure));
        fix.title.insert(0, subject_of(*cure));
        fix.result = "simulated: nothing fares worse";
      }
    } else if (cures.size() == 1) {
      refuse({subject_of(*cures.front()) + cures.front()->title + ": " + taken.error().message});
    } else {
      take_cures(cures.first(cures.size() / 2));
      take_cures(cures.subspan(cures.size() / 2));
    }
  }

  std::string subject_of(const Candidate& cure) const {
    return name_of(m_objects[cure.edits.front().slot]).str() + ": ";
  }

  bool cure_failures(const std::set<std::size_t>& slots) {
    auto budget = k_budget;
    const auto remedies = find_remedies({m_cluster, m_settings, m_objects, m_outcomes}, slots, budget);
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
      if (remedy.is_in_files() && can_be_written(remedy.plan)) choices.push_back({slot, &remedy});
    }
    return choices;
  }

  /// Edits of one source bear on each other, so all that were taken are proved again with `more`.
  Result<> renders_right(const Plan& more) const {
    if (m_rendering.editor == nullptr) return {};
    auto plan = m_repair.plan;
    plan.insert(plan.end(), more.begin(), more.end());
    return m_rendering.editor->edit(m_rendering.edits_of(plan)).map([](const std::vector<EditedFile>&) {});
  }

  void refuse(const Error& error) {
    if (std::ranges::count(m_repair.refused, error.message, &Error::message) == 0) m_repair.refused.push_back(error);
  }

  /// Tries the objects that `more` edits, with the edits that they have had already.
  bool can_be_written(const Plan& more) {
    if (m_rendering.editor != nullptr)
      return renders_right(more).map_error([&](const Error& error) { refuse(error); }).has_value();
    Candidate together{};
    for (const auto& part : more) {
      for (const auto& edit : part.edits) {
        if (edit.slot >= m_written.size()) continue;
        if (std::ranges::count(together.edits, edit.slot, &ManifestEdit::slot) == 0)
          together.edits.push_back({edit.slot, m_edits_of[edit.slot]});
        together.edits.push_back(edit);
      }
    }
    for (const auto& [file, edits] : file_edits(m_written, {together})) {
      const auto hunks = splice_hunks(*file, edits, 0);
      if (hunks) continue;
      refuse(hunks.error());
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
    Plan more;
    std::vector<std::size_t> cured;
    std::vector<Fix> fixes;
    for (const auto& [slot, remedy] : choices) {
      more.insert(more.end(), remedy->plan.begin(), remedy->plan.end());
      cured.push_back(slot);
      // The replay below is in the change's own order.
      fixes.push_back(describe({remedy->plan, remedy->result}, m_outcomes[slot], m_cluster));
      fixes.back().title.insert(0, name_of(m_objects[slot]).str() + ": ");
    }
    if (!renders_right(more) || !extend(more, cured)) return false;
    std::ranges::move(fixes, std::back_inserter(m_repair.taken));
    return true;
  }

  /// Keeps `more` if, with the whole change replayed, the workloads in `cured` need no fix and nothing is worse.
  Result<> extend(const Plan& more, std::span<const std::size_t> cured) {
    auto plan = m_repair.plan;
    plan.insert(plan.end(), more.begin(), more.end());
    auto objects = edited_objects(m_written, plan);
    auto outcomes = replay(objects, plan);
    if (std::ranges::any_of(cured, [&](std::size_t slot) { return needs_fix(*outcomes[slot].workload); }))
      return fail("it would still not run");
    for (std::size_t slot = 0; slot < outcomes.size(); ++slot) {
      const auto& refusals = outcomes[slot].applied.refusals;
      if (slot < m_outcomes.size() ? !is_worse(m_outcomes[slot], outcomes[slot]) : refusals.empty()) continue;
      return fail(refusals.empty() ? name_of(objects[slot]).str() + " would fare worse"
                                   : "Kubernetes would refuse it: " + refusals.front().message);
    }
    for (const auto& part : more) {
      for (const auto& edit : part.edits) std::ranges::copy(edit.edits, std::back_inserter(m_edits_of[edit.slot]));
    }
    m_repair.plan = std::move(plan);
    m_objects = std::move(objects);
    m_outcomes = std::move(outcomes);
    return {};
  }

  Cluster& m_cluster;
  const SimulationSettings& m_settings;
  std::span<const Value> m_written;
  Rendering m_rendering;
  std::vector<Value> m_objects;
  bool m_allows_unsafe;
  std::vector<ObjectOutcome> m_outcomes;
  std::set<std::size_t> m_touched;
  std::map<std::size_t, std::vector<Edit>> m_edits_of;
  std::set<std::tuple<std::size_t, std::string, std::string, std::string>> m_tried_cures;
  Repair m_repair;
};

}  // namespace

Repair repair(Cluster& cluster, const SimulationSettings& settings, std::span<const Value> objects,
              const Rendering& rendering, bool allows_unsafe, const Assessor& assess) {
  return Repairer(cluster, settings, objects, rendering, allows_unsafe).run(assess);
}

}  // namespace podfit
