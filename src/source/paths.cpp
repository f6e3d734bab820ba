#include "source/paths.hpp"

#include <algorithm>

namespace podfit {

fs::path tidy(const fs::path& path) {
  auto normal = path.lexically_normal();
  if (!normal.has_filename() && normal.has_relative_path()) normal = normal.parent_path();
  return normal.empty() ? "." : normal;
}

fs::path real(const fs::path& path) {
  std::error_code error;
  const auto absolute = fs::absolute(path.empty() ? "." : path, error);
  const auto resolved = fs::weakly_canonical(absolute, error);
  return tidy(error ? absolute : resolved);
}

bool is_within(const fs::path& path, const fs::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first == folder.end();
}

bool is_present(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

bool is_folder(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

bool is_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

fs::path work_tree_top() {
  auto here = real(".");
  for (auto folder = here; folder.has_relative_path(); folder = folder.parent_path()) {
    if (is_present(folder / ".git")) return folder;
  }
  return here;
}

std::string path_from(const fs::path& top, const fs::path& path) {
  const auto whole = real(path);
  return (is_within(whole, top) ? whole.lexically_relative(top) : whole).string();
}

}  // namespace podfit
