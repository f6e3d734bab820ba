#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/result.hpp"
#include "source/scratch.hpp"

namespace podfit {

/// One commit of the repository that holds the working directory. Nothing here writes to that repository.
class Commit {
 public:
  /// `ref` is anything that git takes for a commit.
  static Result<Commit> find(const std::string& ref);

  /// The top of the work tree.
  const std::filesystem::path& top() const { return m_top; }

  /// What differs in the work tree, deleted and untracked files included, as absolute paths.
  Result<std::vector<std::filesystem::path>> changed_files() const;

  /// Writes its files to their places in `scratch`, as they are stored: no filter and no hook runs. Submodules and
  /// ignored files, such as a chart's dependencies, are in no commit, and become links to those of the work tree.
  Result<> export_to(const Scratch& scratch) const;

 private:
  Commit(std::filesystem::path top, std::string id) : m_top(std::move(top)), m_id(std::move(id)) {}

  std::filesystem::path m_top;
  std::string m_id;
};

/// Whether any of `inputs`, which are files and folders, is or holds one of the `changed` files.
bool any_has_changed(const std::vector<std::string>& inputs, const std::vector<std::filesystem::path>& changed);

}  // namespace podfit
