#pragma once

#include "admission/plugin.hpp"

namespace podfit::admission {

/// Gives a new pod what a live pod of the same workload has beyond podfit's own admission of its template, if a
/// mutating webhook that podfit does not model is called for both.
void add_observed_mutations(Request& request, const EnabledPlugins& enabled);

}  // namespace podfit::admission
