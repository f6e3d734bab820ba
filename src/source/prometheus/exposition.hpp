#pragma once

#include <string_view>

#include "base/result.hpp"
#include "usage/labelled_series.hpp"

namespace podfit::prometheus {

/// Reads an exporter's page in Prometheus' text format. Each series whose name starts with `prefix` comes with its one
/// sample, at time 0, unless that is not finite. An error starts with the line.
Result<usage::Dataset> read_exposition(std::string_view text, std::string_view prefix);

}  // namespace podfit::prometheus
