#pragma once

#include <vector>

#include "usage/labelled_series.hpp"

namespace podfit::usage {

/// Gives each series to its card or pod. A card's value goes to a pod only if the pod had the card to itself, and the
/// gaps say what went to none. Series of unknown metrics are left out.
Observations attribute(std::vector<Dataset> datasets, const Occupancy& occupancy);

}  // namespace podfit::usage
