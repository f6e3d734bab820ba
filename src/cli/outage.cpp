#include "report/outage.hpp"

#include <algorithm>

#include "analysis/outage/findings.hpp"
#include "analysis/unevaluated.hpp"
#include "base/invoked.hpp"
#include "cli/assess.hpp"
#include "cli/one_cluster.hpp"
#include "cli/targets.hpp"
#include "remedy/outage_fixes.hpp"
#include "rules/catalogue.hpp"

namespace podfit::cli {
namespace {

using outage::Mode;

outage::Request request_of(const Options& options) {
  if (!options.upgrade.empty())
    return {.mode = Mode::Upgrade, .pools = {options.upgrade}, .surge = static_cast<std::size_t>(options.surge)};
  const auto mode = options.drain ? Mode::Drain : (options.deleted ? Mode::Deletion : Mode::Failure);
  return {mode, options.nodes, options.zones, options.pools};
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
  const auto fixer = options.no_fixes ? outage::Fixer() : outage_fixer(cluster, inputs.settings, inputs.rendering());
  auto result = outage::explain(cluster, player, request.mode, *scenarios, fixer);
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
  if (!options.paths.empty() || !options.targets.empty()) {
    auto with_cluster = options;
    with_cluster.live = options.clusters.empty();
    return answer_for_targets(with_cluster,
                              {.takes_one_target = true, .ask = [&](Inputs& inputs) { return ask(inputs, options); }});
  }
  return answer_for_cluster(options, [&](Inputs& inputs) {
    return inputs.read_cluster(options, {}).and_then([&] { return ask(inputs, options); });
  });
}

}  // namespace podfit::cli
