#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "usage/observations.hpp"

namespace podfit::usage {

/// A series as Prometheus has it, in its metric's own unit.
struct LabelledSeries {
  std::map<std::string, std::string, std::less<>> labels = {};  ///< With `__name__`, if it has kept that.
  Series samples = {};

  /// Empty if it has no such label, which is the same to Prometheus.
  std::string_view label(std::string_view name) const {
    const auto found = labels.find(name);
    return found == labels.end() ? std::string_view() : found->second;
  }
};

/// The series of one server or file.
using Dataset = std::vector<LabelledSeries>;

}  // namespace podfit::usage
