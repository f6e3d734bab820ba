#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace podfit::usage {

enum class Exporter : std::uint8_t { Dcgm, Hami, KubeState, Vllm };

enum class Meaning : std::uint8_t {
  Used,  ///< Of a card, whatever pod its labels name; `tenancy.hpp` has the exception.
  Free,
  Reserved,
  Total,
  Busy,  ///< The share of time in which any kernel ran. It means nothing under MIG, nor does the next.
  Copying,
  EngineActive,
  MemoryActive,
  ContainerUsed,  ///< This and the rest are of a pod.
  Restarts,
  Cache,
  Queue,
};

struct Metric {
  std::string_view name;
  Exporter exporter;
  Meaning meaning;
  double scale = 1;  ///< Times a value, it gives bytes, a count, or a share from 0 to 1.
};

std::span<const Metric> known_metrics();
/// Null if it is not known.
const Metric* find_metric(std::string_view name);

}  // namespace podfit::usage
