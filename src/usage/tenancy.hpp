#pragma once

#include <cstdint>
#include <map>

#include "usage/observations.hpp"

/// What dcgm-exporter's memory series of one card say about who is on it.
namespace podfit::usage {

struct TenantSeries {
  std::map<PodName, Series> by_pod = {};
  Series unlabelled = {};  ///< Under no pod's name.
  bool has_slots = false;  ///< A series has the label `vgpu`.
  bool has_pod_uids = false;
};

enum class Tenancy : std::uint8_t {
  OneAtATime,   ///< Nothing shows that the card is shared.
  Alternating,  ///< The label goes back and forth between pods: it names an arbitrary tenant, or pods come back.
  Shared,       ///< Each tenant's value is the whole card's.
  PerPod,       ///< Each tenant's value is its own, and the unlabelled one is the card's.
};

Tenancy judge_tenancy(const TenantSeries& card);

/// Takes out the zeros beside memory that no tenant accounts for: the exporter reports 0 for processes it cannot see.
void drop_blind_zeros(TenantSeries& card);

}  // namespace podfit::usage
