#include "cli/one_cluster.hpp"

#include "cli/baseline_file.hpp"
#include "cli/output.hpp"

namespace podfit::cli {

Result<int> answer_for_cluster(const Options& options, const std::function<Result<CheckResult>(Inputs&)>& ask) {
  Inputs inputs;
  auto result = inputs.read_settings(options, options.clusters.empty())
                    .and_then([&] { return check_outputs(options, inputs); })
                    .and_then([&] { return ask(inputs); });
  if (!result) return fail(result.error());
  const auto files = seal(*result, inputs);
  if (!options.write_baseline.empty()) {
    if (auto written = write_baseline(options.write_baseline, *result); !written) return fail(written.error());
  }
  return write_reports(*result, options).map([&] { return exit_status(*result, options); });
}

}  // namespace podfit::cli
