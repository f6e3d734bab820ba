#pragma once

#include <string>
#include <string_view>

#include "model/cluster.hpp"

/// How KServe and Knative put a pod together from several objects.
namespace podfit::serving {

/// `value` and all that is in it, as given by `actor`. Spans stay, and `span` is for the values that have none.
Value given_by(const Origin& actor, const Value& value, Span span = {});
/// The same for an operator.
Value given_by(std::string actor, const Value& value, Span span = {});
/// "ServingRuntime ml/sklearn".
std::string actor_of(const Value& object);

/// A strategic merge of the pod spec `patch` over `base`.
Value overlaid_spec(const Value& base, const Value& patch);
/// The same for containers. The result has the name of `base`.
Value overlaid_container(const Value& base, const Value& patch);
/// `base` with each member of `more`.
Value united(Value base, const Value& more);

/// Missing if `list` has no item of that name.
const Value& item_named(const Value& list, std::string_view name);
/// `list` with `item` in the place of the one that has its name, or else at the end.
Value with_named_item(const Value& list, const Value& item);

/// An operator's ConfigMap, in whichever namespace it is installed. One from the change comes first.
Value operator_config(const Cluster& cluster, std::string_view name);
/// Whether the object is in the change, and not only in the snapshot.
inline bool is_from_change(const Value& object) { return static_cast<bool>(object["metadata"]["name"].span()); }

/// A JSON literal of the program's own.
Value literal(std::string_view json);

}  // namespace podfit::serving
