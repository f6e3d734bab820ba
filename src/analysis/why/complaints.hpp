#pragma once

#include <string>

#include "analysis/why/events.hpp"
#include "analysis/why/workloads.hpp"
#include "simulation/outcome.hpp"

namespace podfit::why {

/// The scheduler's message, without what its attempts at preemption add to it.
std::string scheduler_sentence(std::string_view reported);

/// What to group pods under by that sentence alone.
std::string reported_cause(std::string_view sentence);

struct Complaint {
  std::string message;  ///< Empty if there is none.
  ObjectName creator;
};

/// A controller's latest complaint that it cannot create the workload's pods, or what stands between it and them.
Complaint reported_refusal(const Cluster& cluster, const Events& events, const LiveWorkload& workload);

/// Whatever the pod's name, and a quota's usage, which moves between the controller's tries.
bool is_same_refusal(std::string_view one, std::string_view other);

/// Why podfit's own admission does not come to the refusal that is reported.
std::string unforeseen_refusal(const std::string& reported, const WorkloadOutcome& replayed, const Cluster& cluster,
                               const ObjectName& workload);

/// What to group a refusal under.
std::string refusal_cause(const Refusal& refusal, const Value& pod, std::string_view namespace_name);

}  // namespace podfit::why
