#pragma once

#include "analysis/proposal.hpp"

namespace podfit::proposals {

/// Raises a NodePool's limits, or adds a NodePool. False if Karpenter does not run, or no shape is known that would do.
bool for_node_pools(const Situation& situation, Proposals& found);

}  // namespace podfit::proposals
