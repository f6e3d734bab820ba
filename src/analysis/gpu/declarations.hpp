#pragma once

#include "analysis/gpu/ledger.hpp"

/// What pods declare, in the form in which it is held against their measured use.
namespace podfit::gpu {

/// A pod is measured as a whole, so its containers' declarations are added up. Then no one of them is the place to
/// change it.
Tenant as_whole_pod(Tenant tenant);

/// The size of the card that it is on: under MIG its instance's, and otherwise that of the node's largest.
std::optional<std::int64_t> memory_around(const Tenant& tenant, const NodeLedger& ledger);

/// A pod that asks for a GPU and is in no ledger: it is Pending, finished, or on a node that the snapshot lacks.
struct Cardless {
  Tenant tenant;
  const NodeLedger* ledger = nullptr;  ///< One that has the resource in which it declares its memory, if any.
};

std::vector<Cardless> cardless_pods(const Cluster& cluster, std::span<const NodeLedger> ledgers);

}  // namespace podfit::gpu
