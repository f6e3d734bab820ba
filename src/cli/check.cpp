#include <filesystem>

#include "cli/assess.hpp"
#include "cli/output.hpp"
#include "document/json.hpp"
#include "document/yaml_writer.hpp"
#include "source/file_writer.hpp"
#include "source/settings_file.hpp"

namespace podfit::cli {
namespace {

/// What is written is accepted, in this run too.
Result<> write_baseline(const std::string& path, CheckResult& result) {
  std::error_code missing;
  const bool has_content =
      std::filesystem::is_regular_file(path, missing) && std::filesystem::file_size(path, missing) > 0;
  if (has_content && !read_settings_file(path).and_then(Baseline::decode)) {
    return fail(path + ": this file is no baseline that podfit can read, and will not be overwritten");
  }
  const Baseline baseline(result);
  baseline.subtract_from(result);
  return write_file(path, path.ends_with(".json") ? to_indented_json(baseline.encode()) : to_yaml(baseline.encode()));
}

}  // namespace

Result<int> check(const Options& options) {
  Inputs inputs;
  if (auto read = inputs.read(options); !read) return fail(read.error());
  if (auto checked = check_outputs(options, inputs); !checked) return fail(checked.error());
  if (!options.write_baseline.empty()) inputs.baseline = {};
  auto result = assess(inputs, inputs.change.objects);
  if (!options.write_baseline.empty()) {
    if (auto written = write_baseline(options.write_baseline, result); !written) return fail(written.error());
  }
  if (!options.no_fixes) add_fixes(inputs, inputs.change.objects, result);
  return write_reports(result, inputs, options).map([&] { return exit_status(result, options); });
}

}  // namespace podfit::cli
