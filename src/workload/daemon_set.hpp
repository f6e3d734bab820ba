#pragma once

#include "document/value.hpp"

namespace podfit::workload {

/// The pod that a DaemonSet makes for any node, before admission.
Value daemon_pod_of(const Value& daemon_set);

}  // namespace podfit::workload
