#pragma once

#include "analysis/outage/player.hpp"

namespace podfit::outage {

/// Is given the casualties of one scenario whose replacements are Pending or refused, and a finding for each that is
/// still `pod-pending` or `pod-rejected`. The cluster is as the scenario has left it.
using Fixer = std::function<void(std::span<const Casualty>, std::span<Finding>)>;

/// Plays every scenario, ranks them, and reports each workload and each obstacle once, by its worst scenario.
/// `fix` may be empty.
CheckResult explain(Cluster& cluster, Player& player, Mode mode, std::span<const Scenario> scenarios, const Fixer& fix);

}  // namespace podfit::outage
