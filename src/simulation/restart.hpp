#pragma once

#include <string>
#include <vector>

#include "simulation/simulation.hpp"

/// What becomes of a live workload when its pods are made again.
namespace podfit {

struct Restartable {
  Value object;
  std::vector<PodId> pods = {};  ///< Those to delete.
};

/// The highest of a pod's built-in controllers, or else the pod itself. Missing if the snapshot shows nothing that
/// could make it again.
Value maker_of(const Cluster& cluster, ShapeId id);

/// A live pod as it would be submitted anew: without its node, and without what admission works out from its classes.
Value resubmitted(const Value& pod, const std::string& name);

inline bool is_failure(const WorkloadOutcome& workload) { return workload.verdict < Verdict::Unknown; }

/// Deletes the pods, and plays the workload in slot 0. `simulation` must hold no runs, or their controllers would act
/// too. Autoscalers add nodes only if it `scales`.
WorkloadOutcome restart(Cluster& cluster, Simulation& simulation, const Restartable& workload, bool scales = false);

/// The same in a fork. The caller must hold one too.
WorkloadOutcome try_restart(Cluster& cluster, Simulation simulation, const Restartable& workload);

}  // namespace podfit
