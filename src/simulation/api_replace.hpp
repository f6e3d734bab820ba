#pragma once

#include "simulation/api_server.hpp"

namespace podfit {

/// `kubectl replace`, or `create` if it is not live. What the manifest omits is lost, and what is immutable stays so.
AppliedObject replace_object(Cluster& cluster, const Value& manifest, const EnabledPlugins& plugins);

}  // namespace podfit
