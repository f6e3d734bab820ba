#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/why/events.hpp"
#include "simulation/outcome.hpp"

namespace podfit::why {

/// What autoscalers will do for a live Pending pod.
struct Prospect {
  Verdict verdict = Verdict::Pending;     ///< Or `ScalesUp`, or `Unknown`.
  std::string expected = {};              ///< What the simulation expects of them; empty if it is no node.
  std::vector<Detail::Row> against = {};  ///< The cluster's own evidence that no node comes. It has the last word.
};

struct WaitingPod {
  PodId id;
  bool stands_alone;              ///< Otherwise it stands for all its workload's Pending pods.
  std::span<const Event> events;  ///< The latest first.
};

/// `replayed` is what the simulation makes of the pod's workload.
Prospect prospect_of(const WaitingPod& pod, const WorkloadOutcome& replayed, const Cluster& cluster,
                     std::optional<std::int64_t> now);

}  // namespace podfit::why
