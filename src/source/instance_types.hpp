#pragma once

#include <string>

#include "base/result.hpp"
#include "model/cluster.hpp"

namespace podfit {

/// The file of `--instance-types`, as the object that a snapshot embeds. Missing if `path` is empty.
Result<Value> read_instance_types(const std::string& path);

/// Gives the cluster these instance types in place of its own; or, if `given` is missing, checks its own.
Result<> settle_instance_types(const Value& given, Cluster& cluster);

}  // namespace podfit
