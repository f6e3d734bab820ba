#include "rules/advise.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/failures.hpp"
#include "model/kinds.hpp"
#include "rules/cluster/breaks_on_restart.hpp"
#include "simulation/sync_plan.hpp"
#include "workload/controller.hpp"

namespace podfit {
namespace {

/// A container that only the live object has is not the user's, and is left out like an injected one.
std::vector<WrittenContainer> written_containers(const Value& manifest, const PodSite& site, const Value& pod) {
  std::vector<WrittenContainer> containers;
  for (const std::string_view list : {"initContainers", "containers"}) {
    for (const auto& admitted : pod["spec"][list].items()) {
      auto path = site.holder ? Path() : site.container(manifest, admitted["name"].text());
      if (path.empty()) continue;
      const auto& written = value_at(manifest, path);
      const bool is_init = list == "initContainers";
      containers.push_back(
          {admitted["name"].str(), admitted, written, std::move(path), is_init, !is_init || is_sidecar(admitted)});
    }
  }
  return containers;
}

/// The outcome as if the workload had only this role.
ObjectOutcome of_role(ObjectOutcome outcome, std::size_t index) {
  auto& workload = *outcome.workload;
  const auto& role = workload.roles[index];
  workload.focus = index;
  workload.pod = role.pod;
  workload.desired = role.desired;
  workload.scheduled = std::min(workload.scheduled, role.running);
  return outcome;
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

/// Whether the two are made from one written template, as a LeaderWorkerSet's leader and workers may be.
bool share_template(const RoleOutcome& a, const RoleOutcome& b) {
  return !a.site.spec.empty() && to_string(a.site.spec) == to_string(b.site.spec);
}

/// Asks the rules that are about pods, of the outcome's pod.
void advise_on_pods(std::span<const CatalogueEntry* const> active, const ObjectOutcome& outcome,
                    const Surroundings& around, const Config& config, std::size_t slot, CheckResult& result) {
  const auto& workload = *outcome.workload;
  const auto site = site_of(outcome.applied.manifest, workload);
  const auto containers = written_containers(outcome.applied.manifest, site, workload.pod);
  const auto is_alike = [&](const RoleOutcome& each) { return share_template(each, workload.roles.front()); };
  const bool is_one_of_several = workload.roles.size() > 1 && !std::ranges::all_of(workload.roles, is_alike);
  const auto role = is_one_of_several ? workload.roles[workload.focus].name : "";
  const bool is_written_here = !site.holder && !site.spec.empty();
  for (const auto* entry : active) {
    const auto& rule = *entry->rule;
    // A borrowed template is judged in the object that holds it.
    if (rule.scope != Rule::Scope::Workloads || (!is_written_here && entry->set != "core")) continue;
    for (auto& advice : rule.check({outcome, around, config.thresholds_of(rule), containers, site.spec})) {
      if (!role.empty()) advice.message += fmt::format(" ({})", role);
      if (!role.empty()) advice.key = role + '/' + advice.key;
      add_finding(result, rule, slot, std::move(advice));
    }
  }
}

}  // namespace

void advise(CheckResult& result, Cluster& cluster, const SimulationSettings& settings, const Config& config,
            bool is_before, const usage::Observations* measured) {
  std::vector<const CatalogueEntry*> active;
  for (const auto& entry : catalogue()) {
    if (entry.rule->check != nullptr && config.is_on(entry) &&
        (entry.rule->scope == Rule::Scope::Policies) == is_before)
      active.push_back(&entry);
  }
  if (active.empty()) return;
  Surroundings around(cluster, result.outcomes, settings);
  around.measured = measured;
  for (std::size_t slot = 0; slot < result.outcomes.size(); ++slot) {
    const auto& outcome = result.outcomes[slot];
    if (is_skipped(outcome) || !outcome.applied.refusals.empty() ||
        (outcome.workload && outcome.workload->verdict == Verdict::Invalid))
      continue;
    const auto roles = outcome.workload ? outcome.workload->roles.size() : 0;
    if (roles > 1) {
      const auto& all = outcome.workload->roles;
      for (std::size_t index = 0; index < roles; ++index) {
        if (index == 0 || !share_template(all[index], all.front()))
          advise_on_pods(active, of_role(outcome, index), around, config, slot, result);
      }
    } else if (outcome.workload && outcome.workload->pod) {
      advise_on_pods(active, outcome, around, config, slot, result);
    }
    for (const auto* entry : active) {
      const auto& rule = *entry->rule;
      if (rule.scope == Rule::Scope::Workloads) continue;
      for (auto& advice : rule.check({outcome, around, config.thresholds_of(rule), {}, {}}))
        add_finding(result, rule, slot, std::move(advice));
    }
  }
  if (std::ranges::any_of(active, [](const CatalogueEntry* each) { return each->rule->id == "breaks-on-restart"; }))
    std::ranges::move(rules::broken_by_pruned_policies(around), std::back_inserter(result.findings));
}

}  // namespace podfit
