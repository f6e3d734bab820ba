#pragma once

#include <span>

#include "document/source_editor.hpp"
#include "source/helm/chart.hpp"
#include "source/targets/target.hpp"

namespace podfit::helm {

/// One `key=value` of a parameter.
struct Assignment {
  std::string key;    ///< As written, with its escapes.
  std::string value;  ///< The same.
};

/// Split at the commas that Helm splits at.
std::vector<Assignment> assignments_in(std::string_view parameter);
std::string unescaped(std::string_view text);

/// A chart with all that it is rendered with. Values files are read once, since they may be pipes.
struct Release {
  struct Layer {
    std::shared_ptr<const SourceFile> file;  ///< Null for values that are written in another object.
    Value values;
  };

  Chart chart;
  HelmOptions options = {};
  std::string namespace_name = {};
  std::vector<Layer> layers = {};  ///< The user's values; the last wins.

  static Result<Release> open(const TargetSource& source, const std::string& namespace_name);

  std::string name() const;
  /// What `helm template` prints, with the `edited` files in place of those on disk.
  Result<std::string> render(std::span<const EditedFile> edited = {}) const;
};

/// `over` on top of `under`, as Helm merges values files: maps by key, and all else whole.
Value overlaid(const Value& under, const Value& over);

}  // namespace podfit::helm
