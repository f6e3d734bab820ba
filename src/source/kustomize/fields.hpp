#pragma once

#include <string_view>
#include <vector>

#include "base/result.hpp"
#include "source/kustomize/tree.hpp"

namespace podfit::kustomize {

/// kustomize reads a field's name in any case. This gives each its usual spelling, and fails if two then clash.
Result<Value> with_usual_spelling(const Value& fields);

/// See `TargetSource::kustomization`.
Value with_overrides(Value fields, const Value& overrides);

/// The kustomization that does what the configuration of a built-in plugin does; missing for any other plugin.
Value fields_of_plugin(const Value& config);

bool is_url(std::string_view path);
/// Whether kustomize would clone it, as a resource or a component.
bool is_repository(std::string_view path);

/// The documents in a string, such as an inline patch, with spans in the file that the string is written in.
Result<std::vector<Document>> read_inline(const Value& text);

}  // namespace podfit::kustomize
