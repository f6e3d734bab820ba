#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/result.hpp"
#include "source/targets/target.hpp"

namespace podfit::targets {

/// From `repoURL/chart`, or a chart's name alone, to the path of a local copy.
using ChartCopies = std::map<std::string, std::string>;

/// One entry of `targets` in the settings. Its paths start at the working directory.
struct Listed {
  std::string path;
  std::string name;  ///< Its path from the settings, if it gives none.
  bool is_named = false;
  HelmOptions helm = {};
  std::string namespace_name = {};
  std::vector<std::string> snapshots = {};
  std::string context = {};
  ChartCopies charts = {};
  Value written = {};
  std::shared_ptr<const SourceFile> file = {};
};

/// What the settings say about finding targets.
struct Listing {
  std::vector<Listed> targets = {};
  std::vector<std::string> excluded = {};  ///< Patterns of paths from the settings, which a walk leaves out.
};

Result<Listing> read_listing(const std::string& config_path);

bool is_empty(const HelmOptions& options);
/// Puts `more` on top, so that it wins.
void override_with(HelmOptions& options, const HelmOptions& more);
/// As `--set` needs a value that is to be taken as it stands.
std::string escaped_for_set(std::string_view text);

}  // namespace podfit::targets
