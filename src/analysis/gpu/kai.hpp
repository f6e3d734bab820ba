#pragma once

#include "analysis/gpu/scheme.hpp"
#include "analysis/gpu/tenants.hpp"

namespace podfit::gpu {

/// If KAI shares any of a node's whole cards, which only its pods show, fills in the ledger and returns true.
bool enter_kai(NodeLedger& ledger, const Sharing& sharing, const Cluster& cluster, Tenants& tenants);

}  // namespace podfit::gpu
