#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/result.hpp"
#include "document/value.hpp"

namespace podfit {

/// Why `value` is not a Kubernetes object; nothing if it has a string `apiVersion` and `kind`.
std::optional<std::string> why_not_an_object(const Value& value);

/// Why `value` cannot be one of a List's items, once it has taken its type from the List.
std::optional<std::string> why_not_an_item(const Value& value);

/// Why `value`, which has `items`, is not a List.
std::optional<std::string> why_not_a_list(const Value& value);

/// An item that names neither its `apiVersion` nor its `kind` takes both from a `PodList` or the like.
Value typed_by_list(const Value& item, const Value& list);

/// Appends the object that `document` is, or those that it lists. As for kubectl, whatever has `items` is a List.
Result<> append_objects(const Value& document, std::vector<Value>& objects);

}  // namespace podfit
