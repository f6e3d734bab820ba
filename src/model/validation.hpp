#pragma once

#include "document/value.hpp"
#include "model/schema.hpp"

namespace podfit {

/// What the API server's validation says of `object`, which has passed `check_fields` and has its defaults.
/// `old` is the live object for an update, with its defaults, and missing for a create.
Invalidity validate(const Value& object, const Value& old = {});

}  // namespace podfit
