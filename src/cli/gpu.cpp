#include "report/gpu.hpp"

#include "analysis/gpu/survey.hpp"
#include "cli/assess.hpp"
#include "cli/baseline_file.hpp"
#include "cli/measured.hpp"
#include "cli/output.hpp"
#include "rules/gpu/table.hpp"

namespace podfit::cli {
namespace {

Result<CheckResult> ask_of_gpus(Inputs& inputs, const Options& options) {
  const auto& cluster = inputs.cluster;
  if (cluster.nodes().size() == 0 && !inputs.measured) {
    return fail(cluster.coverage().hides("Node") ? "nodes could not be listed"
                                                 : "the cluster has no nodes; a snapshot must hold its nodes and pods");
  }
  auto result = gpu::survey_gpus(cluster, rules::gpu_limits(inputs.config),
                                 {options.nodes, options.pools, options.namespace_name});
  if (!result) return result;
  result->extra = gpu_json(*result->gpu);
  report_measured_use(inputs, options, *result);

  // These are about admitting pods, and none is admitted here.
  std::erase_if(inputs.assumptions, [](const Finding& each) {
    return each.rule == "partial-snapshot" || each.rule == "assumed-admission-plugins";
  });
  // The command asks for the GPU rules, whichever sets `check` runs.
  inputs.config.sets.emplace("default");
  if (!options.write_baseline.empty()) inputs.baseline = {};
  apply_policy(inputs, *result);
  return result;
}

}  // namespace

Result<int> gpu(const Options& options) {
  Inputs inputs;
  auto result = inputs.read_settings(options, options.clusters.empty())
                    .and_then([&] { return check_outputs(options, inputs); })
                    .and_then([&] { return inputs.read_cluster(options, {.with_devices = true}); })
                    .and_then([&] { return ask_of_gpus(inputs, options); });
  if (!result) return fail(result.error());
  const auto files = seal(*result, inputs);
  if (!options.write_baseline.empty()) {
    if (auto written = write_baseline(options.write_baseline, *result); !written) return fail(written.error());
  }
  return write_reports(*result, options).map([&] { return exit_status(*result, options); });
}

}  // namespace podfit::cli
