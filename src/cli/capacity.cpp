#include "analysis/capacity.hpp"

#include <algorithm>

#include "cli/assess.hpp"
#include "cli/one_cluster.hpp"
#include "cli/targets.hpp"
#include "report/capacity.hpp"
#include "source/top.hpp"

namespace podfit::cli {
namespace {

CheckResult completed(const Inputs& inputs, CheckResult result) {
  result.extra = capacity_json(*result.capacity);
  apply_policy(inputs, result);
  // No rule ran, so nothing shows that an ignore is of no use.
  std::erase_if(result.findings, [](const Finding& each) { return each.rule == "unused-ignore"; });
  return result;
}

Result<int> how_many(Options options) {
  options.live = options.clusters.empty();
  const auto ask = [](Inputs& inputs) {
    std::ranges::for_each(inputs.assumptions, leave_pods_unsaid);
    return how_many_fit(inputs.cluster, inputs.settings, inputs.change.objects).map([&](CheckResult result) {
      start_node_map(inputs, result);
      return completed(inputs, std::move(result));
    });
  };
  return answer_for_targets(options, {.takes_one_target = true, .ask = ask});
}

Result<CheckResult> how_full(Inputs& inputs, const Options& options) {
  auto use = options.top.empty() ? MeasuredUse() : read_top_nodes(options.top);
  if (!use) return fail(use.error());
  if (auto read = inputs.read_cluster(options, {.with_measurements = options.top.empty()}); !read)
    return fail(read.error());
  inputs.drop_admission_assumptions();
  if (options.top.empty()) use = measured_use(inputs.cluster);

  auto survey = survey_capacity(inputs.cluster, inputs.settings, *use, {options.nodes, options.zones, options.pools});
  if (!survey) return fail(survey.error());
  if (const auto& only = options.namespace_name; !only.empty()) {
    auto report = *survey->capacity;
    std::erase_if(report.quotas, [&](const QuotaRoom& each) { return each.namespace_name != only; });
    survey->capacity = std::make_shared<const CapacityReport>(std::move(report));
  }
  return completed(inputs, std::move(*survey));
}

}  // namespace

Result<int> capacity(const Options& options) {
  if (!options.paths.empty() || !options.targets.empty()) return how_many(options);
  if (options.top == "-" && std::ranges::count(options.clusters, "-") > 0)
    return fail("standard input can be read only once");
  return answer_for_cluster(options, [&](Inputs& inputs) { return how_full(inputs, options); });
}

}  // namespace podfit::cli
