#include "scheduler/hami_causes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "base/text.hpp"

namespace podfit::hami {
namespace {

std::string in_bytes(std::int64_t mebibytes) {
  return readable_amount("memory", std::max<std::int64_t>(mebibytes, 0) * k_mebibyte);
}

/// Cards that fit come first, then those that pass more of HAMi's tests, and then the emptier.
std::size_t deciding_card(const Shortfall& shortfall, const Request& request) {
  std::vector<std::size_t> order(shortfall.cards.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t place) {
    const auto& on = shortfall.cards[place];
    const auto misfit = shortfall.misfits[place];
    return std::tuple(misfit == Misfit::None, misfit,
                      misfit == Misfit::Cores ? on.card.cores - on.cores : on.card.memory - on.memory);
  });
  return order[static_cast<std::size_t>(request.cards) - 1];
}

Cause lack_of_memory(const LoadedCard& on, const Request& request, std::string_view which) {
  const auto& card = on.card;
  const auto free = std::max<std::int64_t>(card.memory - on.memory, 0);
  const auto has = fmt::format("{}, {}, has {} free of {}", which, card.id, in_bytes(free), in_bytes(card.memory));
  const auto where = request.cards == 1 ? "one card" : fmt::format("each of {} cards", request.cards);
  if (request.memory == 0 && quantity_of(request.written(k_percentage)).is_zero())
    return {fmt::format("names no {}, so needs all the memory of {}; {}", k_memory, where, has),
            request.written(k_cards)};
  if (auto slip = unit_slip(request); !slip.empty())
    return {.detail = std::move(slip), .at = request.written(k_memory), .permanent = true};
  const bool is_percentage = request.memory == 0;
  const auto resource = is_percentage ? k_percentage : k_memory;
  return {.detail = fmt::format("{}: needs {} on {}; {}", resource, in_bytes(request.memory_on(card)), where, has),
          .at = request.written(resource),
          .kind = Cause::Kind::Resource,
          .resource = Symbol(resource),
          .free = is_percentage ? free * 100 / std::max<std::int64_t>(card.memory, 1) : free,
          .allocatable = is_percentage ? 100 : card.memory,
          .permanent = request.memory_on(card) > card.memory};
}

Cause lack_of_cores(const LoadedCard& on, const Request& request, std::string_view which) {
  const auto free = std::max<std::int64_t>(on.card.cores - on.cores, 0);
  return {.detail = fmt::format("{}: needs {}% of a card; {}, {}, has {}% free", k_cores, request.cores, which,
                                on.card.id, free),
          .at = request.written(k_cores),
          .kind = Cause::Kind::Resource,
          .resource = Symbol(k_cores),
          .free = free,
          .allocatable = on.card.cores,
          .permanent = request.cores > on.card.cores};
}

Cause lack_of_quota(const Request& request, const Allowance& left) {
  const bool is_cores = !left.memory.quota || (left.cores.quota && request.cores * request.cards > left.cores.left);
  const auto& limit = is_cores ? left.cores : left.memory;
  const auto resource = is_cores ? k_cores : k_memory;
  return {fmt::format("ResourceQuota {} has {} of its {} limits.{} left", limit.quota["metadata"]["name"].text(),
                      std::max<std::int64_t>(limit.left, 0), limit.hard.text(), resource),
          request.written(request.written(resource) ? resource : k_cards)};
}

Cause ruled_out_by(std::initializer_list<std::string_view> keys, const Wishes& wishes, const Card& card) {
  std::vector<std::string> rules;
  Value first;
  for (const auto key : keys) {
    const auto& written = wishes.pod["metadata"]["annotations"][key];
    if (!written) continue;
    if (!first) first = written;
    rules.push_back(fmt::format("{}: {}", key, written.text()));
  }
  return {.detail = fmt::format("card {} ({}) is ruled out by {}", card.id, card.type, abridged(rules)),
          .at = first,
          .permanent = true};
}

}  // namespace

Cause cause_of(const Shortfall& shortfall, const Wishes& wishes, const Allowance& left) {
  const auto& request = wishes.requests[shortfall.container];
  const auto& asked = request.written(k_cards);
  if (shortfall.misfits.empty()) {
    return {.detail = fmt::format("{}: needs {}, and the node has {}", k_cards, counted(request.cards, "distinct card"),
                                  shortfall.cards.size()),
            .at = asked,
            .permanent = true};
  }
  const auto place = deciding_card(shortfall, request);
  const auto& on = shortfall.cards[place];
  const auto& id = on.card.id;
  const bool are_alike = std::ranges::count(shortfall.misfits, shortfall.misfits[place]) == std::ssize(shortfall.cards);
  const auto* which = request.cards > 1 ? "the last that it would take" : (are_alike ? "the emptiest" : "the nearest");
  switch (shortfall.misfits[place]) {
    case Misfit::Health:
      return {fmt::format("card {} is registered as unhealthy", id), asked};
    case Misfit::Cordon:
      return {fmt::format("card {} is cordoned by hami.io/device-cordon", id), asked};
    case Misfit::Type:
      return ruled_out_by({"nvidia.com/use-gputype", "nvidia.com/nouse-gputype", "nvidia.com/vgpu-mode"}, wishes,
                          on.card);
    case Misfit::Uuid:
      return ruled_out_by({"nvidia.com/use-gpuuuid", "nvidia.com/nouse-gpuuuid"}, wishes, on.card);
    case Misfit::Slots:
      return {fmt::format("card {} has all the {} that HAMi allows it", id, counted(on.card.slots, "tenant")), asked};
    case Misfit::Quota:
      return lack_of_quota(request, left);
    case Misfit::Memory:
      return lack_of_memory(on, request, which);
    case Misfit::Cores:
      return lack_of_cores(on, request, which);
    case Misfit::Exclusive:
      return {fmt::format("needs a card to itself, and {} has {}", id, counted(on.slots, "tenant")), asked};
    case Misfit::NoCoresLeft:
      return {fmt::format("card {} has given away all of its cores", id), asked};
    default:
      return {fmt::format("no NUMA node has {} with room", counted(request.cards, "card")),
              wishes.pod["metadata"]["annotations"]["nvidia.com/numa-bind"]};
  }
}

}  // namespace podfit::hami
