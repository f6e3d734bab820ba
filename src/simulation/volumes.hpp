#pragma once

#include "scheduler/plugin.hpp"

namespace podfit {

/// What the volume controller and a provisioner do with a claim that was just created. A provisioner is taken to work.
void bind_new_claim(Cluster& cluster, const NamespacedName& name);

/// The same for the live claims that were waiting for `added`, a PersistentVolume or a StorageClass.
void bind_waiting_claims(Cluster& cluster, const Value& added);

/// Binds the claims that waited for the pod of `context`, now that it has a node.
void bind_claims_on(Cluster& cluster, const scheduler::Context& context, NodeId node);

}  // namespace podfit
