#pragma once

#include "analysis/gpu/scheme.hpp"
#include "analysis/gpu/tenants.hpp"

namespace podfit::gpu {

/// The empty cards of `sharing.groups`, in their order.
std::vector<Card> cards_of_groups(const Sharing& sharing);

/// Fills in the tenants and cards of a node whose scheme hands out slots, memory or both by extended resources.
void enter_slots(NodeLedger& ledger, const Sharing& sharing, const Cluster& cluster, Tenants& tenants);

}  // namespace podfit::gpu
