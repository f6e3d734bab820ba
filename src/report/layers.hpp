#pragma once

#include <string>

#include "simulation/outcome.hpp"

namespace podfit {

/// What has had a hand in a workload's pod, in order from the manifest on; for a custom resource, in each role's.
std::string layers_text(const ObjectOutcome& outcome);

/// The same as one list, whose entries name their role.
Value layers_json(const ObjectOutcome& outcome);

}  // namespace podfit
