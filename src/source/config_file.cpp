#include "source/config_file.hpp"

#include <filesystem>

namespace podfit {

namespace fs = std::filesystem;

std::string find_config_file() {
  std::error_code ignored;
  const auto start = fs::current_path(ignored);
  for (auto folder = start; !folder.empty(); folder = folder.parent_path()) {
    if (const auto path = folder / ".podfit.yaml"; fs::exists(fs::symlink_status(path, ignored)))
      return path.lexically_relative(start).string();
    if (folder == folder.root_path()) break;
  }
  return {};
}

std::string path_from_config(const std::string& config_path, const SourceFile& file) {
  std::error_code ignored;
  const auto folder_of = [&](const std::string& path) {
    return fs::weakly_canonical(fs::absolute(path, ignored).parent_path(), ignored);
  };
  return (folder_of(file.name()) / fs::path(file.name()).filename())
      .lexically_relative(folder_of(config_path))
      .generic_string();
}

}  // namespace podfit
