#pragma once

#include "admission/plugin.hpp"

namespace podfit::admission {

/// Whether the cluster shows what stands behind Gatekeeper's validating webhook, or behind its mutating one.
bool shows_gatekeeper_constraints(const Cluster& cluster);
bool shows_gatekeeper_mutators(const Cluster& cluster);

/// Notes those that are for the object as not evaluated.
void note_gatekeeper_constraints(Request& request);
void note_gatekeeper_mutators(Request& request);

}  // namespace podfit::admission
