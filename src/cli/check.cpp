#include "cli/assess.hpp"
#include "cli/output.hpp"

namespace podfit::cli {

Result<int> check(const Options& options) {
  Inputs inputs;
  if (auto read = inputs.read(options); !read) return fail(read.error());
  if (auto checked = check_outputs(options, inputs.manifests); !checked) return fail(checked.error());
  const auto result = assess(inputs, inputs.change.objects, !options.no_fixes);
  return write_reports(result, options).map([&] { return exit_status(result, options); });
}

}  // namespace podfit::cli
