#include "rules/advise.hpp"

#include <algorithm>

#include "analysis/failures.hpp"
#include "model/kinds.hpp"
#include "rules/cluster/breaks_on_restart.hpp"
#include "simulation/sync_plan.hpp"
#include "workload/controller.hpp"

namespace podfit {
namespace {

/// A container that only the live object has is not the user's, and is left out like an injected one.
std::vector<WrittenContainer> written_containers(const Value& manifest, const Path& spec_path, const Value& pod) {
  std::vector<WrittenContainer> containers;
  for (const std::string list : {"initContainers", "containers"}) {
    const auto written = value_at(manifest, spec_path)[list].items();
    const auto admitted = pod["spec"][list].items();
    for (std::size_t index = 0; index < written.size(); ++index) {
      const auto& name = written[index]["name"];
      const auto twin = std::ranges::find(admitted, name, [](const Value& each) { return each["name"]; });
      if (twin == admitted.end()) continue;
      const bool is_init = list == "initContainers";
      containers.push_back(
          {name.str(), *twin, written[index], spec_path / Path{list, index}, is_init, !is_init || is_sidecar(*twin)});
    }
  }
  return containers;
}

void add_finding(CheckResult& result, const Rule& rule, std::size_t slot, Advice advice) {
  const auto& manifest = result.outcomes[slot].applied.manifest;
  const auto name = name_of(manifest);
  Finding finding{.rule = std::string(rule.id),
                  .severity = advice.severity.value_or(rule.severity),
                  .message = name.str() + ": " + advice.message,
                  .object = name,
                  .details = std::move(advice.details),
                  .help = std::move(advice.help),
                  .slot = slot,
                  .key = std::move(advice.key)};
  for (auto& label : advice.labels) add_label(finding, std::move(label));
  if (finding.labels.empty()) add_label(finding, name_label(manifest));
  if (auto& cure = advice.cure) {
    finding.cure = result.cures.size();
    result.cures.push_back({std::move(cure->title),
                            std::move(cure->risk),
                            Invasiveness::Value,
                            {{slot, std::move(cure->edits), std::move(cure->added)}}});
  }
  result.findings.push_back(std::move(finding));
}

}  // namespace

void advise(CheckResult& result, Cluster& cluster, const SimulationSettings& settings, const Config& config,
            bool is_before) {
  std::vector<const Rule*> active;
  for (const auto& entry : catalogue()) {
    if (entry.rule->check != nullptr && config.is_on(entry) &&
        (entry.rule->scope == Rule::Scope::Policies) == is_before)
      active.push_back(entry.rule);
  }
  if (active.empty()) return;
  const Surroundings around(cluster, result.outcomes, settings);
  for (std::size_t slot = 0; slot < result.outcomes.size(); ++slot) {
    const auto& outcome = result.outcomes[slot];
    if (is_skipped(outcome) || !outcome.applied.refusals.empty() ||
        (outcome.workload && outcome.workload->verdict == Verdict::Invalid))
      continue;
    Subject subject{outcome, around, {}, {}, pod_spec_path_of(outcome.applied.manifest)};
    const auto containers = written_containers(subject.manifest(), subject.pod_spec_path, subject.pod());
    subject.containers = containers;
    for (const auto* rule : active) {
      if (rule->scope == Rule::Scope::Workloads && !subject.pod()) continue;
      subject.thresholds = config.thresholds_of(*rule);
      for (auto& advice : rule->check(subject)) add_finding(result, *rule, slot, std::move(advice));
    }
  }
  if (std::ranges::count(active, "breaks-on-restart", &Rule::id) > 0)
    std::ranges::move(rules::broken_by_pruned_policies(around), std::back_inserter(result.findings));
}

}  // namespace podfit
