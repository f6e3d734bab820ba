#pragma once

#include <span>
#include <vector>

#include "document/source_editor.hpp"
#include "document/splice.hpp"
#include "remedy/replayer.hpp"

namespace podfit {

struct FileEdits {
  const SourceFile* file;
  std::vector<ObjectEdits> objects;
};

/// The plan's edits by file, in the order that it first touches them. An edit of an object that the plan itself added
/// becomes part of that object.
std::vector<FileEdits> file_edits(std::span<const Value> objects, const Plan& plan);

/// The way back from a change to the files that it was rendered from.
struct Rendering {
  const SourceEditor* editor = nullptr;       ///< Null if the change is written as it is.
  std::span<const std::size_t> indexes = {};  ///< Of each slot among the rendered objects.

  /// The plan's edits, as the editor takes them.
  std::vector<RenderedEdits> edits_of(const Plan& plan) const;
};

}  // namespace podfit
