#pragma once

#include "model/cluster.hpp"

namespace podfit {

/// What counts against a ResourceQuota, for at least every key of its `spec.hard`.
ResourceList quota_used(Cluster& cluster, const Value& quota);

}  // namespace podfit
