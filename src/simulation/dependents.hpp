#pragma once

#include <vector>

#include "model/cluster.hpp"

namespace podfit {

/// What the garbage collector and the namespace controller delete with an object.
struct Dependents {
  std::vector<Value> objects;  ///< As the cluster has them; the object itself is last, if it is live.
  std::vector<PodId> pods;
};

/// A partial snapshot may show the pods of an object that it lacks, so `object` need only name it.
Dependents dependents_of(const Cluster& cluster, const Value& object);

/// The pods that mount a claim, and so protect it from deletion.
std::vector<PodId> users_of_claim(const Cluster& cluster, const Value& claim);

}  // namespace podfit
