#pragma once

#include <optional>
#include <string>

#include "model/gpu_settings.hpp"
#include "model/node.hpp"

namespace podfit::gpu {

/// A hand-made extended resource that stands for GPU memory.
struct MemoryResource {
  std::string name;
  std::int64_t amount = 0;
  std::int64_t unit = 0;  ///< In bytes; 0 if only its name shows what it is.
};

/// The one that the settings name, or else the one whose name and amount go with `total`, the bytes of all the node's
/// cards; 0 if that is unknown. `has_plugin` is whether some other resource hands out the cards.
std::optional<MemoryResource> memory_resource_of(const Node& node, const GpuSettings& settings, std::int64_t total,
                                                 bool has_plugin);

/// What the node advertises of a resource, unhealthy devices included.
std::int64_t advertised(const Node& node, std::string_view resource);

}  // namespace podfit::gpu
