#pragma once

#include "rules/rule.hpp"
#include "usage/observations.hpp"

namespace podfit::rules::containers {

/// The limit that an edit sets, as a multiple of the measured peak.
inline constexpr double k_room_over_peak = 1.5;

/// The worst that was measured of a container, over all the pods of its workload; empty if nothing was. OOM kills and
/// throttling are left out where the change raises that limit, since they were under the old one.
usage::ContainerUse measured_use(const Subject& subject, const WrittenContainer& container);

}  // namespace podfit::rules::containers
