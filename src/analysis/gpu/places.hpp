#pragma once

#include <limits>

#include "analysis/gpu/measurements.hpp"

/// Who was on which card and when, by the series and the ledgers together.
namespace podfit::gpu {

inline constexpr double k_ever = std::numeric_limits<double>::infinity();

/// A pod's time on a card.
struct Stay {
  MeasuredCard::Neighbour who;
  const usage::PodUse* use = nullptr;
  const Tenant* tenant = nullptr;  ///< If it is there now.
  double first = -k_ever;
  double last = k_ever;
};

/// A card, or all of a node's.
struct Place {
  MeasuredCard card;
  const usage::CardUse* use = nullptr;
  const NodeLedger* ledger = nullptr;
  std::vector<Stay> stays = {};
  std::vector<Stay> processes = {};  ///< Kept apart, since they are the same tenants by another name.
};

/// They point into the ledgers and the observations. Those of whole nodes come first.
std::vector<Place> places_of(const Cluster& cluster, std::span<const NodeLedger> ledgers,
                             const usage::Observations& observations, std::span<const MeasuredWorkload> workloads);

}  // namespace podfit::gpu
