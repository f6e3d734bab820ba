#pragma once

#include "model/cluster.hpp"

namespace podfit {

/// The two system classes exist in every cluster. For an empty name it is the global default. Missing if there is none.
Value find_priority_class(const Cluster& cluster, std::string_view name);

}  // namespace podfit
