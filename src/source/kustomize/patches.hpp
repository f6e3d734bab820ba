#pragma once

#include <string>
#include <string_view>

#include "document/edit.hpp"
#include "model/patches.hpp"

/// What kustomize's patches do to a tree, for the sake of the spans that they leave in it. What kustomize refuses
/// is passed over.
namespace podfit::kustomize {

std::string json_pointer(const Path& path);

/// The values that a replacement's field path, such as `spec.containers.[name=app].image`, names.
std::vector<Path> field_paths(const Value& object, std::string_view field_path, bool creates);

/// Whether the labels fit a selector in kubectl's syntax.
bool fits_selector(const Value& labels, std::string_view selector);
/// Whether the whole of `text` fits a target's regular expression. An empty one fits anything.
bool fits_pattern(std::string_view text, std::string_view pattern);

}  // namespace podfit::kustomize
