#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "source/manifests.hpp"
#include "source/scratch.hpp"
#include "source/targets/find.hpp"

namespace podfit::cli {

/// What `--base` names: a commit, an older copy of the working directory, or what stood in the place of the paths.
class OldSide {
 public:
  /// `query` is the one that found the new side's targets.
  static Result<OldSide> open(const std::string& base, TargetQuery query);

  struct Rendered {
    Target target;
    Manifests manifests;  ///< With no objects if the target is new.
  };
  /// `namespace_name` is that of `-n`, and `fallback` is for a target that has none.
  Result<Rendered> render(const Target& now, bool is_only_target, const std::string& namespace_name,
                          const std::string& fallback) const;

  /// The names of its targets.
  std::vector<std::string> names() const;

  /// The objects with their spans in copies of their files that are named as in git, `main:deploy/web.yaml`, so that
  /// nobody looks for their lines in the work tree. The copies are added to `files`.
  std::vector<Value> relabelled(std::vector<Value> objects,
                                std::vector<std::shared_ptr<const SourceFile>>& files) const;

 private:
  OldSide() = default;

  std::optional<Scratch> m_export;
  std::filesystem::path m_folder;  ///< Stands for the working directory; empty if that is used itself.
  std::string m_label;
  Result<std::vector<Target>> m_targets;
};

}  // namespace podfit::cli
