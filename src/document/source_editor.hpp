#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/result.hpp"
#include "document/edit.hpp"

namespace podfit {

/// Edits to one rendered object.
struct RenderedEdits {
  std::size_t index;  ///< Its place among the objects that were rendered.
  std::vector<Edit> edits = {};
  std::vector<Value> added = {};  ///< New objects to put beside it, with their namespaces.
};

struct EditedFile {
  const SourceFile* file;
  std::string text;
};

/// Carries edits of rendered objects back into the files that they were rendered from.
class SourceEditor {
 public:
  virtual ~SourceEditor() = default;

  /// Writes nothing. It is an error, with the reason, unless rendering the result gives the edited objects and leaves
  /// all others as they were.
  virtual Result<std::vector<EditedFile>> edit(std::span<const RenderedEdits> changes) const = 0;

  /// The patch or the values for the user to add by hand: YAML, under a comment that says where it goes. It runs no
  /// program. Empty if there is nothing to suggest.
  virtual std::string suggest(std::span<const RenderedEdits> changes) const = 0;
};

}  // namespace podfit
