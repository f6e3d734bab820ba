#include "remedy/outage_fixes.hpp"

#include <algorithm>

#include "remedy/describe.hpp"
#include "remedy/live_fixes.hpp"

namespace podfit {
namespace {

using outage::Casualty;

/// Makes the stuck replacements look as they would to `why` during the outage.
void age_replacements(Cluster& cluster, const Casualty& casualty) {
  for (const auto pod : casualty.workload.pods) {
    if (!cluster.pod(pod).is_unplaced()) continue;
    cluster.update_pod(pod, [&](Pod& changed) {
      changed.created = std::min(changed.created, k_simulated_epoch - 1);
      changed.reported = Symbol(casualty.outcome.workload ? casualty.outcome.workload->message : "");
    });
  }
}

/// For those that are in the change, or else for the others.
void fix_casualties(Cluster& cluster, SimulationSettings settings, const Rendering& change,
                    std::span<const Casualty> casualties, std::span<Finding> findings, bool in_change) {
  const Cluster::Fork fork(cluster);
  CheckResult found;
  std::vector<Finding*> targets;
  std::vector<why::LiveWorkload> workloads;
  std::vector<Value> objects;
  std::vector<std::size_t> indexes;
  for (std::size_t i = 0; i < casualties.size(); ++i) {
    const auto& each = casualties[i];
    age_replacements(cluster, each);
    if (each.place.has_value() != in_change) continue;
    found.findings.emplace_back(findings[i]).slot = targets.size();
    found.outcomes.push_back(each.outcome);
    targets.push_back(&findings[i]);
    workloads.push_back(each.workload);
    objects.push_back(each.outcome.applied.manifest);
    if (each.place) indexes.push_back(change.indexes[*each.place]);
  }
  if (targets.empty()) return;
  settings.delivery = {};
  const auto replay = in_change ? why::Replay{objects, {}} : why::Replay::prepare(cluster, workloads, settings);
  std::vector<ObjectOutcome> unedited;
  {
    const Cluster::Fork trial(cluster);
    unedited = simulate(cluster, replay.objects, settings);
  }
  const SearchInput input{cluster, settings, replay.objects, unedited};
  if (in_change) {
    auto budget = k_quick_search;
    auto remedies = find_remedies(input, slots_to_cure(found.findings), budget);
    confirm_in_order(input, remedies, budget);
    attach_fixes(remedies, {objects, cluster, {change.editor, indexes}}, found);
  } else {
    attach_live_fixes(input, replay, workloads, found);
  }
  for (std::size_t i = 0; i < targets.size(); ++i) {
    auto& finding = *targets[i] = std::move(found.findings[i]);
    for (auto& fix : finding.fixes) {
      // The pods that it would delete exist only in the simulation.
      std::erase_if(fix.commands, [](const std::string& each) { return each.starts_with("kubectl delete pod"); });
      // It was tried on the cluster as the outage leaves it, and not on the cluster as it is.
      constexpr std::string_view k_count_ends = " pods run";
      if (const auto end = fix.result.find(k_count_ends); end != std::string::npos)
        fix.result.replace(0, end + k_count_ends.size(), "simulated during the outage: its pods come back");
    }
  }
}

}  // namespace

outage::Fixer outage_fixer(Cluster& cluster, const SimulationSettings& settings, Rendering change) {
  return [&cluster, &settings, change](std::span<const Casualty> casualties, std::span<Finding> findings) {
    for (const bool in_change : {true, false})
      fix_casualties(cluster, settings, change, casualties, findings, in_change);
  };
}

}  // namespace podfit
