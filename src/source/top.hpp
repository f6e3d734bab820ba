#pragma once

#include <string>

#include "analysis/capacity.hpp"

namespace podfit {

/// Reads saved `kubectl top nodes` output, with or without its header.
Result<MeasuredUse> read_top_nodes(const std::string& path);

}  // namespace podfit
