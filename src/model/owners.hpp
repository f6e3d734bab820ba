#pragma once

#include "model/cluster.hpp"

namespace podfit {

/// For a snapshot that lacks the ReplicaSet between them: whether the pods' owner is named as one of this Deployment's.
bool seems_of_deployment(const PodShape& shape, const Value& deployment);

/// The Deployment above the pods' ReplicaSet, whether or not the snapshot has that; missing if there is none.
Value deployment_of(const Cluster& cluster, const PodShape& shape);

}  // namespace podfit
