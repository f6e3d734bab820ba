#include "analysis/drift/drift.hpp"

#include "cli/assess.hpp"
#include "cli/targets.hpp"
#include "model/withheld.hpp"
#include "remedy/describe.hpp"

namespace podfit::cli {
namespace {

CheckResult drift_of_target(Inputs& inputs, const Options& options) {
  const auto& manifests = inputs.change.objects;
  const auto& own = inputs.target.namespace_name;
  const DriftSettings settings{
      .namespace_name = options.namespace_name.empty() && !own.empty() ? own : inputs.source.namespace_name(),
      .notes_harmless = options.verbose,
      .delivery = inputs.settings.delivery};
  auto [result, has_unknowns] = find_drift(manifests, inputs.cluster, settings);
  result.has_unknowns = has_unknowns;
  // Drift assumes nothing of what a snapshot lacks, and names each object that it cannot compare.
  std::erase_if(inputs.assumptions, [](const Finding& each) { return each.rule == "partial-snapshot"; });
  apply_policy(inputs, result);
  for (const auto& manifest : manifests) {
    for (const auto& value : secret_values(manifest)) result.withheld.push_back(value.span());
  }
  attach_fixes({}, {manifests, inputs.cluster, inputs.rendering()}, result);
  return std::move(result);
}

}  // namespace

Result<int> drift(const Options& options) {
  return answer_for_targets(options, {.purpose = Wanted::Purpose::Drift,
                                      .ask = [&](Inputs& inputs) { return drift_of_target(inputs, options); }});
}

}  // namespace podfit::cli
