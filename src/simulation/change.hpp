#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/finding.hpp"
#include "base/result.hpp"
#include "model/cluster.hpp"

namespace podfit {

/// Manifests as they are sent to the API server.
struct Change {
  std::vector<Value> objects;        ///< In input order, each with its namespace and its name.
  std::vector<std::size_t> indexes;  ///< The place of each among the manifests.
  std::vector<Finding> findings;
};

/// Fills in namespaces as kubectl does; `namespace_name` is that of `-n` and `fallback` that of the context, and
/// either may be empty. Of an object that is given twice, only the later is kept, since applying it undoes the earlier.
Result<Change> prepare_change(std::span<const Value> manifests, const std::string& namespace_name,
                              const std::string& fallback = {});

/// Indexes into `objects`: what pods depend on first, then workloads by priority and input order, and CronJobs last.
std::vector<std::size_t> apply_order(std::span<const Value> objects, const Cluster& cluster);

/// Five characters in the style of a generated name, the same for the same `seed`.
std::string name_suffix(std::size_t seed);

}  // namespace podfit
