#include <algorithm>

#include "cli/inputs.hpp"
#include "cli/output.hpp"
#include "rules/rules.hpp"
#include "simulation/simulation.hpp"

namespace podfit::cli {

Result<int> check(const Options& options) {
  Inputs inputs;
  if (auto read = inputs.read(options); !read) return fail(read.error());
  if (auto checked = check_outputs(options, inputs.manifests); !checked) return fail(checked.error());

  CheckResult result{simulate(inputs.cluster, inputs.change.objects, inputs.settings), {}};
  for (const auto& part : {predictions(result.outcomes, inputs.cluster), run_rules(result.outcomes, inputs.cluster),
                           inputs.manifests.findings, inputs.change.findings, inputs.assumptions}) {
    result.findings.insert(result.findings.end(), part.begin(), part.end());
  }
  std::ranges::stable_sort(result.findings, std::greater(), &Finding::severity);
  return write_reports(result, options).map([&] { return exit_status(result, options); });
}

}  // namespace podfit::cli
