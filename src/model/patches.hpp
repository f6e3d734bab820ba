#pragma once

#include <string_view>

#include "document/edit.hpp"

/// Patches as kustomize's library applies them, which Kyverno uses too. What it refuses is passed over.
namespace podfit {

/// Missing if the patch deletes the object. Without a schema, as for a custom resource, every list is replaced.
Value merge_patched(const Value& object, const Value& patch, bool has_schema);

Value json_patched(Value object, const Value& operations);
/// The place that a JSON pointer names. An index beyond its list is the end of the list.
Path pointer_path(const Value& object, std::string_view pointer);

}  // namespace podfit
