#pragma once

#include <vector>

#include "base/finding.hpp"
#include "simulation/outcome.hpp"

namespace podfit {

/// `pod-pending`, for a workload that has a stuck pod.
Finding pending_finding(const ObjectOutcome& outcome, const Cluster& cluster);

/// In a few words that are the same for pods with the same trouble: "LimitRange ml/limits", "too little free cpu".
/// Empty if nothing is known of it.
std::string pending_cause(const WorkloadOutcome& workload);

/// `invalid-object` or `pod-rejected`, for an object or its pods. A refused object that is no workload is invalid.
Finding refusal_finding(const ObjectOutcome& outcome, const Cluster& cluster);

/// "Karpenter adds 2 g5.xlarge nodes to pool gpu"; empty if its pods need no new node.
std::string describe_scale_ups(const WorkloadOutcome& workload);

/// Whether some existing node would have taken the pod, but for the extended resources that it was given.
bool lacks_only_injected_devices(const Diagnosis& diagnosis, const Value& pod);

/// The object's name in its manifest, for a finding that has no better line.
Label name_label(const Value& manifest, std::string text = {});

/// Adds the label unless it is nowhere, or its place has one already.
void add_label(Finding& finding, Label label);

/// Names the autoscaler that sets the workload's count, if one does.
void describe_autoscaling(const AppliedObject& applied, Finding& finding);

/// Says where a rollout sticks; nothing if the workload has no old pods left.
void describe_rollout(const WorkloadOutcome& workload, Finding& finding);

/// Names the role that fails where there are several, and says what a group that only partly fits holds meanwhile.
void describe_failing_group(const WorkloadOutcome& workload, Finding& finding);

}  // namespace podfit
