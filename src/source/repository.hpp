#pragma once

#include <filesystem>
#include <string>

namespace podfit {

/// The top of the Git work tree that holds the working directory, or else that directory. It needs no `git`.
std::filesystem::path work_tree_top();

/// From `top` if the file is below it, and otherwise absolute. Links are followed, since hosts show a finding only at
/// the file itself. Empty unless `name` is a regular file.
std::string path_from(const std::filesystem::path& top, const std::string& name);

}  // namespace podfit
