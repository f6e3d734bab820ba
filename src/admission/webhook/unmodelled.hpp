#pragma once

#include "admission/plugin.hpp"

namespace podfit::admission {

/// Notes the webhooks, CEL policies and Gatekeeper objects that may change the object, and that podfit does not run.
void note_unmodelled_mutators(Request& request);
/// The same for those that may refuse it. None of them decides, since none changes what scheduling reads.
void note_unmodelled_validators(Request& request);

/// Whether a word of this path or expression is a field that scheduling reads.
bool names_scheduling_field(std::string_view text);

}  // namespace podfit::admission
