#include "analysis/capacity.hpp"

#include <algorithm>

#include "cli/assess.hpp"
#include "cli/output.hpp"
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
    return how_many_fit(inputs.cluster, inputs.settings, inputs.change.objects).map([&](CheckResult result) {
      start_node_map(inputs, result);
      return completed(inputs, std::move(result));
    });
  };
  return answer_for_targets(options, {.takes_one_target = true, .ask = ask});
}

Result<int> how_full(const Options& options) {
  if (options.top == "-" && std::ranges::count(options.clusters, "-") > 0)
    return fail("standard input can be read only once");
  Inputs inputs;
  if (auto read = inputs.read_settings(options, options.clusters.empty()); !read) return fail(read.error());
  if (auto checked = check_outputs(options, inputs); !checked) return fail(checked.error());
  auto use = options.top.empty() ? MeasuredUse() : read_top_nodes(options.top);
  if (!use) return fail(use.error());
  if (auto read = inputs.read_cluster(options, {.with_measurements = options.top.empty()}); !read)
    return fail(read.error());
  // These are about admitting pods, and none is admitted here.
  std::erase_if(inputs.assumptions, [](const Finding& each) {
    return each.rule == "partial-snapshot" || each.rule == "assumed-admission-plugins";
  });
  if (options.top.empty()) use = measured_use(inputs.cluster);

  auto survey = survey_capacity(inputs.cluster, inputs.settings, *use, {options.nodes, options.zones, options.pools});
  if (!survey) return fail(survey.error());
  if (const auto& only = options.namespace_name; !only.empty()) {
    auto report = *survey->capacity;
    std::erase_if(report.quotas, [&](const QuotaRoom& each) { return each.namespace_name != only; });
    survey->capacity = std::make_shared<const CapacityReport>(std::move(report));
  }
  auto result = completed(inputs, std::move(*survey));
  const auto files = seal(result, inputs);
  return write_reports(result, options).map([&] { return exit_status(result, options); });
}

}  // namespace

Result<int> capacity(const Options& options) {
  return options.paths.empty() && options.targets.empty() ? how_full(options) : how_many(options);
}

}  // namespace podfit::cli
