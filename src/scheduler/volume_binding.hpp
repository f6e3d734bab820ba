#pragma once

#include <vector>

#include "scheduler/plugin.hpp"

namespace podfit::scheduler {

/// What becomes of a claim that waited for its first pod.
struct ClaimBinding {
  const Claim* claim;
  const Volume* volume;  ///< Null if one is provisioned for it.
};

/// For a node that passed the filter.
std::vector<ClaimBinding> bindings_on(const Context& context, NodeId node);

}  // namespace podfit::scheduler
