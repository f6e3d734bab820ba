#pragma once

#include "analysis/gpu/ledger.hpp"

/// What keeps others from taking GPU nodes and cards: taints and quotas.
namespace podfit::gpu {

/// Adds a `gpu-node-untainted` for each pool that has such nodes.
void find_untainted(const Cluster& cluster, std::span<const NodeLedger> nodes, std::vector<Finding>& findings);

/// Adds a `gpu-quota-missing` for each namespace that has tenants and no quota on them; with `only`, for that one.
void find_unbounded_namespaces(const Cluster& cluster, std::span<const NodeLedger> nodes, std::string_view only,
                               std::vector<Finding>& findings);

}  // namespace podfit::gpu
