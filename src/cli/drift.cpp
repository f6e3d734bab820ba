#include "analysis/drift.hpp"

#include "cli/assess.hpp"
#include "cli/baseline_file.hpp"
#include "cli/output.hpp"
#include "model/withheld.hpp"
#include "remedy/describe.hpp"

namespace podfit::cli {

Result<int> drift(const Options& options) {
  Inputs inputs;
  if (auto read = inputs.read(options, Wanted::Purpose::Drift); !read) return fail(read.error());
  if (auto checked = check_outputs(options, inputs); !checked) return fail(checked.error());
  if (!options.write_baseline.empty()) inputs.baseline = {};

  const auto& manifests = inputs.change.objects;
  auto found = find_drift(manifests, inputs.cluster, {inputs.source.namespace_name(), options.verbose});
  auto& result = found.report;
  // Drift assumes nothing of what a snapshot lacks, and names each object that it cannot compare.
  std::erase_if(inputs.assumptions, [](const Finding& each) { return each.rule == "partial-snapshot"; });
  apply_policy(inputs, result);
  for (const auto& manifest : manifests) {
    for (const auto& value : secret_values(manifest)) result.withheld.push_back(value.span());
  }
  if (!options.write_baseline.empty()) {
    if (auto written = write_baseline(options.write_baseline, result); !written) return fail(written.error());
  }
  attach_fixes({}, manifests, inputs.cluster, result);
  return write_reports(result, inputs, options).map([&] {
    return options.fail_on_unknown && found.has_unknowns ? k_findings : exit_status(result, options);
  });
}

}  // namespace podfit::cli
