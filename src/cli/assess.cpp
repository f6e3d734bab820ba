#include "cli/assess.hpp"

#include <algorithm>

#include "analysis/delivery_findings.hpp"
#include "analysis/gpu/card_cures.hpp"
#include "analysis/headroom.hpp"
#include "analysis/immutable_fields.hpp"
#include "analysis/incomplete_nodes.hpp"
#include "analysis/node_map.hpp"
#include "cli/measured.hpp"
#include "remedy/describe.hpp"
#include "rules/advise.hpp"
#include "rules/core/table.hpp"
#include "rules/gpu/table.hpp"
#include "rules/silence.hpp"
#include "simulation/ignored_differences.hpp"
#include "source/config_file.hpp"

namespace podfit::cli {

void apply_policy(const Inputs& inputs, CheckResult& result) {
  for (const auto* part : {&inputs.manifests.findings, &inputs.change.findings, &inputs.assumptions}) {
    result.findings.insert(result.findings.end(), part->begin(), part->end());
  }
  silence(
      result, inputs.config, [&](const SourceFile& file) { return path_from_config(inputs.config_path, file); },
      inputs.cluster.nodes().size() > 0);
  for (auto& finding : result.findings) finding.target = inputs.target.name;
  inputs.baseline.subtract_from(result);
  std::ranges::stable_sort(result.findings, std::greater(), [](const Finding& each) {
    return std::pair(each.severity, is_predicted_failure(each.rule));
  });
}

std::shared_ptr<NodeMap> start_node_map(const Inputs& inputs, CheckResult& result) {
  if (!inputs.is_drawn) return {};
  auto map = std::make_shared<NodeMap>(inputs.cluster);
  map->target = inputs.target.name;
  result.node_maps.push_back(map);
  return map;
}

CheckResult assess(Inputs& inputs, std::span<const Value> objects, std::span<const Value> old_side) {
  auto& cluster = inputs.cluster;
  CheckResult result;
  Delivered delivered;
  std::optional<gpu::Arrivals> arrivals;
  {
    const auto before = pool_uses(cluster);
    const auto earlier_pods = cluster.pod_count();
    const auto map = start_node_map(inputs, result);
    const Cluster::Fork fork(cluster);
    delivered = deliver_change(cluster, objects, inputs.settings);
    if (map) map->note_change(cluster);
    result.outcomes = std::move(delivered.outcomes);
    result.findings = predictions(result.outcomes, cluster);
    std::ranges::move(idle_daemon_sets(result.outcomes, cluster.nodes()), std::back_inserter(result.findings));
    const auto& config = inputs.config;
    arrivals.emplace(cluster, earlier_pods, result.outcomes, rules::gpu_limits(config));
    report_headroom(before, cluster, inputs.settings,
                    {config.thresholds_of(rules::k_headroom_exceeded).front().value, inputs.max_utilization}, result);
    if (config.is_on(*find_rule(rules::k_hpa_maximum_unreachable.id)))
      report_hpa_maxima(cluster, inputs.settings, result);
    check_measured_use(inputs, result);
    advise(result, cluster, inputs.settings, inputs.config, false, inputs.measured ? &*inputs.measured : nullptr);
  }
  std::ranges::move(arrivals->findings(cluster, result.outcomes), std::back_inserter(result.findings));
  explain_delivery(*delivered.plan, delivered.blockers, cluster, result);
  std::ranges::move(refused_as_updates(old_side, result.outcomes, *delivered.plan, inputs.settings.delivery, cluster),
                    std::back_inserter(result.findings));
  if (const auto& delivery = inputs.settings.delivery; delivery.respects_ignored)
    std::ranges::move(IgnoredDifferences(delivery.ignore_differences).unread(), std::back_inserter(result.findings));
  advise(result, cluster, inputs.settings, inputs.config, true);
  apply_policy(inputs, result);
  gpu::add_card_cures(*arrivals, cluster, objects, inputs.settings, result);
  return result;
}

void add_fixes(Inputs& inputs, std::span<const Value> objects, CheckResult& result) {
  auto budget = k_quick_search;
  const SearchInput input{inputs.cluster, inputs.settings, objects, result.outcomes};
  auto remedies = find_remedies(input, slots_to_cure(result.findings), budget);
  confirm_in_order(input, remedies, budget);
  attach_fixes(remedies, {objects, inputs.cluster, inputs.rendering()}, result);
  gpu::mark_card_cures(result);
}

}  // namespace podfit::cli
