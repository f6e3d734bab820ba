#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/finding.hpp"
#include "base/result.hpp"
#include "base/span.hpp"
#include "document/source_editor.hpp"

namespace podfit {

struct Manifests {
  std::vector<std::shared_ptr<const SourceFile>> files;  ///< What the spans in `objects` point into.
  std::vector<Value> objects;      ///< In input order, Lists flattened. Each has a string `apiVersion` and `kind`.
  std::vector<Finding> findings;   ///< What kubectl would silently drop.
  std::int64_t skipped_files = 0;  ///< Those in a folder that are not Kubernetes objects.

  std::shared_ptr<const SourceEditor> editor;  ///< Null unless they were rendered.
  std::vector<Value> sources;  ///< The documents that they were rendered from, whose secret values no report may quote.
  /// One more label for a finding that points at the span with this file and start: the other half of its origin.
  /// A values line has one for each template that renders it.
  std::multimap<std::pair<const SourceFile*, std::uint32_t>, Label> remarks;
  std::string not_evaluated;  ///< Why they cannot be rendered without fetching something; then there are no objects.
  bool lacks_dependencies = false;  ///< That is for a chart whose dependencies were not built.
};

/// Reads files, folders and `-` as `kubectl apply -R -f` does, but skips the files in a folder that are not Kubernetes
/// objects. No objects at all is an error. `way_out` ends the error for a file that was not named and does not parse.
Result<Manifests> read_manifests(std::span<const std::string> paths, std::string_view way_out = {});

/// The same, and then the files in `found`, which count as if they were in a folder. There may be no objects.
Result<Manifests> gather_manifests(std::span<const std::string> paths, std::span<const std::string> found,
                                   std::string_view way_out = {});

}  // namespace podfit
