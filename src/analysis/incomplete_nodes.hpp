#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/finding.hpp"
#include "simulation/outcome.hpp"

namespace podfit {

/// How `incomplete_nodes_help` starts. Failures that share such a help are reported as one.
inline constexpr std::string_view k_incomplete_nodes = "no node of the snapshot has ";

/// What the pod needs of a node that every kubelet reports, and that none of these nodes has. Then they were written
/// by hand, and it is they that want an edit. Empty if there is no such thing.
std::string incomplete_nodes_help(const Value& pod, const Nodes& nodes);

/// `daemonset-matches-no-node`, for each DaemonSet of the change that wants no pod.
std::vector<Finding> idle_daemon_sets(const std::vector<ObjectOutcome>& outcomes, const Nodes& nodes);

}  // namespace podfit
