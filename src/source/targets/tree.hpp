#pragma once

#include <set>
#include <string>
#include <vector>

#include "source/paths.hpp"
#include "source/targets/target.hpp"

namespace podfit::targets {

/// The folder's kustomization, by any of its three names; empty if it has none.
fs::path kustomization_in(const fs::path& folder);
/// What a named path is: a folder, the file that marks such a folder, or a packed chart. Anything else is `Plain`.
TargetSource source_at(const fs::path& path);
/// The file that makes a rendered source what it is.
fs::path marker_of(const TargetSource& source);

/// The entries of a folder in order of name, but for links to folders, devices and pipes. One that cannot be listed
/// gives itself, so that reading it says why.
std::vector<fs::path> entries_of(const fs::path& folder);
bool has_manifest_extension(const fs::path& path);

/// What lies in and below a folder. Hidden folders are skipped, and a chart is not entered.
struct Tree {
  std::vector<TargetSource> rendered;   ///< All kustomizations and charts, bases included.
  std::vector<std::string> plain;       ///< YAML and JSON files outside those.
  std::vector<std::string> kustomized;  ///< Those in or below the folder of a kustomization.
};
Tree walk(const fs::path& folder);

/// Whether the file, or one below the folder, has one of the words. It parses nothing, and opens no pipe.
bool mentions(const fs::path& path, std::span<const std::string_view> words);

/// A set of files and folders, however they are spelled.
class Coverage {
 public:
  void add(std::span<const std::string> paths);
  /// Whether it has the path, or a folder above it.
  bool covers(const fs::path& path) const;

 private:
  std::set<fs::path> m_paths;
};

/// Those of `sources` that are no component, no library chart, and no part of another.
std::vector<TargetSource> outermost(std::span<const TargetSource> sources);

/// Whether it is a kustomization whose resources are all files with no document, as before `flux bootstrap`.
bool is_placeholder(const fs::path& marker);

/// The files and folders that it reads.
std::vector<std::string> source_inputs(const TargetSource& source);

/// The first document of a file that need not be there or be valid; missing if there is none. Its spans are gone.
Value peek(const fs::path& path);

template <class T, class Range>
void append(std::vector<T>& all, const Range& more) {
  all.insert(all.end(), more.begin(), more.end());
}

}  // namespace podfit::targets
