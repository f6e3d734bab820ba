#pragma once

#include <string>
#include <vector>

#include "base/finding.hpp"
#include "model/cluster.hpp"

namespace podfit {

/// The object or plugin that put the value into the pod; null if the pod's own author or an API default did.
const Origin* injector_of(const Value& value);

/// The LimitRange that gave the pod this value, if one did.
std::optional<ObjectName> limit_range_behind(const Value& value);

/// Who supplied it, and each step from the first written value: `max 1 → default 1 → defaultRequest 1 → <field> 1`.
Detail::Row origin_chain(const Value& value, std::string_view field);

/// The line that the value goes back to, with the rule by which that line became this value.
Label origin_label(const Value& value);

/// How a container came by a request or limit that it did not write: a sentence and its chain.
Detail describe_injection(const Value& container, std::string_view side, std::string_view resource,
                          const Cluster& cluster);

/// The edit that stops a LimitRange from giving every container this extended resource; empty for any other origin.
std::string injection_help(const Value& request, std::string_view resource);

struct Gain {
  std::string path;
  Value value;
};

/// Every value that the admitted pod has and its author did not write.
std::vector<Gain> gains_of(const Value& pod);

}  // namespace podfit
