#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/result.hpp"
#include "document/edit.hpp"

namespace podfit {

/// Edits to one Kubernetes object of a file.
struct ObjectEdits {
  Span object;  ///< The span of the object as it was read: a document, or an item of a List.
  std::vector<Edit> edits = {};
  std::vector<Value> added = {};  ///< New objects, to follow it in the file.
};

/// The file's text after the edits, with every byte outside them kept. New text follows the style around it.
///
/// The result is parsed again, and it is an error if any value but the intended ones differs. So an edit that would
/// reach further through an anchor is refused, with the reason.
Result<std::string> splice(const SourceFile& file, std::span<const ObjectEdits> changes);

/// The same edits as `diff_hunks` of the file would show them, at a cost that depends on the edited documents only.
Result<std::string> splice_hunks(const SourceFile& file, std::span<const ObjectEdits> changes, std::size_t context);

}  // namespace podfit
