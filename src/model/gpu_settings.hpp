#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "base/result.hpp"
#include "document/value.hpp"

namespace podfit {

/// The `gpu` section of the settings: what no object of the cluster shows.
struct GpuSettings {
  /// Extended resources that stand for GPU memory, each with the bytes of one unit.
  std::map<std::string, std::int64_t, std::less<>> memory_units;
  /// The device plugin's option for time-slicing. With MPS it is always on.
  bool fails_requests_greater_than_one = false;

  static Result<GpuSettings> decode(const Value& written);
};

}  // namespace podfit
