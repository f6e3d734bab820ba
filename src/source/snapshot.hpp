#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/result.hpp"
#include "document/value.hpp"
#include "model/cluster.hpp"

namespace podfit {

/// Streams snapshot files into an empty cluster. Where they overlap, the first copy of an object counts.
///
/// Nodes and pods become records. Their text is kept only for those that `change` names, for ownerless pods, and for
/// one pod of each owner and revision.
Result<> load_snapshot(std::span<const std::string> paths, std::span<const Value> change, Cluster& cluster);

}  // namespace podfit
