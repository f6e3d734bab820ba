#pragma once

#include "analysis/gpu/tenants.hpp"

namespace podfit::gpu {

/// Fills in the cards and tenants of a node of HAMi or Volcano, from the annotations in which they record both.
void enter_recorded(NodeLedger& ledger, const Cluster& cluster, Tenants& tenants);

}  // namespace podfit::gpu
