#pragma once

#include "analysis/gpu/ledger.hpp"

/// What keeps others from taking GPU nodes and cards: taints and quotas.
namespace podfit::gpu {

/// Kubernetes' own taints do not count, since they come and go with the node's state.
bool keeps_pods_off(const Taint& taint);

/// Whether its name shows that it is of a GPU. A hand-made resource for memory may have any name.
bool is_gpu_resource(std::string_view name);

/// Adds a `gpu-node-untainted` for each pool that has such nodes.
void find_untainted(const Cluster& cluster, std::span<const NodeLedger> nodes, std::vector<Finding>& findings);

/// Adds a `gpu-quota-missing` for each namespace that has tenants and no quota on them; with `only`, for that one.
void find_unbounded_namespaces(const Cluster& cluster, std::span<const NodeLedger> nodes, std::string_view only,
                               std::vector<Finding>& findings);

}  // namespace podfit::gpu
