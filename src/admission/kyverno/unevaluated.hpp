#pragma once

#include "admission/plugin.hpp"

namespace podfit::kyverno {

/// Whether the text of a rule's `mutate` shows that it changes what scheduling reads.
bool touches_scheduling(const Value& mutation);

/// Notes each policy of `policies.kyverno.io` whose `matchConstraints` take the request.
void note_cel_policies(admission::Request& request);

}  // namespace podfit::kyverno
