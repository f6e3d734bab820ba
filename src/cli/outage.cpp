#include "report/outage.hpp"

#include <algorithm>

#include "analysis/outage/findings.hpp"
#include "analysis/unevaluated.hpp"
#include "base/invoked.hpp"
#include "cli/assess.hpp"
#include "cli/output.hpp"
#include "cli/targets.hpp"
#include "remedy/describe.hpp"
#include "remedy/live_fixes.hpp"
#include "rules/catalogue.hpp"

namespace podfit::cli {
namespace {

using outage::Casualty;
using outage::Mode;

outage::Request request_of(const Options& options) {
  if (!options.upgrade.empty())
    return {.mode = Mode::Upgrade, .pools = {options.upgrade}, .surge = static_cast<std::size_t>(options.surge)};
  const auto mode = options.drain ? Mode::Drain : (options.deleted ? Mode::Deletion : Mode::Failure);
  return {mode, options.nodes, options.zones, options.pools};
}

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

/// Fixes are edits of the files for the workloads that are `in_change`, and kubectl commands for the others.
void search(Inputs& inputs, std::span<const Casualty> casualties, std::span<Finding> findings, bool in_change) {
  auto& cluster = inputs.cluster;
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
    if (each.place) indexes.push_back(inputs.change.indexes[*each.place]);
  }
  if (targets.empty()) return;
  auto settings = inputs.settings;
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
    attach_fixes(remedies, {objects, cluster, {inputs.manifests.editor.get(), indexes}}, found);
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

/// What the change itself fails at is not the outage's, but a scenario says little without it.
std::vector<Finding> apply_change(Inputs& inputs) {
  if (inputs.change.objects.empty()) return {};
  auto findings = predictions(simulate(inputs.cluster, inputs.change.objects, inputs.settings), inputs.cluster);
  std::erase_if(findings,
                [](const Finding& each) { return !is_predicted_failure(each.rule) && each.rule != "not-evaluated"; });
  for (auto& finding : findings) {
    finding.details.push_back({"This is so before any outage; " + own_command("check") + " says more."});
    finding.slot.reset();
  }
  return findings;
}

Result<CheckResult> ask(Inputs& inputs, const Options& options) {
  auto& cluster = inputs.cluster;
  if (cluster.nodes().size() == 0)
    return fail(cluster.coverage().hides("Node") ? "nodes could not be listed" : "the cluster has no nodes to lose");
  if (!cluster.saw("Pod") && !cluster.coverage().hides("Pod") && inputs.change.objects.empty())
    return fail("the snapshot holds no pods; take a whole one with " + own_command("snapshot"));
  const auto request = request_of(options);
  const Cluster::Fork fork(cluster);
  const auto earlier = apply_change(inputs);
  const auto scenarios = outage::find_scenarios(cluster, request);
  if (!scenarios) return fail(scenarios.error());
  outage::Player player(cluster, inputs.settings, request, inputs.change.objects);
  const outage::Fixer fixer = [&](std::span<const Casualty> casualties, std::span<Finding> findings) {
    for (const bool in_change : {true, false}) search(inputs, casualties, findings, in_change);
  };
  auto result = outage::explain(cluster, player, request.mode, *scenarios, options.no_fixes ? outage::Fixer() : fixer);
  result.findings.insert(result.findings.end(), earlier.begin(), earlier.end());
  result.has_unknowns = result.has_unknowns || std::ranges::any_of(earlier, [](const Finding& each) {
                          return each.rule == "not-evaluated" && !lists_unevaluated_policies(each);
                        });
  start_node_map(inputs, result);
  result.extra = outage_json(*result.outage);
  apply_policy(inputs, result);
  return result;
}

}  // namespace

Result<int> outage(const Options& options) {
  const bool is_live = options.clusters.empty();
  if (!options.paths.empty() || !options.targets.empty()) {
    auto with_cluster = options;
    with_cluster.live = is_live;
    return answer_for_targets(with_cluster,
                              {.takes_one_target = true, .ask = [&](Inputs& inputs) { return ask(inputs, options); }});
  }
  Inputs inputs;
  auto result = inputs.read_settings(options, is_live)
                    .and_then([&] { return check_outputs(options, inputs); })
                    .and_then([&] { return inputs.read_cluster(options, {}); })
                    .and_then([&] { return ask(inputs, options); });
  if (!result) return fail(result.error());
  const auto files = seal(*result, inputs);
  return write_reports(*result, options).map([&] { return exit_status(*result, options); });
}

}  // namespace podfit::cli
