#pragma once

#include "base/result.hpp"
#include "document/value.hpp"

namespace podfit::workload {

/// Fails if the settings' `kinds` are malformed, or describe a kind that has a model of its own.
Result<> check_descriptions(const Value& kinds);

}  // namespace podfit::workload
