#include "cli/assess.hpp"
#include "cli/baseline_file.hpp"
#include "cli/dry_run.hpp"
#include "cli/output.hpp"

namespace podfit::cli {

Result<int> check(const Options& options) {
  if (options.server_dry_run && !options.live) return fail("--server-dry-run needs --live");
  Inputs inputs;
  if (auto read = inputs.read(options); !read) return fail(read.error());
  if (auto checked = check_outputs(options, inputs); !checked) return fail(checked.error());
  if (!options.write_baseline.empty()) inputs.baseline = {};
  std::optional<DryRunner> server;
  if (options.server_dry_run) server.emplace(inputs);
  const auto server_status = [&] { return server ? server->status() : Result<>(); };
  auto result = assess(inputs, inputs.change.objects);
  if (auto reached = server_status(); !reached) return fail(reached.error());
  if (!options.write_baseline.empty()) {
    if (auto written = write_baseline(options.write_baseline, result); !written) return fail(written.error());
  }
  if (!options.no_fixes) add_fixes(inputs, inputs.change.objects, result);
  if (auto reached = server_status(); !reached) return fail(reached.error());
  return write_reports(result, inputs, options).map([&] { return exit_status(result, options); });
}

}  // namespace podfit::cli
