#pragma once

#include <filesystem>

// Questions about paths that never throw: what cannot be examined is not there.
namespace podfit {

namespace fs = std::filesystem;

/// With no `.`, no inner `..` and no final slash; `.` for nothing.
fs::path tidy(const fs::path& path);
/// Absolute, with links followed as far as it exists.
fs::path real(const fs::path& path);
/// Whether the real `path` is the real `folder` or lies below it.
bool is_within(const fs::path& path, const fs::path& folder);
bool is_present(const fs::path& path);
bool is_folder(const fs::path& path);
bool is_file(const fs::path& path);

/// The top of the Git work tree that holds the working directory, or else that directory. It needs no `git`.
fs::path work_tree_top();
/// The real `path`, from `top` if it lies below that.
std::string path_from(const fs::path& top, const fs::path& path);

}  // namespace podfit
