#pragma once

#include <vector>

#include "model/schema.hpp"

namespace podfit {

/// What a reader of a snapshot would pass over in an object that no API server has checked: unknown fields and
/// choices, and values of the wrong shape. Only a sure slip has a hint; the rest may be of a newer Kubernetes.
std::vector<FieldError> find_slips(const Value& object);

}  // namespace podfit
