#include "cli/baseline_file.hpp"

#include <filesystem>

#include "document/json.hpp"
#include "document/yaml_writer.hpp"
#include "rules/baseline.hpp"
#include "source/file_writer.hpp"
#include "source/settings_file.hpp"

namespace podfit::cli {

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

}  // namespace podfit::cli
