#pragma once

#include <cstdint>
#include <optional>

#include "model/cluster.hpp"

namespace podfit {

/// The counts that an autoscaler keeps a workload between, whatever its metrics say, and with none.
struct ReplicaBounds {
  Value autoscaler;
  std::int64_t least = 1;
  std::int64_t most = 1;
  bool wakes = false;  ///< Whether it raises a count of 0. An HPA takes that for a wish to be left alone.

  /// Nothing unless `autoscaler` is a valid HorizontalPodAutoscaler or a running KEDA ScaledObject, and scales this
  /// workload.
  static std::optional<ReplicaBounds> of(const Value& autoscaler, const Value& workload);
  /// Those of the cluster's autoscaler for the workload.
  static std::optional<ReplicaBounds> find(const Cluster& cluster, const Value& workload);

  /// As the autoscaler leaves it. A count that it sets has the autoscaler as its origin, and the bound's span.
  Value applied_to(const Value& workload) const;
};

/// Whether it is a ScaledObject that is told to hold still.
bool is_paused(const Value& autoscaler);
/// Whether it is the HPA that KEDA keeps for one of the cluster's ScaledObjects.
bool is_kept_by_keda(const Cluster& cluster, const Value& autoscaler);

}  // namespace podfit
