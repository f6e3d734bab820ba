#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/result.hpp"
#include "document/value.hpp"
#include "source/helm/archive.hpp"

namespace podfit::helm {

/// A chart in a folder or an archive, with the charts that it depends on. Files are read when they are asked for.
struct Chart {
  std::string path;                             ///< Of its folder or archive, as the user would type it.
  std::string folder;                           ///< What its files are named after. An archive has no real one.
  std::shared_ptr<const Archive> archive = {};  ///< Null for a folder on disk.
  std::string slot = {};                        ///< Its entry in its parent's `charts/`; empty for a `file://` one.
  Value metadata = {};                          ///< Chart.yaml, with `dependencies` from requirements.yaml.
  std::vector<Chart> subcharts = {};
  std::vector<std::string> missing = {};  ///< Dependencies that would have to be fetched.
  std::shared_ptr<const SourceFile> metadata_file = {};

  /// Fails only for what is no chart. Helm says what is wrong with one that is.
  static Result<Chart> open(const std::string& path);

  std::string name() const { return metadata["name"].str(); }
  /// The name in messages of the file at `relative`.
  std::string name_of(const std::string& relative) const;
  /// Null if it is not there, or is not text.
  std::shared_ptr<const SourceFile> read(const std::string& relative) const;
  /// Every file below `templates/`, sorted.
  std::vector<std::string> templates() const;
  /// The subchart that values and `# Source:` comments know by this name or alias.
  const Chart* subchart(std::string_view key) const;
  /// Its own path, and those of its `file://` dependencies.
  std::vector<std::string> paths() const;
};

/// With no `.`, `..` or final slash where they can be done without.
std::string normal_path(const std::string& path);

/// All of a regular file, undecoded.
Result<std::string> read_bytes(const std::string& path);

/// The first document, if the file parses.
Value first_document(const SourceFile* file);

}  // namespace podfit::helm
