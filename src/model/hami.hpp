#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"
#include "model/node.hpp"

/// What HAMi records and reads of NVIDIA cards, with its chart's names and defaults. All memory is in MiB.
namespace podfit::hami {

inline constexpr std::string_view k_scheduler = "hami-scheduler";
inline constexpr std::string_view k_register_annotation = "hami.io/node-nvidia-register";
inline constexpr std::string_view k_cards = "nvidia.com/gpu";
inline constexpr std::string_view k_memory = "nvidia.com/gpumem";
inline constexpr std::string_view k_percentage = "nvidia.com/gpumem-percentage";
inline constexpr std::string_view k_cores = "nvidia.com/gpucores";
inline constexpr std::string_view k_priority = "nvidia.com/priority";
inline constexpr std::string_view k_resources[] = {k_cards, k_memory, k_percentage, k_cores, k_priority};

struct Card {
  std::string id;
  std::int64_t slots = 0;
  std::int64_t memory = 0;  ///< Already multiplied by `deviceMemoryScaling`.
  std::int64_t cores = 0;
  std::string type = {};
  std::int64_t numa = 0;
  bool is_healthy = false;
  bool is_cordoned = false;
  std::int64_t index = 0;
  std::string mode = {};  ///< `hami-core`, `mig` or `mps`.
};

bool is_registered(const Node& node);
/// From a register annotation in either form; Volcano's is the same. The error says what could not be read.
Result<std::vector<Card>> decode_cards(std::string_view annotation);
/// None if the node is not registered.
Result<std::vector<Card>> cards_of(const Node& node);

/// What a container, or a whole pod, has of one card.
struct Share {
  std::string card;
  std::int64_t memory = 0;
  std::int64_t cores = 0;
  std::int64_t slots = 1;
};

/// For each container, init containers first.
using Assignment = std::vector<std::vector<Share>>;

/// From `Pod::cards`, as HAMi or Volcano write it.
Result<Assignment> decode_assignment(std::string_view annotation);
std::string encode(const Assignment& assignment);
/// One for each card: what the pod's containers have together, or its largest init container if that is more.
std::vector<Share> held_by(const Assignment& assignment, const Value& pod);

/// What a container asks of each of its cards.
struct Request {
  Value container = {};
  bool is_init = false;
  std::int64_t cards = 0;       ///< 0 if it asks for none, or if HAMi discards its request.
  std::int64_t memory = 0;      ///< 0 if the percentage decides.
  std::int64_t percentage = 0;  ///< 100 if it names no memory at all.
  std::int64_t cores = 0;
  bool is_discarded = false;  ///< Its memory is beyond HAMi's 32 bits, as `4Gi` is.

  std::int64_t memory_on(const Card& card) const { return memory > 0 ? memory : card.memory * percentage / 100; }
  /// The container's limit of this resource, or else its request.
  const Value& written(std::string_view resource) const;
};

/// For each container of an admitted pod, such as `PodShape::gpu_pod`, init containers first.
std::vector<Request> requests_of(const Value& pod);

}  // namespace podfit::hami
