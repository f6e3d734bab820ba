#include "cli/assess.hpp"

#include <algorithm>

#include "remedy/describe.hpp"
#include "rules/rules.hpp"

namespace podfit::cli {

CheckResult assess(Inputs& inputs, std::span<const Value> objects, bool with_fixes) {
  // About two seconds of search: check should answer at once, however much is wrong.
  constexpr std::int64_t k_budget = 2'000'000;
  auto& cluster = inputs.cluster;
  CheckResult result;
  {
    const Cluster::Fork fork(cluster);
    result.outcomes = simulate(cluster, objects, inputs.settings);
    for (const auto& part : {predictions(result.outcomes, cluster), run_rules(result.outcomes, cluster),
                             inputs.manifests.findings, inputs.change.findings, inputs.assumptions}) {
      result.findings.insert(result.findings.end(), part.begin(), part.end());
    }
  }
  std::ranges::stable_sort(result.findings, std::greater(), &Finding::severity);
  if (with_fixes)
    attach_fixes(find_remedies(cluster, inputs.settings, objects, result.outcomes, k_budget), objects, cluster, result);
  return result;
}

}  // namespace podfit::cli
