#pragma once

#include "admission/admission.hpp"

namespace podfit {

struct AppliedObject {
  Value manifest;
  Value stored = {};  ///< Merged, with its defaults. Missing if it could not be decoded.
  Value old = {};     ///< The live object; missing if there was none.
  std::vector<Refusal> refusals = {};
  Trail trail = {};
};

/// `kubectl apply` of one object. A new Pod is only decoded, since it is created as any controller's pod is.
AppliedObject apply_object(Cluster& cluster, const Value& manifest, const EnabledPlugins& plugins);

/// Creates an object other than a Pod, unless it is refused.
Admitted create_object(Cluster& cluster, const Value& object, const EnabledPlugins& plugins);

/// Deletes an object as the cluster has it, and takes it off its quotas. Its pods are left to the caller.
void delete_object(Cluster& cluster, const Value& object);

}  // namespace podfit
