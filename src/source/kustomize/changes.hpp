#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "document/source_editor.hpp"
#include "source/kustomize/replay.hpp"

/// Edits of built objects, in the terms of a kustomization.
namespace podfit::kustomize {

/// The smallest edits that do the same. Their paths hold both in `object` and one after another.
std::vector<Edit> atomic_edits(const Value& object, std::span<const Edit> edits);

/// The JSON 6902 operation that makes an atomic edit of `object`.
Value json_operation(const Value& object, const Edit& edit);

/// The edits of a merge patch that make it do an atomic edit of `object` too. There are none if the value lies in a
/// list other than one of containers, since the patch would replace or reorder that.
std::vector<Edit> merge_patch_edits(const Value& patch, const Value& object, const Edit& edit);

/// A new object as it is to be written in the layer where `neighbour` has the name that `written` has.
Value as_resource(const Value& added, const Traced& neighbour, const Value& written);

/// A name for the object's file, which is free in the target's folder.
std::filesystem::path new_resource_file(const Tree& tree, const Value& object);

/// Whether other overlays may read the file too.
bool is_shared(const Tree& tree, const SourceFile* file);

/// "write 32Mi at base/web.yaml:73:13", if the atomic edit replaces one scalar with another, and otherwise nothing.
std::string rewriting(const Value& object, const Edit& edit);

/// See `SourceEditor::suggest`.
std::string suggestion(const Tree& tree, std::span<const Traced> objects, std::span<const RenderedEdits> changes);

}  // namespace podfit::kustomize
