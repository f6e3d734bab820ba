#include "report/gpu.hpp"

#include "analysis/gpu/survey.hpp"
#include "cli/assess.hpp"
#include "cli/measured.hpp"
#include "cli/one_cluster.hpp"
#include "rules/gpu/table.hpp"

namespace podfit::cli {
namespace {

Result<CheckResult> ask_of_gpus(Inputs& inputs, const Options& options) {
  if (auto read = inputs.read_cluster(options, {.with_devices = true}); !read) return fail(read.error());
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

  inputs.drop_admission_assumptions();
  // The command asks for the GPU rules, whichever sets `check` runs.
  inputs.config.sets.emplace("default");
  if (!options.write_baseline.empty()) inputs.baseline = {};
  apply_policy(inputs, *result);
  return result;
}

}  // namespace

Result<int> gpu(const Options& options) {
  return answer_for_cluster(options, [&](Inputs& inputs) { return ask_of_gpus(inputs, options); });
}

}  // namespace podfit::cli
