#include "source/repository.hpp"

namespace podfit {

std::filesystem::path work_tree_top() {
  std::error_code error;
  auto here = std::filesystem::current_path(error);
  for (auto folder = here; folder.has_relative_path(); folder = folder.parent_path()) {
    if (std::filesystem::exists(folder / ".git", error)) return folder;
  }
  return here;
}

std::string path_from(const std::filesystem::path& top, const std::string& name) {
  std::error_code error;
  const auto path = std::filesystem::canonical(name, error);
  if (error || !std::filesystem::is_regular_file(path, error)) return {};
  const auto relative = path.lexically_relative(top);
  return relative.empty() || *relative.begin() == ".." ? path.string() : relative.string();
}

}  // namespace podfit
